"""Decisions as callers see them."""

from collections.abc import Sequence
from functools import cache
from shlex import quote

from pyroaring import BitMap

from memctl.history.views import version_label
from memctl.model.sleep import Finding
from memctl.storage import heads, revisions, versions
from memctl.storage.decisions import Decision
from memctl.storage.transaction import Transaction


def findings_of(tx: Transaction, decided: Sequence[Decision]) -> list[Finding]:
    memories = revisions.memories(tx, BitMap(n for each in decided for n in each.revisions))
    head = cache(lambda n: heads.get(tx, n))
    label = cache(lambda head_n, n: version_label(head(head_n), versions.get(tx, n)))
    return [
        Finding(
            n=each.n,
            kind=each.kind,
            action=each.action,
            head=head(each.head).name,
            ids=list(each.ids),
            texts=[memories[n].text if n in memories else None for n in each.revisions],
            reason=each.reason,
            time=each.time,
            version=label(each.head, each.version) if each.version else None,
            command=_command(each, head(each.head).name),
        )
        for each in decided
    ]


def _command(decision: Decision, head: str) -> str | None:
    if (decision.kind, decision.action) != ("contradict", "suggested"):
        return None
    newer, older = decision.ids
    if decision.n is None:
        return f"memctl edit {newer} --supersedes {older} --head {quote(head)}"
    return f"memctl audit settle {decision.n} --keep {newer}"
