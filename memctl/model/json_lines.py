"""Parsing JSON Lines within the limits."""

from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.model.fields import Given


def json_lines(file: BinaryIO, name: str) -> Iterator[tuple[str, Given]]:
    """Each line's place, as errors name it, and its object. Empty lines are passed over."""
    for number, line in enumerate(iter(lambda: file.readline(limits.MEMORIES_LINE_BYTES + 2), b""), 1):
        place = f"{name}:{number}"
        try:
            if len(line.rstrip(b"\r\n")) > limits.MEMORIES_LINE_BYTES:
                raise limits.too_long("the line", limits.MEMORIES_LINE_BYTES)
            if text := line.decode("utf-8-sig").strip():
                yield place, _object(text)
        except UnicodeDecodeError:
            raise BadInput(f"{place}: not UTF-8 text", hint="Save the file as UTF-8.") from None
        except BadInput as error:
            raise error.at(place) from None


def _object(text: str) -> Given:
    if text.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        raise BadInput("a git conflict marker", hint="Settle the conflict in the file first.")
    try:
        record = msgspec.json.decode(text, type=Given)
    except RecursionError:
        raise limits.too_deep() from None
    except msgspec.DecodeError as error:
        raise BadInput(f"not a JSON object: {error}", hint="Put one JSON object on each line.") from None
    limits.check_depth(record)
    return record
