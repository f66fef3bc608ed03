"""The YAML block at the top of a Markdown file."""

import re
from typing import Any

import yaml

from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.model.fields import Given

_BLOCK = re.compile(r"\s*---[ \t]*\n(?P<yaml>.*?)^(?:---|\.\.\.)[ \t]*$\n?", re.DOTALL | re.MULTILINE)
_STARTS_WITH_KEY = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[\"']?[\w-]+(?: [\w-]+)?[\"']? ?:(?:\s|$)")
# Every value stays a string, so that `title: No` and `version: 1.10` say what their author meant.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def split_front_matter(text: str, *, is_yaml: bool = True) -> tuple[Given, str, int]:
    """The keys, the body, and the number of lines before the body."""
    block = _BLOCK.match(text)
    if not block or not _STARTS_WITH_KEY.match(block["yaml"]):
        return {}, text, 0
    keys = (_as_yaml(block["yaml"]) if is_yaml else None) or _as_plain_lines(block["yaml"])
    return keys, text[block.end() :], block[0].count("\n")


def with_front_matter(keys: Given, body: str) -> bytes:
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    block = yaml.dump(keys, Dumper=dumper, sort_keys=False, allow_unicode=True, width=2**30)
    return f"---\n{block}---\n\n{body}\n".encode()


def _as_yaml(block: str) -> Given | None:
    try:
        depth = 0
        for event in yaml.parse(block, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > limits.JSON_DEPTH:
                raise BadInput("the front matter is nested too deeply", hint="Flatten it.")
            # A few lines of aliases can stand for gigabytes.
            if isinstance(event, yaml.AliasEvent):
                return None
        keys: Any = yaml.load(block, _LOADER)
    except yaml.YAMLError:
        return None
    return keys if isinstance(keys, dict) else None


def _as_plain_lines(block: str) -> Given:
    """For what only looks like YAML, such as `title: a: b`. Each line is split at its first colon."""
    keys: Given = {}
    key = ""
    for line in filter(None, map(str.strip, block.split("\n"))):
        if line.startswith("- ") and isinstance(keys.get(key), list):
            keys[key].append(line[2:].strip())
        elif not line.startswith("#"):
            key, _, value = (part.strip() for part in line.partition(":"))
            keys[key] = value or []
    return keys
