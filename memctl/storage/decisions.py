"""The audit of cognitive-sleep."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.json import Decoder

from memctl.model.sleep import Action, Kind
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction

_PAGE = 200
_IDS, _NUMBERS = Decoder(tuple[str, ...]), Decoder(tuple[int, ...])


class Decision(Struct, frozen=True, kw_only=True):
    """`head` and `version` are their `n`. `revisions` are those of `ids` that it was made about."""

    n: int | None = None
    head: int
    kind: Kind
    ids: tuple[str, ...]
    revisions: tuple[int, ...]
    reason: str
    action: Action = "suggested"
    time: datetime
    version: int | None = None


def save(tx: Transaction, decision: Decision) -> int:
    """Add it, or replace the one with its number."""
    values = (
        *(decision.head, decision.kind, json.dumps(decision.ids), json.dumps(decision.revisions)),
        *(decision.reason, decision.action, decision.time.isoformat(), decision.version),
    )
    columns, places = (
        "(head, kind, ids, revisions, reason, action, time, version)",
        "(?, ?, ?, ?, ?, ?, ?, ?)",
    )
    if decision.n is None:
        return tx.insert(f"INSERT INTO decisions {columns} VALUES {places}", *values)
    tx.run(f"UPDATE decisions SET {columns} = {places} WHERE n = ?", *values, decision.n)
    return decision.n


def get(tx: Transaction, n: int) -> Decision | None:
    return next(iter(_select(tx, "n = ?", n)), None) if 0 < n < 2**63 else None


def with_action(
    tx: Transaction, actions: Sequence[Action], heads: Sequence[int] | None = None
) -> list[Decision]:
    if heads is None:
        return _select(tx, "action IN (?*)", actions)
    return _select(tx, "action IN (?*) AND head IN (?*)", actions, heads)


def newest_first(tx: Transaction, heads: Sequence[int], kinds: Sequence[Kind]) -> Iterator[Decision]:
    """Read a page at a time, for callers that want only the first few."""
    condition, before = "n < ? AND head IN (?*) AND kind IN (?*)", 2**62
    while page := _select(tx, condition, before, heads, kinds, order=f"n DESC LIMIT {_PAGE}"):
        yield from page
        before = page[-1].n or 0


def suggested_about(tx: Transaction, head: int, ids: Iterable[tuple[str, ...]]) -> list[Decision]:
    wanted = [json.dumps(each) for each in ids]
    return _select(tx, "action = 'suggested' AND head = ? AND ids IN (?*)", head, wanted)


def _select(tx: Transaction, condition: str, *parameters: object, order: str = "n") -> list[Decision]:
    return [
        Decision(
            n=n,
            head=head,
            kind=kind,
            ids=_IDS.decode(ids),
            revisions=_NUMBERS.decode(numbers),
            reason=reason,
            action=action,
            time=datetime.fromisoformat(time),
            version=version,
        )
        for n, head, kind, ids, numbers, reason, action, time, version in tx.rows(
            f"SELECT * FROM decisions WHERE {condition} ORDER BY {order}", *parameters
        )
    ]


CARE = Care(kept=("decisions",))
