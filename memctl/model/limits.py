"""The sizes past which input is refused."""

from memctl.model.errors import BadInput

KIB = 1024
MIB = 1024 * KIB

TEXT_BYTES = 64 * KIB
QUERY_BYTES = 64 * KIB
LABEL_BYTES = 4 * KIB
PAGE_BYTES = 4 * MIB
MEMORIES_LINE_BYTES = 8 * MIB
TRANSCRIPT_LINE_BYTES = 64 * MIB
BODY_BYTES = 32 * MIB
JSON_DEPTH = 64


def too_long(what: str, limit: int) -> BadInput:
    size = f"{limit // MIB} MiB" if limit >= MIB else f"{limit // KIB} KiB"
    return BadInput(f"{what} is longer than the limit of {size}", hint="Shorten it, or split it up.")


def check_text(text: str, what: str, limit: int) -> None:
    """Refuse text that is too long, or that holds bytes which were not UTF-8."""
    try:
        if len(text) > limit or len(text.encode()) > limit:
            raise too_long(what, limit)
    except UnicodeEncodeError:
        raise BadInput(f"{what} is not valid UTF-8", hint="Convert it to UTF-8 first.") from None


def too_deep() -> BadInput:
    return BadInput(f"the JSON is nested more than {JSON_DEPTH} levels deep", hint="Flatten it.")


def check_depth(value: object) -> None:
    level = [value]
    for _ in range(JSON_DEPTH + 1):
        containers = [each for each in level if isinstance(each, dict | list | tuple)]
        if not containers:
            return
        level = [
            child for each in containers for child in (each.values() if isinstance(each, dict) else each)
        ]
    raise too_deep()
