"""Heads, forks and tags."""

import builtins
from datetime import datetime

from msgspec import Struct

from memctl.api.group import Group
from memctl.history import names
from memctl.history.resolve import resolve
from memctl.history.selection import head_named
from memctl.history.views import listed, version_label, view_of
from memctl.history.write import operation
from memctl.model.filters import EVERYTHING
from memctl.model.versions import Head, Tag
from memctl.storage import heads, tags, versions
from memctl.storage.transaction import Transaction


class HeadSummary(Struct, frozen=True, kw_only=True):
    name: str
    version: str
    memories: int
    time: datetime
    """When its newest version was made."""
    current: bool
    forked_from: str | None


class TagSummary(Struct, frozen=True):
    name: str
    version: str
    id: str


class Heads(Group):
    def list(self) -> builtins.list[HeadSummary]:
        """Every head, by name."""
        with self._access.reading() as tx:
            current = names.current_if_any(self._access, tx)
            return [self._summary(tx, head, current=head == current) for head in heads.existing(tx)]

    def new(self, name: str) -> HeadSummary:
        """Make an empty head."""
        # Checked first, so that a bad name does not create a store.
        names.usable_name(name)
        with operation(self._access, "head new", create=True) as opened:
            return self._summary(opened.tx, names.add_head(opened, name))

    def fork(self, name: str, ref: str | None = None) -> HeadSummary:
        """Make a head that starts at REF, or at the current head. Nothing is copied."""
        self._check_before_creating(name, ref)
        with operation(self._access, "fork", create=True) as opened:
            start = resolve(self._access, opened.tx, ref)
            return self._summary(opened.tx, names.add_head(opened, name, start))

    def rename(self, name: str, new_name: str) -> HeadSummary:
        """Give a head another name. Its history, tags and mounts go with it."""
        self._check_before_creating(new_name, name)
        with operation(self._access, "head rename", create=True) as opened:
            head = head_named(opened.tx, name)
            current = head == names.current_if_any(self._access, opened.tx)
            return self._summary(opened.tx, names.rename_head(opened, head, new_name), current=current)

    def delete(self, name: str) -> HeadSummary:
        """Delete a head. Its versions stay, and `undo` brings it back."""
        with operation(self._access, "head delete") as opened:
            head = head_named(opened.tx, name)
            names.delete_head(opened, head)
            return self._summary(opened.tx, head)

    def tags(self) -> builtins.list[TagSummary]:
        """Every tag, by name."""
        with self._access.reading() as tx:
            return [_tag_summary(tx, tag) for tag in tags.existing(tx)]

    def tag(self, name: str, ref: str | None = None) -> TagSummary:
        """Give REF, or the current head's newest version, a fixed name."""
        self._check_before_creating(name, ref)
        with operation(self._access, "tag", create=True) as opened:
            view = resolve(self._access, opened.tx, ref)
            return _tag_summary(opened.tx, names.add_tag(opened, name, view))

    def delete_tag(self, name: str) -> TagSummary:
        """Delete a tag. `undo` brings it back."""
        with operation(self._access, "tag delete") as opened:
            return _tag_summary(opened.tx, names.delete_tag(opened, name))

    def _check_before_creating(self, name: str, ref: str | None) -> None:
        """So that a bad name or REF does not create a store."""
        names.usable_name(name)
        with self._access.reading() as tx:
            resolve(self._access, tx, ref)

    def _summary(self, tx: Transaction, head: Head, *, current: bool = False) -> HeadSummary:
        view = view_of(tx, head)
        base = versions.get(tx, head.base) if head.base else None
        return HeadSummary(
            name=head.name,
            version=view.label,
            memories=len(listed(tx, [view], EVERYTHING, self._access.now())),
            time=view.version.time,
            current=current,
            forked_from=version_label(heads.get(tx, base.line), base) if base else None,
        )


def _tag_summary(tx: Transaction, tag: Tag) -> TagSummary:
    version = versions.get(tx, tag.version)
    return TagSummary(tag.name, version_label(heads.get(tx, tag.head), version), version.hash.hex())
