"""An interrupted `enrich -o` goes on where it stopped, and only over the same work."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from enrich import checkpoint
from enrich.batch import Done, Job, Layout, Tally
from enrich.checkpoint import open_checkpoint, run_key
from enrich.formats import Options
from workspace.errors import GlossatorError
from workspace.files import atomic_write
from workspace.settings import Limits

JOB = Job(("en",), False, Limits(), Options())

# The real command, but for a pause once two batches are saved.
PAUSED = """
import runpy, time
from enrich.checkpoint import Checkpoint

def add(self, done, add=Checkpoint.add, calls=[]):
    if len(calls) == 2:
        print("paused", flush=True)
        time.sleep(300)
    calls.append(add(self, done))

Checkpoint.add = add
runpy.run_module("glossator", run_name="__main__")
"""


@pytest.fixture(scope="module")
def whole(tmp_path_factory, run, zorp):
    """A glob of posts with no ids and a bad row in each file, and an uninterrupted run over it."""
    folder = tmp_path_factory.mktemp("posts")
    for name in "abc":
        rows = (json.dumps({"text": f"{name} zorp {n}" + " " * 1000}) + "\n" for n in range(400))
        (folder / f"{name}.jsonl").write_text("".join(rows).replace("zorp 9 ", 'zorp 9"'))
    done = run("enrich", folder / "*.jsonl", workspace=zorp, check=False, encoding=None)
    assert b"3 of the posts" in done.stderr
    return folder / "*.jsonl", done


@pytest.mark.parametrize(
    ("stop", "name", "workers"),
    [(signal.SIGINT, "out.jsonl", 2), (signal.SIGTERM, "out.jsonl", 1), (signal.SIGKILL, "out.jsonl.gz", 2)],
)
def test_a_run_goes_on_after_a_signal(run, zorp, whole, tmp_path, stop, name, workers):
    posts, expected = whole
    (output := tmp_path / name).write_text("earlier")
    output.chmod(0o640)
    command = list(map(str, ("enrich", posts, "-o", output, "--workspace", zorp.root)))
    script = [sys.executable, "-c", PAUSED, *command, "--workers", str(workers)]
    with subprocess.Popen(script, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as first:
        try:
            assert first.stdout.readline() == b"paused\n"
            assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o640] * 3
        finally:
            (os.killpg if stop == signal.SIGINT else os.kill)(first.pid, stop)
        errors = first.communicate(timeout=60)[1]  # which ends only when the workers have gone too
    assert first.returncode and b"Traceback" not in errors and output.read_text() == "earlier"
    again = run(*command, check=False, encoding=None)
    said, verdict = again.stderr.splitlines(keepends=True)
    assert (said.startswith(b"Resuming"), verdict, again.returncode) == (True, expected.stderr, 1)
    assert (gzip.decompress if name.endswith("gz") else bytes)(output.read_bytes()) == expected.stdout
    assert list(tmp_path.iterdir()) == [output] and output.stat().st_mode & 0o777 == 0o640


def test_a_worker_that_dies_stops_the_run_with_a_line(zorp, whole):
    command = [sys.executable, "-m", "glossator", "enrich", *[whole[0]] * 3, "--workers", "2", "--workspace", zorp.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(1000)
        next(child for child in psutil.Process(process.pid).children() if "spawn_main" in str(child.cmdline())).kill()
        errors = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and errors.startswith(b"Error: A worker process died") and errors.count(b"\n") == 1


def interrupted(output, key, *batches):
    with suppress(KeyboardInterrupt), open_checkpoint(output, key, JOB, print) as saved:
        for lines in batches:
            saved.add(Done(Tally(1), lines))
        raise KeyboardInterrupt


def finished(output, key, batches):
    """How many batches were kept from before."""
    with open_checkpoint(output, key, JOB, print) as saved:
        kept = saved.tally.posts
        for lines in batches[kept:]:
            saved.add(Done(Tally(1), lines))
    assert output.read_bytes() == b"".join(batches) and list(output.parent.iterdir()) == [output]
    return kept


@pytest.mark.parametrize("tag", ["resuming", "progress"])
def test_whatever_is_lost_of_a_checkpoint_the_output_is_right(tmp_path, tag):
    output, batches, kept = tmp_path / "out.jsonl", [b"one\n", b"two\n", b"three\n"], set()
    for place in range(90):
        for lose in (lambda rest: b"", lambda rest: bytes(len(rest))):  # a cut, or the zeros that a power cut leaves
            interrupted(output, b"key", *batches)
            saved = (file := tmp_path / f".out.jsonl.{tag}.partial").read_bytes()
            file.write_bytes(saved[:place] + lose(saved[place:]))
            kept.add(finished(output, b"key", batches))
    assert kept == {0, 1, 2, 3}


def test_other_work_starts_afresh(tmp_path, capsys):
    interrupted(tmp_path / "out.jsonl", b"old", b"one\n", b"two\n")
    assert finished(tmp_path / "out.jsonl", b"new", [b"1\n"]) == 0
    assert "afresh" in capsys.readouterr().out


def test_a_mistyped_command_leaves_the_checkpoint(tmp_path):
    interrupted(output := tmp_path / "out.jsonl", b"key", b"one\n")
    with pytest.raises(GlossatorError), open_checkpoint(output, b"other", JOB, print):
        raise GlossatorError("There is no such column.")
    assert finished(output, b"key", [b"one\n"]) == 1


def test_any_change_makes_it_other_work(tmp_path, monkeypatch):
    (one := tmp_path / "one").write_text("zorp")
    (two := tmp_path / "two").write_text("zorp")

    def key(paths=(one, two), layout=Layout(), snapshot="a", **changes):  # noqa: B008
        return run_key(paths, layout, replace(JOB, **changes), snapshot)

    assert key() == key()
    keys = [key(), key([two, one]), key([one]), key(layout=Layout("body")), key(snapshot="b"), key(all=True)]
    keys += [key(langs=("nl",)), key(limits=Limits(post_characters=5)), key(jsonl=Options(plain=True))]
    before = one.stat()
    time.sleep(0.02)  # a file system's clock ticks
    one.write_text("glim")
    os.utime(one, ns=(before.st_atime_ns, before.st_mtime_ns))
    keys.append(key())
    monkeypatch.setattr(checkpoint, "__version__", "0.0.1")
    assert len({*keys, key()}) == len(keys) + 1


def test_two_runs_on_one_output_do_not_mix(run, zorp, whole, tmp_path):
    with open_checkpoint(output := tmp_path / "out.jsonl", b"key", JOB, print) as saved:
        saved.add(Done(Tally(1), b"one\n"))
        assert "Another run is writing" in run("enrich", whole[0], "-o", output, workspace=zorp, check=False).stderr
        with atomic_write(output) as other:
            other.write(b"other\n")
        saved.add(Done(Tally(1), b"two\n"))
    assert output.read_bytes() == b"one\ntwo\n"


def test_a_link_in_the_place_of_a_checkpoint_is_not_followed(tmp_path):
    (kept := tmp_path / "kept").write_text("mine")
    Path(tmp_path, ".out.jsonl.resuming.partial").symlink_to(kept)
    with pytest.raises(OSError):
        interrupted(tmp_path / "out.jsonl", b"key", b"one\n")
    assert kept.read_text() == "mine"
