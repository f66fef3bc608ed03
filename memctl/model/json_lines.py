"""Reading lines, and JSON Lines, within the limits."""

from collections.abc import Callable, Iterator
from io import TextIOWrapper
from typing import BinaryIO

import msgspec

from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.model.fields import Given

_OBJECT = msgspec.json.Decoder(Given)


def text_lines(file: BinaryIO, name: str) -> Iterator[str]:
    """Each line with its own line end. Errors call the file `name`."""
    text = TextIOWrapper(file, "utf-8-sig", "surrogateescape", newline="")
    try:
        for number, line in enumerate(iter(lambda: text.readline(limits.MEMORIES_LINE_BYTES + 2), ""), 1):
            try:
                limits.check_text(line.rstrip("\r\n"), "the line", limits.MEMORIES_LINE_BYTES)
            except BadInput as error:
                raise error.at(f"{name}:{number}") from None
            yield line
    finally:
        # Or the wrapper would close the caller's file.
        if not file.closed:
            text.detach()


def conflict_marker() -> BadInput:
    return BadInput("a git conflict marker", hint="Settle the conflict in the file first.")


def json_lines(
    file: BinaryIO, name: str, parse: Callable[[str], Given] | None = None
) -> Iterator[tuple[str, Given]]:
    """Each line's place, as errors name it, and its object. Empty lines are passed over."""
    for number, line in enumerate(text_lines(file, name), 1):
        # Files that were joined end to end have a byte-order mark in the middle.
        if text := line.removeprefix("\ufeff").strip():
            place = f"{name}:{number}"
            try:
                yield place, (parse or json_object)(text)
            except BadInput as error:
                raise error.at(place) from None


def json_object(text: str) -> Given:
    if text.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        raise conflict_marker()
    if text.startswith(("```", "//", "#")):
        raise BadInput("a code fence or a comment, which JSON cannot hold", hint="Remove that line.")
    try:
        record = _OBJECT.decode(text)
    except RecursionError:
        raise limits.too_deep() from None
    except msgspec.DecodeError as error:
        raise BadInput(f"not a JSON object: {error}", hint="Put one JSON object on each line.") from None
    if text.count("{") + text.count("[") > limits.JSON_DEPTH:
        limits.check_depth(record)
    return record
