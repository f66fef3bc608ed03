"""Reading a folder that is not one of memctl's own bundles."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from memctl.bundle.formats import loop_memory, okf
from memctl.bundle.formats.fields import Record
from memctl.bundle.formats.markdown import load_note, read_markdown
from memctl.bundle.formats.recognise import MARKDOWN_SUFFIXES, Advance, peek, read_file
from memctl.model.errors import BadInput

_DATA_FILE = re.compile(r"memor(?:y|ies)\.(?:jsonl?|csv)", re.IGNORECASE)


class Folder:
    """Hidden folders and symbolic links are left out. Errors call the folder `name`."""

    def __init__(self, root: Path, name: str, notice: Callable[[str], None]) -> None:
        self._root, self._name, self._notice = root, name, notice
        self._paths = sorted(self._walk())
        self.size = sum((root / path).stat().st_size for path in self._paths)

    def records(self, advance: Advance) -> Iterator[Record]:
        if not self._paths:
            raise BadInput(
                f"{self._name} holds no Markdown file and no memories file", hint="Name the file to import."
            )
        if loop_memory.MARK in self._head_of("meta.json"):
            return self._loop_memory(advance)
        return self._notes(advance)

    def _loop_memory(self, advance: Advance) -> Iterator[Record]:
        readers = {"memories.jsonl": loop_memory.read_memories, "graph.json": loop_memory.read_graph}
        for path in self._paths:
            with self._open(path, advance) as (_, file, name):
                if str(path) in readers:
                    yield from readers[str(path)](file, name)
                elif path.parts[0] == "pages":
                    yield loop_memory.read_page(load_note(file, name, path, is_yaml=False))

    def _notes(self, advance: Advance) -> Iterator[Record]:
        generated = declared = b"okf_version" in self._head_of("index.md")
        # Index files go last: whether they are someone's notes depends on the others.
        for path in sorted(self._paths, key=lambda path: path.name in okf.RESERVED):
            with self._open(path, advance) as (head, file, name):
                if _DATA_FILE.fullmatch(path.name):
                    yield from read_file(file, name, lambda _: None)
                elif path.suffix != ".json" and not (generated and path.name in okf.RESERVED):
                    generated |= yield from read_markdown(head, file, name, path, declared_okf=declared)

    def _walk(self) -> Iterator[PurePosixPath]:
        for folder, folders, files in os.walk(self._root, onerror=_refuse):
            folders[:] = [each for each in folders if not each.startswith(".") and each != "node_modules"]
            above = PurePosixPath(Path(folder).relative_to(self._root).as_posix())
            for each in (*folders, *(each for each in files if _is_wanted(above / each))):
                if Path(folder, each).is_symlink():
                    self._notice(f"Left out {self._named(above / each)}: it is a symbolic link.")
                elif Path(folder, each).is_file():
                    yield above / each

    def _named(self, path: PurePosixPath) -> str:
        return str(Path(self._name, path))

    def _head_of(self, name: str) -> bytes:
        if PurePosixPath(name) not in self._paths:
            return b""
        with self._open(PurePosixPath(name), lambda _: None) as (_, file, _):
            return file.read(1000)

    @contextmanager
    def _open(self, path: PurePosixPath, advance: Advance) -> Iterator[tuple[str, BinaryIO, str]]:
        try:
            with (self._root / path).open("rb") as file:
                yield *peek(file, advance), self._named(path)
        except OSError as error:
            _refuse(error)


def _is_wanted(path: PurePosixPath) -> bool:
    if path.suffix.lower() in MARKDOWN_SUFFIXES:
        # macOS leaves `._name` files on foreign disks.
        return not path.name.startswith(".")
    return str(path) in ("meta.json", "graph.json") or bool(_DATA_FILE.fullmatch(str(path)))


def _refuse(error: OSError) -> None:
    raise BadInput(f"cannot read {error.filename}: {error.strerror}", hint="Check its permissions.") from None
