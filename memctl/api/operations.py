"""The operation log, and undo."""

from memctl.api.group import Group


class Operations(Group):
    pass
