"""Options that several commands share. Each set reaches its command as one value."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import wraps
from typing import Any

import click

from memctl.cli.app import App
from memctl.cli.command import Callback
from memctl.model.errors import WrongUsage
from memctl.model.filters import Filter
from memctl.model.times import parse_period, parse_time, with_offset
from memctl.model.versions import Write

Decorator = Callable[[Callback], Callback]


class Time(click.ParamType[datetime | None]):
    name = "time"

    def __init__(self, *, end_of_day: bool = False) -> None:
        self.end_of_day = end_of_day

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> datetime | None:
        return (
            parse_time(value, ctx.obj.caller.now(), end_of_day=self.end_of_day) if ctx and ctx.obj else None
        )


def bundled(name: str, build: Callable[..., object], options: dict[str, Decorator]) -> Decorator:
    """Adds the options, and passes `build(app, **their_values)` to the command as `name`."""

    def decorate(callback: Callback) -> Callback:
        @wraps(callback)
        def with_bundle(app: App, **values: Any) -> None:
            values[name] = build(app, **{key: values.pop(key) for key in options})
            callback(app, **values)

        decorated: Callback = with_bundle
        for option in reversed(options.values()):
            decorated = option(decorated)
        return decorated

    return decorate


dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would change, and change nothing.")

_WRITE: dict[str, Decorator] = {
    "expect": click.option("--expect", metavar="REF", help="Fail unless the head is at this version."),
    "message": click.option("-m", "--message", help="The new version's message."),
    "dry_run": dry_run_option,
}
write_options = bundled("write", lambda _, **values: Write(**values), _WRITE)

_FILTER: dict[str, Decorator] = {
    "kind": click.option("--kind", help="Only this kind."),
    "tags": click.option("--tag", "tags", multiple=True, help="Only with this tag. Can be repeated."),
    "user": click.option("--user", help="Only this user's."),
    "agent": click.option("--agent", help="Only this agent's."),
    "session": click.option("--session", metavar="ID", help="The session."),
    "since": click.option("--since", type=Time(), help="Only those created at or after this time."),
    "until": click.option("--until", type=Time(end_of_day=True), help="Only those created up to this time."),
    "as_of": click.option("--as-of", type=Time(end_of_day=True), help="Go by what was true at this time."),
}
filter_options = bundled("where", lambda _, **values: Filter(**values), _FILTER)

_FIELDS: dict[str, Decorator] = {
    "kind": click.option("--kind", help="Usually fact (the default), profile, procedural or episodic."),
    "importance": click.option("--importance", type=float, help="From 0 to 1; 0.5 by default."),
    "tags": click.option("--tag", "tags", multiple=True, help="Can be repeated."),
    "external_id": click.option("--external-id", help="Your own name for it; writing it again updates it."),
    "user": click.option("--user", help="Whose memory it is."),
    "agent": click.option("--agent", help="Which agent's memory it is."),
    "source": click.option("--source", help="Where it came from."),
    "session": click.option("--session", metavar="ID", help="The conversation that it belongs to."),
    "speaker": click.option("--speaker", help="Who said it."),
    "scope": click.option(
        "--scope",
        type=click.Choice(["global", "session"], case_sensitive=False),
        help="With `session`, only its session recalls it.",
    ),
    "ttl": click.option("--ttl", metavar="PERIOD", help="Expire after 12h, 30d and the like, or `never`."),
    "created_at": click.option("--created-at", type=Time(), help="When it became true; now by default."),
    "pinned": click.option(
        "--pin", "pinned", is_flag=True, default=None, help="Keep it safe from clean-ups."
    ),
    "supersedes": click.option(
        "--supersedes", metavar="ID", multiple=True, help="A memory that it replaces."
    ),
    "derived_from": click.option(
        "--derived-from", metavar="ID", multiple=True, help="A memory that it rests on."
    ),
}


def _given_fields(app: App, ttl: str | None, **values: Any) -> dict[str, Any]:
    given = {
        name: None if value == "" else value for name, value in values.items() if value not in (None, ())
    }
    if ttl is not None:
        forever = ttl.strip().lower() == "never"
        given["expires_at"] = None if forever else with_offset(app.caller.now(), None) + parse_period(ttl)
    return given


field_options = bundled("fields", _given_fields, _FIELDS)
at_option = click.option("--at", metavar="REF", help="Read this version instead of the newest.")
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")


def exactly_one(choices: Sequence[object], what: str) -> None:
    if sum(map(bool, choices)) != 1:
        raise WrongUsage(f"give exactly one of {what}", hint="See the examples with --help.")
