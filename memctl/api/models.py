"""The embedding model."""

from memctl.api.group import Group


class Models(Group):
    pass
