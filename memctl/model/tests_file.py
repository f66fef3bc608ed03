"""Reading a tests file.

It is read as YAML's nodes, where every value is still the text that was typed: loaded as usual,
`finds: 10:30` would be the number 630 and `finds: no` would be false.
"""

from typing import BinaryIO

import yaml

from memctl.model import limits
from memctl.model.errors import BadInput
from memctl.model.filters import Filter
from memctl.model.memory_tests import MemoryTest

_FILE_BYTES = limits.MIB
_KEYS = ("query", "finds", "avoids", "within", "name", "user", "agent", "session")
_SHAPE = "Write each test as `- query: ...`, with `finds: ...` indented below it."


def read_tests(file: BinaryIO, name: str) -> list[MemoryTest]:
    """`name` stands for the file in errors. A file with no test is refused, since it could never fail."""
    try:
        root = _root(file.read(_FILE_BYTES + 1))
        if root is None or not root.value:
            raise BadInput("1: there is no test", hint=_SHAPE)
        if not isinstance(root, yaml.SequenceNode):
            raise _bad(root, "this is not a list of tests")
        return [_test(node) for node in root.value]
    except BadInput as error:
        raise BadInput(f"{name}:{error.message}", hint=error.hint) from None


def _root(data: bytes) -> yaml.Node | None:
    if len(data) > _FILE_BYTES:
        raise limits.too_long(" the file", _FILE_BYTES)
    try:
        root: yaml.Node | None = yaml.compose(data, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(
            f"{line}: not valid YAML: {error.problem}",
            hint="Indent with spaces, and put quotes around text that holds `: `.",
        ) from None
    except yaml.reader.ReaderError as error:
        raise BadInput(
            f" unreadable at position {error.position}: {error.reason}", hint="Save it as UTF-8 text."
        ) from None
    except RecursionError:
        raise BadInput(" nested too deeply", hint=_SHAPE) from None
    return root


def _test(node: yaml.Node) -> MemoryTest:
    if not isinstance(node, yaml.MappingNode):
        raise _bad(node, "this is not a test")
    given: dict[str, yaml.Node] = {}
    for key, value in node.value:
        word = _text(key).casefold()
        if word not in _KEYS:
            raise _bad(key, f"a test has no key {word!r}", f"The keys are {', '.join(_KEYS)}.")
        if word in given:
            raise _bad(key, f"{word} is given twice", "Start each test with `- `; list values as [a, b].")
        given[word] = value
    finds, avoids = _texts(given.pop("finds", None)), _texts(given.pop("avoids", None))
    within = _count(given.pop("within")) if "within" in given else 5
    if "query" not in given or not (finds or avoids):
        raise _bad(node, "a test needs a query, and finds or avoids")
    texts = {word: _text(value) for word, value in given.items()}
    where = Filter(user=texts.get("user"), agent=texts.get("agent"), session=texts.get("session"))
    return MemoryTest(
        query=texts["query"], finds=finds, avoids=avoids, within=within, name=texts.get("name"), where=where
    )


def _texts(node: yaml.Node | None) -> tuple[str, ...]:
    if node is None:
        return ()
    return tuple(map(_text, node.value if isinstance(node, yaml.SequenceNode) else [node]))


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _bad(node, "text was expected here", "Put quotes around it.")
    text: str = node.value.strip()
    if not text:
        raise _bad(node, "a value is empty", "Fill it in, or take the line out. Quote text that holds `#`.")
    limits.check_text(text, f"{node.start_mark.line + 1}: the value", limits.QUERY_BYTES)
    return text


def _count(node: yaml.Node) -> int:
    text = _text(node)
    if not (text.isdecimal() and len(text) < 10 and int(text)):
        raise _bad(node, f"within is {text!r}", "Give a whole number, 1 or more.")
    return int(text)


def _bad(node: yaml.Node, cause: str, hint: str = _SHAPE) -> BadInput:
    return BadInput(f"{node.start_mark.line + 1}: {cause}", hint=hint)
