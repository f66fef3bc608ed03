"""Heads, forks and tags."""

from memctl.api.group import Group


class Heads(Group):
    pass
