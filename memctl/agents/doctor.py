"""Checking the whole chain from an agent to the store."""

import shlex
import shutil
import subprocess
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from msgspec import Struct

from memctl.agents.dialects import EVENTS
from memctl.agents.entries import hook_commands, servers_key
from memctl.agents.layouts import AGENTS, Layout, layout_of
from memctl.agents.settings_files import read_table
from memctl.api.store import Store
from memctl.model.caller import Caller
from memctl.model.errors import MemctlError
from memctl.model.phrases import local_time
from memctl.places import Places
from memctl.relay.traces import last_seen, recent_failures

_MOST_FAILURES = 3
_START_SECONDS = 30


class Check(Struct, frozen=True):
    subject: str
    state: Literal["ok", "warning", "broken"]
    detail: str
    fix: str | None = None


def checks(store: Store, caller: Caller) -> Iterator[Check]:
    places = Places(caller.env, caller.cwd)
    try:
        yield from _store_checks(store, caller)
    except MemctlError as error:
        yield Check("store", "broken", error.message, error.hint)
    project = Path(store.agents.project())
    found = [check for agent in AGENTS for check in _agent_checks(agent, caller, places, project)]
    yield from found or [Check("agents", "warning", "none is set up", "Run `memctl install-hooks AGENT`.")]
    for when, cause in recent_failures(places)[-_MOST_FAILURES:]:
        clear = "Once that is put right, run `memctl doctor --clear`."
        yield Check("hooks", "warning", f"{_local(when, caller)} {cause}", clear)


def _store_checks(store: Store, caller: Caller) -> Iterator[Check]:
    status = store.status()
    yield Check("store", "ok", status.store if status.exists else "the first write creates it")
    if caller.read_only:
        yield Check("store", "warning", "read-only mode is on", "Unset MEMCTL_READ_ONLY to write.")
    if status.mount_scope and not status.mounts:
        yield Check("mounts", "warning", "no head is mounted here", "Run `memctl mount NAME`.")
    for note in status.notes:
        if note.attention and note.subject != "hooks":
            yield Check(note.subject, "warning", note.message)
    if store.agents.is_paused():
        yield Check("hooks", "warning", "they are paused in this project", "Run `memctl resume`.")
    try:
        store.agents.try_recall()
    except MemctlError as error:
        yield Check("recall", "broken", error.message, error.hint)
    else:
        yield Check("recall", "ok", "the model loads, and a search runs")


def _agent_checks(agent: str, caller: Caller, places: Places, project: Path) -> Iterator[Check]:
    scopes = [None] if agent == "claude-desktop" else [None, project]
    layouts = {
        layout.hooks: layout for layout in (layout_of(agent, caller.env, each) for each in scopes[::-1])
    }
    installed = False
    for layout in layouts.values():
        flag = "" if layout == layout_of(agent, caller.env, None) else " --project"
        try:
            problems = _problems(layout, caller)
        except MemctlError as error:
            yield Check(agent, "warning", error.message, "Correct that file.")
            continue
        installed = installed or problems is not None
        for problem in problems or ():
            yield Check(agent, "broken", problem, f"Run `memctl install-hooks {agent}{flag}`.")
    if seen := last_seen(places, agent):
        yield Check(agent, "ok", f"last seen {_local(seen, caller)}")
    elif installed:
        yield Check(
            agent, "warning", "installed, and never seen", layout_of(agent, caller.env, None).afterwards
        )


def _problems(layout: Layout, caller: Caller) -> list[str] | None:
    """None where nothing of memctl's is in the files."""
    settings = read_table(layout.hooks) if layout.hooks else {}
    commands = {event: list(hook_commands(settings, event)) for event in EVENTS.get(layout.agent, ())}
    servers = read_table(layout.mcp).get(servers_key(layout.agent))
    server = servers.get("memctl") if isinstance(servers, dict) else None
    if not (server or any(commands.values())):
        return None
    problems = [f"{layout.hooks} has no {event} hook" for event, found in commands.items() if not found]
    if settings.get("disableAllHooks"):
        problems.append(f"{layout.hooks} has disableAllHooks set")
    programs = {_program(shlex.split(line)) for found in commands.values() for line in found}
    if isinstance(server, dict):
        programs.add((str(server.get("command")), *map(str, server.get("args", ["mcp"])[:-1])))
    else:
        problems.append(f"{layout.mcp} has no MCP entry")
    # A project's files may be anybody's, so only a program that the user's own files name is run.
    trusted = layout == layout_of(layout.agent, caller.env, None)
    return problems + [f"{each[0]} does not start" for each in programs if not _starts(each, trusted)]


def _program(words: list[str]) -> tuple[str, ...]:
    start = next(index for index, word in enumerate(words) if not word.partition("=")[0].isupper())
    return tuple(words[start : words.index("hook")])


def _starts(program: tuple[str, ...], run: bool) -> bool:
    if not run:
        return shutil.which(program[0]) is not None
    try:
        done = subprocess.run(
            [*program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=_START_SECONDS
        )
    except OSError, subprocess.TimeoutExpired:
        return False
    return done.stdout.startswith(b"memctl ")


def _local(seconds: float, caller: Caller) -> str:
    return local_time(datetime.fromtimestamp(seconds, UTC), caller.now())
