"""The current head and the mounts of each place."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from memctl.model.mounts import Mount
from memctl.storage.care import Care
from memctl.storage.transaction import Transaction

CURRENT = "current"
MOUNTS = "mounts"
OWN_HEAD = "own"
SUBJECTS = (CURRENT, MOUNTS, OWN_HEAD)

_MOUNTS = msgspec.json.Decoder(list[Mount])


def get(tx: Transaction, subject: str, place: str) -> str | None:
    value: str | None = tx.value(
        "SELECT value FROM selections WHERE place = ? AND subject = ?", place, subject
    )
    return value


def put(tx: Transaction, subject: str, place: str, value: str | None) -> None:
    before = get(tx, subject, place)
    tx.run("DELETE FROM selections WHERE place = ? AND subject = ?", place, subject)
    if value is not None:
        tx.run("INSERT INTO selections VALUES (?, ?, ?)", place, subject, value)
    if subject == MOUNTS:
        changed = set(decoded(before or "[]")) ^ set(decoded(value or "[]"))
        tx.run_many(
            "DELETE FROM mount_uses WHERE place = ? AND head = ?", [(place, each.head) for each in changed]
        )


def among(tx: Transaction, places: Sequence[str]) -> dict[tuple[str, str], str]:
    """What these places have chosen, by subject and place."""
    sql = "SELECT subject, place, value FROM selections WHERE place IN (?*)"
    return {(subject, place): value for subject, place, value in tx.stream(sql, list(places))}


def encoded(mounts: Iterable[Mount]) -> str:
    return msgspec.json.encode(list(mounts)).decode()


def decoded(value: str) -> list[Mount]:
    return _MOUNTS.decode(value)


def pinned_versions(tx: Transaction) -> set[int]:
    """The versions that anyone's mount is pinned to."""
    lists = tx.rows("SELECT value FROM selections WHERE subject = ?", MOUNTS)
    return {mount.pinned for (value,) in lists for mount in decoded(value) if mount.pinned}


def uses(tx: Transaction, place: str) -> dict[int, int]:
    """For each head, the version that a recall last read through the place's mount."""
    return dict(tx.rows("SELECT head, version FROM mount_uses WHERE place = ?", place))


def record_uses(tx: Transaction, place: str, used: Mapping[int, int]) -> None:
    tx.run_many(
        "INSERT INTO mount_uses VALUES (?, ?, ?) "
        "ON CONFLICT (place, head) DO UPDATE SET version = excluded.version",
        [(place, head, version) for head, version in used.items()],
    )


CARE = Care(kept=("selections", "mount_uses"), holds=pinned_versions)
