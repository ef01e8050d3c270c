"""/openapi.json, made from the routes and from the types that validate their requests.

Mark a view with `@operation(...)` to list it; the first line of its docstring is its summary.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec
from flask import Blueprint, Flask, Response, current_app, request

from api import problems
from api.access import ViewFunction, level_of
from api.parsing import json_reply
from ontology.version import __version__

blueprint = Blueprint("openapi", __name__)

_VARIABLE = re.compile(r"<(?:[^:>]+:)?(\w+)>")


@dataclass(frozen=True)
class Operation:
    """`args` is a Struct of query parameters. `body` and `replies` give a type for each media type."""

    args: type[msgspec.Struct] | None = None
    body: Mapping[str, Any] = field(default_factory=dict)
    replies: Mapping[str, Any] = field(default_factory=dict)
    status: int = 200


_OPERATIONS: dict[object, Operation] = {}


def operation(**parts: Any) -> Callable[[ViewFunction], ViewFunction]:
    """Takes the fields of `Operation`."""

    def mark(view: ViewFunction) -> ViewFunction:
        _OPERATIONS[view] = Operation(**parts)
        return view

    return mark


@blueprint.get("/openapi.json")
@operation(replies={"application/json": dict[str, Any]})
def describe() -> Response:
    """This description."""
    return json_reply(document(current_app, request.script_root or "/"))


def document(app: Flask, server: str) -> dict[str, Any]:
    schemas: dict[str, Any] = {}

    def schema(kind: Any) -> dict[str, Any]:
        (made,), components = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
        schemas.update(components)
        return made

    def content(kinds: Mapping[str, Any]) -> dict[str, Any]:
        return {media_type: {"schema": _any_of(schema, kind)} for media_type, kind in kinds.items()}

    paths: dict[str, dict[str, Any]] = {}
    for rule in app.url_map.iter_rules():
        view = app.view_functions[rule.endpoint]
        if not (known := _OPERATIONS.get(view)):
            continue
        described: dict[str, Any] = {
            "summary": (view.__doc__ or rule.endpoint).splitlines()[0],
            "security": [] if level_of(view) == "public" else [{"bearer": []}, {"basic": []}],
            "parameters": list(_parameters(rule.rule, known, schema)),
            "responses": {
                str(known.status): {"description": "Success.", "content": content(known.replies)},
                "default": {"description": "An error.", "content": content({problems.MEDIA_TYPE: problems.Problem})},
            },
        }
        if known.body:
            described["requestBody"] = {"required": True, "content": content(known.body)}
        for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
            name = f"{method.lower()}_{rule.endpoint.replace('.', '_')}"
            paths.setdefault(_VARIABLE.sub(r"{\1}", rule.rule), {})[method.lower()] = {"operationId": name, **described}
    schemes = {scheme: {"type": "http", "scheme": scheme} for scheme in ("bearer", "basic")}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Glossator", "version": __version__},
        "servers": [{"url": server}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": schemes},
    }


def _any_of(schema: Callable[[Any], dict[str, Any]], kind: Any) -> dict[str, Any]:
    """A tuple lists alternatives, since msgspec has no union of untagged Structs."""
    return {"anyOf": [schema(each) for each in kind]} if isinstance(kind, tuple) else schema(kind)


def _parameters(rule: str, known: Operation, schema: Callable[[Any], dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for name in _VARIABLE.findall(rule):
        yield {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
    for arg in msgspec.structs.fields(known.args) if known.args else ():
        default = {} if arg.default in (msgspec.NODEFAULT, "", ()) else {"default": arg.default}
        yield {"name": arg.encode_name, "in": "query", "required": arg.required, "schema": schema(arg.type) | default}
