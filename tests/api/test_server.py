"""The server as a process: starting, following the workspace, and ending."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
import requests

from kg.build import build
from workspace.folder import Workspace


def descendants(pid):
    children = [
        int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]
    return children + [each for child in children for each in descendants(child)]


def is_running(pid):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_ending_leaves_no_process(serve, stop, tmp_path):
    for name in ("kg", "multiprocessing", "granian"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    server = serve(Workspace.locate(), cwd=tmp_path, start_new_session=True)
    assert server.get("/sparql", params={"query": "ASK {}"}).json()["boolean"]
    started = descendants(server.process.pid)
    assert len(started) >= 2
    (os.killpg if stop == signal.SIGINT else os.kill)(server.process.pid, stop)  # Ctrl-C reaches the whole group
    assert server.process.wait(20) == (-stop if stop == signal.SIGKILL else 0)
    deadline = time.monotonic() + 10
    while any(map(is_running, started)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not server.workspace.root.exists()


def test_what_cannot_start_says_why_in_one_line(server, run):
    for options, cause in [
        (["--port", server.url.rpartition(":")[2]], "Address already in use"),
        (["--public-url", "example.org"], "such as https://"),
    ]:
        done = run("serve", *options, check=False)
        assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
        assert cause in done.stderr


def test_a_new_snapshot_is_followed_under_load_and_an_old_one_can_be_pinned(serve, make_workspace):
    workspace = make_workspace("term,definition,labels\nzorp,The first meaning.,slur\n")
    server, done = serve(workspace), threading.Event()
    first = server.get("/health").json()["snapshot"]

    def meanings(**options):
        reply = requests.post(f"{server.url}/v1/enrich", json={"posts": ["a zorp"] * 50, **options}, timeout=60)
        return {(post["snapshot"], post["mentions"][0]["senses"][0]["definition"]) for post in reply.json()["posts"]}

    def load():
        replies = set()
        while not done.is_set():
            (only,) = meanings()
            replies.add(only)
        return replies

    def asked(**options):
        query = "SELECT ?meaning { [] a ontolex:LexicalSense ; skos:definition ?meaning }"
        return server.get("/sparql", params={"query": query, "format": "csv", **options}).text.splitlines()[1]

    with ThreadPoolExecutor(3) as pool:
        loads = [pool.submit(load) for _ in range(3)]
        try:
            assert asked() == "The first meaning."
            (workspace.root.parent / "lexicon.csv").write_text("term,definition,labels\nzorp,The second.,slur\n")
            second = build(workspace, print).id
            time.sleep(1)
            assert (meanings(), asked()) == ({(second, "The second.")}, "The second.")
        finally:
            done.set()
    assert set().union(*(each.result() for each in loads)) == {(first, "The first meaning."), (second, "The second.")}
    assert (meanings(snapshot=first), asked(snapshot=first)) == ({(first, "The first meaning.")}, "The first meaning.")

    (workspace.snapshots / "current.json").write_text("damaged")
    time.sleep(0.3)
    assert meanings() == {(second, "The second.")}
    assert "Keeping snapshot" in server.log.read_text()
    assert "zorp" not in server.log.read_text()
