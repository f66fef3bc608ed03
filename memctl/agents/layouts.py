"""Where each agent keeps its hooks and its MCP servers."""

import sys
from pathlib import Path

from msgspec import Struct

from memctl.model.errors import WrongUsage
from memctl.places import user_home

AGENTS = ("claude-code", "codex", "cursor", "gemini", "claude-desktop")


class Layout(Struct, frozen=True):
    agent: str
    hooks: Path | None
    mcp: Path
    afterwards: str
    """What the person has to do for the change to count."""


def layout_of(agent: str, env: dict[str, str], project: Path | None) -> Layout:
    """The project's files if one is given, and otherwise the user's."""
    home = Path(user_home(env))
    match agent:
        case "claude-code":
            moved = env.get("CLAUDE_CONFIG_DIR")
            folder = project / ".claude" if project else Path(moved or home / ".claude")
            mcp = project / ".mcp.json" if project else Path(moved or home, ".claude.json")
            return Layout(agent, folder / "settings.json", mcp, "Start a new Claude Code session.")
        case "codex":
            folder = project / ".codex" if project else Path(env.get("CODEX_HOME") or home / ".codex")
            trust = "Codex skips new hooks until you trust them: start it and run /hooks."
            return Layout(agent, folder / "hooks.json", folder / "config.toml", trust)
        case "cursor":
            folder = (project or home) / ".cursor"
            return Layout(agent, folder / "hooks.json", folder / "mcp.json", "Open a new chat in Cursor.")
        case "gemini":
            settings = (project or home) / ".gemini" / "settings.json"
            return Layout(agent, settings, settings, "Start Gemini CLI again.")
    if project:
        raise WrongUsage("Claude Desktop has no settings for a project", hint="Leave out --project.")
    folder = {
        "darwin": home / "Library" / "Application Support",
        "win32": Path(env.get("APPDATA") or home),
    }.get(sys.platform, Path(env.get("XDG_CONFIG_HOME") or home / ".config"))
    return Layout(agent, None, folder / "Claude" / "claude_desktop_config.json", "Restart Claude Desktop.")
