"""A tool is a typed function of a client. Its docstring, arguments and result describe it to the model."""

from collections.abc import Callable
from typing import Any, Literal

import msgspec
from mcp import types

from memctl.api.remote.signature import Signature

Effect = Literal["reads", "adds", "replaces"]
Json = dict[str, Any]


class Tool:
    def __init__(self, function: Callable[..., Any], effect: Effect) -> None:
        self.name, self.effect = function.__name__, effect
        self.signature = Signature(function, self.name)

    def described(self) -> types.Tool:
        arguments, result = _schema(self.signature.arguments), _schema(self.signature.result)
        arguments["properties"] = {name: _plain(each) for name, each in arguments["properties"].items()}
        result["properties"]["notices"] = {"type": "array", "items": {"type": "string"}}
        return types.Tool(
            name=self.name,
            description=" ".join(self.signature.description.split()),
            input_schema=arguments,
            output_schema=result,
            annotations=types.ToolAnnotations(
                read_only_hint=self.effect == "reads",
                destructive_hint=self.effect == "replaces",
                open_world_hint=False,
            ),
        )


class Tools(dict[str, Tool]):
    def add[F: Callable[..., Any]](self, effect: Effect) -> Callable[[F], F]:
        def register(function: F) -> F:
            self[function.__name__] = Tool(function, effect)
            return function

        return register


def _schema(struct: Any) -> Json:
    """With no references, which not every client follows."""
    (root,), components = msgspec.json.schema_components([struct], ref_template="{name}")

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return [inlined(each) for each in node]
        if isinstance(node, dict) and "$ref" in node:
            return {key: inlined(each) for key, each in components[node["$ref"]].items() if key != "title"}
        return {key: inlined(each) for key, each in node.items()} if isinstance(node, dict) else node

    schema: Json = inlined(root)
    return schema


def _plain(argument: Json) -> Json:
    """An argument that may be left out need not also be null. Some models' APIs refuse `anyOf`."""
    if "anyOf" in argument:
        [argument] = [each for each in argument["anyOf"] if each != {"type": "null"}]
    typed = {"type": "string"} if "enum" in argument else {}
    return typed | {key: each for key, each in argument.items() if each not in (None, (), [])}
