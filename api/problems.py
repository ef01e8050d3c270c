"""Every error as problem+json (RFC 9457)."""

import logging
import traceback
from http import HTTPStatus

import msgspec
from flask import Response, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from api.service import service
from kg.sparql.engine import BusyError
from kg.sparql.messages import FormatError, StoppedError
from ontology.posts import to_json
from workspace.errors import GlossatorError, LimitError

MEDIA_TYPE = "application/problem+json"

_STATUSES = {BusyError: 503, FormatError: 406, StoppedError: 422, LimitError: 413, GlossatorError: 400}


class Problem(msgspec.Struct):
    """`detail` names the cause and the fix."""

    type: str
    title: str
    status: int
    detail: str


def status_of(error: GlossatorError) -> int:
    return next(status for kind, status in _STATUSES.items() if isinstance(error, kind))


def as_problem(error: Exception) -> Response:
    headers = [("Retry-After", "1")] if isinstance(error, BusyError) else []
    if isinstance(error, GlossatorError):
        status, detail = status_of(error), str(error)
    elif isinstance(error, HTTPException):
        status, detail = error.code or 500, _describe(error)
        headers = [pair for pair in error.get_headers() if pair[0] != "Content-Type"]
    else:
        # An exception's message may quote a post, so only its kind and place are logged.
        place = "".join(traceback.format_tb(error.__traceback__))
        logging.getLogger(__name__).error("%s in %s\n%s", type(error).__name__, request.endpoint, place)
        status, detail = 500, "The server failed; its log says where."
    problem = Problem("about:blank", HTTPStatus(status).phrase, status, detail)
    return Response(to_json(problem), status, headers, content_type=MEDIA_TYPE)


def _describe(error: HTTPException) -> str:
    if isinstance(error, RequestEntityTooLarge):
        return (
            f"The request is over {service().limits.request_bytes:,} bytes (limits.request_bytes): send less at once."
        )
    if isinstance(error, NotFound) and request.url_rule is None:
        return "There is no such route; /openapi.json lists them."
    return error.description or ""
