"""How memories and changes look to a person."""

from collections.abc import Iterator

from memctl.cli.output import Line, Piece
from memctl.model import escaping, items
from memctl.model.diff import Diff, Outcome
from memctl.model.items import Edge, Item, Memory

_ONE_LINE = 400


def short_id(memory_id: str) -> Piece:
    return items.short_id(memory_id), "yellow"


def shortened(text: str, length: int = _ONE_LINE) -> str:
    return escaping.shortened(text, length)


def item_line(item: Item) -> list[Piece]:
    if isinstance(item, Memory):
        tags: list[Piece] = [(f" #{tag}", "cyan") for tag in item.tags]
        return [short_id(item.id), "  ", shortened(item.text), *tags]
    if isinstance(item, Edge):
        return [("edge", "yellow"), f"  {item.src} -[{item.kind} {item.weight:g}]-> {item.dst}"]
    return [("page", "yellow"), f"  {item.slug}: {item.title}"]


def change_lines(diff: Diff, most: int | None = None) -> Iterator[Line]:
    """One line for each item that is added, removed or changed, up to `most` of each sort."""
    for part in (diff, diff.edges, diff.pages):
        changed: list[Item] = [change.after for change in part.changed]
        for sign, style, some in (
            ("-", "red", part.removed),
            ("+", "green", part.added),
            ("~", "blue", changed),
        ):
            for item in some[:most]:
                yield [(f"{sign} ", style), *item_line(item)]
            if most is not None and len(some) > most:
                yield f"{sign} … and {len(some) - most:,} more", "dim"


def outcome_lines(outcome: Outcome) -> Iterator[Line]:
    yield from change_lines(outcome, most=None if outcome.dry_run else 20)
    if outcome.dry_run:
        yield f"Dry run: {outcome.version} is unchanged."
    else:
        yield ["Nothing changed: " if outcome.is_empty() else "Now at ", (outcome.version, "bold")]
