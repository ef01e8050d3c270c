"""fixtures/format-1 was written by release 0.1.0, with its databases dumped as SQL. Never write it anew."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from glossator import Enricher
from workspace.folder import Workspace


def test_a_workspace_of_the_first_release_opens_whole(run, tmp_path):
    home = Workspace(shutil.copytree(Path(__file__).parents[1] / "fixtures/format-1", tmp_path / "workspace"))
    for dump in home.root.glob("studies/pilot/*.sql"):
        with closing(sqlite3.connect(dump.with_suffix(".sqlite"))) as database:
            database.executescript(dump.read_text(encoding="utf-8"))
    run("kg", "build", workspace=home)

    post = Enricher(home).enrich("zorp, glim and blick")
    assert (post.snapshot, [mention.term for mention in post.mentions]) == ("e7b2f30f72ef", ["zorp", "blick"])
    assert "/join/126a92ded6adee17457732e2" in run("study", "open", "pilot", workspace=home).stdout
    report = json.loads(run("study", "report", "pilot", "--simulated", "--format", "json", workspace=home).stdout)
    assert [phase["alpha"] for phase in report["mean"]["phases"]] == pytest.approx([0.275867, 0.291381], abs=1e-6)
