"""Who may call what. A view needs the read token unless it is marked `public` or `admin`."""

import functools
import ipaddress
import re
import secrets
from collections.abc import Callable
from typing import Any, Literal, TypeVar
from wsgiref.types import WSGIEnvironment

from flask import current_app, request
from werkzeug.datastructures import Authorization, WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from api.service import Service, service
from workspace.tokens import read_tokens

Level = Literal["public", "read", "admin"]
ViewFunction = TypeVar("ViewFunction", bound=Callable[..., Any])

_LEVELS: dict[object, Level] = {}
_FORWARDING = re.compile(r"^HTTP_(\w*FORWARD\w*|VIA|X_ORIGINAL_\w+|\w+_IP)$")


def public(view: ViewFunction) -> ViewFunction:
    _LEVELS[view] = "public"
    return view


def admin(view: ViewFunction) -> ViewFunction:
    """The admin token is never waived."""
    _LEVELS[view] = "admin"
    return view


def level_of(view: object) -> Level:
    return _LEVELS.get(view, "read")


def check() -> None:
    require(level_of(current_app.view_functions.get(request.endpoint or "")), request.environ, service())


def require(level: Level, environ: WSGIEnvironment, here: Service) -> None:
    if "HTTP_ORIGIN" in environ and environ["REQUEST_METHOD"] not in ("GET", "HEAD") and not _is_welcome(environ, here):
        raise Forbidden("This request comes from another site's page: add its origin to allowed_origins.")
    if level == "public" or (level == "read" and not here.public_url and _is_local(environ)):
        return
    held = _level_held(environ, here)
    if held not in (level, "admin"):
        # Basic makes a browser ask for the token, and ask again if it has only the read token.
        challenges = [WWWAuthenticate(scheme, {"realm": f"Glossator {level} token"}) for scheme in ("basic", "bearer")]
        raise Unauthorized(
            f"This needs the {level} token, which `glossator tokens` prints: send it as `Authorization: Bearer TOKEN`, "
            "or as the password, with any user name.",
            www_authenticate=challenges,
        )


def _level_held(environ: WSGIEnvironment, here: Service) -> Level:
    if sent := Authorization.from_header(environ.get("HTTP_AUTHORIZATION")):
        token = (sent.token or sent.password or "").encode(errors="replace")
        tokens = read_tokens(here.workspace)
        if token and secrets.compare_digest(token, tokens.admin.encode()):
            return "admin"
        if token and secrets.compare_digest(token, tokens.read.encode()):
            return "read"
    return "public"


def _is_welcome(environ: WSGIEnvironment, here: Service) -> bool:
    """A browser lends its stored password, and its place on loopback, to any page that it has open."""
    origin = environ["HTTP_ORIGIN"]
    own = (environ.get("HTTP_HOST"), here.public_url and here.public_url.netloc)
    return (
        environ.get("HTTP_SEC_FETCH_SITE") == "same-origin"
        or origin in here.allowed_origins
        or origin.partition("://")[2] in own
    )


def _is_local(environ: WSGIEnvironment) -> bool:
    """A proxy on this machine is a loopback peer too, and a rebound name resolves to one; their headers differ."""
    host = environ.get("HTTP_HOST", "")
    return _is_loopback(environ.get("REMOTE_ADDR", "")) and _is_loopback_host(host) and _is_direct(tuple(environ))


@functools.lru_cache(64)
def _is_direct(keys: tuple[str, ...]) -> bool:
    return not any(map(_FORWARDING.search, keys))


@functools.lru_cache(64)
def _is_loopback_host(host: str) -> bool:
    name = re.sub(r":\d+$", "", host).strip("[]").lower()
    return name == "localhost" or _is_loopback(name)


@functools.lru_cache(64)
def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False
