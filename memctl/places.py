"""Where the store, key, config and socket are.

Worked out from a caller's environment rather than this process's, and with `os` alone, because the
lean client needs it before anything else is imported.
"""

import os
import sys


class Places:
    """The paths of one store."""

    def __init__(self, env: dict[str, str], cwd: str) -> None:
        if home := env.get("MEMCTL_HOME"):
            config = os.path.normpath(os.path.join(cwd, os.path.expanduser(home)))
            data = os.path.join(config, "data")
        else:
            config, data = _platform_folders(env)
        self.data = data
        self.store = os.path.join(data, "store.db")
        self.key = os.path.join(config, "key")
        self.config = os.path.join(config, "config.toml")
        self.rewind = os.path.join(data, "rewind")
        # Beside the store, not in XDG_RUNTIME_DIR: cron lacks that variable and must find the same socket.
        self.run = os.path.join(data, "run")

    def may_be_on_a_server(self, env: dict[str, str]) -> bool:
        """A quick guess at what `settings.store` works out."""
        try:
            with open(self.config, "rb") as config:
                configured = b"postgres" in config.read()
        except OSError:
            configured = False
        return env["MEMCTL_STORE"] != "local" if env.get("MEMCTL_STORE") else configured


def is_on(switch: str | None) -> bool:
    """For an environment variable such as MEMCTL_READ_ONLY."""
    return (switch or "").lower() not in ("", "0", "false", "no", "off")


def user_home(env: dict[str, str]) -> str:
    return env.get("HOME") or os.path.expanduser("~")


def _platform_folders(env: dict[str, str]) -> tuple[str, str]:
    home = user_home(env)
    if sys.platform == "win32":
        config, data = env.get("APPDATA", home), env.get("LOCALAPPDATA", home)
    elif sys.platform == "darwin":
        config, data = f"{home}/Library/Preferences", f"{home}/Library/Application Support"
    else:
        config = env.get("XDG_CONFIG_HOME") or f"{home}/.config"
        data = env.get("XDG_DATA_HOME") or f"{home}/.local/share"
    return os.path.join(config, "memctl"), os.path.join(data, "memctl")
