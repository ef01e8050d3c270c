"""Running the app under granian."""

import functools
import gc
import multiprocessing
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from kg.snapshot import open_snapshot
from kg.sparql.engine import RUNNING, WAITING
from ontology.identifiers import is_iri
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.tokens import read_tokens

if TYPE_CHECKING:
    from flask import Flask

# However many queries are running or waiting, threads are left for everything else.
_THREADS = RUNNING + WAITING + 16
_SECONDS_TO_FINISH = 3


def serve(
    workspace: Workspace, host: str, port: int, workers: int, public_url: str, say: Callable[[str], None]
) -> None:
    """Returns after Ctrl-C or SIGTERM. What a user can get wrong is checked first, to be one line and not a crash."""
    _check_public_url(public_url)
    workspace.settings()
    snapshot, tokens = open_snapshot(workspace).id, read_tokens(workspace)
    address, port = _free_address(host, port)
    # Workers start as `python -c`, which would put the current folder on their path.
    os.environ["PYTHONSAFEPATH"] = "1"
    server = Granian(
        "glossator",
        address,
        port,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=workers,
        blocking_threads=_THREADS,
        respawn_failed_workers=True,
        workers_kill_timeout=_SECONDS_TO_FINISH,
        log_level=LogLevels.error,
    )
    lines = [f"Serving snapshot {snapshot} at http://{f'[{host}]' if ':' in host else host}:{port}/ (Ctrl-C stops it)."]
    if not tokens.read and (public_url or address not in ("127.0.0.1", "::1")):
        lines.append("Visitors need the read token: `glossator tokens` makes and prints it.")
    threading.Thread(target=_announce, args=(address, port, lines, say), daemon=True).start()
    server.serve(target_loader=functools.partial(_load, workspace, public_url), wrap_loader=False)


def _announce(address: str, port: int, lines: list[str], say: Callable[[str], None]) -> None:
    """Not before the link works: a worker listens only once it has loaded spaCy and the graph."""
    while True:
        with (
            suppress(OSError),
            socket.create_connection(({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address), port)),
        ):
            break
        time.sleep(0.1)
    for line in lines:
        say(line)


def _load(workspace: Workspace, public_url: str) -> "Flask":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    from api.app import create_app

    app = create_app(workspace, public_url=public_url)
    with suppress(GlossatorError):  # the graph need not have English
        app.extensions["glossator"].view().enricher(("en",)).warm_up()
    # A batch makes many objects and few cycles, and spaCy's modules live as long as we do.
    gc.freeze()
    gc.set_threshold(50_000)
    return app


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _check_public_url(url: str) -> None:
    parts = urlsplit(url) if is_iri(url) else None
    if url and not (parts and parts.scheme in ("http", "https") and parts.netloc and not parts.query + parts.fragment):
        raise GlossatorError("--public-url is the address that visitors use, such as https://example.org/glossator.")


def _free_address(host: str, port: int) -> tuple[str, int]:
    """granian shares its port with any other granian, so two servers would silently split the requests."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        with socket.create_server(address[:2], family=family) as probe:
            return probe.getsockname()[:2]  # type: ignore[no-any-return]
    except (socket.gaierror, UnicodeError) as error:
        raise GlossatorError(f"Cannot find the host {host!r}: give --host an address of this machine.") from error
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise GlossatorError(f"Cannot listen on {host}:{port} ({cause}): choose another --host or --port.") from error
