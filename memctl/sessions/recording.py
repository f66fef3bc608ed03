"""An ingest's second half: gathered turns go into their sessions, each once."""

from collections import Counter

import msgspec

from memctl.access import Access
from memctl.model.encoding import fingerprint
from memctl.model.turns import Turn
from memctl.sessions import log
from memctl.sessions.arrivals import note_arrival
from memctl.sessions.gathering import Gathered, bookmark_name
from memctl.sessions.transcripts.heard import Heard
from memctl.sessions.transcripts.reader import Bookmark
from memctl.sessions.window import summarize_if_due
from memctl.settings.session import SessionSettings
from memctl.storage import tombstones, transcripts, turns
from memctl.storage.transaction import Transaction


class Recorder:
    """`added` counts the new turns by role."""

    def __init__(self, access: Access, tx: Transaction, user: str | None, agent: str | None) -> None:
        self.added: Counter[str] = Counter()
        self.redacted = 0
        self._grown: dict[str, tuple[int, str | None]] = {}
        """For each session that got new turns, the number of the first, and its folder."""
        self._access, self._tx, self._user, self._agent = access, tx, user, agent
        self._now = access.now()
        self._times_said: dict[tuple[int, str, str], int] = {}

    def record(self, gathered: Gathered, *, live: bool) -> list[str]:
        """Returns all sessions of the files, also those that got nothing new.

        Unless the transcript is `live`, automatic intake passes over what was said before it was turned on.
        """
        tx = self._tx
        with self._access.progress("Recording", gathered.spool.count) as advance:
            for index, heard, redacted in gathered.spool:
                mark = gathered.readers[index].bookmark
                if heard.session not in mark.last_turns:
                    labels = {"title": heard.title, "source": heard.source, "agent": self._agent}
                    log.enter(tx, heard.session, heard.said.time or self._now, user=self._user, **labels)
                    mark.last_turns[heard.session] = None
                if turn := self._turn(heard, self._key(index, heard, mark), mark, redacted):
                    mark.last_turns[heard.session] = turn.number
                advance(1)
        for reader in gathered.readers:
            if reader.file.path and reader.bookmark.sample:
                reader.bookmark.log_end = transcripts.latest_turn(tx)
                name = bookmark_name(reader.file.path)
                transcripts.set_bookmark(tx, name, msgspec.json.encode(reader.bookmark))
        settings = self._access.settings(SessionSettings)
        for session, (first, folder) in self._grown.items():
            summarize_if_due(tx, session, settings)
            spoken = None if live else log.session_named(tx, session).updated_at
            note_arrival(self._access, tx, session, first, folder=folder, spoken=spoken)
        return list({session: None for each in gathered.readers for session in each.bookmark.last_turns})

    def _key(self, file: int, heard: Heard, mark: Bookmark) -> str:
        if heard.key:
            return fingerprint(heard.key)
        digest = turns.digest_of(heard.said)
        words = file, heard.session, digest
        if words not in self._times_said:
            self._times_said[words] = transcripts.times_read(self._tx, heard.session, digest, mark.log_end)
        self._times_said[words] += 1
        return fingerprint(digest, self._times_said[words])

    def _turn(self, heard: Heard, key: str, mark: Bookmark, redacted: int) -> Turn | None:
        tx, session, said = self._tx, heard.session, heard.said
        known = transcripts.with_key(tx, session, key)
        if known and (not heard.continues or any(each.erased or said.text in each.text for each in known)):
            return known[-1]
        if appended := transcripts.claim(tx, session, turns.digest_of(said), key):
            return appended
        if tombstones.bars_text(tx, said.text, self._user):
            return None
        self.added[said.role] += 1
        self.redacted += redacted
        turn = turns.add(tx, session, said, said.time or self._now, key, self._successor(heard, mark))
        self._grown.setdefault(session, (turn.number, heard.folder))
        return turn

    def _successor(self, heard: Heard, mark: Bookmark) -> int | None:
        """A hook may have added a later turn already, before which this one belongs."""
        after, time = mark.last_turns[heard.session], heard.said.time
        while time and (child := transcripts.unclaimed_child(self._tx, heard.session, after)):
            if log.turn_numbered(self._tx, heard.session, child).time >= time:
                return child
            after = child
        return None
