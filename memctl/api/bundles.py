"""Heads as plain files in git."""

from memctl.api.group import Group


class Bundles(Group):
    pass
