"""Conversations and their turns."""

import builtins
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from memctl.api.group import Group
from memctl.history.resolve import resolve
from memctl.history.views import view_of
from memctl.history.write import operation
from memctl.model.credentials import redact
from memctl.model.errors import NotFound, WrongUsage
from memctl.model.items import Memory, Scope
from memctl.model.times import with_offset
from memctl.model.turns import Role, Said, Session, Turn, cited, count_tokens
from memctl.model.versions import PLAIN_WRITE, Write
from memctl.sessions import log, summaries
from memctl.sessions.arrivals import note_arrival
from memctl.sessions.forgotten import Forgotten
from memctl.sessions.search import TurnHit, search_turns
from memctl.sessions.window import Window, summarize_if_due, window
from memctl.settings.session import SessionSettings
from memctl.storage import facets, heads, sessions, turns


class Conversation(Struct, frozen=True):
    session: Session
    turns: list[Turn]


class Sessions(Group):
    """Where a session is read, it is named by its id or a prefix; None is the one last spoken in."""

    def append(
        self,
        session: str,
        role: Role,
        text: str,
        *,
        speaker: str | None = None,
        time: datetime | None = None,
        tool: str | None = None,
        result: str | None = None,
        source: str | None = None,
        user: str | None = None,
        agent: str | None = None,
    ) -> Turn:
        """Add a turn; the first one starts the session. Credentials are redacted.

        A tool's call and its result are one turn: the role `tool`, with the call as its text.
        """
        access = self._access
        time = time and with_offset(time, access.caller.now().tzinfo)
        said = Said(role=role, text=text, speaker=speaker, time=time, tool=tool, result=result)
        log.check_labels(session, speaker=speaker, tool=tool, source=source, user=user, agent=agent)
        log.check_turn(said)
        said, redacted = log.cleaned(said)
        settings = access.settings(SessionSettings)
        with access.writing(create=True) as tx:
            turn = log.append(tx, session, said, access.now(), source=source, user=user, agent=agent)
            summarize_if_due(tx, session, settings)
            note_arrival(access, tx, session, turn.number)
        if redacted:
            access.notice(f"Credentials redacted: {redacted}.")
        return turn

    def list(self, *, user: str | None = None, agent: str | None = None) -> builtins.list[Session]:
        """The one last spoken in comes first."""
        with self._access.reading() as tx:
            found = sessions.existing(tx)
        return [each for each in found if user in (None, each.user) and agent in (None, each.agent)]

    def show(
        self, session: str | None = None, *, first: int | None = None, last: int | None = None
    ) -> Conversation:
        """A session and its turns, in the order spoken."""
        with self._access.reading() as tx:
            found = log.session_named(tx, session)
            return Conversation(found, log.turn_range(tx, found.id, first, last))

    def window(self, session: str | None = None) -> Window:
        """The last turns, within the limits in the settings, and a summary of those before."""
        with self._access.reading() as tx:
            return window(tx, log.session_named(tx, session).id, self._access.settings(SessionSettings))

    def read(self, citation: str) -> Turn:
        """The turn `SESSION#NUMBER`, with all of a result that was kept aside."""
        parts = cited(citation)
        if parts is None:
            raise WrongUsage(f"{citation!r} does not name a turn", hint="Write it as SESSION#NUMBER.")
        with self._access.reading() as tx:
            turn = log.turn_numbered(tx, log.session_named(tx, parts[0]).id, parts[1])
            if turn.erased:
                raise NotFound(f"turn {turn.citation} was erased", hint="It cannot be brought back.")
            return replace(turn, result=turns.whole_result(tx, turn))

    def evidence(self, memory: Memory) -> builtins.list[Turn]:
        """The turns that a memory cites, as far as this store has them. Erased ones are marked."""
        with self._access.reading() as tx:
            return log.evidence(tx, memory)

    def search(self, session: str, query: str, *, k: int = 5) -> builtins.list[TurnHit]:
        """The turns of one session that hold the query's words, best first."""
        with self._access.reading() as tx:
            return search_turns(tx, log.session_named(tx, session).id, query, k)

    def summarize(
        self,
        session: str | None = None,
        *,
        first: int | None = None,
        last: int | None = None,
        llm: bool = False,
        scope: Scope = "global",
        write: Write = PLAIN_WRITE,
    ) -> summaries.Summary:
        """Store the summary of a range as a memory. It is extractive unless the `llm` writes it."""
        access = self._access
        with access.reading() as tx:
            found = log.session_named(tx, session)
            covered = log.turn_range(tx, found.id, first, last)
            forgotten = Forgotten(tx, resolve(access, tx, None))
            quoted = [turn for turn in covered if not forgotten.made_from(turn.citation)]
        if not covered:
            raise log.empty_range(found.id)
        most_tokens = access.settings(SessionSettings).summary_tokens
        # Outside any transaction, since a model may take minutes.
        if llm:
            from memctl.intake.llm import LanguageModel

            text = redact(LanguageModel(access).summarise(quoted, most_tokens))[0]
        else:
            text, quoted = summaries.extractive(quoted, most_tokens)
        with operation(access, "summarize", write) as opened:
            draft = opened.draft(expect=write.expect)
            memory = summaries.store_summary(draft, found, covered, text, quoted, scope)
            version = draft.base if write.dry_run else draft.commit(write.message)
        self._embed_written(write)
        before, after = sum(turn.tokens for turn in covered), count_tokens(text)
        return summaries.Summary(
            id=memory.id,
            text=text,
            session=found.id,
            first=covered[0].number,
            last=covered[-1].number,
            turns=len(covered),
            tokens_before=before,
            tokens_after=after,
            tokens_saved=max(0, before - after),
            version=version.label,
        )

    def delete(self, session: str, *, dry_run: bool = False) -> Session:
        """Erase a session's turns for good, and return it as it was. Its memories stay."""
        with self._access.writing(dry_run=dry_run) as tx:
            found = log.session_named(tx, session)
            log.delete(tx, found.id)
        return found

    def heads_with_memories(self, session: str) -> builtins.list[str]:
        """The heads that hold memories of the session with this whole id."""
        with self._access.reading() as tx:
            made = facets.lookup(tx, "session", session)
            return [head.name for head in heads.existing(tx) if view_of(tx, head).live.intersect(made)]
