"""memctl's entries in an agent's settings: putting them in, finding them, and taking them out."""

import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, MutableMapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from memctl.agents.dialects import EVENTS
from memctl.agents.settings_files import Table

_TIMEOUT_SECONDS = 10
_CODEX_END_SECONDS = 3
"""The most that Codex allows for SessionEnd."""
# All of the line, so that a person's own command which also calls memctl is left alone.
_OURS = re.compile(
    r"""(?:\w+=(?:'[^']*'|"[^"]*"|[^\s'"])*\ )*
    (?:(?:'[^']*'|"[^"]*"|[^\s'";&|])+\ (?:-P\ )?-m\ |'[^']*|"[^"]*|[^\s'";&|]*)memctl(?:\.exe)?['"]?
    \ (?:hook\ \w+(?:\ --agent\ [\w-]+)?|statusline)""",
    re.VERBOSE,
)


class Launcher(Struct, frozen=True):
    """How an agent starts this memctl on this store, whatever its PATH."""

    command: list[str]
    env: dict[str, str]

    @classmethod
    def here(cls, env: dict[str, str]) -> Launcher:
        script = Path(sysconfig.get_path("scripts"), "memctl.exe" if sys.platform == "win32" else "memctl")
        return cls([str(script)] if script.is_file() else [sys.executable, "-P", "-m", "memctl"], env)

    def line(self, *arguments: str) -> str:
        if sys.platform == "win32":
            return subprocess.list2cmdline([*self.command, *arguments]).replace("\\", "/")
        variables = [f"{name}={shlex.quote(value)}" for name, value in self.env.items()]
        return " ".join([*variables, shlex.join([*self.command, *arguments])])


def is_ours(handler: object) -> bool:
    return isinstance(handler, dict) and bool(_OURS.fullmatch(str(handler.get("command"))))


def hook_commands(settings: Table, event: str) -> Iterator[str]:
    hooks = settings.get("hooks")
    entries = hooks.get(event) if isinstance(hooks, dict) else None
    for entry in entries if isinstance(entries, list) else ():
        yield from (handler["command"] for handler in _handlers(entry) if is_ours(handler))


def set_hooks(settings: Table, agent: str, launcher: Launcher | None) -> None:
    """With no launcher they are taken out."""
    hooks = _part(settings, "hooks", dict)
    for event in EVENTS[agent]:
        entries = _part(hooks, event, list)
        wanted = launcher and _entry(agent, event, launcher)
        if wanted not in entries or len(list(hook_commands(settings, event))) != 1:
            others = [left for entry in entries if (left := _without_ours(entry)) is not None]
            _put(hooks, event, [*others, wanted] if wanted else others, entries)
    _put(settings, "hooks", hooks, None)
    if agent == "cursor" and launcher:
        settings.setdefault("version", 1)
    elif agent == "cursor" and list(settings) == ["version"]:
        settings.clear()
    if agent == "claude-code" and ("statusLine" not in settings or is_ours(settings["statusLine"])):
        before = settings.get("statusLine", {})
        line = {**before, "type": "command", "command": launcher.line("statusline")} if launcher else {}
        _put(settings, "statusLine", line, before)


def servers_key(agent: str) -> str:
    return "mcp_servers" if agent == "codex" else "mcpServers"


def set_server(settings: Table, agent: str, launcher: Launcher | None) -> None:
    """Whatever else the person has set on the entry stays."""
    key = servers_key(agent)
    servers = _part(settings, key, MutableMapping)
    if launcher is None:
        if servers.pop("memctl", None) is not None and not servers:
            del settings[key]
        return
    entry = _part(servers, "memctl", MutableMapping)
    wanted: dict[str, Any] = {"command": launcher.command[0], "args": [*launcher.command[1:], "mcp"]}
    if launcher.env:
        wanted["env"] = {**_part(entry, "env", MutableMapping), **launcher.env}
    entry.update({name: value for name, value in wanted.items() if entry.get(name) != value})
    servers.setdefault("memctl", entry)
    settings.setdefault(key, servers)


def _entry(agent: str, event: str, launcher: Launcher) -> dict[str, Any]:
    command = launcher.line("hook", event, "--agent", agent)
    if agent == "cursor":
        return {"command": command, "timeout": _TIMEOUT_SECONDS}
    seconds = _CODEX_END_SECONDS if (agent, event) == ("codex", "SessionEnd") else _TIMEOUT_SECONDS
    timeout = seconds * 1000 if agent == "gemini" else seconds
    return {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}


def _handlers(entry: object) -> list[Any]:
    """Cursor's entries are handlers; the others' are groups of them."""
    nested = entry.get("hooks") if isinstance(entry, dict) else None
    return nested if isinstance(nested, list) else [entry]


def _without_ours(entry: Any) -> Any:
    others = [handler for handler in _handlers(entry) if not is_ours(handler)]
    return entry if others == _handlers(entry) else {**entry, "hooks": others} if others else None


def _part(table: Table, key: str, sort: type) -> Any:
    value = table.get(key)
    if value is None:
        return [] if sort is list else {}
    if not isinstance(value, sort):
        raise TypeError(f"`{key}` is not {'a list' if sort is list else 'a table'}")
    return value


def _put(table: Table, key: str, value: Any, before: Any) -> None:
    """What has just become empty goes."""
    if value:
        table[key] = value
    elif value != before:
        table.pop(key, None)
