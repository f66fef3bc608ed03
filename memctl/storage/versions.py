"""Versions, and the set of revisions that is live at each."""

from datetime import datetime

from pyroaring import AbstractBitMap, BitMap, FrozenBitMap

from memctl.model.encoding import canonical, digest
from memctl.model.errors import NotFound
from memctl.model.tenant import EVERYONE
from memctl.model.versions import Version, VersionObject
from memctl.storage import tenancy
from memctl.storage.transaction import Row, Transaction

LISTING_EVERY = 32
COLUMNS = ", ".join(Version.__struct_fields__)


def add(
    tx: Transaction,
    line: int,
    stored: VersionObject,
    message: str,
    toggled: AbstractBitMap,
    live: AbstractBitMap,
) -> Version:
    if tx.tenant != EVERYONE:
        stored = tenancy.own_version(tx, stored)
        if stored.parents:
            live = whole(tx, tx.value("SELECT version FROM heads WHERE n = ?", line)) ^ toggled
        tenancy.check_change(tx, line, toggled, live)
    body = canonical(stored)
    row = (digest(body), line, *derived_columns(tx, stored, message), _packed(toggled))
    columns = (*Version.__struct_fields__[1:], "toggled")
    n = tx.insert(f"INSERT INTO versions ({', '.join(columns)}) VALUES ({', '.join('?' * len(row))})", *row)
    tx.run("INSERT INTO version_bodies VALUES (?, ?)", n, body)
    tx.run_many("INSERT INTO changes VALUES (?, ?)", ((revision, n) for revision in toggled))
    if stored.number % LISTING_EVERY == 0:
        tx.run("INSERT INTO listings VALUES (?, ?)", n, _packed(live))
    return get(tx, n)


def derived_columns(tx: Transaction, stored: VersionObject, message: str) -> Row:
    """The columns from `number` to `removed`."""
    links = [*(*stored.parents, None, None)[:2], stored.restores, stored.reverts]
    added = sum(old is None for _, old, _ in stored.changes)
    removed = sum(new is None for _, _, new in stored.changes)
    return (
        stored.number,
        *(link and tx.value("SELECT n FROM versions WHERE hash = ?", bytes.fromhex(link)) for link in links),
        *(stored.stepped, stored.time.isoformat(), stored.author, stored.via, stored.action, message),
        *(added, len(stored.changes) - added - removed, removed),
    )


def select(tx: Transaction, condition: str, *parameters: object) -> list[Version]:
    """For other storage modules: the versions that meet an SQL condition."""
    rows = tx.rows(f"SELECT {COLUMNS} FROM versions WHERE {condition}", *parameters)
    return [tenancy.as_seen(tx, _version(row), whole) for row in rows]


def get(tx: Transaction, n: int) -> Version:
    return select(tx, "n = ?", n)[0]


def newest(tx: Transaction) -> int:
    """The `n` of the last version made in any head."""
    return int(tx.value("SELECT max(n) FROM versions"))


def with_hash_prefix(tx: Transaction, prefix: str) -> list[Version]:
    low, high = (bytes.fromhex(prefix.ljust(64, digit)) for digit in "0f")
    found = select(tx, "hash BETWEEN ? AND ? LIMIT 2", low, high)
    return [version for version in found if tenancy.sees_head(tx, version.line)]


def live(tx: Transaction, n: int) -> FrozenBitMap:
    return tenancy.own(tx, whole(tx, n))


def whole(tx: Transaction, n: int) -> FrozenBitMap:
    """Every tenant's part: the nearest earlier listing, with the few versions since then applied to it."""
    cache = tx.cache("live", 64)
    found: FrozenBitMap | None = cache.get(n)
    if found is None:
        version = _version(tx.rows(f"SELECT {COLUMNS} FROM versions WHERE n = ?", n)[0])
        if version.dropped:
            raise NotFound(
                f"v{version.number} was dropped by gc", hint="See the versions that remain with `memctl log`."
            )
        trail = tx.stream(
            """WITH RECURSIVE trail (parent, toggled, live) AS (
                SELECT CAST(? AS INTEGER), CAST(NULL AS BLOB), CAST(NULL AS BLOB)
                UNION ALL
                SELECT v.parent, v.toggled, l.live FROM trail
                JOIN versions v ON v.n = trail.parent LEFT JOIN listings l ON l.version = v.n
                WHERE trail.live IS NULL
            ) SELECT coalesce(live, toggled) FROM trail WHERE toggled IS NOT NULL""",
            n,
        )
        state = BitMap()
        for (packed,) in trail:
            state ^= BitMap.deserialize(packed)
        found = cache[n] = FrozenBitMap(state)
    return found


def toggled(tx: Transaction, n: int) -> BitMap:
    packed = tx.value("SELECT toggled FROM versions WHERE n = ?", n)
    return BitMap(tenancy.own(tx, BitMap.deserialize(packed)))


def _packed(revisions: AbstractBitMap) -> bytes:
    return BitMap(revisions, optimize=True).serialize()


def _version(row: Row) -> Version:
    return Version(*row[:8], bool(row[8]), datetime.fromisoformat(row[9]), *row[10:])  # type: ignore[call-arg]
