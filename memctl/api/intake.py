"""Distilling turns into memories."""

from memctl.api.group import Group


class Intake(Group):
    pass
