import gzip
import random
import subprocess
import sys
import threading
import time

import pytest

from kg import network
from kg.download import download
from ontology.version import __version__
from workspace.errors import GlossatorError
from workspace.folder import Workspace

BODY = random.Random(1).randbytes(5000)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def file(body, etag='"1"', most=None):
    """A file server that knows ranges and versions, and hangs up after `most` bytes."""

    def answer(request):
        if etag and request.headers["If-None-Match"] == etag:
            return 304, {}, b""
        status, headers, start = 200, {"ETag": etag}, 0
        if etag and request.headers["If-Range"] == etag:
            status, start = 206, int(request.headers["Range"].removeprefix("bytes=").rstrip("-"))
            if start >= len(body):
                return 416, {}, b""
            headers["Content-Range"] = f"bytes {start}-{len(body) - 1}/{len(body)}"
        return status, {**headers, "Content-Length": len(body) - start}, body[start:][:most]

    return answer


def in_turn(*answers):
    left = list(answers)

    def answer(request):
        chosen = left.pop(0) if len(left) > 1 else left[0]
        return chosen(request) if callable(chosen) else chosen

    return answer


GONE = (404, {}, b"gone")


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("/a/words.csv.gz?token=x/y#top", "words.csv.gz"),
        ("/my%20words.xlsx", "my_words.xlsx"),
        ("/..%2F..%2Fwords.csv", "_.._words.csv"),
        ("/.part", "part"),
        ("/", "download"),
    ],
)
def test_a_file_keeps_its_name_and_is_fetched_once(scripted, workspace, path, name):
    scripted.answer = file(BODY)
    first, second = (download(scripted.url + path, workspace) for _ in range(2))
    assert (first, first.name, first.parent.parent, first.read_bytes()) == (second, name, workspace.downloads, BODY)
    assert len(scripted.requests) == 1


@pytest.mark.parametrize(
    ("setting", "suffix"),
    [("", ""), ("lab@example.org", " (lab@example.org)"), (r"연구\r\nX-Other: 1", " (%EC%97%B0%EA%B5%AC X-Other: 1)")],
)
def test_the_user_agent_carries_the_contact(scripted, workspace, setting, suffix):
    workspace.create()
    workspace.settings_file.write_text(f'contact = "{setting}"', encoding="utf-8")
    scripted.answer = file(BODY)
    download(scripted.url, workspace)
    assert scripted.requests[0].headers["User-Agent"] == f"glossator/{__version__}{suffix}"


@pytest.mark.parametrize("most", [100, 999, 4999])
def test_a_download_that_keeps_breaking_but_advances_completes(scripted, workspace, most):
    scripted.answer = file(BODY, most=most)
    assert download(scripted.url, workspace).read_bytes() == BODY
    assert len(scripted.requests) == -(-len(BODY) // most)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (file(BODY, etag=None, most=100), "stopped after 100 bytes"),
        ((200, {"Content-Length": None, "Transfer-Encoding": "chunked"}, b"3\r\nabc\r\n"), "stopped after 3 bytes"),
        ((206, {"Content-Range": "bytes 10-12/13"}, b"abc"), "does not continue"),
        ((206, {}, b"abc"), "does not continue"),
        ((200, {}, b""), "empty"),
        ((200, {}, b"\n<!DOCTYPE html><p>Sign in"), "web page"),
        ((503, {}, b""), "503 Service Unavailable"),
        ((429, {"Retry-After": "3600"}, b""), "wait 3600 s"),
        ((302, {"Location": "/"}, b""), "redirects"),
        (GONE, "404 Not Found"),
    ],
)
def test_a_failure_is_one_line_and_never_leaves_a_file(scripted, workspace, waits, answer, cause):
    scripted.answer = in_turn(answer)
    for _ in range(2):
        with pytest.raises(GlossatorError, match=cause) as error:
            download(f"{scripted.url}/words.csv", workspace)
    assert "\n" not in str(error.value)
    assert not list(workspace.downloads.rglob("words.csv"))
    assert sum(waits) <= 30


def test_a_closed_port_and_a_bad_address_are_named(workspace, waits, free_port):
    with pytest.raises(GlossatorError, match=r": Connection refused\. Run"):
        download(f"http://127.0.0.1:{free_port()}/words.csv", workspace)
    assert waits == [1, 2, 4, 8]
    with pytest.raises(GlossatorError, match="check the address"):
        download("http://127.0.0.1:port/words.csv", workspace)


def test_a_silent_server_times_out(scripted, workspace, waits, monkeypatch):
    monkeypatch.setattr("kg.download.TIMEOUT", 0.05)
    scripted.answer = lambda request: threading.Event().wait(0.3) or (200, {}, b"")
    with pytest.raises(GlossatorError, match="timed out"):
        download(scripted.url, workspace)
    assert len(scripted.requests) <= network.RETRY.total + 1


def test_retry_after_is_obeyed(scripted, workspace, waits):
    scripted.answer = in_turn((429, {"Retry-After": "7"}, b""), (503, {"Retry-After": "soon"}, b""), file(BODY))
    assert download(scripted.url, workspace).read_bytes() == BODY
    assert waits == [7]


def test_a_reply_of_unstated_length_must_come_twice(scripted, workspace, waits):
    scripted.answer = in_turn(*((200, {"Content-Length": None}, body) for body in (BODY[:10], BODY)))
    assert download(scripted.url, workspace).read_bytes() == BODY


def test_a_gzip_file_marked_as_encoded_stays_packed(scripted, workspace):
    packed = gzip.compress(BODY)
    scripted.answer = in_turn((200, {"Content-Encoding": "gzip"}, packed))
    assert download(f"{scripted.url}/words.gz", workspace).read_bytes() == packed


def test_a_file_that_changed_meanwhile_is_not_spliced(scripted, workspace):
    scripted.answer = in_turn(file(BODY, most=100), file(BODY[::-1], '"2"'))
    assert download(scripted.url, workspace).read_bytes() == BODY[::-1]


def test_a_failed_refresh_keeps_the_cache_and_the_next_resumes(scripted, workspace):
    scripted.answer = in_turn(file(b"old"), file(BODY, '"2"', most=100), GONE, file(BODY, '"2"'))
    download(scripted.url, workspace)
    with pytest.raises(GlossatorError):
        download(scripted.url, workspace, refresh=True)
    assert download(scripted.url, workspace).read_bytes() == b"old"
    assert download(scripted.url, workspace, refresh=True).read_bytes() == BODY
    assert scripted.requests[-1].headers["Range"] == "bytes=100-"
    assert download(scripted.url, workspace, refresh=True).read_bytes() == BODY
    assert scripted.requests[-1].headers["If-None-Match"] == '"2"'


def test_a_build_that_fails_or_is_killed_leaves_the_last_snapshot(scripted, workspace, run):
    def info():
        return run("kg", "info", "--format", "json", workspace=workspace).stdout

    old = b"term,definition\nzorp,A visitor.\n"
    new = old + b"glim,A fool.\nglim folk,Lamplighters.\n"
    scripted.answer = file(old)
    run("kg", "remove", "starter", workspace=workspace)
    run("kg", "add", "lexicon", f"{scripted.url}/words.csv", workspace=workspace)
    run("kg", "build", workspace=workspace)
    before = info()

    scripted.answer = in_turn(file(new, '"2"', most=40), GONE)
    failed = run("kg", "build", "--refresh", workspace=workspace, check=False)
    assert (failed.returncode, failed.stderr.count("\n"), info()) == (1, 1, before)

    scripted.answer = in_turn(file(new, '"2"', most=5), (503, {"Retry-After": "60"}, b""))
    asked = len(scripted.requests)
    command = [sys.executable, "-m", "glossator", "kg", "build", "--refresh", "--workspace", workspace.root]
    with subprocess.Popen(command) as build:
        while len(scripted.requests) < asked + 2 and build.poll() is None:
            time.sleep(0.02)
        build.kill()
    assert info() == before

    scripted.answer = file(new, '"2"')
    run("kg", "build", "--refresh", workspace=workspace)
    assert scripted.requests[-1].headers["Range"] == "bytes=45-"
    assert info() != before
