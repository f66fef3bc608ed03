"""Entities and the edges between them."""

from memctl.api.group import Group


class Graph(Group):
    pass
