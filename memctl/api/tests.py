"""Memory tests, and finding the version that broke one."""

from memctl.api.group import Group


class Tests(Group):
    pass
