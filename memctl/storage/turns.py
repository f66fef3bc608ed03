"""The log of turns. Each points to its parent, and a session's position picks one way through them."""

from collections.abc import Collection, Iterator
from datetime import datetime

from memctl.model.encoding import fingerprint
from memctl.model.terms import index_terms
from memctl.model.turns import RESULT_CHARACTERS, SUMMARY_KIND, Said, Turn, count_tokens, turns_cited
from memctl.storage import intake_queue, intakes, reviews, sessions
from memctl.storage.care import Care, Erasure
from memctl.storage.transaction import Row, Transaction

# One character past the limit shows that a result is kept aside, without loading it.
_SELECT = (
    "SELECT session, number, parent, role, speaker, time, text, tool,"
    f" substr(result, 1, {RESULT_CHARACTERS + 1}), tokens FROM turns"
)
_PREVIEW_CHARACTERS = 400
_SEARCHED_CHARACTERS = 1_000_000
_ANY_LENGTH = 2**31


def digest_of(said: Said) -> str:
    """The same for a turn as a hook gives it and as its transcript does."""
    return fingerprint(said.role, said.text.strip().replace("\r\n", "\n"), said.tool, said.result)


def add(
    tx: Transaction,
    session: str,
    said: Said,
    time: datetime,
    key: str | None = None,
    before: int | None = None,
) -> Turn:
    """At the session's position, which moves on to it; or between the turn `before` and its parent."""
    number = newest(tx, session) + 1
    if before is None:
        parent = tx.value("SELECT position FROM sessions WHERE id = ?", session)
        sql = "UPDATE sessions SET turns = turns + 1, position = ?, updated_at = ? WHERE id = ?"
        tx.run(sql, number, time.isoformat(), session)
    else:
        parent = tx.value("SELECT parent FROM turns WHERE session = ? AND number = ?", session, before)
        tx.run("UPDATE turns SET parent = ? WHERE session = ? AND number = ?", number, session, before)
        tx.run("UPDATE sessions SET turns = turns + 1 WHERE id = ?", session)
    tokens = count_tokens(said.text) + count_tokens(_shown(said.result, session, number) or "")
    row = (
        session,
        number,
        parent,
        said.role,
        said.speaker,
        time.isoformat(),
        said.text,
        said.tool,
        said.result,
    )
    tx.run(
        "INSERT INTO turns (session, number, parent, role, speaker, time, text, tool, result, tokens,"
        f" digest, key, appended, terms, captured) VALUES ({'?, ' * 14}0)",
        *(*row, tokens, digest_of(said), key, int(key is None), _terms(said.text, said.result)),
    )
    return _turn((*row, tokens))


def newest(tx: Transaction, session: str) -> int:
    """The highest number in the session, or 0."""
    return int(tx.value("SELECT max(number) FROM turns WHERE session = ?", session) or 0)


def get(tx: Transaction, session: str, number: int) -> Turn | None:
    found = select(tx, session, "number = ?", number)
    return found[0] if found else None


def select(tx: Transaction, session: str, condition: str, *parameters: object) -> list[Turn]:
    if sessions.is_hidden(tx, session):
        return []
    return [
        _turn(row) for row in tx.stream(f"{_SELECT} WHERE session = ? AND {condition}", session, *parameters)
    ]


def numbered(tx: Transaction, session: str, numbers: list[int]) -> list[Turn]:
    """In the order given, without the erased ones."""
    found = {turn.number: turn for turn in select(tx, session, "number IN (?*)", numbers)}
    return [found[number] for number in numbers if not found[number].erased]


def whole_result(tx: Transaction, turn: Turn) -> str | None:
    sql = "SELECT result FROM turns WHERE session = ? AND number = ?"
    result: str | None = tx.value(sql, turn.session, turn.number)
    return result


def way_back(tx: Transaction, session: str, most: int = _ANY_LENGTH) -> list[int]:
    """The numbers from the session's position back towards its start."""
    sql = """
        WITH RECURSIVE way (number, parent, steps) AS (
            SELECT t.number, t.parent, 1 FROM sessions s JOIN turns t ON t.session = s.id
            WHERE s.id = ? AND t.number = s.position
            UNION ALL
            SELECT t.number, t.parent, steps + 1 FROM way JOIN turns t ON t.number = way.parent
            WHERE t.session = ? AND steps < ?
        ) SELECT number FROM way ORDER BY steps"""
    return [number for (number,) in tx.stream(sql, session, session, most)]


def parents(tx: Transaction, session: str) -> dict[int, int | None]:
    return dict(tx.stream("SELECT number, parent FROM turns WHERE session = ?", session))


def holding(tx: Transaction, session: str, terms: Collection[str]) -> Iterator[tuple[int, list[str]]]:
    """Each turn's number, with those of the terms that it holds."""
    for number, held in tx.stream("SELECT number, terms FROM turns WHERE session = ?", session):
        if held and (shared := [term for term in terms if f" {term} " in held]):
            yield number, shared


def erase(tx: Transaction, session: str, numbers: Collection[int]) -> int:
    """Destroy the turns' text. Returns how many had any."""
    erased = tx.rows(
        "UPDATE turns SET text = NULL, result = NULL, terms = NULL, tool = NULL, speaker = NULL, tokens = 0"
        " WHERE session = ? AND number IN (?*) AND text IS NOT NULL RETURNING number",
        *(session, list(numbers)),
    )
    tx.run("UPDATE sessions SET turns = turns - ? WHERE id = ?", len(erased), session)
    sessions.drop_retellings(tx, session)
    intakes.drop_candidates(tx, session)
    reviews.drop_citing(tx, session, numbers)
    intake_queue.recount(tx, session)
    return len(erased)


def _purge(tx: Transaction, erasure: Erasure) -> None:
    """Erase the turns that a purged memory was made from, and its text wherever else it was said."""
    if not erasure.memories:
        return
    for memory in erasure.memories:
        for session, number in turns_cited(memory) if memory.kind != SUMMARY_KIND else ():
            erase(tx, session, [number])
    users = {None, *(memory.user for memory in erasure.memories)}
    said = "SELECT n, session, owner, text, result FROM turns JOIN sessions ON id = session WHERE text <> ''"
    quoting = [
        (n, session, erasure.redacted(text), result and erasure.redacted(result))
        for n, session, owner, text, result in tx.stream(f"{said} OR result IS NOT NULL")
        if owner in users and erasure.quoted_in(f"{text}\n{result or ''}")
    ]
    for n, session, text, result in quoting:
        sql = "UPDATE turns SET text = ?, result = ?, terms = ? WHERE n = ?"
        tx.run(sql, text, result, _terms(text, result), n)
        sessions.drop_retellings(tx, session)
    for each in sessions.existing(tx):
        if each.user in users and erasure.quoted_in(each.title or ""):
            sessions.drop_retellings(tx, each.id)


CARE = Care(kept=("sessions", "turns"), erase=_purge)


def _terms(text: str, result: str | None) -> str:
    searched = f"{text[:_SEARCHED_CHARACTERS]}\n{(result or '')[:_SEARCHED_CHARACTERS]}"
    return f" {' '.join(dict.fromkeys(index_terms(searched)))} "


def _shown(result: str | None, session: str, number: int) -> str | None:
    if result is None or len(result) <= RESULT_CHARACTERS:
        return result
    return f"{result[:_PREVIEW_CHARACTERS]}… [kept aside: memctl session read {session}#{number}]"


def _turn(row: Row) -> Turn:
    session, number, parent, role, speaker, time, text, tool, result, tokens = row
    return Turn(
        session=session,
        number=number,
        parent=parent,
        role=role,
        speaker=speaker,
        time=datetime.fromisoformat(time),
        text=text or "",
        tool=tool,
        result=_shown(result, session, number),
        tokens=tokens,
        erased=text is None,
    )
