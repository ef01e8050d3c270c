"""A full disk or a kill in the middle of a write leaves what was there, and the command works afterwards."""

import signal
import subprocess
import sys

import pytest

# Past RLIMIT_FSIZE a write fails as on a full disk or, unless the signal is ignored, the process dies on the spot.
LIMITED = """
import resource, runpy, signal
signal.signal(signal.SIGXFSZ, signal.{action})
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))
runpy.run_module("glossator", run_name="__main__")
"""


@pytest.fixture
def workspace(make_workspace, monkeypatch):
    workspace = make_workspace()
    monkeypatch.setenv("GLOSSATOR_WORKSPACE", str(workspace.root))
    return workspace


@pytest.fixture(params=["SIG_IGN", "SIG_DFL"], ids=["full disk", "kill"])
def cut_short(request, workspace):
    def command(size, *args):
        script = LIMITED.format(action=request.param, size=size)
        done = subprocess.run([sys.executable, "-B", "-c", script, *map(str, args)], capture_output=True, text=True)
        assert done.returncode == (1 if request.param == "SIG_IGN" else -signal.SIGXFSZ), done.stderr
        assert "Traceback" not in done.stderr, done.stderr

    return command


@pytest.mark.parametrize("name", ["out.jsonl", "out.xlsx"])
def test_an_output(cut_short, run, tmp_path, name):
    (posts := tmp_path / "posts.txt").write_text("what a zorp\n" * 100)
    (output := tmp_path / name).write_text("earlier")
    cut_short(1000, "enrich", posts, "--output", output)
    assert output.read_text() == "earlier"
    run("enrich", posts, "--output", output)
    assert sorted(tmp_path.iterdir()) == [output, posts]


def test_a_long_output_goes_on_where_it_stopped(cut_short, run, tmp_path):
    (posts := tmp_path / "posts.txt").write_text(f"what a zorp{' ' * 1000}.\n" * 500)
    cut_short(500_000, "enrich", posts, "--output", output := tmp_path / "out.jsonl")
    assert not output.exists()
    assert run("enrich", posts, "--output", output).stderr.startswith("Resuming")
    assert output.read_text() == run("enrich", posts).stdout


def test_a_decision(cut_short, workspace, run):
    run("curate", "add", "blick", "--author", "curator-1")
    log = workspace.root / "decisions.jsonl"
    before = log.read_bytes()
    command = ("curate", "add", "frell", "--author", "curator-1")
    cut_short(len(before) + 20, *command)
    assert log.read_bytes() == before
    run(*command)
    assert len(log.read_bytes().splitlines()) == 2


@pytest.mark.parametrize("size", [100, 5000], ids=["records", "store"])
def test_a_build(cut_short, workspace, run, tmp_path, size):
    (lexicon := tmp_path / "more.csv").write_text("term,definition\nblick,An invented word.\n")
    run("kg", "add", "lexicon", lexicon)
    before = run("kg", "info", "--format", "json").stdout
    cut_short(size, "kg", "build")
    assert run("kg", "info", "--format", "json").stdout == before
    run("kg", "build")
    assert run("kg", "info", "--format", "json").stdout != before
