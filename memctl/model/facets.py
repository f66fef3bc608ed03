"""The (name, value) pairs by which a revision can be looked up."""

from collections.abc import Iterator

from memctl.model.encoding import fingerprint
from memctl.model.items import Edge, Item, Memory, Page

Facet = tuple[str, str]


def facets_of(item: Item) -> set[Facet]:
    if isinstance(item, Memory):
        from memctl.model.entities import entities_in

        found = entities_in(item.text)
        spellings = (("spelled", spelled(*entity)) for entity in found.values())
        return {*_memory_facets(item), *(("entity", key) for key in found), *spellings}
    shared = {*owner_of(item).items(), *(("entity", key) for key in entity_keys(item))}
    if isinstance(item, Edge):
        return {("type", "edge"), *([("evidence", item.evidence)] if item.evidence else []), *shared}
    return {("type", "page"), *(("derived_from", memory_id) for memory_id in item.derived_from), *shared}


def owner_of(item: Item) -> dict[str, str]:
    """Its user and agent, as far as it has them. A page keeps them in `meta`."""
    fields = item.meta if isinstance(item, Page) else {"user": item.user, "agent": item.agent}
    return {name: value for name in ("user", "agent") if isinstance(value := fields.get(name), str) and value}


def spelled(name: str, kind: str) -> str:
    """An entity as a memory writes it, kept so that an export need not look for it again."""
    return f"{name}\t{kind}"


def entity_keys(item: Item) -> set[str]:
    """The entities that a memory mentions, or that an edge joins."""
    # Imported here because its patterns take milliseconds to compile, and most reads need none.
    from memctl.model.entities import entities_in, entity_key

    if isinstance(item, Memory):
        return set(entities_in(item.text))
    return {entity_key(item.src), entity_key(item.dst)} if isinstance(item, Edge) else set()


def identity(memory: Memory) -> Facet:
    """What another write must share with this memory to be the same memory."""
    if memory.external_id:
        return "identity", fingerprint(memory.user, memory.agent, memory.external_id)
    return _wording(memory)


def _wording(memory: Memory) -> Facet:
    return "identity", fingerprint(
        memory.text, memory.user, memory.agent, memory.source, memory.session, memory.turn
    )


def _memory_facets(memory: Memory) -> Iterator[Facet]:
    yield identity(memory)
    yield _wording(memory)
    yield "kind", memory.kind.casefold()
    for name in ("external_id", "user", "agent", "source", "session", "speaker", "parent"):
        if value := getattr(memory, name):
            yield name, value
    for tag in memory.tags:
        yield "tag", tag.casefold()
    for name in ("supersedes", "derived_from", "cites"):
        for value in getattr(memory, name):
            yield name, value
    if memory.scope == "session":
        yield "scope", "session"
    for flag in ("pinned", "captured"):
        if getattr(memory, flag):
            yield "flag", flag
