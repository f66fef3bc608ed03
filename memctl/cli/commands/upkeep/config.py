"""Read and change settings."""

import click

from memctl.cli.app import App
from memctl.cli.command import group
from memctl.model.encoding import json_line


@group("memctl config list", "memctl config set recall.k 10")
def config(app: App) -> None:
    """Read and change the settings in config.toml."""


@config.subcommand("memctl config list")
def list_(app: App) -> None:
    """List every setting, with its value and meaning."""
    settings = app.store.config.list()
    app.show(
        {"settings": settings},
        (
            [(each.name, "bold"), f" = {_spelled(each.value)}", (f"  # {each.description}", "dim")]
            for each in settings
        ),
    )


@config.subcommand("memctl config get recall.k")
@click.argument("name")
def get(app: App, name: str) -> None:
    """Print the value of the setting NAME."""
    setting = app.store.config.get(name)
    app.show(setting, [setting.value if isinstance(setting.value, str) else _spelled(setting.value)])


@config.subcommand("memctl config set recall.k 10")
@click.argument("name")
@click.argument("value")
def set_(app: App, name: str, value: str) -> None:
    """Change the setting NAME."""
    setting = app.store.config.set(name, value)
    app.show(setting, [f"{setting.name} = {_spelled(setting.value)}"])


@config.subcommand("memctl config unset recall.k")
@click.argument("name")
def unset(app: App, name: str) -> None:
    """Return the setting NAME to its default."""
    setting = app.store.config.unset(name)
    app.show(setting, [f"{setting.name} = {_spelled(setting.value)}"])


def _spelled(value: object) -> str:
    return json_line(value).decode()
