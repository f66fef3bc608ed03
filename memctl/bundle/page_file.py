"""A page as a Markdown file with YAML front matter."""

import re
from typing import Any
from urllib.parse import unquote

import msgspec

from memctl.bundle.layout import PAGES, refuse_conflict_markers, with_newlines
from memctl.bundle.names import file_stem
from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.model.items import Page

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*(?:\n|\Z)", re.DOTALL | re.MULTILINE)
_HINT = "Correct the front matter; put quotes around a value that holds `: `."
# Set where the page itself holds such lines, as one about git may.
_HAS_MARKERS = "conflict_markers"
_FIELDS = ("slug", "title", "tags", "derived_from", "meta")
_RESERVED = (*_FIELDS, _HAS_MARKERS)


def page_name(page: Page) -> str:
    return f"{PAGES}/{file_stem(page.slug)}.md"


def page_file(page: Page) -> bytes:
    import yaml

    class Dumper(yaml.SafeDumper):
        def represent_text(self, text: str) -> yaml.ScalarNode:
            # In any other style, YAML folds line breaks and what it takes for them.
            return self.represent_scalar("tag:yaml.org,2002:str", text, None if text.isprintable() else '"')

    Dumper.add_representer(str, Dumper.represent_text)
    fields = {
        "slug": page.slug if _slug_of(page_name(page)) != page.slug else None,
        "tags": list(page.tags),
        "derived_from": list(page.derived_from),
        "meta": {name: value for name, value in page.meta.items() if name in _RESERVED},
        _HAS_MARKERS: bool(re.search("^([<>|])\\1{6} ", page.text, re.MULTILINE)),
    }
    given = {"title": page.title, **{name: value for name, value in fields.items() if value}}
    # At the top, where Obsidian looks for `aliases` and shows properties.
    given |= {name: value for name, value in page.meta.items() if name not in _RESERVED}
    front = yaml.dump(given, Dumper=Dumper, allow_unicode=True, sort_keys=False, width=1_000_000)
    return f"---\n{front}---\n{page.text}\n".encode()


def read_page(name: str, text: str, shown: str) -> Page:
    # An exported page starts with a plain line end, and any other in it is part of its text.
    if "\r" in text.partition("\n")[0]:
        text = with_newlines(text)
    front = _FRONT_MATTER.match(text)
    if front:
        refuse_conflict_markers(front[0], shown)
    given = _front_matter(front[1], shown) if front else {}
    if not given.pop(_HAS_MARKERS, False):
        refuse_conflict_markers(text, shown)
    known = {key: given.pop(key) for key in _FIELDS if key in given}
    fields = {"slug": _slug_of(name), "title": _slug_of(name)}
    fields |= {key: value for key, value in known.items() if value is not None}
    try:
        body = text[front.end() if front else 0 :].removesuffix("\n")
        limits.check_text(body, "the page", limits.PAGE_BYTES)
        limits.check_text(_slug_of(name), "the file's name", limits.LABEL_BYTES)
        page = msgspec.convert({**_as_typed(fields), "text": body}, Page)
        meta = msgspec.json.decode(msgspec.json.encode({**given, **page.meta}))
    except (msgspec.ValidationError, TypeError, UnicodeEncodeError) as error:
        raise BadInput(f"{shown}:1: not a valid page: {error}".replace("$.", ""), hint=_HINT) from None
    except BadInput as error:
        raise error.at(f"{shown}:1") from None
    return msgspec.structs.replace(page, meta=meta)


def _slug_of(name: str) -> str:
    return unquote(name.removeprefix(f"{PAGES}/")[: -len(".md")])


def _as_typed(fields: dict[str, Any]) -> dict[str, Any]:
    """People write `title: 2027` and `tags: ops, billing`."""
    tags = fields.get("tags", [])
    tags = list(map(str, tags)) if isinstance(tags, list) else [tag.strip() for tag in str(tags).split(",")]
    return {**fields, "slug": str(fields["slug"]), "title": str(fields["title"]), "tags": tags}


def _front_matter(text: str, shown: str) -> dict[str, Any]:
    import yaml

    try:
        # Aliases can stand for a value far larger than the file.
        if "*" in text and any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text)):
            raise BadInput("the front matter holds a YAML alias", hint="Write the value out.")
        given = yaml.safe_load(text) or {}
        limits.check_depth(given)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise BadInput(
            f"{shown}:{mark.line + 2 if mark else 1}: not valid YAML: {cause}", hint=_HINT
        ) from None
    except BadInput as error:
        raise error.at(f"{shown}:1") from None
    if not isinstance(given, dict):
        raise BadInput(f"{shown}:1: the front matter is not a list of fields", hint=_HINT)
    return given
