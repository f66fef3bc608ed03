"""Working out from the objects alone what each version holds, and whether they are sound."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

import msgspec
from pyroaring import AbstractBitMap, BitMap

from memctl.model.encoding import decode_item, digest
from memctl.model.versions import VersionObject
from memctl.storage.care import PURGED
from memctl.storage.transaction import Transaction

_VERSION = msgspec.json.Decoder(VersionObject)


@dataclass(frozen=True, slots=True)
class Step:
    n: int
    stored: VersionObject | None
    """None once `gc` has dropped it."""
    message: str
    toggled: BitMap
    live: BitMap
    is_cut: bool


class Unsound(Exception):
    """History cannot be followed past this fault."""


def revision_faults(tx: Transaction) -> Iterator[str]:
    sql = "SELECT hash, type, item, body FROM revisions WHERE body IS NOT NULL"
    for expected, item_type, item_id, body in tx.stream(sql):
        if not isinstance(body, bytes) or digest(body) != expected:
            yield f"a revision of {item_id} does not match its hash"
            continue
        try:
            sound = decode_item(item_type, body).id == item_id
        except KeyError, msgspec.DecodeError:
            sound = False
        if not sound:
            yield f"a revision of {item_id} is filed under the wrong id or type"
    unexplained = "SELECT item FROM revisions WHERE body IS NULL AND n NOT IN (SELECT revision FROM purged)"
    for (item_id,) in tx.stream(unexplained):
        yield f"a revision of {item_id} has lost its content, and was not purged"


def history_faults(tx: Transaction) -> Iterator[str]:
    try:
        for step in steps(tx):
            intact = step.stored is None or step.stored.message == digest(step.message.encode()).hex()
            if not intact and step.message != PURGED:
                yield f"the message of {_label(tx, step.n)} does not match its hash"
    except Unsound as fault:
        yield str(fault)
    newest = "coalesce((SELECT max(n) FROM versions WHERE line = h.n), h.base, 0)"
    for (name,) in tx.stream(f"SELECT name FROM heads h WHERE version != {newest}"):
        yield f"the head {name} is not at its newest version"


def listing_hash(tx: Transaction, live: AbstractBitMap) -> bytes:
    total = sha256()
    for (revision_hash,) in tx.stream("SELECT hash FROM revisions WHERE n IN (?*) ORDER BY n", live):
        total.update(revision_hash)
    return total.digest()


def steps(tx: Transaction) -> Iterator[Step]:
    """Every version, parents first. Purged revisions are in no bitmap."""
    numbers: dict[bytes, int] = dict(tx.stream("SELECT hash, n FROM revisions"))
    purged = tx.numbers("SELECT n FROM revisions WHERE body IS NULL")
    by_hash: dict[str, int] = {}
    # A listing is held only until its last child has been seen.
    parents = _parents(tx)
    children = Counter(parent for _, parent in parents)
    listings: dict[int | None, BitMap] = {}
    for n, parent in parents:
        expected, message, packed, body = tx.rows(
            "SELECT hash, message, toggled, body FROM versions "
            "LEFT JOIN version_bodies ON version = n WHERE n = ?",
            n,
        )[0]
        by_hash[expected.hex()] = n
        if parent is not None and parent not in listings:
            raise Unsound(f"the version before {_label(tx, n)} is missing")
        children[parent] -= 1
        before = listings.get(parent, BitMap()) if children[parent] else listings.pop(parent, BitMap())
        cut = _cut(tx, n)
        if body is None and not message:
            stored, toggled = None, BitMap.deserialize(packed)
        elif not isinstance(body, bytes) or digest(body) != expected:
            raise Unsound(f"{_label(tx, n)} does not match its hash")
        else:
            stored = _VERSION.decode(body)
            links = [by_hash.get(link, 0) for link in stored.parents]
            if 0 in links or next(iter(links), None) != parent:
                raise Unsound(f"a parent of {_label(tx, n)} is missing")
            left = BitMap(numbers.get(bytes.fromhex(old), 0) for _, old, _ in stored.changes if old)
            entered = BitMap(numbers.get(bytes.fromhex(new), 0) for _, _, new in stored.changes if new)
            # What a cut replaced may have gone with its parent.
            if 0 in entered or (0 in left and cut is None):
                raise Unsound(f"a revision that {_label(tx, n)} names is missing")
            # Written again since `gc`, such a revision is a new one under an old hash.
            left, entered = (left - purged if cut is None else left & before), entered - purged
            if cut is None and (not left.issubset(before) or entered.intersect(before)):
                raise Unsound(f"the changes of {_label(tx, n)} do not fit the version before it")
            toggled = left | entered
        live = before ^ toggled if cut is None else cut - purged
        if children[n]:
            listings[n] = live
        yield Step(n, stored, message, toggled, live, cut is not None)


def _parents(tx: Transaction) -> list[tuple[int, int | None]]:
    """From the order along each line, since the `parent` column is derived and may be what is wrong."""
    last: dict[int, int | None] = dict(tx.rows("SELECT n, base FROM heads"))
    found = []
    for n, line in tx.rows("SELECT n, line FROM versions ORDER BY n"):
        found.append((n, last.get(line)))
        last[line] = n
    return found


def _cut(tx: Transaction, n: int) -> BitMap | None:
    row = tx.row("SELECT hash, live FROM cuts WHERE version = ?", n)
    if row is None:
        return None
    live = BitMap.deserialize(row[1])
    if listing_hash(tx, live) != row[0]:
        raise Unsound(f"the listing that gc left at {_label(tx, n)} does not match its hash")
    return live


def _label(tx: Transaction, n: int) -> str:
    sql = "SELECT coalesce(name, '?'), number FROM versions v LEFT JOIN heads h ON h.n = line WHERE v.n = ?"
    return "{}@v{}".format(*tx.rows(sql, n)[0])
