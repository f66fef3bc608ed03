"""The tools that tidy memory."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from memctl.agents.mcp_results import MOST, Limit, shortened
from memctl.agents.mcp_tool import Tools
from memctl.api.remote.client import Client
from memctl.model.sleep import Action, Finding, Kind, given_thresholds

TOOLS = Tools()


class Found(Struct):
    kind: Kind
    action: Action
    reason: str
    ids: list[str]
    texts: list[str]


class Findings(Struct, omit_defaults=True):
    counts: dict[str, int]
    findings: list[Found]
    versions_made: list[str] = []


def _findings(every: Sequence[Finding], versions: Sequence[str] = ()) -> Findings:
    among = sum(len(each.texts[:MOST]) for each in every[:MOST])
    shown = [
        Found(
            f.kind,
            f.action,
            f.reason,
            f.ids[:MOST],
            [shortened(text or "", among) for text in f.texts[:MOST]],
        )
        for f in every[:MOST]
    ]
    return Findings(dict(Counter(each.kind for each in every)), shown, list(versions))


@TOOLS.add("replaces")
def cognitive_sleep(
    client: Client,
    apply: bool = False,
    stale_days: float | None = None,
    min_score: float | None = None,
    min_importance: float | None = None,
    low_value: float | None = None,
) -> Findings:
    """Find expired, stale, repeated and contradicting memories. Call it when asked to tidy up: first as it
    is, for a report, and then with apply. rollback takes that back."""
    head = client.status().head
    thresholds = given_thresholds(stale_days, min_score, min_importance, low_value)
    # Only the head that rollback reaches.
    report = client.on_head(head or "").sleep.run(apply=apply, thresholds=thresholds)
    return _findings(report.findings, report.versions)


@TOOLS.add("reads")
def audit(
    client: Client, kind: Kind | None = None, action: Action | None = None, limit: Limit = 20
) -> Findings:
    """List what cognitive_sleep suggested or did. Call it to learn why a memory went or was merged."""
    return _findings(client.sleep.audit(kind=kind, action=action, limit=min(limit, MOST)))
