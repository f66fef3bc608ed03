"""Writing edges into a draft."""

from msgspec.structs import replace

from memctl.history.draft import Draft
from memctl.history.memories import memory_in
from memctl.model import limits
from memctl.model.credentials import refuse_credentials
from memctl.model.entities import LONGEST_NAME, entity_key
from memctl.model.errors import BadInput, NotFound
from memctl.model.items import Edge


def checked_edge(src: str, dst: str, kind: str, weight: float | None = None) -> Edge:
    """Raises `BadInput` for an edge that cannot be stored."""
    labels = {"source": src, "destination": dst, "kind": kind}
    for what, label in labels.items():
        limits.check_text(label, f"the edge's {what}", limits.LABEL_BYTES)
        if not 0 < len(entity_key(label)) <= LONGEST_NAME:
            raise BadInput(
                f"the edge's {what} is {'too long' if entity_key(label) else 'empty'}",
                hint=f"Give a name of up to {LONGEST_NAME} characters.",
            )
    refuse_credentials(labels)
    if entity_key(src) == entity_key(dst):
        raise BadInput("the edge would join an entity to itself", hint="Name two entities.")
    if weight is not None and not 0 <= weight <= 1:
        raise BadInput(f"the edge's weight is {weight}", hint="Give a weight from 0 to 1.")
    src, dst, kind = (" ".join(label.split()) for label in labels.values())
    return Edge(src=src, dst=dst, kind=kind)


def put_edge(draft: Draft, edge: Edge, weight: float | None, evidence: str | None) -> None:
    """An edge that is there keeps its spelling, and what is not given. Empty evidence clears it."""
    if isinstance(existing := draft.get(edge.id), Edge):
        edge = existing
    if weight is not None:
        edge = replace(edge, weight=float(weight))
    if evidence is not None:
        edge = replace(edge, evidence=memory_in(draft, evidence).id if evidence else None)
    draft.put(edge)


def remove_edge(draft: Draft, edge: Edge) -> None:
    if draft.get(edge.id) is None:
        raise NotFound(
            f"{draft.base.head.name} has no edge {edge.src} -[{edge.kind}]-> {edge.dst}",
            hint="See an entity's edges, and their kinds, with `memctl graph show`.",
        )
    draft.remove(edge.id)
