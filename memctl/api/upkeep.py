"""Checking, erasing, shrinking and copying the store."""

from memctl.api.group import Group


class Upkeep(Group):
    pass
