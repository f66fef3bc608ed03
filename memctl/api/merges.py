"""Bringing one head's changes into another."""

from memctl.api.group import Group


class Merges(Group):
    pass
