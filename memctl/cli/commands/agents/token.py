"""Make, list and revoke tokens for the HTTP API."""

from typing import TYPE_CHECKING

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.cli.output import Line
from memctl.model.times import parse_period

if TYPE_CHECKING:
    from memctl.api.tokens import Token


@group("memctl token create ada-laptop --user ada --write", "memctl token list")
def token(app: App) -> None:
    """A token lets a program use `memctl serve`. Only its hash is stored."""


@token.subcommand(
    "memctl token create admin --write", "memctl token create bot --user ada --head work --ttl 90d"
)
@click.argument("name")
@click.option("--user", help="It sees only this user's memories, and writes as that user.")
@click.option("--agent", help="It sees only this agent's memories, and writes as that agent.")
@click.option("--head", "heads", metavar="NAME", multiple=True, help="Only this head. Can be repeated.")
@click.option("--write/--read", default=False, help="Whether it may write. It may not, unless asked.")
@click.option("--ttl", metavar="PERIOD", help="Let it expire after a time, such as 90d.")
def create(
    app: App,
    name: str,
    user: str | None,
    agent: str | None,
    heads: tuple[str, ...],
    write: bool,
    ttl: str | None,
) -> None:
    """Make a token and print it, this once. With no user, agent or head it sees the whole store."""
    made = app.store.tokens.create(
        name,
        user=user,
        agent=agent,
        heads=heads or ([app.caller.head] if app.caller.head else None),
        write=write,
        ttl=None if ttl is None else parse_period(ttl),
    )
    app.show(made, [made.token])
    app.notice(f"{made.name}: {_rights(made)}. Keep it now; it cannot be shown again.")


@token.subcommand("memctl token list")
def list_(app: App) -> None:
    """List the tokens and what each allows."""
    tokens = app.store.tokens.list()
    lines: list[Line] = [[(each.name, "bold"), f"  {_rights(each)}"] for each in tokens]
    app.show({"tokens": tokens}, lines or ["No tokens."])


@token.subcommand("memctl token revoke ada-laptop")
@click.argument("name")
def revoke(app: App, name: str) -> None:
    """Revoke a token. A running server refuses it from the next request on."""
    revoked = app.store.tokens.revoke(name)
    app.show(revoked, [f"Revoked {revoked.name}."])


def _rights(token: Token) -> str:
    heads = None if token.heads is None else ", ".join(token.heads) or "(deleted)"
    named = {"user": token.user, "agent": token.agent, "heads": heads}
    limits = [f"{name} {value}" for name, value in named.items() if value] or ["the whole store"]
    until = [f"until {token.expires_at:%Y-%m-%d %H:%M %z}"] if token.expires_at else []
    return "; ".join(["read and write" if token.write else "read", *limits, *until])
