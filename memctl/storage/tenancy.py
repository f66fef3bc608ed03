"""What a tenant sees and may write. Every rule is here.

The modules that read and write revisions, versions, heads, tags and sessions apply them, so to all code
above storage a tenant's transaction looks like a store that holds nothing else.
"""

from collections.abc import Callable, Collection

from msgspec.structs import replace
from pyroaring import AbstractBitMap, BitMap, FrozenBitMap

from memctl.model.errors import Conflict, Forbidden
from memctl.model.facets import owner_of
from memctl.model.fields import Given
from memctl.model.items import Item, Memory, Page
from memctl.model.tenant import EVERYONE, Tenant
from memctl.model.turns import Session
from memctl.model.versions import Version, VersionObject
from memctl.storage import facets
from memctl.storage.transaction import Transaction

HeldBy = Callable[[Transaction, int], FrozenBitMap]


def own[Numbers: Collection[int] | AbstractBitMap](
    tx: Transaction, numbers: Numbers
) -> Numbers | FrozenBitMap:
    """Those of some revisions that the tenant sees."""
    if not tx.tenant.owner:
        return numbers
    seen = FrozenBitMap(numbers)
    for facet in tx.tenant.owner.items():
        seen = seen & facets.having(tx, *facet)
    return seen


def sees_head(tx: Transaction, n: int) -> bool:
    return tx.tenant.heads is None or n in tx.tenant.heads


def sees_session(tx: Transaction, session: Session) -> bool:
    """Sessions lie outside heads, so a right to heads alone reaches none."""
    owner = tx.tenant.owner
    return tx.tenant == EVERYONE or (bool(owner) and all(getattr(session, n) == v for n, v in owner.items()))


def as_seen(tx: Transaction, version: Version, held_by: HeldBy) -> Version:
    """A version that changed what others own gives away neither its message, its author nor its size."""
    if tx.tenant.heads is not None:
        version = replace(version, merged=None)
    if not tx.tenant.owner or version.dropped:
        return version
    cache = tx.cache("versions as seen", 5000)
    if version.n not in cache:
        cache[version.n] = _masked(tx, version, held_by)
    masked: Version = cache[version.n]
    return masked


def _masked(tx: Transaction, version: Version, held_by: HeldBy) -> Version:
    toggled = BitMap.deserialize(tx.value("SELECT toggled FROM versions WHERE n = ?", version.n))
    seen = own(tx, toggled)
    if seen and len(seen) == len(toggled):
        return version
    came = seen & held_by(tx, version.n) if seen else seen
    new, old = (_ids(tx, each) for each in (came, seen - came))
    counts = {"added": len(new - old), "changed": len(new & old), "removed": len(old - new)}
    return replace(version, message=version.action, author="", **counts)


def _ids(tx: Transaction, numbers: AbstractBitMap) -> set[str]:
    return {each for (each,) in tx.stream("SELECT item FROM revisions WHERE n IN (?*)", numbers)}


def in_log(tx: Transaction, version: Version) -> bool:
    return not tx.tenant.owner or bool(version.added or version.changed or version.removed)


def claimed(tenant: Tenant, fields: Given) -> Given:
    """The fields of something new, with the tenant as its owner."""
    tenant.refuse_others(fields)
    return fields | tenant.owner


def claimed_item[Owned: Item](tenant: Tenant, item: Owned) -> Owned:
    owner = claimed(tenant, owner_of(item))
    if not tenant.owner:
        return item
    return replace(item, meta=item.meta | owner) if isinstance(item, Page) else replace(item, **owner)


def check_revision(tx: Transaction, item: Item) -> None:
    """It must be the tenant's own, and neither take another's id nor retire another's memory."""
    if not tx.tenant.owner:
        return
    if claimed_item(tx.tenant, item) != item:
        raise Forbidden("that would not be this caller's own", hint="Keep its user and agent.")
    for item_id in (item.id, *(item.supersedes if isinstance(item, Memory) else ())):
        known = tx.numbers("SELECT n FROM revisions WHERE item = ?", item_id)
        if known and not own(tx, known):
            raise _taken()


def session_refused(tx: Transaction, session: str) -> Conflict | Forbidden:
    if tx.tenant.owner:
        return Conflict(f"session {session!r} is not this caller's", hint="Choose another id for it.")
    return Forbidden("sessions lie outside this caller's heads", hint="Name a user or an agent as well.")


def own_version(tx: Transaction, stored: VersionObject) -> VersionObject:
    """A tenant changes only its part of a head, so its version stands for no whole earlier state."""
    if not tx.tenant.owner:
        return stored
    if stored.stepped:
        raise Forbidden("the head's last change may be another's", hint="Name the version to return to.")
    return replace(stored, parents=stored.parents[:1], restores=None, reverts=None)


def check_change(tx: Transaction, head: int, toggled: AbstractBitMap, after: AbstractBitMap) -> None:
    """The last guard, whatever made the version. `after` is all that the head will hold."""
    if not sees_head(tx, head) or len(own(tx, toggled)) != len(toggled):
        raise Forbidden("the change reaches what is not this caller's", hint="Nothing was written.")
    if tx.tenant.owner:
        sql = "SELECT n FROM revisions WHERE item IN (SELECT item FROM revisions WHERE n IN (?*))"
        rivals = tx.numbers(sql, toggled) & after
        if len(own(tx, rivals)) != len(rivals):
            raise _taken()


def _taken() -> Conflict:
    return Conflict("that id or slug is not this caller's", hint="Leave the id out, or choose another slug.")
