"""Exporting as OKF, JSON, JSON Lines or CSV, over no file but those that an earlier export wrote."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import file_digest, sha256
from pathlib import Path

import msgspec
from msgspec import Struct

from memctl.bundle.formats.table import write_table
from memctl.files import write_atomically
from memctl.model.encoding import json_line
from memctl.model.errors import Conflict, unwritable
from memctl.model.items import Edge, Item, Memory, Page

RECEIPT = ".memctl-export.json"
Receipt = dict[str, dict[str, str]]
"""For each format, the SHA-256 of each file that was written."""


class Written(Struct, frozen=True):
    changed: bool
    folder: Path
    paths: list[str]
    """The export's files and those that it removed, from `folder`."""


def write_export(
    target: Path, format: str, items: Iterable[Item], notice: Callable[[str], None], dry_run: bool = False
) -> Written:
    """`target` is a folder, or a file whose name ends in the format's."""
    is_file = target.suffix.lower() == f".{format}" and format != "okf" and not target.is_dir()
    folder, name = (target.parent, target.name) if is_file else (target, f"memories.{format}")
    files = dict(render(format, name, items, notice))
    try:
        return _replace(folder, files, "okf" if format == "okf" else name, dry_run)
    except OSError as error:
        raise unwritable(target, error) from None


def render(
    format: str, name: str, items: Iterable[Item], notice: Callable[[str], None]
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content."""
    items = sorted(items, key=lambda item: item.id)
    memories = [item for item in items if isinstance(item, Memory)]
    edges = [item for item in items if isinstance(item, Edge)]
    pages = [item for item in items if isinstance(item, Page)]
    if format == "okf":
        from memctl.bundle.formats.okf import write_okf

        yield from write_okf(memories, edges, pages)
    elif format == "json":
        parts: dict[str, Sequence[Item]] = {"memories": memories, "edges": edges, "pages": pages}
        arrays = (
            b'"%s": [%s\n]' % (key.encode(), b",".join(b"\n" + json_line(item) for item in part))
            for key, part in parts.items()
        )
        yield name, b"{\n%s\n}\n" % b",\n".join(arrays)
    else:
        if edges or pages:
            notice(f"{name} holds memories only. Use --format json or okf to keep the edges and pages.")
        lines = write_table(memories) if format == "csv" else (json_line(each) + b"\n" for each in memories)
        yield name, b"".join(lines)


def _replace(folder: Path, files: dict[str, bytes], export: str, dry_run: bool) -> Written:
    """Every file is checked before any is touched."""
    receipt = _read_receipt(folder)
    before = receipt.get(export, {})
    after = {path: sha256(content).hexdigest() for path, content in sorted(files.items())}
    found = {path: _hash_of(folder, path) for path in sorted(before | after)}
    for path, present in found.items():
        if present not in (None, before.get(path), after.get(path)):
            raise Conflict(
                f"{folder / path} "
                + ("was edited after its export" if path in before else "is not memctl's"),
                hint="Nothing was written. Import the file or move it away, or export to another folder.",
            )
    stale = [path for path, present in found.items() if present != after.get(path)]
    if not dry_run and (stale or before != after):
        for path in stale:
            if path in files:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                write_atomically(folder / path, [files[path]])
            else:
                (folder / path).unlink()
        listing = msgspec.json.encode(receipt | {export: after}, order="sorted")
        write_atomically(folder / RECEIPT, [msgspec.json.format(listing), b"\n"])
    return Written(bool(stale), folder, [*(path for path in found if found[path] or path in after), RECEIPT])


def _read_receipt(folder: Path) -> Receipt:
    if _hash_of(folder, RECEIPT) is None:
        return {}
    try:
        return msgspec.json.decode((folder / RECEIPT).read_bytes(), type=Receipt)
    except msgspec.DecodeError:
        raise Conflict(f"{folder / RECEIPT} is damaged", hint="Restore it, or export elsewhere.") from None


def _hash_of(folder: Path, path: str) -> str | None:
    file = folder / path
    if file.resolve() != folder.resolve() / path or not file.is_relative_to(folder):
        raise Conflict(
            f"{file} is behind a symbolic link or outside the folder",
            hint="Nothing was written. Remove the link, or export to another folder.",
        )
    try:
        with file.open("rb") as opened:
            return file_digest(opened, "sha256").hexdigest()
    except FileNotFoundError:
        return None
