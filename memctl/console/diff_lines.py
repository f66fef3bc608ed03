"""How a diff looks. Signs and brackets carry the meaning, so it reads without colour too."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from rich.text import Text

from memctl.console.text import gist, line, stacked
from memctl.console.words import say
from memctl.model.diff import Change, Diff
from memctl.model.escaping import shortened
from memctl.model.items import Edge, Item, Page
from memctl.model.word_diff import field_changes, word_runs

MOST_ITEMS = 200
_MOST_RUNS = 200
_LONGEST_RUN = 500
_MARKS = {"same": ("{}", ""), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}


def counts(added: int, changed: int, removed: int) -> Text:
    signed = (("+", added, "green"), ("~", changed, "yellow"), ("-", removed, "red"))
    return Text(" ").join(line(f"{sign}{count:,}", style) for sign, count, style in signed if count)


def summary(diff: Diff) -> Text:
    added, changed, removed = diff.by_fate()
    sizes = {"added": len(added), "changed": len(changed), "removed": len(removed)}
    return line(say("{added:,} added, {changed:,} changed, {removed:,} removed", **sizes), "bold")


def first_content(diff: Diff) -> str:
    """Something to know a version by."""
    added, changed, removed = diff.by_fate()
    return next(map(_content, [*added, *(change.after for change in changed), *removed]), "")


def more(left_out: int) -> Text:
    return line(say("… and {n:,} more; `memctl diff` shows them all.", n=left_out), "dim")


def diff_text(diff: Diff) -> Text:
    shown = list(islice(_lines(diff), MOST_ITEMS))
    added, changed, removed = diff.by_fate()
    if left_out := len(added) + len(changed) + len(removed) - len(shown):
        shown.append(more(left_out))
    return stacked(*shown) if shown else line(say("No memory differs."), "dim")


def _lines(diff: Diff) -> Iterator[Text]:
    added, changed, removed = diff.by_fate()
    yield from (gist(f"- {_content(item)}", "red") for item in removed)
    yield from (gist(f"+ {_content(item)}", "green") for item in added)
    yield from map(_changed, changed)


def _changed(change: Change[Any]) -> Text:
    before, after = change.before, change.after
    words = Text.assemble(("~ ", "yellow"))
    if isinstance(after, Edge | Page):
        words += line(f"{_content(after)}  ")
    runs = [] if isinstance(after, Edge) else word_runs(before.text, after.text)
    for kind, text in runs[:_MOST_RUNS]:
        pattern, style = _MARKS[kind]
        words += line(pattern.format(shortened(text, _LONGEST_RUN)), style)
    if len(runs) > _MOST_RUNS:
        words += line("…")
    fields = (
        Text.assemble(line(f"    {name}: ", "dim"), line(old, "red"), " → ", line(new, "green"))
        for name, old, new in field_changes(before, after)
    )
    return stacked(words, *fields)


def _content(item: Item) -> str:
    if isinstance(item, Edge):
        return f"{item.src} → {item.dst} ({item.kind})"
    return say("page: {title}", title=item.title) if isinstance(item, Page) else item.text
