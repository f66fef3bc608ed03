"""From a REF to the version that it names."""

import re
from bisect import bisect_right

from memctl.access import Access
from memctl.history.selection import current_head, mounted_views
from memctl.history.views import View, version_label, view_of
from memctl.model.errors import NotFound, WrongUsage
from memctl.model.refs import parse_ref
from memctl.model.times import parse_time
from memctl.model.versions import Head, Version
from memctl.storage import heads, lineage, tags, versions
from memctl.storage.transaction import Transaction

_HASH_PREFIX = re.compile(r"[0-9a-f]{4,64}")


def resolve(access: Access, tx: Transaction, text: str | None) -> View:
    """None stands for the current head."""
    ref = parse_ref("HEAD" if text is None else text)
    head, version = _start(access, tx, ref.name)
    if ref.number is not None:
        version = _numbered(tx, head, version, ref.number)
    if ref.time is not None:
        version = _at_time(access, tx, head, version, ref.time)
    if ref.steps_back > version.number:
        raise NotFound(
            f"{text} does not exist; {version_label(head, version)} has {version.number} versions before it",
            hint=_log_hint(head),
        )
    if ref.steps_back:
        version = _numbered(tx, head, version, version.number - ref.steps_back)
    return view_of(tx, head, version)


def views_to_read(access: Access, tx: Transaction, at: str | None, session: str | None = None) -> list[View]:
    return mounted_views(access, tx, session) if at is None else [resolve(access, tx, at)]


def view_before(tx: Transaction, view: View) -> View:
    """The state that the view's version changed."""
    if view.version.parent is None:
        raise NotFound(f"{view.label} is the empty start, with no changes", hint=_log_hint(view.head))
    return view_of(tx, view.head, versions.get(tx, view.version.parent))


def _start(access: Access, tx: Transaction, name: str | None) -> tuple[Head, Version]:
    head = current_head(access, tx) if name is None else heads.named(tx, name)
    if head:
        return head, versions.get(tx, head.version)
    if tag := tags.named(tx, name or ""):
        return heads.get(tx, tag.head), versions.get(tx, tag.version)
    prefix = (name or "").lower()
    found = versions.with_hash_prefix(tx, prefix) if _HASH_PREFIX.fullmatch(prefix) else []
    if len(found) > 1:
        raise WrongUsage(f"more than one version starts with {name}", hint="Give more of its id.")
    if not found:
        raise NotFound(
            f"there is no head, tag or version named {name!r}",
            hint="See the heads with `memctl head list`, and versions with `memctl log`.",
        )
    return heads.get(tx, found[0].line), found[0]


def _numbered(tx: Transaction, head: Head, tip: Version, number: int) -> Version:
    version = lineage.numbered(tx, tip, number)
    if version is None:
        raise NotFound(
            f"{head.name}@v{number} does not exist; the latest is v{tip.number}", hint=_log_hint(head)
        )
    return version


def _at_time(access: Access, tx: Transaction, head: Head, tip: Version, spelled: str) -> Version:
    moment = parse_time(spelled, access.caller.now(), end_of_day=True)
    made = bisect_right(range(tip.number + 1), moment, key=lambda n: _numbered(tx, head, tip, n).time)
    if not made:
        raise NotFound(f"{head.name} has no version as old as {spelled}", hint=_log_hint(head))
    return _numbered(tx, head, tip, made - 1)


def _log_hint(head: Head) -> str:
    return f"List the versions with `memctl log {head.name}`."
