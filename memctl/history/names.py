"""Making, renaming and deleting heads and tags. The two share one set of names."""

from memctl.access import Access
from memctl.history.selection import choices
from memctl.history.subjects import Subject
from memctl.history.views import View
from memctl.history.write import OpenOperation
from memctl.model.credentials import refuse_credentials
from memctl.model.errors import Conflict, NotFound
from memctl.model.refs import checked_name
from memctl.model.versions import Head, Move, Tag
from memctl.storage import heads, tags, versions
from memctl.storage.transaction import Transaction


def usable_name(given: str) -> str:
    refuse_credentials({"name": given})
    return checked_name(given)


def current_if_any(access: Access, tx: Transaction) -> Head | None:
    """Heads can be listed and put right even when the current one has been deleted."""
    return heads.named(tx, access.caller.head) if access.caller.head else choices(access, tx).head()


def add_head(opened: OpenOperation, name: str, start: View | None = None) -> Head:
    """An empty head, or a fork at `start`."""
    tx, caller, name = opened.tx, opened.access.caller, usable_name(name)
    _refuse_if_taken(tx, name)
    if start:
        head = heads.add_fork(tx, name, start.version.n)
    else:
        head = heads.add_empty(tx, name, opened.access.now(), caller.author, caller.via)
    opened.moves.append(Move(HEAD_NAME.name, str(head.n), None, name))
    return head


def rename_head(opened: OpenOperation, head: Head, name: str) -> Head:
    opened.move(HEAD_NAME, str(head.n), usable_name(name))
    return heads.get(opened.tx, head.n)


def delete_head(opened: OpenOperation, head: Head) -> None:
    if head == choices(opened.access, opened.tx).head():
        raise Conflict(f"{head.name} is the current head", hint="Go to another with `memctl switch` first.")
    opened.move(HEAD_NAME, str(head.n), None)


def add_tag(opened: OpenOperation, name: str, view: View) -> Tag:
    """Giving a version the tag that it has already is harmless."""
    tag = Tag(usable_name(name), view.head.n, view.version.n)
    if tags.named(opened.tx, tag.name) != tag:
        _refuse_if_taken(opened.tx, tag.name)
        opened.move(TAG, tag.name, _tag_value(tag))
    return tag


def delete_tag(opened: OpenOperation, name: str) -> Tag:
    tag = tags.named(opened.tx, checked_name(name))
    if tag is None:
        raise NotFound(f"there is no tag named {name!r}", hint="See the tags with `memctl tag`.")
    opened.move(TAG, tag.name, None)
    return tag


def _refuse_if_taken(tx: Transaction, name: str, *, unless_by: int | None = None) -> None:
    head, tag = heads.named(tx, name), tags.named(tx, name)
    holder = tag or head
    if holder and not (head and head.n == unless_by):
        raise Conflict(
            f"there is already a {'tag' if tag else 'head'} named {holder.name!r}",
            hint="Names are unique among heads and tags, whatever their letter case. Choose another.",
        )


def _refuse_if_dropped(tx: Transaction, version: int) -> None:
    versions.live(tx, version)


def _write_head_name(tx: Transaction, key: str, name: str | None) -> None:
    if name is not None:
        _refuse_if_taken(tx, name, unless_by=int(key))
        _refuse_if_dropped(tx, heads.get(tx, int(key)).version)
    elif len(heads.existing(tx)) == 1:
        raise Conflict("the only head cannot be deleted", hint="Make another with `memctl head new` first.")
    heads.set_name(tx, int(key), name)


def _describe_head_name(_: Transaction, move: Move) -> str:
    if move.before and move.after:
        return f"head {move.before} renamed to {move.after}"
    return f"head {move.after} made" if move.after else f"head {move.before} deleted"


def _tag_value(tag: Tag | None) -> str | None:
    return f"{tag.head} {tag.version}" if tag else None


def _write_tag(tx: Transaction, name: str, value: str | None) -> None:
    tags.remove(tx, name)
    if value:
        tag = Tag(name, *map(int, value.split()))
        _refuse_if_taken(tx, name)
        _refuse_if_dropped(tx, tag.version)
        tags.add(tx, tag)


HEAD_NAME = Subject(
    "name", lambda tx, key: heads.name_of(tx, int(key)), _write_head_name, _describe_head_name
)
TAG = Subject(
    "tag",
    lambda tx, name: _tag_value(tags.named(tx, name)),
    _write_tag,
    lambda _, move: f"tag {move.key} {'made' if move.after else 'deleted'}",
)
