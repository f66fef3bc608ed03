"""Markdown pages compiled from memories."""

from memctl.api.group import Group


class Pages(Group):
    pass
