import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests

LEXICON = """term,definition,labels,targets,forms,lang,url
zorp,An invented insult for a visitor from space.,slur,migrants,zorpo,en,https://example.org/zorp
glim,An invented word for a fool.,derogatory,,,en,
glim folk,An invented name for people who live by lamplight.,derogatory,muslims,,en,
a/b <i>,<script>alert(1)</script>,coded,,,en,javascript:alert(1)
blorp,Een verzonnen scheldwoord.,derogatory,,,nl,
"""
SETTINGS = """allowed_origins = ["https://tool.example/"]
limits = {post_characters = 500, request_posts = 20, request_bytes = 200_000, sparql_seconds = 2, sparql_rows = 2000}
"""


@contextmanager
def serving(workspace, *options, **process_options):
    """The real command, on a free loopback port. Its standard error is in `.log`."""
    log = workspace.root.parent / f"server-{time.monotonic_ns()}.log"
    command = [Path(sys.executable).with_name("glossator"), "serve", "--port", "0", "--workspace", workspace.root]
    with (
        log.open("wb") as output,
        subprocess.Popen([*command, *options], stdout=output, stderr=output, **process_options) as process,
        requests.Session() as session,
    ):
        session.trust_env = False
        try:
            deadline = time.monotonic() + 120
            while not (url := re.search(r"http://127.0.0.1:\d+(?=/)", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)

            def call(method):
                return lambda path, **sent: session.request(method, url[0] + path, timeout=60, **sent)

            calls = {method.lower(): call(method) for method in ("GET", "POST", "OPTIONS")}
            yield SimpleNamespace(url=url[0], process=process, workspace=workspace, log=log, **calls)
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text()


@pytest.fixture
def serve():
    """`serve(workspace, *options)` starts a server for one test."""
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(serving(*args, **options))


@pytest.fixture(scope="session")
def small_workspace(make_workspace):
    workspace = make_workspace(LEXICON)
    workspace.settings_file.write_text(SETTINGS + workspace.settings_file.read_text())
    return workspace


@pytest.fixture(scope="session")
def server(small_workspace):
    """One server for many tests, with low limits."""
    env = {name: value for name, value in os.environ.items() if not name.endswith("_TOKEN")}
    with serving(small_workspace, env=env) as running:
        yield running


@pytest.fixture(scope="session")
def problem():
    """`problem(reply, status)` checks for problem+json and gives its detail."""

    def check(reply, status):
        assert (reply.status_code, reply.headers["Content-Type"]) == (status, "application/problem+json"), reply.text
        assert reply.json()["status"] == status
        return reply.json()["detail"]

    return check
