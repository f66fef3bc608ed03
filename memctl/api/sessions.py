"""Conversations and their turns."""

from memctl.api.group import Group


class Sessions(Group):
    pass
