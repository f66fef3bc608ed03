"""Installing memctl in an agent, and removing it."""

from pathlib import Path

from memctl.agents.entries import Launcher, set_hooks, set_server
from memctl.agents.layouts import Layout
from memctl.agents.settings_files import FileChange, Table, planned
from memctl.model.urls import store_variables
from memctl.places import Places

_LOCATING = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "HF_HOME", "HF_HUB_CACHE")
"""Agents start their servers with few variables, and without these memctl would look elsewhere."""


def launcher_for(env: dict[str, str], places: Places) -> Launcher:
    variables = {name: env[name] for name in _LOCATING if env.get(name)}
    if env.get("MEMCTL_HOME"):
        variables["MEMCTL_HOME"] = str(Path(places.key).parent)
    return Launcher.here(variables | store_variables(env))


def plan(layout: Layout, launcher: Launcher | None) -> list[FileChange]:
    """With no launcher, the plan removes. Every file is read before any is written."""

    def change_in(path: Path) -> FileChange:
        def change(settings: Table) -> None:
            if path == layout.hooks:
                set_hooks(settings, layout.agent, launcher)
            if path == layout.mcp:
                set_server(settings, layout.agent, launcher)

        return planned(path, change)

    changes = map(change_in, dict.fromkeys(filter(None, (layout.hooks, layout.mcp))))
    return [change for change in changes if change.before != change.after]
