"""No output takes the place of something that the user still needs."""

import pytest

from curation import changes
from curation.curator import Curator
from glossator.cli import app
from workspace.errors import GlossatorError

LOG = "workspace/decisions.jsonl"


@pytest.fixture
def folder(make_workspace, monkeypatch):
    workspace = make_workspace()
    Curator(workspace, "curator-1").decide([changes.dismiss("vlemp", None)])
    monkeypatch.chdir(workspace.root.parent)
    (workspace.root / "studies").mkdir()
    for name in ("posts.csv", "marks.csv", "workspace/studies/posts.jsonl"):
        (workspace.root.parent / name).write_text("text\na zorp\n")
    (workspace.root.parent / "query.rq").write_text("ASK {}")
    return workspace.root.parent


@pytest.mark.parametrize(
    "command",
    [
        f"enrich posts.csv -o {LOG}",
        f"corpus filter posts.csv -o {LOG}",
        f"study agreement posts.csv --labels {LOG}",
        f"kg export --credits {LOG}",
        "corpus sample posts.csv -n 1 -o workspace/studies/posts.jsonl",
        "corpus terms posts.csv --count markers --markers marks.csv -o marks.csv",
        "enrich *s.csv -o posts.csv",
        "corpus filter *s.csv -o posts.csv",
        "kg export --workspace workspace -o lexicon.csv",
        "corpus filter posts.csv --workspace workspace -o lexicon.csv",
        "sparql query.rq --format csv -o query.rq",
        "sparql query.rq --format csv -o workspace/glossator.toml",
    ],
)
def test_what_is_read_or_kept_is_not_overwritten(folder, command):
    kept = folder / command.split()[-1]
    before = kept.read_bytes()
    with pytest.raises(GlossatorError, match="write to another file"):
        app(command.split(), standalone_mode=False)
    assert kept.read_bytes() == before


def test_nor_is_a_file_on_standard_input(folder, run):
    with (folder / "posts.csv").open() as posts:
        done = run("corpus", "filter", "-", "-o", "posts.csv", stdin=posts, check=False)
    assert "write to another file" in done.stderr


def test_other_files_in_a_workspace_may_be_written_again(folder):
    for _ in range(2):
        app(["kg", "export", "--workspace", "workspace", "-o", "workspace/graph.csv"], standalone_mode=False)
    assert "zorp" in (folder / "workspace/graph.csv").read_text()
