"""What `graph show` finds."""

from msgspec import Struct

from memctl.model.items import Edge, Memory


class Node(Struct, frozen=True, kw_only=True):
    name: str
    kind: str
    """`name`, `identifier` or `path`."""
    matched: bool
    """Whether the query names it; the others are its neighbours."""
    mentions: int
    memories: list[str]
    """The ids of the newest memories about it."""


class Together(Struct, frozen=True, kw_only=True):
    """Two entities that the same memories mention."""

    src: str
    dst: str
    count: int


class Neighbourhood(Struct, frozen=True, kw_only=True):
    """Edges and `together` spell their ends as `entities` does."""

    entities: list[Node]
    edges: list[Edge]
    together: list[Together]
    memories: list[Memory]
    left_out: int
    """How many more matches and neighbours there are than the limit allows."""
