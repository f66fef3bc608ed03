"""Versions, newest first: one head's, or all heads' with their forks and merges."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pyroaring import BitMap

from memctl.access import Access
from memctl.history.lookup import memory_named
from memctl.history.mount_states import mounted_versions
from memctl.history.selection import choices
from memctl.history.views import View, version_label
from memctl.model.log import LogEntry, LogFilter
from memctl.model.refs import folded
from memctl.model.versions import Head, Version
from memctl.storage import heads, lineage, revisions, tags, tenancy, versions
from memctl.storage.transaction import Transaction


class Log:
    def __init__(self, access: Access, tx: Transaction, where: LogFilter) -> None:
        self.tx, self.where = tx, where
        self._mounted = set(mounted_versions(choices(access, tx)).values())
        self._tags = _names_by_version((tag.version, tag.name) for tag in tags.existing(tx))
        self._heads = _names_by_version((head.version, head.name) for head in heads.existing(tx))

    def of_head(self, tip: View, limit: int | None) -> list[LogEntry]:
        """v0 is left out: no write made it."""
        written = (each for each in lineage.walk(self.tx, tip.version) if each.number)
        return [
            self._entry(tip.head, version, [version.parent, version.merged])
            for version in islice(self._wanted(written, [tip.version]), limit)
        ]

    def graph(self, tips: Sequence[Version], limit: int | None) -> list[LogEntry]:
        """All that leads to `tips`, each version named by the head that made it."""
        reached: list[Version] = []
        awaited: set[int | None] = {tip.n for tip in tips}
        for version in versions.select(self.tx, "n <= ? ORDER BY n DESC", max(tip.n for tip in tips)):
            if version.n in awaited:
                reached.append(version)
                awaited |= {version.parent, version.merged}
        listed = {version.n: version for version in self._wanted(reached, tips)}
        nearest: dict[int | None, int | None] = {None: None}
        for version in reversed(reached):
            nearest[version.n] = version.n if version.n in listed else nearest[version.parent]
        return [
            self._entry(heads.get(self.tx, each.line), each, [nearest[each.parent], nearest[each.merged]])
            for each in islice(listed.values(), limit)
        ]

    def _wanted(self, found: Iterable[Version], tips: Sequence[Version]) -> Iterator[Version]:
        where = self.where
        touching = None if where.memory is None else self._touching(where.memory, tips)
        exact = {name: folded(text) for name in ("author", "via", "action") if (text := getattr(where, name))}
        return (
            version
            for version in found
            if not version.dropped
            and tenancy.in_log(self.tx, version)
            and (where.since is None or version.time >= where.since)
            and (where.until is None or version.time <= where.until)
            and all(folded(getattr(version, name)) == text for name, text in exact.items())
            and (where.grep is None or folded(where.grep) in folded(version.message))
            and (touching is None or version.n in touching)
        )

    def _touching(self, given_id: str, tips: Sequence[Version]) -> set[int]:
        held = BitMap().union(*(lineage.ever_live(self.tx, tip) for tip in tips))
        its_revisions = revisions.of_item(self.tx, memory_named(self.tx, held, given_id, "this history").id)
        return {each.n for tip in tips for each in lineage.touching(self.tx, tip, its_revisions)}

    def _entry(self, head: Head, version: Version, parents: Iterable[int | None]) -> LogEntry:
        return LogEntry(
            version=version_label(head, version),
            id=version.hash.hex(),
            time=version.time,
            message=version.message,
            action=version.action,
            author=version.author,
            via=version.via,
            added=version.added,
            changed=version.changed,
            removed=version.removed,
            parents=[versions.get(self.tx, n).hash.hex() for n in dict.fromkeys(parents) if n],
            tags=self._tags.get(version.n, []),
            heads=self._heads.get(version.n, []),
            mounted=version.n in self._mounted,
        )


def _names_by_version(named: Iterable[tuple[int, str]]) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for version, name in named:
        found.setdefault(version, []).append(name)
    return found
