"""Bringing conversations in from transcripts and exports."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from memctl.api.group import Group
from memctl.bundle.spool import Spool
from memctl.history.write import operation
from memctl.model.credentials import refuse_credentials
from memctl.model.fields import Fields, new_memory
from memctl.model.items import Scope
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.sessions.capture import Capture
from memctl.sessions.gathering import Gathered, Spooled
from memctl.sessions.recording import Recorder


class Ingested(Struct, frozen=True, kw_only=True):
    sessions: int
    """How many the files hold."""
    session_ids: list[str]
    turns: int
    """The turns that are new, as for the two counts that follow."""
    user_turns: int
    assistant_turns: int
    created: int
    skipped: int
    """Memories not made because they were forgotten, or their turn was erased."""
    redacted: int
    unknown: dict[str, int]
    """The records of each type that no reader knows."""
    unreadable: int
    """The lines that are not JSON."""
    version: str
    dry_run: bool


class Transcripts(Group):
    def ingest(
        self,
        paths: Sequence[str | Path],
        *,
        capture: bool = True,
        user: str | None = None,
        agent: str | None = None,
        tags: Sequence[str] = (),
        scope: Scope = "global",
        live: bool = False,
        write: Write = PLAIN_WRITE,
    ) -> Ingested:
        """Record the sessions in files, folders and zips, all or nothing. What was read before is not added.

        With `capture`, each turn that says something also becomes a memory of the current head. Automatic
        intake takes all new turns of a `live` transcript; of others, none from before it was turned on.
        """
        access = self._access
        fields: Fields = {"user": user, "agent": agent, "tags": list(tags), "scope": scope}
        new_memory({"text": "-", "session": "-", **fields}, access.now())
        refuse_credentials({**fields})
        if not write.dry_run:
            access.refuse_if_read_only()
        with Spool[Spooled]() as spool:
            gathered = Gathered(access, paths, spool)
            with operation(access, "ingest", write, create=bool(spool.count)) as opened:
                draft = opened.draft(expect=write.expect)
                recorder, captured = Recorder(access, opened.tx, user, agent), Capture(draft, fields)
                session_ids = recorder.record(gathered, live=live)
                if capture:
                    captured.catch_up(session_ids)
                after = draft.base if write.dry_run else draft.commit(write.message)
        if recorder.redacted:
            access.notice(f"Credentials redacted: {recorder.redacted:,}.")
        if created := captured.counts["created"]:
            self._embed_written(write, created)
        return Ingested(
            sessions=len(session_ids),
            session_ids=session_ids,
            turns=recorder.added.total(),
            user_turns=recorder.added["user"],
            assistant_turns=recorder.added["assistant"],
            created=created,
            skipped=captured.counts["skipped"],
            redacted=recorder.redacted,
            unknown=dict(gathered.unknown),
            unreadable=sum(len(reader.unreadable) for reader in gathered.readers),
            version=after.label,
            dry_run=write.dry_run,
        )

    def catch_up(self, transcript: str | Path, *, capture: bool = False) -> Ingested:
        """Bring a running agent's session up to date. It costs what the file has grown by."""
        return self.ingest([transcript], capture=capture, live=True)
