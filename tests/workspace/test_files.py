import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from workspace.errors import GlossatorError
from workspace.files import atomic_write, open_output
from workspace.folder import Workspace
from workspace.globs import expand
from workspace.partials import partial_folder
from workspace.settings import Source, read_settings, write_sources
from workspace.terminal import printable


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.jsonl"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError), open_output(path) as out:
        out.write(b"new")
        raise ZeroDivisionError
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.jsonl", "old")]


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    path = tmp_path / "out.jsonl.gz"
    path.touch(mode=0o600)
    with open_output(path) as out:
        out.write(b"new")
    assert (gzip.decompress(path.read_bytes()), path.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_write_clears_what_a_killed_one_left_but_not_what_a_living_one_holds(tmp_path):
    path = tmp_path / "out[1].csv"
    others = {".out1.csv.0123abcd.partial", ".out[1].csv.gz.0123abcd.partial", ".out[1].csv.partial"}
    for name in (".out[1].csv.0123abcd.partial", *others):
        (tmp_path / name).touch()
    with atomic_write(path) as slow:
        slow.write(b"slow")
        with atomic_write(path) as quick:
            quick.write(b"quick")
    assert path.read_text() == "slow" and {file.name for file in tmp_path.iterdir()} == {path.name, *others}


def test_a_long_name_can_be_written(tmp_path):
    with atomic_write(path := tmp_path / ("字" * 84)) as file:
        file.write(b"new")
    assert path.read_text() == "new"


def test_globs_give_files_in_order_and_real_names_are_no_globs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.csv", "a1.csv", "a[1].csv", "*.txt", "x.txt", ".hidden.csv", "d[1]/e.csv/c.csv", ".a.0.partial"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()
    Path("link").symlink_to("d[1]")
    assert expand(["**/*.csv", "-"]) == ["a1.csv", "a[1].csv", "b.csv", "d[1]/e.csv/c.csv", "-"]
    assert expand(["a[1].csv", "*.txt", "d[1]/*/?.csv", ".*"]) == [
        "a[1].csv",
        "*.txt",
        "d[1]/e.csv/c.csv",
        ".hidden.csv",
    ]
    assert expand([f"{tmp_path}/[ab]*.csv"], tmp_path / "a1.csv") == [f"{tmp_path}/a[1].csv", f"{tmp_path}/b.csv"]
    with pytest.raises(GlossatorError, match=r"No input file matches \*.tsv"):
        expand(["b.csv", "*.tsv"])


def test_changing_the_sources_keeps_other_settings_and_comments(tmp_path):
    path = tmp_path / "glossator.toml"
    path.write_text("# ours\n[limits]\npost_characters = 50\n")
    source = Source("mine", "lexicon", "terms.csv", ("nl",), columns={"term": "lemma"})
    for sources in ([source], [], [source, Source("gsso", "gsso")]):
        write_sources(path, sources)
        settings = read_settings(path)
        assert (settings.sources, settings.limits.post_characters) == (tuple(sources), 50)
    assert "# ours" in path.read_text()


def test_settings_of_format_1_open(tmp_path):
    path = tmp_path / "glossator.toml"
    path.write_text(
        'format = 1\n[[sources]]\nname = "a"\nkind = "lexicon"\nlocation = "a.csv"\nlangs = ["nl"]\nlabels = ["slur"]\n'
        'license = "MIT"\nencoding = "cp1252"\n[sources.columns]\nterm = "lemma"\n'
    )
    expected = Source("a", "lexicon", "a.csv", ("nl",), ("slur",), (), {"term": "lemma"}, "MIT", "cp1252")
    assert read_settings(path).sources == (expected,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "upgrade Glossator"),
        ("[limits]\nrows = 1", "unknown field `rows`"),
        ("format = ", "Invalid value"),
    ],
)
def test_bad_settings_name_the_cause(tmp_path, text, message):
    (tmp_path / "glossator.toml").write_text(text)
    with pytest.raises(GlossatorError, match=message):
        read_settings(tmp_path / "glossator.toml")


def test_a_workspace_adds_its_rules_to_a_gitignore_that_is_already_there(tmp_path):
    (tmp_path / ".gitignore").write_text("*.log")
    for _ in range(2):
        Workspace(tmp_path).create()
    lines = (tmp_path / ".gitignore").read_text().splitlines()
    assert (lines[0], lines.count("/studies/"), lines.count("/tokens*")) == ("*.log", 1, 1)


def test_text_cannot_act_on_a_terminal():
    assert printable("a\x1b[2Jb\rc\r\nd\té") == "a\\x1b[2Jb\\rc\nd\té"


def test_a_killed_writers_folder_is_removed_and_a_living_ones_is_not(tmp_path):
    code = "import os, sys, pathlib, workspace.partials as p\nwith p.partial_folder(pathlib.Path(sys.argv[1])) as f:"
    subprocess.run([sys.executable, "-c", code + " (f / 'post').touch(); os._exit(0)", tmp_path / "out"], check=True)
    (left,) = tmp_path.iterdir()
    with partial_folder(tmp_path / "out") as living, partial_folder(tmp_path / "out"):
        assert living.is_dir() and not left.exists()
    assert not list(tmp_path.iterdir())
