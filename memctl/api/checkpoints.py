"""Points in a session to rewind to."""

from memctl.api.group import Group


class Checkpoints(Group):
    pass
