"""Enriched posts in SPARQL: there only while they are published."""

import json
import subprocess
from contextlib import closing

import pytest

from enrich.corpora import publish
from enrich.enricher import Enricher
from kg.snapshot import open_snapshot
from kg.sparql.corpora import published, withdraw
from kg.sparql.engine import Engine
from kg.sparql.examples import examples
from kg.sparql.messages import Query
from kg.sparql.reading import as_grid
from ontology.posts import to_json
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Limits

JOIN = next(example.text for example in examples() if example.name == "11-corpus")
TEXTS = "SELECT ?id ?text { GRAPH ?g { ?post dcterms:identifier ?id ; rdf:value ?text } } ORDER BY ?id"
SPANS = "SELECT ?start ?end { GRAPH ?g { ?selector oa:start ?start ; oa:end ?end } } ORDER BY ?start"


@pytest.fixture
def workspace(make_workspace):
    return make_workspace()


@pytest.fixture
def ask(workspace):
    """One engine throughout, as in a running server."""
    with closing(Engine(Limits(), workspace)) as engine:
        yield lambda text: list(map(list, as_grid(engine.ask(open_snapshot(workspace), Query(text))).rows))


@pytest.fixture
def enriched(workspace, tmp_path):
    def write(*texts):
        posts = Enricher(workspace).enrich_many({"text": text, "verdict": "OLD-LABEL"} for text in texts)
        (path := tmp_path / "posts.jsonl").write_bytes(b"".join(to_json(post) + b"\n" for post in posts))
        return [str(path)]

    return write


def test_one_query_joins_posts_terms_and_groups_until_the_corpus_is_withdrawn(workspace, ask, enriched, run):
    files = enriched("😀😀 the zorp", 'zorps" } <a> \\ \x01', "quiet", "z" * 100_001)
    assert ask(TEXTS) == []
    assert publish(workspace, "forum", files) == {"posts": 3, "mentions": 2, "refused": 1}
    ((corpus, group, term, posts, _),) = ask(JOIN)
    assert (corpus.endswith("corpus:forum"), group.endswith("migrants"), term, posts) == (True, True, "zorp", "2")
    assert ask(TEXTS) == [["1", "😀😀 the zorp"], ["2", 'zorps" } <a> \\ \ufffd'], ["3", "quiet"]]
    assert ask(SPANS) == [["0", "5"], ["7", "11"]]
    assert ask("SELECT * { GRAPH ?g { ?s ?p ?o FILTER CONTAINS(STR(?o), 'OLD-LABEL') } }") == []
    assert ask("SELECT * { ?s oa:hasBody ?o }") == []
    assert "quiet" not in run("kg", "export", "--format", "nquads", workspace=workspace).stdout
    run("curate", "prune", "zorp", workspace=workspace)
    assert (ask(JOIN), len(ask(TEXTS))) == ([], 3)
    withdraw(workspace, "forum")
    assert ask(TEXTS) == []
    assert {path.name for path in (workspace.root / "corpora").iterdir()} <= {".gitignore", ".lock"}


def test_publishing_again_replaces_a_corpus_unless_it_fails(workspace, ask, enriched, tmp_path):
    publish(workspace, "a", enriched("first"))
    publish(workspace, "b", enriched("other"))
    publish(workspace, "a", enriched("second"))
    (raw := tmp_path / "raw.csv").write_text("id,text\n1,not enriched\n")
    with pytest.raises(GlossatorError, match="as `glossator enrich` writes it"):
        publish(workspace, "a", [str(raw)])
    with pytest.raises(GlossatorError, match="no enriched posts"):
        publish(workspace, "a", enriched())
    with pytest.raises(GlossatorError, match="cannot name a corpus"):
        publish(workspace, "../a", enriched("third"))
    with pytest.raises(GlossatorError, match="Published: a, b"):
        withdraw(workspace, "c")
    assert sorted(text for _, text in ask(TEXTS)) == ["other", "second"]


def test_a_damaged_corpus_is_named_and_can_be_withdrawn(workspace, ask, enriched):
    publish(workspace, "a", enriched("first"))
    path = published(workspace)["a"]
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(GlossatorError, match="corpus a is damaged"):
        ask(TEXTS)
    withdraw(workspace, "a")
    assert ask(TEXTS) == []


def test_the_commands_work_with_only_the_starter_and_git_sees_no_corpus(run):
    root = Workspace.locate().root
    root.mkdir()
    (root / ".gitignore").write_text("# the user's own\n")
    run("kg", "publish", "forum", "-", input=run("enrich", "--text", "he calls every woman a foid").stdout)
    assert run("kg", "corpora").stdout == "forum\turn:glossator:corpus:forum\n"
    assert [row["term"]["value"] for row in json.loads(run("sparql", JOIN).stdout)["results"]["bindings"]] == ["foid"]
    subprocess.run(["git", "init", "--quiet"], cwd=root, check=True)
    status = subprocess.run(["git", "status", "--porcelain", "-uall"], cwd=root, capture_output=True, text=True)
    assert status.stdout == "?? .gitignore\n"
    run("kg", "withdraw", "forum")
    assert "foid" not in run("sparql", TEXTS).stdout
