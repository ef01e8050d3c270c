"""Requests as typed values, and typed values as replies."""

from typing import Any, TypeVar
from urllib.parse import parse_qsl
from wsgiref.types import WSGIEnvironment

import msgspec
from flask import Response, request
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.wsgi import get_content_length

from api.service import service
from ontology.posts import to_json
from ontology.questionnaire import shipped
from workspace.errors import GlossatorError
from workspace.tables.records import from_json

Parsed = TypeVar("Parsed")

_MOST_FIELDS = 1000


def read_body() -> bytes:
    return body_of(request.environ, service().limits.request_bytes)


def body_of(environ: WSGIEnvironment, most: int) -> bytes:
    stated = get_content_length(environ)
    if stated is not None and stated > most:
        raise RequestEntityTooLarge
    # With no stated length, one byte more than the limit shows that there was more.
    body: bytes = environ["wsgi.input"].read(most + 1 if stated is None else stated)
    if len(body) > most:
        raise RequestEntityTooLarge
    return body


def read_text() -> str:
    try:
        return read_body().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise GlossatorError("The request's body is not UTF-8 text.") from error


def read_form() -> MultiDict[str, str]:
    try:
        return MultiDict(parse_qsl(read_text(), errors="strict", max_num_fields=_MOST_FIELDS))
    except GlossatorError:
        raise
    except ValueError as error:
        raise GlossatorError(f"The request's body is not a form of at most {_MOST_FIELDS} UTF-8 fields.") from error


def read_json() -> Any:
    return parse_json(read_body())


def parse_json(body: bytes) -> Any:
    try:
        return from_json(body)
    except (ValueError, RecursionError) as error:
        raise GlossatorError(f'The request\'s body is not JSON such as {{"text": "…"}}: {error!s:.200}.') from error


def validate(value: object, kind: type[Parsed], *, strict: bool = True) -> Parsed:
    try:
        return msgspec.convert(value, kind, strict=strict)
    except (msgspec.ValidationError, UnicodeEncodeError) as error:
        raise GlossatorError(f"The request is not as /openapi.json describes it: {error!s:.200}.") from error


def read_args(kind: type[Parsed]) -> Parsed:
    """The query string. An empty value, which is how a form sends a blank, counts as none."""
    if repeated := [name for name, values in request.args.lists() if len(values) > 1]:
        raise GlossatorError(f"Give the parameter {repeated[0]!r:.40} only once.")
    return validate({name: value for name, value in request.args.items() if value}, kind, strict=False)


def require_shipped(questionnaire: object) -> None:
    """A name in a request is never opened as a file."""
    if questionnaire and isinstance(questionnaire, str) and questionnaire not in shipped():
        raise GlossatorError(f'Give "questionnaire" as an object, or as one of {", ".join(shipped())}.')


def json_reply(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, content_type="application/json")
