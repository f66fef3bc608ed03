"""What a half-typed name could become."""

from collections.abc import Iterator
from itertools import islice

from memctl.api.group import Group
from memctl.history.selection import current_head, views_at_hand
from memctl.history.views import memories_in
from memctl.model.escaping import shortened
from memctl.model.items import short_id
from memctl.storage import heads, revisions, sessions, tags, versions

Suggestion = tuple[str, str]
"""A word, and what it stands for."""
MOST = 50


class Suggestions(Group):
    def heads(self, start: str) -> list[Suggestion]:
        with self._access.reading() as tx:
            return [(head.name, "head") for head in heads.existing(tx) if head.name.startswith(start)]

    def refs(self, start: str) -> list[Suggestion]:
        """Heads and tags; after `HEAD@` or `v`, versions, newest first."""
        name, at, typed = start.rpartition("@")
        with self._access.reading() as tx:
            found = [(tag.name, "tag") for tag in tags.existing(tx) if tag.name.startswith(start)]
            head = heads.named(tx, name) if name else current_head(self._access, tx)
            if head and (at or typed.startswith("v")) and "v".startswith(typed[:1]):
                numbers = _numbers_starting(typed[1:], versions.get(tx, head.version).number)
                found += [(f"{name}{at}v{n}", "version") for n in islice(numbers, MOST)]
        return self.heads(start) + found

    def ids(self, start: str) -> list[Suggestion]:
        """The last written come first."""
        with self._access.reading() as tx:
            held = memories_in(tx, views_at_hand(self._access, tx))
            held = held & revisions.with_id_prefix(tx, start) if start else held
            found = revisions.memories(tx, held[-MOST:] if len(held) > MOST else held)
        return [
            (max(short_id(m.id), m.id[: len(start)], key=len), shortened(m.text, 60))
            for _, m in sorted(found.items(), reverse=True)
        ]

    def sessions(self, start: str) -> list[Suggestion]:
        with self._access.reading() as tx:
            found = [each for each in sessions.existing(tx) if each.id.startswith(start)]
        return [(each.id, shortened(each.title or "session", 60)) for each in found[:MOST]]


def _numbers_starting(digits: str, newest: int) -> Iterator[int]:
    return (n for n in range(newest, -1, -1) if str(n).startswith(digits))
