"""Which heads are read and written where."""

from memctl.api.group import Group


class Mounts(Group):
    pass
