"""cognitive-sleep and its audit."""

import re
import time
from collections import Counter
from typing import Any

from msgspec import Struct

from memctl.api.remote.client import Client
from memctl.model.errors import NotFound
from memctl.model.sleep import Action, Finding, Kind, given_thresholds
from memctl.server.loop_memory.folders import milliseconds_since
from memctl.server.loop_memory.memories import Limit


class ActionRow(Struct, kw_only=True):
    """The target is the memory that goes, or in a contradiction the older one. `payload` names them all."""

    id: str | None
    ts: float
    kind: Kind
    action: Action
    target_kind: str = "memory"
    target_id: str | None
    target_text: str | None
    reason: str
    score: float = 0
    payload: dict[str, Any]


class Report(Struct, kw_only=True):
    actions: list[ActionRow]
    counts: dict[str, int]
    total: int
    applied: bool
    version: str | None
    elapsed_ms: float
    stages: dict[str, float]
    aborted: bool
    abort_reason: str | None


class AuditRows(Struct):
    rows: list[ActionRow]
    count: int


class Reverted(Struct):
    ok: bool
    version: str


def _row(finding: Finding) -> ActionRow:
    return ActionRow(
        id=None if finding.n is None else str(finding.n),
        ts=finding.time.timestamp(),
        kind=finding.kind,
        action=finding.action,
        target_id=next(reversed(finding.ids), None),
        target_text=next(reversed(finding.texts), None),
        reason=finding.reason,
        payload={"ids": finding.ids, "head": finding.head},
    )


def cognitive_sleep(
    client: Client,
    apply: bool = False,
    stale_days: float | None = None,
    min_score: float | None = None,
    min_importance: float | None = None,
    low_value: float | None = None,
    merge_threshold: float | None = None,
    deadline_seconds: float | None = None,
) -> Report:
    """Find what to drop, merge and flag. Only `apply` changes anything."""
    start = time.perf_counter()
    thresholds = given_thresholds(stale_days, min_score, min_importance, low_value, merge_threshold)
    report = client.sleep.run(apply=apply, thresholds=thresholds, deadline=deadline_seconds)
    return Report(
        actions=[_row(each) for each in report.findings],
        counts=dict(Counter(each.kind for each in report.findings)),
        total=len(report.findings),
        applied=report.applied,
        version=report.version,
        elapsed_ms=milliseconds_since(start),
        stages=report.stages,
        aborted=report.aborted,
        abort_reason=report.abort_reason,
    )


def audit(
    client: Client, kind: Kind | None = None, action: Action | None = None, limit: Limit = 200
) -> AuditRows:
    """The decisions of cognitive-sleep, newest first."""
    rows = [_row(each) for each in client.sleep.audit(kind=kind, action=action, limit=limit)]
    return AuditRows(rows, len(rows))


def revert_decision(client: Client, id: int | str) -> Reverted:
    """Restore what a decision dropped or merged."""
    if not re.fullmatch(r"[0-9]{1,9}", str(id)):
        raise NotFound("there is no such decision", hint="Give the `id` of a row in the audit.")
    return Reverted(True, client.sleep.revert(int(id)).version)
