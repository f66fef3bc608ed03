"""The nightly clean-up, and its audit."""

from memctl.api.group import Group


class Sleep(Group):
    pass
