"""The read and admin tokens that a server asks for."""

import os
import secrets
from pathlib import Path
from typing import Literal

import msgspec

from workspace.errors import GlossatorError
from workspace.files import atomic_write
from workspace.folder import Workspace

SHORTEST = 16


class Tokens(msgspec.Struct, frozen=True):
    """An empty token is one that nobody has."""

    read: str = ""
    admin: str = ""
    format: Literal[1] = 1


def read_tokens(workspace: Workspace) -> Tokens:
    """A token in the environment takes the place of the stored one."""
    stored = _stored(workspace) or Tokens()
    return Tokens(_variable("GLOSSATOR_READ_TOKEN") or stored.read, _variable("GLOSSATOR_ADMIN_TOKEN") or stored.admin)


def ensure_tokens(workspace: Workspace, *, renew: bool = False) -> Tokens:
    """Make the stored tokens if there are none, or if the old ones are to stop working."""
    with workspace.lock("tokens"):
        if renew or not _stored(workspace):
            with atomic_write(_path(workspace)) as file:
                Path(file.name).chmod(0o600)
                file.write(msgspec.json.encode(Tokens(secrets.token_hex(24), secrets.token_hex(24))))
    return read_tokens(workspace)


def _path(workspace: Workspace) -> Path:
    return workspace.root / "tokens.json"


def _stored(workspace: Workspace) -> Tokens | None:
    try:
        return msgspec.json.decode(_path(workspace).read_bytes(), type=Tokens)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise GlossatorError(f"{_path(workspace)} is damaged: run `glossator tokens --renew`.") from error


def _variable(name: str) -> str:
    token = os.environ.get(name, "").strip()
    if token and not (len(token) >= SHORTEST and token.isascii() and token.isprintable()):
        raise GlossatorError(f"{name} must be at least {SHORTEST} ASCII characters, so that it cannot be guessed.")
    return token
