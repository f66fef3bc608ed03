"""Advisory locks: who waits for whom, and which revision numbers are still in a writer's hands."""

from hashlib import sha256

from memctl.storage.transaction import Lane

_DRAWING = 0x6D656D63
_LAST_DRAWN = "coalesce(pg_sequence_last_value('revisions_n_seq'), 0)"

# Writers of different heads commit out of order. So each first shows, as the key of a lock, the last
# number drawn before it began. The sequence is read before the locks, and both before the data.
ANNOUNCE = f"SELECT pg_advisory_xact_lock_shared({_DRAWING}, {_LAST_DRAWN}::int)"
SETTLED = f"""WITH drawn AS MATERIALIZED (SELECT {_LAST_DRAWN} AS last WHERE NOT pg_is_in_recovery())
    SELECT least(last, (
        SELECT min(objid::bigint) FROM pg_locks
        WHERE locktype = 'advisory' AND classid = {_DRAWING} AND objsubid = 2 AND last >= 0
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    )) FROM drawn"""


def key(name: str) -> int:
    return int.from_bytes(sha256(f"memctl {name}".encode()).digest()[:8]) >> 1


def exclusive(name: str) -> str:
    return f"SELECT pg_advisory_xact_lock({key(name)})"


def entering(lane: Lane) -> list[str]:
    """Always in this order, and before any head's lock, so that waiting cannot go in a circle."""
    if lane is Lane.ALONE:
        return [exclusive("store")]
    shared = f"SELECT pg_advisory_xact_lock_shared({key('store')})"
    return [shared] if lane is Lane.FREE else [shared, exclusive(lane.value)]
