"""A diff with its word-level changes, for a terminal or as Markdown."""

from collections.abc import Iterator
from typing import Any

from memctl.cli.output import Line, Piece
from memctl.cli.render import item_line, short_id
from memctl.model.diff import Change, Diff
from memctl.model.items import Edge, Item, Memory, Page
from memctl.model.markdown import as_markdown
from memctl.model.word_diff import Run, field_changes, word_runs

_MARKS = {"same": ("{}", ""), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}
_TAGS = {"same": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}


def text_lines(diff: Diff) -> Iterator[Line]:
    added, changed, removed = diff.by_fate()
    yield from ([("- ", "red"), *item_line(item)] for item in removed)
    yield from ([("+ ", "green"), *item_line(item)] for item in added)
    for change in changed:
        before, after = change.before, change.after
        if isinstance(after, Memory):
            yield [("~ ", "blue"), short_id(after.id), "  ", *map(_marked, _runs(change))]
        else:
            yield [("~ ", "blue"), *item_line(after)]
        for name, old, new in field_changes(before, after):
            yield [f"    {name}: ", (old, "red"), " → ", (new, "green")]
        if isinstance(after, Page):
            yield from changed_text_lines(before.text, after.text)


def changed_text_lines(before: str, after: str) -> Iterator[Line]:
    """Only the lines that differ."""
    return (["    ", *map(_marked, line)] for line in _changed_lines(word_runs(before, after)))


def markdown_lines(diff: Diff) -> Iterator[Line]:
    added, changed, removed = diff.by_fate()
    yield f"**{len(added):,} added, {len(removed):,} removed, {len(changed):,} changed**"
    for title, items in (("Added", added), ("Removed", removed)):
        if items:
            yield from ("", f"### {title}", "")
            yield from (f"- {_name(item)} {as_markdown(_content(item))}" for item in items)
    if changed:
        yield from ("", "### Changed", "")
    for change in changed:
        after = change.after
        words = "".join(map(_tagged, _runs(change))) if isinstance(after, Memory) else None
        yield f"- {_name(after)} {words or as_markdown(_content(after))}"
        for name, old, new in field_changes(change.before, after):
            yield f"  - {name}: {_tagged(('removed', old))} {_tagged(('added', new))}"
        if isinstance(after, Page):
            yield from (
                f"  - {''.join(map(_tagged, line)).strip()}" for line in _changed_lines(_runs(change))
            )


def _runs(change: Change[Any]) -> list[Run]:
    return word_runs(change.before.text, change.after.text)


def _changed_lines(runs: list[Run]) -> list[list[Run]]:
    lines: list[list[Run]] = [[]]
    for kind, text in runs:
        first, *rest = text.split("\n")
        lines[-1].append((kind, first))
        lines += [[(kind, each)] for each in rest]
    kept = ([run for run in line if run[1]] for line in lines)
    return [line for line in kept if any(kind != "same" for kind, _ in line)]


def _marked(run: Run) -> Piece:
    pattern, style = _MARKS[run[0]]
    return pattern.format(run[1]), style


def _tagged(run: Run) -> str:
    """Spaces at its ends are left plain, as Markdown gives them no meaning within a line."""
    kind, text = run
    core = text.strip(" ")
    return _TAGS[kind].format(text.replace(core, as_markdown(core), 1) if core else text)


def _name(item: Item) -> str:
    return f"`{item_line(item)[0][0]}`"


def _content(item: Item) -> str:
    if isinstance(item, Edge):
        return f"{item.src} → {item.dst} ({item.kind})"
    return f"{item.slug}: {item.title}" if isinstance(item, Page) else item.text
