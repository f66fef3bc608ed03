"""Reading and changing the settings."""

import builtins
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args

import msgspec
from msgspec.inspect import (
    BoolType,
    FloatType,
    IntType,
    LiteralType,
    Metadata,
    Type,
    type_info,
)

from memctl import settings
from memctl.api.group import Group
from memctl.files import write_atomically
from memctl.model.credentials import refuse_credentials
from memctl.model.errors import BadInput, Forbidden, NotFound, StoreUnavailable
from memctl.model.urls import without_password
from memctl.settings import Section, config_text, parsed

_SENDS_TURNS_AWAY = ("intake.distiller", "llm.")
"""These decide whether conversations go to another host, and how much of them."""


class Setting(msgspec.Struct, frozen=True):
    name: str
    value: Any
    default: Any
    description: str


class Choices(msgspec.Struct, frozen=True):
    """What `tune` takes for one setting."""

    type: Literal["switch", "number", "choice"]
    values: list[str] = []


class Config(Group):
    def list(self) -> builtins.list[Setting]:
        return [self.get(name) for name in _known()]

    def get(self, name: str) -> Setting:
        """`name` is a section and a key: `recall.k`."""
        section, field = _named(name)
        value = getattr(self._access.settings(section), field.name)
        value = without_password(value) if isinstance(value, str) else value
        return Setting(name, value, getattr(section(), field.name), get_args(field.type)[1].description)

    def set(self, name: str, value: Any) -> Setting:
        """Text is converted to the setting's type."""
        section, field = _named(name)
        try:
            converted = getattr(msgspec.convert({field.name: value}, section, strict=False), field.name)
        except msgspec.ValidationError as error:
            cause = str(error).partition(" - at ")[0]
            raise BadInput(f"{name}: {cause}", hint="See the settings with `memctl config list`.") from None
        refuse_credentials({"value": converted})
        self._store(section.name(), field.name, converted)
        return self.get(name)

    def tune(self, name: str, value: bool | float | str) -> Setting:
        """`set` for numbers, switches and choices. Free text could name a path, a command or an address."""
        section, field = _named(name)
        if f"{section.name()}.{field.name}" not in self.choices():
            raise Forbidden(f"{name} cannot be changed from here", hint="Use `memctl config set`.")
        return self.set(name, value)

    def choices(self) -> dict[str, Choices]:
        """The settings that `tune` can change."""
        return {
            name: choices
            for name, (_, field) in _known().items()
            if not name.startswith(_SENDS_TURNS_AWAY) and (choices := _choices(type_info(field.type)))
        }

    def unset(self, name: str) -> Setting:
        """Go back to the default."""
        section, field = _named(name)
        self._store(section.name(), field.name, None)
        return self.get(name)

    def _store(self, section: str, key: str, value: Any) -> None:
        """Through tomlkit, which keeps the person's comments."""
        import tomlkit
        from filelock import FileLock

        self._access.refuse_if_read_only()
        path = Path(self._access.places.config).resolve()
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(f"{path}.lock"):
                text = config_text(str(path))
                parsed(text, str(path))
                document = tomlkit.parse(text)
                if value is None:
                    document.get(section, {}).pop(key, None)
                else:
                    document.setdefault(section, tomlkit.table())[key] = value
                write_atomically(path, [tomlkit.dumps(document).encode()])
        except OSError as error:
            raise StoreUnavailable(
                f"cannot write {path}: {error.strerror}", hint="Check the folder's permissions."
            ) from None


def _choices(kind: Type) -> Choices | None:
    if isinstance(kind, Metadata):
        return _choices(kind.type)
    if isinstance(kind, LiteralType):
        return Choices("choice", [str(each) for each in kind.values])
    if isinstance(kind, BoolType):
        return Choices("switch")
    return Choices("number") if isinstance(kind, IntType | FloatType) else None


def _known() -> dict[str, tuple[type[Section], msgspec.structs.FieldInfo]]:
    for module in pkgutil.iter_modules(settings.__path__):
        import_module(f"{settings.__name__}.{module.name}")
    return {
        f"{section.name()}.{field.name}": (section, field)
        for section in sorted(Section.__subclasses__(), key=lambda each: each.name())
        for field in msgspec.structs.fields(section)
    }


def _named(name: str) -> tuple[type[Section], msgspec.structs.FieldInfo]:
    found = _known().get(name.lower().replace("-", "_"))
    if found is None:
        raise NotFound(f"there is no setting {name!r}", hint="See the settings with `memctl config list`.")
    return found
