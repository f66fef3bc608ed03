"""Whether recall has really used each mount, and whether it will see a write."""

from contextlib import suppress
from shlex import join, quote

from memctl.access import Access
from memctl.history.selection import Choices, choices, existing_head
from memctl.history.views import version_label
from memctl.model.errors import StoreUnavailable
from memctl.model.mounts import Mount, MountState, MountStatus, Selection
from memctl.model.versions import Head
from memctl.storage import heads, selections, versions
from memctl.storage.transaction import Lane, Transaction


def mark_verified(access: Access, tx: Transaction, session: str | None = None) -> None:
    """Call it in the read transaction of a recall that named no REF.

    It writes only what is new, and never waits: if it cannot write now, the next recall will.
    """
    if access.caller.head or access.caller.read_only:
        return
    chosen = choices(access, tx, session)
    if chosen.place is None:
        return
    used = mounted_versions(chosen)
    if not used.items() <= selections.uses(tx, chosen.place.key).items():
        with suppress(StoreUnavailable), access.writing(durable=False, wait=0, lane=Lane.USAGE) as writing:
            if Choices(writing, [chosen.place]).mounts == chosen.mounts:
                selections.record_uses(writing, chosen.place.key, used)


def mounted_versions(chosen: Choices) -> dict[int, int]:
    """The `n` of the version that is read, by the `n` of each mounted head that exists."""
    found = ((mount, existing_head(chosen.tx, mount.head)) for mount in chosen.mounts)
    return {head.n: mount.pinned or head.version for mount, head in found if head}


def selection_status(access: Access, tx: Transaction, session: str | None = None) -> Selection:
    return described(choices(access, tx, session))


def described(chosen: Choices) -> Selection:
    head, place = chosen.head(), chosen.place
    used = selections.uses(chosen.tx, place.key) if place else {}
    return Selection(
        head=head.name if head else None,
        scope=place.scope if place else None,
        place=place.label if place else None,
        mounts=[_status(chosen.tx, mount, used.get(mount.head)) for mount in chosen.mounts],
    )


def _status(tx: Transaction, mount: Mount, used: int | None) -> MountStatus:
    head = heads.get(tx, mount.head)
    version = versions.get(tx, mount.pinned or head.version)
    reason = None
    if existing_head(tx, head.n) is None:
        reason = "the head was deleted"
    elif used and used != version.n:
        reason = "it has changed since the last recall"
    state: MountState = "stale" if reason else "verified" if used else "pending"
    return MountStatus(
        head=head.name,
        version=version_label(head, version),
        pinned=mount.pinned is not None,
        state=state,
        reason=reason,
    )


def notice_if_unmounted(access: Access, tx: Transaction, head: Head) -> None:
    """Say so if recall will not see what is written to `head`."""
    chosen = choices(access, tx)
    if chosen.place is None:
        # A program that opened the store on one head reads that head too.
        current = chosen.head()
        if access.caller.via == "cli" and current and current.n != head.n:
            access.notice(
                f"{head.name} is not mounted: recall it with `--head {quote(head.name)}`, "
                f"or run `memctl mount {join([current.name, head.name])}`."
            )
        return
    mount = next((each for each in chosen.mounts if each.head == head.n), None)
    if mount is not None and mount.pinned is None:
        return
    flags = ["--session", chosen.place.name] if chosen.place.scope == "session" else []
    flags = flags or ["--scope", chosen.place.scope]
    how = "not mounted"
    if mount and mount.pinned:
        how = f"mounted pinned to {version_label(head, versions.get(tx, mount.pinned))}"
    access.notice(
        f"{head.name} is {how}, so recall does not see what is written to it. "
        f"To change that, run `memctl mount {join([head.name, *flags])}`."
    )
