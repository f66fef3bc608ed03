"""Queueing an agent's turns at once, and filing them afterwards: session, diary and, if asked, memories."""

from datetime import datetime, timedelta

from memctl.access import Access
from memctl.history import memories
from memctl.history.names import add_head
from memctl.history.selection import current_head, existing_head
from memctl.history.write import OpenOperation, operation
from memctl.model.encoding import fingerprint
from memctl.model.escaping import shortened
from memctl.model.fields import Given, new_memory
from memctl.model.hooks import HookEvent
from memctl.model.times import parse_period
from memctl.model.turns import Role, Said, Turn
from memctl.model.versions import Head
from memctl.prompts.requests import text_to_remember
from memctl.sessions import log
from memctl.sessions.arrivals import note_arrival
from memctl.sessions.capture import Capture
from memctl.sessions.prose import says_something
from memctl.sessions.window import summarize_if_due
from memctl.settings.hooks import HookSettings
from memctl.settings.session import SessionSettings
from memctl.storage import exchanges, heads, sessions, tombstones, turns
from memctl.storage.exchanges import Exchange
from memctl.storage.transaction import Transaction

_ABANDONED = timedelta(days=1)
_DIARY_CHARACTERS = 200


def queue(access: Access, event: HookEvent, session: str) -> None:
    """A prompt waits in the queue for its reply. Whatever else happens next in its session ends the wait."""
    log.check_labels(session)
    prompt, reply = _cleaned(event.prompt), _cleaned(event.reply)
    if event.moment == "stop" and event.transcript and not (reply and _is_prompt_waiting(access, session)):
        from memctl.prompts.last_exchange import last_exchange

        asked, replied = map(_cleaned, last_exchange(access.caller.path(event.transcript), access.now()))
        prompt, reply = prompt or asked, reply or replied
    with access.writing(create=bool(prompt or reply), durable=False) as tx:
        waiting = exchanges.waiting_prompt(tx, session)
        # One agent may run the same hook from two settings files.
        if event.moment == "prompt" and waiting == prompt:
            return
        exchanges.finish(tx, session, reply)
        if (prompt and event.moment == "prompt") or (reply and waiting is None):
            head = current_head(access, tx).n
            exchange = Exchange(session, event.agent, access.caller.cwd, head, access.now(), prompt, reply)
            exchanges.add(tx, exchange, finished=reply is not None)


def file_queued(access: Access) -> int:
    """Each exchange leaves the queue in the transaction that files it. Returns how many did."""
    settings, count = access.settings(HookSettings), 0
    # Its own `via` keeps `undo` from taking a diary line for the person's last change.
    access = access.changed(via="diary", request=None)
    while _is_any_ready(access):
        with operation(access, "note") as opened:
            if ready := exchanges.next_ready(opened.tx, access.now() - _ABANDONED):
                exchanges.remove(opened.tx, ready[0])
                _file(opened, ready[1], settings)
                count += 1
    return count


def _is_prompt_waiting(access: Access, session: str) -> bool:
    with access.reading() as tx:
        return exchanges.waiting_prompt(tx, session) is not None


def _is_any_ready(access: Access) -> bool:
    with access.reading() as tx:
        return exchanges.next_ready(tx, access.now() - _ABANDONED) is not None


def _cleaned(text: str | None) -> str | None:
    return log.cleaned(Said(role="user", text=text or ""))[0].text or None


def _file(opened: OpenOperation, exchange: Exchange, settings: HookSettings) -> None:
    tx, added = opened.tx, list[Turn]()
    if _is_repeat(tx, exchange):
        return
    spoken: list[tuple[Role, str | None]] = [("user", exchange.prompt), ("assistant", exchange.reply)]
    for role, text in spoken:
        if text and settings.turns:
            said = Said(role=role, text=text)
            added.append(log.append(tx, exchange.session, said, exchange.time, source=exchange.agent))
    if added:
        summarize_if_due(tx, exchange.session, opened.access.settings(SessionSettings))
    if added and settings.intake:
        note_arrival(opened.access, tx, exchange.session, added[0].number, folder=exchange.folder)
    if (head := existing_head(tx, exchange.head)) is None:
        return
    if settings.diary and _is_worth_a_line(exchange):
        _note_in_diary(opened, head, exchange, added, _expiry(exchange.time, settings.diary_ttl))
    if settings.capture and (session := sessions.get(tx, exchange.session)):
        draft = opened.draft(head)
        for turn in added:
            Capture(draft, {}).add(turn, session)
        draft.commit()


def _is_repeat(tx: Transaction, exchange: Exchange) -> bool:
    """A stop hook can fire several times for one reply."""
    last = turns.numbered(tx, exchange.session, turns.way_back(tx, exchange.session, 2)[::-1])
    texts = [turn.text for turn in last]
    return texts[-1:] == [exchange.reply] and exchange.prompt in (None, texts[0])


def _is_worth_a_line(exchange: Exchange) -> bool:
    """What was asked to be remembered is a memory already, and must be forgotten in one place."""
    prompt = exchange.prompt or ""
    return not text_to_remember(prompt) and says_something(f"{prompt} {exchange.reply or ''}")


def _expiry(time: datetime, ttl: str) -> datetime | None:
    return None if ttl.strip().lower() in ("", "never") else time + parse_period(ttl)


def _note_in_diary(
    opened: OpenOperation, project: Head, exchange: Exchange, cited: list[Turn], expiry: datetime | None
) -> None:
    name = f"{project.name}-diary"
    draft = opened.draft(heads.named(opened.tx, name) or add_head(opened, name))
    parts = (
        shortened(" ".join(t.split()), _DIARY_CHARACTERS) for t in (exchange.prompt, exchange.reply) if t
    )
    text = " → ".join(parts)
    given: Given = {
        "text": text,
        # So that the same exchange in another session is the same line.
        "external_id": f"diary-{fingerprint(text, exchange.agent)[:16]}",
        "session": exchange.session,
        "kind": "episodic",
        "importance": 0.2,
        "captured": True,
        "source": exchange.agent,
        "cites": [turn.citation for turn in cited],
        "expires_at": expiry,
    }
    line = new_memory(given, exchange.time)
    same = memories.same_memory(opened.tx, draft.live, line)
    if same is None and not tombstones.bars(opened.tx, line, draft.base.head.n):
        draft.put(line)
    elif same and same.expires_at:
        memories.remember(draft, given)
    draft.commit()
