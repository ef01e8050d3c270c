import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from kg.build import build
from kg.catalogue import add_source, remove_source
from workspace.folder import Workspace
from workspace.settings import Source

pytest_plugins = ["tests.conftest_servers"]

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

LEXICON = """term,definition,labels,targets
zorp,An invented insult for a visitor from space.,slur,migrants
glim,An invented word for a fool.,derogatory,
glim folk,An invented name for people who live by lamplight.,derogatory,
IS,An invented initialism for Imaginary Society.,coded,
"""


@pytest.fixture(autouse=True)
def no_stray_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("GLOSSATOR_WORKSPACE", str(tmp_path / "workspace"))


@pytest.fixture(scope="session")
def need():
    """`need(found, "what")` skips without a real part, or fails where GLOSSATOR_REQUIRE_REAL is set."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("GLOSSATOR_REQUIRE_REAL") else pytest.skip)(f"needs {what}")
        return found

    return check


@pytest.fixture(scope="session")
def data(need):
    folder = os.environ.get("GLOSSATOR_TEST_DATA")
    need(folder and Path(folder).is_dir(), "the public data sets, in GLOSSATOR_TEST_DATA")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def make_workspace(tmp_path_factory):
    """`make_workspace(csv_text)` builds a new workspace from that lexicon alone."""

    def make(lexicon=LEXICON, **options):
        folder = tmp_path_factory.mktemp("lexicon")
        (folder / "lexicon.csv").write_text(lexicon, encoding="utf-8")
        workspace = Workspace(folder / "workspace")
        remove_source(workspace, "starter")
        add_source(workspace, Source("", "lexicon", str(folder / "lexicon.csv"), **options), print)
        build(workspace, print)
        return workspace

    return make


@pytest.fixture(scope="session")
def zorp(make_workspace):
    """The four invented terms of LEXICON. Shared, so do not change it."""
    return make_workspace()


@pytest.fixture(scope="session")
def full(data, tmp_path_factory):
    """The starter with the real GSSO and Wiktionary files. Shared, so do not change it."""
    workspace = Workspace(tmp_path_factory.mktemp("full"))
    add_source(workspace, Source("", "gsso", str(data / "gsso/gsso-2.0.5.merged.owl.gz")), print)
    add_source(workspace, Source("", "wiktionary", str(data / "wiktionary/wiktionary.reshaped.jsonl.gz")), print)
    build(workspace, print)
    return workspace


@pytest.fixture(scope="session")
def run():
    """`run("kg", "info", workspace=…)` runs the real command; it must succeed unless `check=False`."""

    def command(*args, workspace=None, check=True, **options):
        env = {**os.environ, **({"GLOSSATOR_WORKSPACE": str(workspace.root)} if workspace else {})}
        options = {"encoding": "utf-8", "env": env, "timeout": 300, **options}
        done = subprocess.run([sys.executable, "-m", "glossator", *map(str, args)], capture_output=True, **options)
        assert "Traceback" not in str(done.stderr), done.stderr
        assert not check or done.returncode == 0, done.stderr
        return done

    return command


@pytest.fixture(scope="session")
def free_port():
    def find():
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            return probe.getsockname()[1]

    return find


@pytest.fixture(scope="session")
def browser(need):
    from playwright.sync_api import sync_playwright

    path = need(shutil.which("chromium"), "Chromium")
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=flags)
