"""What every request and reply passes through: the public URL's path, safety headers and allowed origins."""

from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from api.service import Service

POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_PAGE_HEADERS = (("Content-Security-Policy", POLICY), ("Referrer-Policy", "same-origin"))
_HEADERS = (("X-Content-Type-Options", "nosniff"), ("Cache-Control", "no-store"))
_PREFLIGHT_HEADERS = (
    ("Access-Control-Allow-Methods", "GET, POST"),
    ("Access-Control-Allow-Headers", "Authorization, Content-Type"),
    ("Access-Control-Max-Age", "600"),
)


class Gateway:
    """Plain WSGI, which costs a fraction of what Flask's hooks do. A header that a view sets is left as it is."""

    def __init__(self, app: WSGIApplication, service: Service) -> None:
        self._app = app
        self._origins = service.allowed_origins
        self._prefix = service.public_url.path if service.public_url else ""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if self._prefix:  # a proxy may or may not have taken it off
            environ["SCRIPT_NAME"] = self._prefix
            if f"{environ['PATH_INFO']}/".startswith(f"{self._prefix}/"):
                environ["PATH_INFO"] = environ["PATH_INFO"].removeprefix(self._prefix)
        origin = environ.get("HTTP_ORIGIN")
        shared = [("Access-Control-Allow-Origin", origin), ("Vary", "Origin")] if origin in self._origins else []
        if shared and environ["REQUEST_METHOD"] == "OPTIONS":  # browsers send no token with a preflight
            start_response("204 No Content", [*shared, *_PREFLIGHT_HEADERS])
            return []

        def start(status: str, headers: list[tuple[str, str]], *error: Any) -> Any:
            given = dict(headers)
            usual: tuple[tuple[str, str], ...]
            usual = _HEADERS if given.get("Content-Type") == "application/json" else _HEADERS + _PAGE_HEADERS
            if status[0] in "45" and environ["REQUEST_METHOD"] == "POST":
                # The body may be unread, and the server then drops the connection: tell the client not to reuse it.
                usual += (("Connection", "close"),)
            return start_response(status, headers + [pair for pair in usual if pair[0] not in given] + shared, *error)

        return self._app(environ, start)
