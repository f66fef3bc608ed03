"""Record memory, conversation and files, to rewind to."""

from collections.abc import Iterator, Sequence
from datetime import datetime

import click

from memctl.cli.app import App
from memctl.cli.checkpoints import file_lines, left_out_lines, size
from memctl.cli.command import group
from memctl.cli.options import dry_run_option, yes_option
from memctl.cli.output import Line
from memctl.cli.render import change_lines
from memctl.model.checkpoints import Checkpoint, Compared, Pruned, Shown
from memctl.model.phrases import counted, local_time
from memctl.model.workspace import IGNORED

_MOST_LEFT_OUT = 10
_CAUSES = {"manual": "", "prompt": "before a prompt", "late": "during a prompt", "rewind": "before a rewind"}
one_checkpoint = click.argument("given", metavar="CHECKPOINT")


@group("memctl checkpoint", "memctl checkpoint before-refactor", "memctl checkpoint auto on", default="new")
def checkpoint(app: App) -> None:
    """Points that `memctl rewind` can return to. `memctl checkpoint [NAME]` takes one.

    CHECKPOINT is an id or the start of one, a name given in this workspace, or `latest`.
    """


@checkpoint.subcommand("memctl checkpoint new before-refactor", "memctl checkpoint new --session s1")
@click.argument("name", required=False)
@click.option("--session", metavar="ID", help="By default, the one last spoken in here.")
def new(app: App, name: str | None, session: str | None) -> None:
    """Record the heads' versions, the conversation's position and the workspace's files.

    The files are those that git tracks or would not ignore. With a NAME it is kept until dropped.
    """
    taken = app.store.checkpoints.take(name, session=session)
    app.show(taken, _taken_lines(taken))


@checkpoint.subcommand("memctl checkpoint list", "memctl checkpoint list --trash")
@click.option("--session", metavar="ID", help="Only this session's.")
@click.option("--all", "everywhere", is_flag=True, help="Those of every workspace.")
@click.option("--trash", is_flag=True, help="Those that were dropped or have expired.")
@click.option("-n", "--limit", type=click.IntRange(0, 2**31), help="At most this many.")
def list_(app: App, session: str | None, everywhere: bool, trash: bool, limit: int | None) -> None:
    """List this workspace's checkpoints, newest first."""
    found = app.store.checkpoints.list(session=session, everywhere=everywhere, trash=trash, limit=limit)
    app.show({"checkpoints": found}, _list_lines(found, app.caller.now(), everywhere))


@checkpoint.subcommand("memctl checkpoint show latest", "memctl checkpoint show before-refactor --files")
@one_checkpoint
@click.option("--files", is_flag=True, help="List its files too.")
def show(app: App, given: str, files: bool) -> None:
    """Show what a checkpoint holds, and what was left out of it."""
    shown = app.store.checkpoints.show(given, files=files)
    app.show(shown, _shown_lines(shown, app.caller.now()))


@checkpoint.subcommand("memctl checkpoint diff latest", "memctl checkpoint diff 3fa9 77c0 --patch")
@one_checkpoint
@click.argument("later", required=False)
@click.option("-p", "--patch", is_flag=True, help="Show how each file changed.")
def diff(app: App, given: str, later: str | None, patch: bool) -> None:
    """Show what has happened since a checkpoint, or from it to a LATER one."""
    compared = app.store.checkpoints.diff(given, later, patch=patch)
    app.show(compared, _compared_lines(compared))


@checkpoint.subcommand("memctl checkpoint pin 3fa9")
@one_checkpoint
def pin(app: App, given: str) -> None:
    """Keep a checkpoint until it is dropped, or take it out of the trash."""
    pinned = app.store.checkpoints.pin(given)
    app.show(pinned, [["Pinned ", (pinned.id, "yellow")]])


@checkpoint.subcommand("memctl checkpoint unpin 3fa9")
@one_checkpoint
def unpin(app: App, given: str) -> None:
    """Let a checkpoint with no name expire again."""
    found = app.store.checkpoints.unpin(given)
    app.show(found, [["Unpinned ", (found.id, "yellow"), f"; it is kept {_kept(found, app.caller.now())}."]])


@checkpoint.subcommand("memctl checkpoint drop before-refactor", "memctl checkpoint drop 3fa9 77c0 --now")
@click.argument("given", metavar="CHECKPOINT...", nargs=-1, required=True)
@click.option("--now", is_flag=True, help="Erase them for good, with no day in the trash.")
@dry_run_option
@yes_option
def drop(app: App, given: tuple[str, ...], now: bool, dry_run: bool, yes: bool) -> None:
    """Put checkpoints into the trash. For a day, `undo` or `checkpoint pin` brings them back."""
    if not now:
        dropped = app.store.checkpoints.drop(given, dry_run=dry_run)
        verb = "Would move" if dry_run else "Moved"
        app.show(
            {"checkpoints": dropped}, [f"{verb} {each.name or each.id} to the trash." for each in dropped]
        )
        return
    if not (yes or dry_run):
        plan = app.store.checkpoints.erase(given, dry_run=True)
        app.confirm(f"Erase {counted(len(plan.deleted), 'checkpoint')} for good?", _pruned_lines(plan))
        given = tuple(plan.deleted)
    erased = app.store.checkpoints.erase(given, dry_run=dry_run)
    app.show(erased, _pruned_lines(erased))


@checkpoint.subcommand("memctl checkpoint prune --dry-run")
@dry_run_option
def prune(app: App, dry_run: bool) -> None:
    """Trash expired checkpoints, and delete those trashed a day ago. Taking one does this too."""
    pruned = app.store.checkpoints.prune(dry_run=dry_run)
    app.show(pruned, _pruned_lines(pruned))


@checkpoint.subcommand("memctl checkpoint auto on", "memctl checkpoint auto")
@click.argument("state", type=click.Choice(["on", "off"], case_sensitive=False), required=False)
def auto(app: App, state: str | None) -> None:
    """Have the hooks take a checkpoint before every prompt in this project, or show whether they do."""
    first = app.store.checkpoints.set_automatic(state == "on") if state else None
    on = app.store.checkpoints.is_automatic()
    said = f"The hooks take {'a checkpoint before every prompt' if on else 'no checkpoints'} in this project."
    app.show({"automatic": on, "checkpoint": first}, [*(_taken_lines(first) if first else ()), said])


def _taken_lines(taken: Shown) -> Iterator[Line]:
    unusual_first = sorted(taken.left_out, key=lambda each: each.reason == IGNORED)
    yield from left_out_lines("left out:", unusual_first, _MOST_LEFT_OUT)
    held = [counted(taken.files, "file"), *taken.versions, *([_place(taken)] if taken.session else [])]
    name = f" {taken.name}" if taken.name else ""
    yield ["Checkpoint ", (taken.id, "yellow"), (name, "bold"), f": {', '.join(held)}"]


def _place(found: Checkpoint) -> str:
    return f"session {found.session} at {f'turn {found.turn}' if found.turn else 'its start'}"


def _title(found: Checkpoint) -> str:
    if found.prompt:
        return f"before “{found.prompt}”"
    return _CAUSES[found.cause]


def _kept(found: Checkpoint, now: datetime) -> str:
    if found.trashed_at:
        return f"in the trash for a day from {local_time(found.trashed_at, now)}"
    return f"until {local_time(found.expires_at, now)}" if found.expires_at else "until dropped"


def _list_lines(found: Sequence[Checkpoint], now: datetime, everywhere: bool) -> Iterator[Line]:
    several = len({each.session for each in found} - {None}) > 1
    for each in found:
        notes = ["pinned" * each.pinned, (each.session or "")[:8] * several, each.workspace * everywhere]
        yield [
            (each.id, "yellow"),
            f"  {local_time(each.time, now)}",
            (f"  {each.name}" if each.name else "", "bold"),
            f"  {_title(each)}".rstrip(),
            (f"  ({', '.join(filter(None, notes))})" if any(notes) else "", "dim"),
        ]
    if not found:
        yield "There is no checkpoint."


def _shown_lines(shown: Shown, now: datetime) -> Iterator[Line]:
    rows = {
        "id": shown.id,
        "name": shown.name,
        "taken": f"{local_time(shown.time, now)} by {shown.author} {_title(shown)}".rstrip(),
        "kept": _kept(shown, now),
        "memory": ", ".join(shown.versions),
        "conversation": shown.session and _place(shown),
        "workspace": shown.workspace,
        "files": f"{shown.files:,}, of {size(shown.size)}",
    }
    for label, value in rows.items():
        if value:
            yield [(f"{label:<14}", "dim"), value]
    yield from left_out_lines("left out     ", shown.left_out)
    for file in shown.contents or ():
        yield [(f"{file.mode} {file.size:>12,}  ", "dim"), file.path]


def _compared_lines(compared: Compared) -> Iterator[Line]:
    for head in compared.memory:
        yield f"Memory, from {head.before} to {head.after}", "bold"
        yield from change_lines(head)
    turns = {"added": compared.turns_added, "removed": compared.turns_removed}
    if changed := [f"{counted(count, 'turn')} {verb}" for verb, count in turns.items() if count]:
        yield [("Conversation", "bold"), f": {', '.join(changed)}"]
    if compared.files:
        yield "Files", "bold"
        yield from file_lines(compared.files)
    if not (compared.memory or changed or compared.files):
        yield "Nothing differs."


def _pruned_lines(pruned: Pruned) -> Iterator[Line]:
    trash, delete = ("Would trash", "Would delete") if pruned.dry_run else ("Trashed", "Deleted")
    for verb, ids in ((trash, pruned.trashed), (delete, pruned.deleted)):
        for each in ids:
            yield [f"{verb} ", (each, "yellow")]
    yield f"{'Would free' if pruned.dry_run else 'Freed'} {size(pruned.freed)}."
