"""Add to, list, read and delete conversations."""

from collections.abc import Iterator
from datetime import datetime
from shlex import join
from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.cli.options import Time, dry_run_option, yes_option
from memctl.cli.output import Line
from memctl.cli.turns import range_options, turn_lines
from memctl.model import limits
from memctl.model.phrases import counted, local_time
from memctl.model.turns import Role

if TYPE_CHECKING:
    from memctl.model.turns import Session

optional_session = click.argument("session_id", metavar="[SESSION]", required=False)
required_session = click.argument("session_id", metavar="SESSION")


@group("memctl session list", 'memctl session add trip "We leave on the 9th"', "memctl session window trip")
def session(app: App) -> None:
    """Conversations and their turns. They lie outside the heads, and make no versions.

    SESSION is an id or a prefix of one. Where it may be left out, it is the one last spoken in.
    """


@session.subcommand(
    'memctl session add trip "We leave on the 9th"',
    'memctl session add trip "Noted." --role assistant',
    'ls -R | memctl session add trip "ls -R" --tool shell --result -',
)
@required_session
@click.argument("text")
@click.option("--role", type=click.Choice(["user", "assistant", "tool"]), help="`user` by default.")
@click.option("--speaker", help="Who said it.")
@click.option("--tool", help="The tool that TEXT calls.")
@click.option("--result", help="What the tool answered; `-` reads standard input.")
@click.option("--time", type=Time(), help="When it was said; now by default.")
@click.option("--user", help="Whose session it is.")
@click.option("--agent", help="Which agent's session it is.")
def add(
    app: App,
    session_id: str,
    text: str,
    role: Role | None,
    result: str | None,
    time: datetime | None,
    **labels: str | None,
) -> None:
    """Add TEXT as the next turn; `-` reads it from standard input. The first turn starts the session."""
    turn = app.store.sessions.append(
        session_id,
        role or ("tool" if labels["tool"] else "user"),
        app.text_argument(text, "the turn", limits.TRANSCRIPT_LINE_BYTES),
        result=result and app.text_argument(result, "the result", limits.TRANSCRIPT_LINE_BYTES),
        time=time,
        **labels,
    )
    app.hand_over_intake()
    app.show(turn, [["added ", (turn.citation, "yellow")]])


@session.subcommand("memctl session list", "memctl session list --user ada")
@click.option("--user", help="Only this user's.")
@click.option("--agent", help="Only this agent's.")
def list_(app: App, user: str | None, agent: str | None) -> None:
    """List the sessions, the one last spoken in first."""
    found = app.store.sessions.list(user=user, agent=agent)
    app.show({"sessions": found}, (_heading(app, each) for each in found))


@session.subcommand("memctl session show", "memctl session show trip --from 10 --to 20")
@optional_session
@range_options
def show(app: App, session_id: str | None, first: int | None, last: int | None) -> None:
    """Print a session's turns."""
    shown = app.store.sessions.show(session_id, first=first, last=last)
    found, turns = shown.session, shown.turns
    app.show({"session": found, "turns": turns}, [_heading(app, found), *turn_lines(turns)])


@session.subcommand("memctl session window trip")
@optional_session
def window(app: App, session_id: str | None) -> None:
    """Print the short-term window: the last turns, after a summary of those before them."""
    found = app.store.sessions.window(session_id)

    def lines() -> Iterator[Line]:
        if found.summary:
            yield "Earlier:", "bold"
            yield from (f"    {line}" for line in found.summary.splitlines())
        yield from turn_lines(found.turns)
        yield f"{counted(len(found.turns), 'turn')}, about {counted(found.tokens, 'token')}", "dim"

    app.show(found, lines())


@session.subcommand("memctl session read trip#7")
@click.argument("citation", metavar="SESSION#NUMBER")
def read(app: App, citation: str) -> None:
    """Print one turn's whole text, or for a tool its whole result."""
    turn = app.store.sessions.read(citation)
    app.show(turn, (turn.text if turn.result is None else turn.result).split("\n"))


@session.subcommand('memctl session search trip "departure date"')
@required_session
@click.argument("query")
@click.option("-k", type=click.IntRange(min=1), default=5, help="How many turns; 5 by default.")
def search(app: App, session_id: str, query: str, k: int) -> None:
    """Find turns by their words, also those that have left the window."""
    hits = app.store.sessions.search(session_id, query, k=k)
    app.show({"hits": hits}, turn_lines(hit.turn for hit in hits))


@session.subcommand("memctl session delete trip --yes")
@required_session
@dry_run_option
@yes_option
def delete(app: App, session_id: str, dry_run: bool, yes: bool) -> None:
    """Erase a session's turns for good. Memories made from them stay."""
    if not (yes or dry_run):
        found = app.store.sessions.delete(session_id, dry_run=True)
        app.confirm(f"Erase {counted(found.turns, 'turn')} for good?", [_heading(app, found)])
    found = app.store.sessions.delete(session_id, dry_run=dry_run)
    heads = app.store.sessions.heads_with_memories(found.id)
    commands = (join(["memctl", "forget", "--session", found.id, "--head", head]) for head in heads)
    app.show(
        {"session": found.id, "erased": found.turns, "heads_with_memories": heads, "dry_run": dry_run},
        [
            f"{'Would erase' if dry_run else 'Erased'} {counted(found.turns, 'turn')} of {found.id}.",
            *(f"Memories made from them stay until `{each}`." for each in commands),
        ],
    )


def _heading(app: App, found: Session) -> Line:
    about = (
        local_time(found.updated_at, app.caller.now()),
        counted(found.turns, "turn"),
        found.source,
        found.title,
    )
    return [(found.id, "yellow"), *(f"  {each}" for each in about if each)]
