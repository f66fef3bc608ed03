"""How checkpoints and changed files look to a person."""

from collections.abc import Iterator, Sequence

from memctl.cli.output import Line
from memctl.model.workspace import FileChange, LeftOut

_SIGNS = {"added": ("+ ", "green"), "removed": ("- ", "red"), "changed": ("~ ", "blue")}
_PATCH_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def size(count: int) -> str:
    for unit, name in ((10**9, "GB"), (10**6, "MB"), (10**3, "kB")):
        if count >= unit:
            return f"{count / unit:,.1f} {name}"
    return f"{count} B"


def file_lines(files: Sequence[FileChange], most: int | None = None) -> Iterator[Line]:
    for each in files[:most]:
        yield [_SIGNS[each.change], each.path]
        for line in each.patch.removesuffix("\n").split("\n") if each.patch else ():
            yield ["    ", (line.expandtabs(), _PATCH_STYLES.get(line[:1], ""))]
    yield from _the_rest(len(files), most)


def left_out_lines(label: str, paths: Sequence[LeftOut], most: int | None = None) -> Iterator[Line]:
    for each in paths[:most]:
        yield [(f"{label} ", "dim"), each.path, (f" ({each.reason})", "dim")]
    yield from _the_rest(len(paths), most)


def _the_rest(count: int, most: int | None) -> Iterator[Line]:
    if most is not None and count > most:
        yield f"… and {count - most:,} more", "dim"
