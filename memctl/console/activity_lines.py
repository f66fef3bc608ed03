"""How background work, intakes and operations look."""

from collections.abc import Iterable
from datetime import datetime

from rich.text import Text

from memctl.api.operations import OperationEntry
from memctl.console.overview import Overview
from memctl.console.text import cell, columns, line
from memctl.console.words import ago, retold, say
from memctl.model.intakes import IntakeReport, Job, Range, State
from memctl.model.notes import Note

Activity = Note | Job | IntakeReport | OperationEntry
_STYLES = {"completed": "green", "review": "yellow", "conflict": "red", "failed": "red"}


def activity_in(overview: Overview, intakes: Iterable[IntakeReport] = ()) -> list[Activity]:
    """What needs a person comes first, then what is going on, then what was done."""
    notes = overview.status.notes
    urgent = [note for note in notes if note.attention]
    # The list of heads shows the automatic targets already.
    calm = [note for note in notes if not note.attention and note.subject != "intake"]
    return [*urgent, *overview.automatic.jobs, *calm, *intakes, *overview.operations]


def activity_line(item: Activity, now: datetime) -> Text:
    label, rest = activity_parts(item, now)
    return columns(cell(label, 11), rest)


def activity_parts(item: Activity, now: datetime) -> tuple[Text, Text]:
    """A short label, and the thing itself."""
    if isinstance(item, Note):
        label = line(say("! attention"), "yellow") if item.attention else line(say("status"), "dim")
        return (label, line(retold(item.message)))
    if isinstance(item, Job):
        return (line(say("queued"), "cyan"), line(_job(item, now)))
    when = line(ago(item.time, now), "dim")
    if isinstance(item, IntakeReport):
        states = (line(f"{each.head} ") + state_word(each.state) for each in item.targets)
        return (when, columns(line(retold("intake"), "blue"), line(span(item)), *states))
    undone = [line(say("(undone)"), "dim")] if item.undone_by else []
    return (when, columns(line(retold(item.kind), "blue"), *undone, line(changes_of(item))))


def changes_of(operation: OperationEntry) -> str:
    return "; ".join(map(retold, operation.changes))


def span(taken: Range) -> str:
    return f"{taken.session} #{taken.first}-{taken.last}"


def state_word(state: State) -> Text:
    words = {
        "pending": say("unfinished"),
        "completed": say("completed"),
        "noop": say("nothing new"),
        "review": say("needs review"),
        "conflict": say("conflict"),
        "failed": say("failed"),
        "abandoned": say("abandoned"),
    }
    return line(words[state], _STYLES.get(state, "dim"))


def _job(job: Job, now: datetime) -> str:
    if job.intake:
        state = say("unfinished")
    elif job.due:
        state = say("due at {time}", time=f"{job.due.astimezone(now.tzinfo):%H:%M}")
    else:
        state = say("waits for more turns")
    return say("intake into {head}, {state}: {session}", head=job.head, state=state, session=job.session)
