"""Answer one of an agent's hook events."""

import click

from memctl.agents.dialects import EVENTS, event_of, reply_to
from memctl.cli.app import App, Job
from memctl.cli.command import command
from memctl.cli.hooks import failures_noted, noting_failures, payload_of
from memctl.relay.traces import note_seen


@command("""echo '{"session_id": "s1", "prompt": "when do we deploy?"}' | memctl hook UserPromptSubmit""")
@click.argument("name", metavar="EVENT")
@click.option("--agent", type=click.Choice(list(EVENTS)), help="Who is calling.")
def hook(app: App, name: str, agent: str | None) -> None:
    """Answer the hook EVENT, by the agent's own name for it, with the agent's JSON on stdin.

    `memctl install-hooks` sets this up. It always exits 0 within five seconds; failures show in
    `memctl status`.
    """

    def later(job: Job) -> None:
        app.afterwards.append(noting_failures(app, f"{name}, afterwards", job))

    with failures_noted(app, name):
        event = event_of(name, agent, payload_of(app))
        if not app.caller.read_only:
            note_seen(app.places, event.agent)
        if reply := reply_to(name, event, app.store.agents.hook(event, later)):
            app.show_json(reply)
