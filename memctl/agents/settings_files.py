"""Reading an agent's settings file, and working out its new text."""

import json
import os
import stat
from collections.abc import Callable, MutableMapping
from copy import deepcopy
from pathlib import Path
from typing import Any

import tomlkit
from msgspec import Struct
from tomlkit.exceptions import TOMLKitError

from memctl.agents import jsonc
from memctl.files import write_atomically
from memctl.model.errors import BadInput, Conflict, unwritable

Table = MutableMapping[str, Any]
_UNTOUCHED = "Correct it and try again. No file was changed."


class FileChange(Struct, frozen=True):
    path: Path
    before: str | None
    after: str | None
    """None for no file."""


def read_table(path: Path) -> Table:
    return _parsed(path, _text(path) or "")


def planned(path: Path, change: Callable[[Table], None]) -> FileChange:
    before = _text(path)
    text = (before or "").removeprefix("\ufeff")
    found = _parsed(path, text)
    wanted = deepcopy(found)
    try:
        change(wanted)
    except TypeError as error:
        raise BadInput(f"{path}: {error}", hint=_UNTOUCHED) from None
    if wanted == found:
        return FileChange(path, before, before)
    if path.suffix == ".toml":
        after = tomlkit.dumps(wanted).rstrip("\r\n") + ("\r\n" if "\r\n" in text else "\n")
    else:
        after = jsonc.changed_to(text if text.strip() else "{}\n", wanted)
    if after.strip() in ("", "{}") and not path.is_symlink():
        return FileChange(path, before, None)
    return FileChange(path, before, (before or "").removesuffix(text) + after)


def carry_out(change: FileChange) -> None:
    """Through a symbolic link, as dotfile managers make them."""
    path = Path(os.path.realpath(change.path))
    if _text(path) != change.before:
        raise Conflict(f"{change.path} has just been changed by another program", hint="Try again.")
    try:
        if change.after is None:
            path.unlink()
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        mode = 0o666 if change.before is None else stat.S_IMODE(path.stat().st_mode)
        write_atomically(path, [change.after.encode()], mode=mode)
    except OSError as error:
        raise unwritable(path, error) from None


def _text(path: Path) -> str | None:
    try:
        return path.read_bytes().decode()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}", hint=_UNTOUCHED) from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8", hint=_UNTOUCHED) from None


def _parsed(path: Path, text: str) -> Table:
    text = text.removeprefix("\ufeff") if text.strip("\ufeff \t\r\n") else ""
    try:
        found = tomlkit.parse(text) if path.suffix == ".toml" else jsonc.loads(text or "{}")
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}:{error.lineno} is not valid JSON: {error.msg}", hint=_UNTOUCHED) from None
    except (TOMLKitError, RecursionError, ValueError) as error:
        raise BadInput(f"{path} cannot be read: {error}", hint=_UNTOUCHED) from None
    if not isinstance(found, MutableMapping):
        raise BadInput(f"{path} does not hold a JSON object", hint=_UNTOUCHED)
    return found
