"""Finding the transcripts in files, folders and zips."""

import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression import zstd
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import Any, BinaryIO, cast

from memctl.model.errors import BadInput, unreadable

_ENDINGS = (".jsonl", ".ndjson", ".json", ".jsonl.zst")
_PASSED_OVER = {"subagents", "node_modules", ".git", "__MACOSX"}
_ZIP, _ZSTANDARD = b"PK\x03\x04", b"\x28\xb5\x2f\xfd"
_UNPACKING_ERRORS = (zipfile.BadZipFile, zlib.error, zstd.ZstdError, EOFError, NotImplementedError)


@dataclass(frozen=True, kw_only=True)
class File:
    name: str
    """What errors call it."""
    size: int
    open: Callable[[], AbstractContextManager[BinaryIO]]
    path: Path | None = None
    """Set for a plain file, in which reading can go on where it stopped."""
    named: bool = False
    """Given by itself, rather than found in a folder or a zip."""

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem.removesuffix(".jsonl").encode(errors="replace").decode()


def files_at(path: Path, name: str, *, named: bool = True) -> Iterator[File]:
    with errors_named(name):
        if path.is_dir():
            for found in _walk(path):
                yield from files_at(found, str(Path(name, found.relative_to(path))), named=False)
            return
        if path.exists() and not path.is_file():
            raise BadInput(f"{name} is not a regular file", hint="Save the transcript to a file first.")
        with path.open("rb") as file:
            magic = file.read(4)
        size = path.stat().st_size
        if magic == _ZIP:
            yield from _members(path, name)
        elif magic == _ZSTANDARD:
            yield File(name=name, size=size, open=partial(_decompressed, path), named=named)
        else:
            yield File(name=name, size=size, open=lambda: path.open("rb"), path=path.resolve(), named=named)


@contextmanager
def errors_named(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unreadable(name, error) from None
    except _UNPACKING_ERRORS as error:
        raise BadInput(f"cannot unpack {name}: {error}", hint="Download or copy it again.") from None


def _walk(root: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    for folder, folders, names in os.walk(root, onerror=refuse):
        folders[:] = sorted(set(folders) - _PASSED_OVER)
        found = (Path(folder, name) for name in sorted(names) if _is_wanted(name, ".zip"))
        yield from (path for path in found if path.is_file())


def _is_wanted(name: str, *endings: str) -> bool:
    return name.lower().endswith(_ENDINGS + endings) and not name.startswith("._")


def _members(path: Path, name: str) -> Iterator[File]:
    with zipfile.ZipFile(path) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
    for member in members:
        inside = PurePath(member.filename)
        if _is_wanted(inside.name) and not _PASSED_OVER.intersection(inside.parts):
            if member.flag_bits & 1:
                raise BadInput(f"{name} is encrypted", hint="Unpack it first.")
            yield File(name=f"{name}/{inside}", size=member.file_size, open=partial(_member, path, member))


@contextmanager
def _member(path: Path, member: zipfile.ZipInfo) -> Iterator[BinaryIO]:
    with zipfile.ZipFile(path) as archive, archive.open(member) as file:
        yield _unpacked(file) if member.filename.endswith(".zst") else cast("BinaryIO", file)


@contextmanager
def _decompressed(path: Path) -> Iterator[BinaryIO]:
    with path.open("rb") as file:
        yield _unpacked(file)


def _unpacked(file: Any) -> BinaryIO:
    return cast("BinaryIO", zstd.ZstdFile(file))
