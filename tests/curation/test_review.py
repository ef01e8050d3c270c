"""`review`, in a real terminal."""

import shlex
import shutil
import subprocess
import sys
import time

import pytest

from kg.decisions.history import standing
from kg.decisions.log import read_log


@pytest.fixture
def terminal(need, tmp_path):
    need(shutil.which("tmux"), "tmux")

    def tmux(*args):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", "tmux.socket", *args]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout

    def press(*keys, until):
        """Send keys, and give the screen once it holds the text."""
        time.sleep(0.2)  # keys that come before the screen is drawn are discarded
        tmux("send-keys", *keys)
        deadline = time.monotonic() + 30
        while until not in (screen := tmux("capture-pane", "-p")):
            assert time.monotonic() < deadline and "Traceback" not in screen, screen
            time.sleep(0.05)
        return screen

    tmux("new-session", "-d", "-x", "80", "-y", "24", "sh")
    yield press
    tmux("kill-server")


@pytest.mark.real
def test_keys_decide_and_the_next_sitting_resumes(workspace, terminal, posts, shown):
    texts = [f"what a glym, number {n}" for n in range(6)] + ["glyms \x1b[2J[bold]here"] + ["a blorf"] * 3
    path = posts([*texts, "lampism, lampism", "a glim"])
    start = shlex.join([sys.executable, "-m", "glossator", "curate", "review", str(path)]), "Enter"
    screen = terminal(*start, until="0 of 13 mentions settled (0%), 4 terms left")
    for part in ("glym  7 mentions", "what a [glym], number 0", "for a fool", "Suggested: approve glym", "q quit"):
        assert part in screen
    assert r"[glyms] \x1b[2J[bold]here" in screen
    terminal("f", until="Prune which form?")
    assert "glym  6 mentions" in terminal("2", until="1 of 13 mentions")
    terminal("p", until="7 of 13 mentions")
    assert "glym  6 mentions" in terminal("u", until="Undone: prune glym")
    terminal("Enter", until="Recorded: approve glym")
    terminal("s", until="Recorded: defer blorf")
    terminal("l", until="Labels, or none:")
    terminal("rude", "Enter", until="is not a label")
    terminal("d", until="Definition:")
    terminal("Fear of lamps.", "Enter", until="9 of 13 mentions")
    terminal("C-c", until="2 terms left. Run the same command")
    assert "glim  1 mention" in terminal(*start, until="Suggested:")
    assert "skipped before" in terminal("k", until="10 of 13 mentions")
    terminal("o", until="Which post?")
    terminal("1", until="0 to hide it:")
    terminal("0", "Enter", until="Recorded: override")
    terminal("a", until="Nothing is left")
    terminal("q", until="13 of 13 mentions settled (100%), 0 terms left. Run")
    actions = [decision.action for decision in standing(read_log(workspace).decisions)]
    assert actions == ["prune", "approve", "defer", "define", "keep", "override", "approve"]
    assert shown("glyms and lampism") == {"lampism": "Fear of lamps."} and shown("a blorf") == {}


def test_review_without_a_terminal_names_the_alternative(run):
    assert "curate suggest" in run("curate", "review", "posts.csv", check=False).stderr
