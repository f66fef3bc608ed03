"""Put memory, conversation and files back as at a checkpoint."""

from collections.abc import Iterator

import click
from msgspec.structs import replace

from memctl.cli.app import App
from memctl.cli.checkpoints import file_lines, left_out_lines
from memctl.cli.command import command
from memctl.cli.options import write_options, yes_option
from memctl.cli.output import Line
from memctl.cli.render import change_lines, short_id
from memctl.model.checkpoints import Conversation, Parts, Rewound
from memctl.model.phrases import counted
from memctl.model.versions import Write

_MOST_WHEN_DONE = 20


@command(
    "memctl rewind latest",
    "memctl rewind before-refactor --files",
    "memctl rewind 3fa9 --conversation --summary",
)
@click.argument("checkpoint")
@click.option("--memory", is_flag=True, help="Revert what this session or its caller has written since.")
@click.option("--conversation", is_flag=True, help="Move memctl's record of the session back.")
@click.option("--files", is_flag=True, help="Put the workspace's files back.")
@click.option("--summary", is_flag=True, help="Put a summary of the later turns in their place.")
@click.option("--approve", metavar="PLAN", help="Go ahead only if it is still this plan.")
@write_options
@yes_option
def rewind(
    app: App,
    checkpoint: str,
    memory: bool,
    conversation: bool,
    files: bool,
    summary: bool,
    approve: str | None,
    write: Write,
    yes: bool,
) -> None:
    """Return to CHECKPOINT: all three parts, unless some are named. It shows its plan first.

    The present is checkpointed before anything changes, and `memctl undo` brings it all back.
    """
    parts = Parts(memory=memory, conversation=conversation, files=files, summary=summary)
    if not (memory or conversation or files):
        parts = Parts(summary=summary)
    if not (yes or write.dry_run or approve is not None):
        plan = app.store.checkpoints.rewind(checkpoint, parts, write=replace(write, dry_run=True))
        checkpoint, approve = plan.checkpoint, plan.plan
        if not plan.is_empty():
            app.approve("Rewind?", plan, plan.plan, _lines(plan))
    result = app.store.checkpoints.rewind(checkpoint, parts, approve=approve, write=write)
    app.show(result, _lines(result))


def _lines(result: Rewound) -> Iterator[Line]:
    most = None if result.dry_run else _MOST_WHEN_DONE
    for outcome in result.memory:
        yield f"Memory {'in' if result.dry_run else 'is now at'} {outcome.version}", "bold"
        yield from change_lines(outcome, most)
    for each in result.others:
        who = f"{each.author} ({each.via}{f', session {each.session}' if each.session else ''})"
        yield [("stays: ", "dim"), f"{each.version} by {who}, {each.message}", (f" ({each.reason})", "dim")]
    for memory_id in result.conflicts:
        yield [("stays: ", "dim"), short_id(memory_id), (" (a write that stays changed it later)", "dim")]
    if result.conversation:
        yield from _conversation_lines(result.conversation)
    if result.files:
        yield f"Files in {result.workspace}", "bold"
        yield from file_lines(result.files, most)
    yield from left_out_lines("stays:", result.untouched, most)
    if result.is_empty():
        yield ["There is nothing to rewind to reach ", (result.checkpoint, "yellow"), "."]
    elif result.dry_run:
        yield ["Plan ", (result.plan, "bold"), ". Nothing has changed yet."]
    else:
        saved = (result.saved or "", "yellow")
        yield [
            "Rewound to ",
            (result.checkpoint, "yellow"),
            ". `memctl undo` takes it back; ",
            saved,
            " holds what was.",
        ]


def _conversation_lines(moved: Conversation) -> Iterator[Line]:
    turns = {"taken out": moved.turns_removed, "restored": moved.turns_restored}
    changes = ", ".join(f"{counted(count, 'turn')} {verb}" for verb, count in turns.items() if count)
    place = f"turn {moved.turn}" if moved.turn else "its start"
    yield [(f"Conversation {moved.session}", "bold"), f": to {place}, {changes}"]
    for line in moved.summary.splitlines() if moved.summary else ():
        yield [("  summary: ", "dim"), line]
