"""Settings. Each module here is one section of `config.toml` and defines one `Section`."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from memctl.model.errors import BadInput


class Section(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Each field has a default, and a `msgspec.Meta` with a description."""

    @classmethod
    def name(cls) -> str:
        return cls.__module__.rpartition(".")[2]


def config_text(path: str) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except FileNotFoundError, NotADirectoryError:
        return ""
    except (OSError, UnicodeDecodeError) as error:
        raise BadInput(f"cannot read {path}: {error}", hint="It must be a readable UTF-8 file.") from None


def read_section[S: Section](path: str, section: type[S]) -> S:
    try:
        return msgspec.convert(parsed(config_text(path), path).get(section.name(), {}), section, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(
            f"{path}: [{section.name()}]: {error}",
            hint="Correct it with `memctl config set` or `config unset`.",
        ) from None


@lru_cache(maxsize=4)
def parsed(text: str, path: str) -> dict[str, Any]:
    try:
        return msgspec.toml.decode(text, type=dict[str, Any]) if text else {}
    except msgspec.DecodeError as error:
        raise BadInput(f"{path} is not valid TOML: {error}", hint="Correct that line.") from None
