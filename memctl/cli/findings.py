"""How the findings of cognitive-sleep look to a person."""

from collections.abc import Iterator

from memctl.cli.output import Line
from memctl.cli.render import short_id, shortened
from memctl.model.sleep import Finding

_MOST_MEMORIES = 10
_STYLES = {"suggested": "yellow", "applied": "green", "reverted": "blue"}


def finding_lines(finding: Finding) -> Iterator[Line]:
    place = finding.version or finding.head
    yield [
        (f"{finding.n}  " if finding.n else "", "bold"),
        (finding.kind, "bold"),
        (f" {finding.action}" * (finding.kind != "budget"), _STYLES[finding.action]),
        f"{f' in {place}' if place else ''}: {finding.reason}",
    ]
    for at, (memory_id, text) in enumerate(
        list(zip(finding.ids, finding.texts, strict=True))[:_MOST_MEMORIES]
    ):
        said = "(destroyed since)" if text is None else shortened(text, 200)
        yield [f"   {_role(finding, at):<11}", short_id(memory_id), "  ", said]
    if len(finding.ids) > _MOST_MEMORIES:
        yield f"   … and {len(finding.ids) - _MOST_MEMORIES:,} more", "dim"
    if finding.kind == "budget":
        yield f"   `{finding.command}` frees old versions, and what was forgotten before then."
    elif finding.command:
        yield f"   To settle: {finding.command}"


def _role(finding: Finding, at: int) -> str:
    if finding.kind == "budget":
        return "least used"
    if finding.kind == "contradict" and not finding.version:
        return "older" if at else "newer"
    if finding.kind in ("merge", "contradict"):
        return "supersede" if at else "keep"
    return "drop"
