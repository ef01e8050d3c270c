import gzip
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import rdflib
from pyoxigraph import Store

from kg.build import build
from kg.snapshot import open_snapshot
from kg.sparql.dataset import all_quads
from kg.sparql.engine import Engine
from kg.sparql.examples import examples
from kg.sparql.messages import GRAPH_FORMATS, RESULT_FORMATS, FormatError, Query, StoppedError
from kg.sparql.reading import as_grid
from kg.sparql.store import has_store, store_folder
from workspace.errors import GlossatorError, LimitError
from workspace.folder import Workspace
from workspace.settings import Limits

CROSS_JOIN = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l"
TERMS = "SELECT ?term { ?entry a ontolex:LexicalEntry ; rdfs:label ?term } ORDER BY ?term"


@pytest.fixture(scope="module", params=[False, True], ids=["on disk", "in memory"])
def ask(zorp, request):
    snapshot, limits = open_snapshot(zorp), Limits(sparql_seconds=2, sparql_rows=2000, sparql_memory_bytes=40_000_000)
    with closing(Engine(limits, in_memory=request.param)) as engine:
        yield lambda text, *rest, **options: engine.ask(snapshot, Query(text, *rest, **options))


def column(answer):
    return [row[0] for row in as_grid(answer).rows]


def test_a_query_needs_no_prefixes_and_may_redeclare_them(ask):
    assert column(ask(TERMS)) == ["IS", "glim", "glim folk", "zorp"]
    assert column(ask("PREFIX gl: <http://example.org/> SELECT (gl:x AS ?x) {}")) == ["http://example.org/x"]


def test_the_dataset_can_be_chosen(ask):
    graph = "urn:glossator:source:lexicon"
    assert column(ask("SELECT ?g { GRAPH ?g {} }")) == ["source:lexicon"]
    assert len(column(ask(TERMS, default_graphs=(graph,)))) == 4
    assert column(ask(TERMS, named_graphs=(graph,))) == []
    assert len(column(ask(TERMS.replace("{", "FROM source:lexicon {")))) == 4
    with pytest.raises(GlossatorError, match="named by an IRI"):
        ask(TERMS, default_graphs=("no iri",))


@pytest.mark.parametrize("format", RESULT_FORMATS)
def test_result_formats_are_read_by_rdflib(ask, format, tmp_path):
    (tmp_path / "result").write_bytes(ask(TERMS, (format,)).body)
    with (tmp_path / "result").open("rb") as file:
        assert [str(row[0]) for row in rdflib.query.Result.parse(file, format)] == ["IS", "glim", "glim folk", "zorp"]
    assert b"true" in ask("ASK {}", (format,)).body


@pytest.mark.parametrize("format", GRAPH_FORMATS)
def test_graph_formats_are_read_by_rdflib(ask, format):
    answer = ask("CONSTRUCT WHERE { ?sense gl:label ?label }", (format,))
    graph = rdflib.Graph().parse(data=answer.body, format=answer.media_type)
    assert list(graph.predicates()) == [rdflib.URIRef("urn:glossator:schema:label")] * 4


def test_a_format_must_suit_the_query(ask):
    with pytest.raises(FormatError, match="only as json"):
        ask(TERMS, ("turtle",))


def test_csv_holds_no_formula(ask):
    answer = ask('SELECT ?x { VALUES ?x { "=1+1" -2 "a,b" UNDEF } }', ("csv",))
    assert answer.body == b'x\r\n\'=1+1\r\n-2\r\n"a,b"\r\n""\r\n'


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "text",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { sErViCe silent <URL> { ?s ?p ?o } }",
        "SELECT * { SERVICESILENT<URL>{ ?s ?p ?o } }",
        "SELECT * { OPTIONAL { ?s ?p 1SERVICE<URL>{ ?a ?b ?c } } }",
        "PREFIX x: <URL> SELECT * { SERVICEx:q { ?s ?p ?o } }",
        "PREFIX x: <URL> SELECT * { ?s ?p trueSERVICEx:q { ?a ?b ?c } }",
        r"SELECT * { \u0053ERVICE <URL> { ?s ?p ?o } }",
        "SELECT * { FILTER EXISTS { SERVICE <URL> { ?s ?p ?o } } }",
    ],
)
def test_service_is_refused(ask, listener, text):
    with pytest.raises(GlossatorError, match="SERVICE is refused"):
        ask(text.replace("URL", listener))


def test_from_fetches_nothing(ask, listener):
    assert column(ask(f"SELECT ?s FROM <{listener}> FROM NAMED <{listener}> {{ ?s ?p ?o }}")) == []


def test_the_word_service_is_no_keyword(ask):
    text = 'PREFIX service: <urn:service:> SELECT ?service { VALUES ?service { "lip SERVICE" service:x } } # service'
    assert column(ask(text)) == ["lip SERVICE", "urn:service:x"]


@pytest.mark.parametrize("text", ["LOAD <URL>", "DROP ALL", "PREFIX x: <a:> DELETE WHERE { ?s ?p ?o }"])
def test_updates_are_refused(ask, listener, text):
    with pytest.raises(GlossatorError, match="read-only"):
        ask(text.replace("URL", listener))


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        (f"SELECT (COUNT(*) AS ?n) {{ {CROSS_JOIN} }}", StoppedError, r"2 s \(limits.sparql_seconds"),
        (f"SELECT * {{ {CROSS_JOIN} }} ORDER BY ?c", StoppedError, "limits.sparql_memory_bytes"),
        (f"SELECT * {{ {CROSS_JOIN} }}", StoppedError, r"2,000 rows \(limits.sparql_rows"),
        (f"CONSTRUCT {{ [] ?b ?c }} {{ {CROSS_JOIN} }}", StoppedError, "limits.sparql_rows"),
        ("ASK {} #" + "x" * 100_000, LimitError, "limits.sparql_query_bytes"),
        ("ASK { FILTER" + "(" * 40_000 + "1" + ")" * 40_000 + "}", GlossatorError, "deep nesting"),
        ("SELECT nothing", GlossatorError, "not valid SPARQL: error at 1:"),
        ("SELECT (<urn:unknown>(1) AS ?x) {}", GlossatorError, "urn:unknown"),
    ],
    ids=["time", "memory", "rows", "triples", "length", "crash", "syntax", "function"],
)
def test_a_refusal_names_its_cause_and_the_next_query_works(ask, text, kind, message):
    with pytest.raises(kind, match=message):
        ask(text)
    assert len(column(ask(TERMS))) == 4


def test_a_result_of_exactly_the_limit_is_whole(ask):
    assert len(column(ask(f"SELECT * {{ {CROSS_JOIN} }} LIMIT 2000"))) == 2000
    with pytest.raises(StoppedError):
        ask(f"SELECT * {{ {CROSS_JOIN} }} LIMIT 2001")


@pytest.mark.parametrize("format", ["ntriples", "turtle"])
def test_a_graph_of_exactly_the_limit_is_whole(ask, format):
    text = f'CONSTRUCT {{ [] rdf:value "two\\nlines" }} {{ {CROSS_JOIN} }} LIMIT'
    assert len(rdflib.Graph().parse(data=ask(f"{text} 2000", (format,)).body, format="turtle")) == 2000
    with pytest.raises(StoppedError):
        ask(f"{text} 2001", (format,))


def test_an_overlay_takes_any_text_and_more_changes_than_are_made_at_once(make_workspace, run, tmp_path):
    workspace = make_workspace()
    rows = "".join(f'blip{number},"A ""}} GRAPH {{"" \\u0041 \\ # {number}."\n' for number in range(200))
    (tmp_path / "more.csv").write_text(f"term,definition\n{rows}")
    for decision in (("import", tmp_path / "more.csv"), ("undo",)):
        run("curate", *decision, workspace=workspace)
        snapshot = open_snapshot(workspace)
        assert set(Store.read_only(str(store_folder(snapshot, snapshot.base.folder)))) == set(all_quads(snapshot))


def test_a_busy_worker_dies_with_its_parent(zorp):
    command = [sys.executable, "-m", "glossator", "sparql", f"SELECT (COUNT(*) AS ?n) {{ {CROSS_JOIN} }}"]
    with subprocess.Popen([*command, "--workspace", zorp.root]) as parent:
        children = Path(f"/proc/{parent.pid}/task/{parent.pid}/children")
        while not children.read_text():
            time.sleep(0.05)
        status = Path(f"/proc/{children.read_text().split()[0]}/stat")
        time.sleep(0.7)
        parent.kill()
    time.sleep(1)
    assert not status.exists() or status.read_text().split()[2] == "Z"


def test_with_no_workspace_the_starter_answers_the_examples(tmp_path):
    snapshot = open_snapshot(Workspace.locate())
    with closing(Engine(Limits())) as engine:
        answers = {each.name: engine.ask(snapshot, Query(each.text, ("json", "ntriples"))) for each in examples()}
        marked = engine.ask(snapshot, Query("ASK { ?s a ontolex:LexicalSense MINUS { ?s gl:modelWritten true } }"))
    empty = [
        name for name, answer in answers.items() if not (column(answer) if answer.format == "json" else answer.body)
    ]
    assert (len(answers), empty) == (11, ["09-same-meaning", "11-corpus"])  # which take two sources, and a corpus
    assert column(marked) == ["no"]
    assert list(tmp_path.iterdir()) == []


@pytest.mark.real
def test_every_example_finds_something_in_the_real_graph(full):
    snapshot = open_snapshot(full)
    with closing(Engine(Limits())) as engine:
        for example in (each for each in examples() if each.name != "11-corpus"):  # test_corpora.py runs that
            assert engine.ask(snapshot, Query(example.text, ("tsv", "ntriples"))).body.count(b"\n") > 1, example.name


def test_the_manual_lists_every_example():
    manual = (Path(__file__).parents[2] / "docs/sparql.md").read_text(encoding="utf-8")
    assert [each.name for each in examples() if f"{each.name}.rq) | {each.title} |" not in manual] == []


def test_a_build_mends_a_damaged_store(make_workspace, run):
    workspace = make_workspace()
    for path in open_snapshot(workspace).base.folder.rglob("*.sst"):
        path.unlink()
    assert "run `glossator kg build`" in run("sparql", TERMS, workspace=workspace, check=False).stderr
    build(workspace, print)
    assert "zorp" in run("sparql", TERMS, workspace=workspace).stdout


def test_old_stores_are_dropped_and_made_again_when_asked_for(make_workspace, run):
    workspace = make_workspace()
    first = open_snapshot(workspace)
    for term in ("blip", "blop"):
        (workspace.root.parent / "lexicon.csv").write_text(f"term\n{term}\n")
        build(workspace, print)
    assert not has_store(first.base.folder)
    assert sum(map(has_store, workspace.snapshots.iterdir())) == 2
    assert "zorp" in run("sparql", TERMS, "--snapshot", first.id, workspace=workspace).stdout


def test_the_command_takes_text_a_file_or_a_pipe(zorp, run, tmp_path):
    (tmp_path / "my query.rq").write_text(TERMS.replace(" ", "\r\n"), encoding="utf-8-sig")
    expected = "term\nIS\nglim\nglim folk\nzorp\n"
    assert run("sparql", TERMS, "--format", "csv", workspace=zorp).stdout == expected
    assert run("sparql", "-", "--format", "csv", workspace=zorp, input=TERMS).stdout == expected
    run("sparql", tmp_path / "my query.rq", "-o", tmp_path / "out.csv", workspace=zorp)
    run("sparql", tmp_path / "my query.rq", "-o", tmp_path / "out.csv.gz", workspace=zorp)
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()) == (tmp_path / "out.csv").read_bytes()
    assert "No format ends in .xlsx" in run("sparql", "ASK {}", "-o", tmp_path / "out.xlsx", check=False).stderr
    assert (tmp_path / "out.csv").read_text() == expected
    assert json.loads(run("sparql", "ASK {}", workspace=zorp).stdout)["boolean"] is True
    assert "│ glim folk │" in run("sparql", TERMS, "--format", "table", workspace=zorp).stdout
    assert "Cannot read missing.rq" in run("sparql", "missing.rq", workspace=zorp, check=False).stderr


def test_the_users_folder_cannot_shadow_the_worker(zorp, tmp_path, monkeypatch):
    (tmp_path / "kg.py").write_text("raise SystemExit(9)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delitem(os.environ, "PYTHONSAFEPATH", raising=False)
    with closing(Engine(Limits())) as engine:
        assert column(engine.ask(open_snapshot(zorp), Query("ASK {}"))) == ["yes"]
