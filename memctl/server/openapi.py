"""The OpenAPI document, from the same types that check the requests."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from memctl import __version__
from memctl.api.remote.transport import API, NARROWING_HEADERS, ErrorBody
from memctl.server.endpoint import Endpoint
from memctl.server.replies import STATUSES

Json = dict[str, Any]


def openapi(endpoints: Sequence[Endpoint]) -> Json:
    types = [each for one in endpoints for each in (one.signature.arguments, one.signature.result)]
    (error, *schemas), components = msgspec.json.schema_components(
        [ErrorBody, *types], ref_template="#/components/schemas/{name}"
    )
    paths: dict[str, Json] = {}
    for endpoint, arguments, result in zip(endpoints, schemas[::2], schemas[1::2], strict=True):
        fields = components[arguments["$ref"].rpartition("/")[2]]
        paths.setdefault(endpoint.path, {})[endpoint.method.lower()] = _described(endpoint, fields, result)
    narrowing = {
        name: {
            "name": header,
            "in": "header",
            "description": f"Only this {name}.",
            "schema": {"type": "string"},
        }
        for name, header in NARROWING_HEADERS.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "memctl", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": {name: each for name, each in components.items() if not name.endswith("Arguments")},
            "parameters": narrowing,
            "responses": {"error": {"description": "The cause, and a hint.", **_json(error)}},
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _described(endpoint: Endpoint, arguments: Json, result: Json) -> Json:
    in_path = re.findall(r"{(\w+)}", endpoint.path)
    fields = {name: each for name, each in arguments["properties"].items() if name not in in_path}
    required = [name for name in arguments["required"] if name in fields]
    parameters: list[Json] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in in_path
    ]
    body = {}
    if endpoint.method == "POST":
        schema = arguments | {"properties": fields, "required": required}
        body = {"requestBody": {"required": bool(required), **_json(schema)}}
    else:
        parameters += [
            {"name": name, "in": "query", "required": name in required, "schema": each}
            for name, each in fields.items()
            if "$ref" not in each
        ]
    summary, _, description = endpoint.signature.description.partition("\n")
    words = re.findall(r"[a-z]+", endpoint.path.removeprefix(API))
    # A route of loop-memory's may have the same words as an operation.
    verb = "call" if "." in endpoint.path else endpoint.method.lower()
    return {
        "operationId": "_".join((verb, *words)),
        "tags": words[:1],
        "summary": summary,
        "description": description.strip(),
        "parameters": parameters
        + [{"$ref": f"#/components/parameters/{name}"} for name in NARROWING_HEADERS],
        **body,
        "responses": {
            "200": {"description": "Done.", **_json(result)},
            **{str(status): {"$ref": "#/components/responses/error"} for status in sorted(STATUSES.values())},
        },
    }


def _json(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
