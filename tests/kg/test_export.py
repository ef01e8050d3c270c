import csv
import gzip

import pytest
import rdflib
from pyoxigraph import DefaultGraph, RdfFormat, parse

from kg import export
from kg.build import build
from kg.catalogue import add_source
from kg.snapshot import open_snapshot
from kg.sparql.dataset import all_quads
from workspace.settings import Source

MINE = """term,definition,labels,targets,url
zorp,An insult for a visitor from space.,slur,migrants,my notes
=blip,"@sum(1) and ""more"" 😀",sometimes derogatory,Lamp Lighters,https://example.org/blip
"""


@pytest.fixture(scope="module")
def two(make_workspace):
    """The source `mine` has a sense that is shown through the like one of `lexicon`."""
    workspace = make_workspace()
    (workspace.root / "mine.csv").write_text(MINE, encoding="utf-8")
    add_source(workspace, Source("", "lexicon", str(workspace.root / "mine.csv"), license="CC-BY-4.0"), print)
    build(workspace, print)
    return workspace


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("format", [RdfFormat.TURTLE, RdfFormat.JSON_LD, RdfFormat.N_QUADS], ids=str)
def test_rdf_reads_back_whole(two, tmp_path, format):
    snapshot, path = open_snapshot(two), tmp_path / "graph"
    with path.open("wb") as out:
        export.write_export(snapshot, format.name.lower().replace("-", ""), out)
    expected = {
        quad for quad in all_quads(snapshot) if format == RdfFormat.N_QUADS or quad.graph_name == DefaultGraph()
    }
    assert set(parse(path=path, format=format)) == expected
    if format != RdfFormat.N_QUADS:
        read = rdflib.Graph().parse(path, format=format.media_type)
        assert {str(subject) for subject in read.subjects()} == {quad.subject.value for quad in expected}


@pytest.mark.parametrize("format", [RdfFormat.TURTLE, RdfFormat.JSON_LD], ids=str)
def test_an_address_under_a_prefix_survives_being_shortened(make_workspace, tmp_path, format):
    ends = ["", "a.", "a.b", "-a", "a%20b", "a(b)", "a~b", "a?b=c&d", "a/b", "a#b", "a:b", "//a", "é"]
    urls = {f"http://purl.obolibrary.org/obo/{end}" for end in ends}
    rows = (f"zorp,Meaning {place}.,{url}\n" for place, url in enumerate(sorted(urls)))
    snapshot, path = open_snapshot(make_workspace("term,definition,url\n" + "".join(rows))), tmp_path / "graph"
    with path.open("wb") as out:
        export.write_export(snapshot, format.name.lower().replace("-", ""), out)
    assert urls <= {quad.object.value for quad in parse(path=path, format=format)}
    assert urls <= set(map(str, rdflib.Graph().parse(path, format=format.media_type).objects()))


def test_the_table_has_a_row_for_each_sense_and_no_formula(two, run, tmp_path):
    run("kg", "export", "-o", tmp_path / "graph.csv", workspace=two)
    rows = table(tmp_path / "graph.csv")
    assert len(rows) == 6
    blip = next(row for row in rows if row["term"] == "'=blip")
    assert (blip["definition"], blip["labels"]) == ('\'@sum(1) and "more" 😀', "sometimes derogatory")
    assert (blip["targets"], blip["source"], blip["license"]) == ("lamp-lighters", "mine", "CC-BY-4.0")
    first, second = (row for row in rows if row["term"] == "zorp")
    assert second["same_as"] == first["id"]
    credits = (tmp_path / "graph.csv.credits.txt").read_text()
    assert "https://spdx.org/licenses/CC-BY-4.0" in credits
    assert "No licence was stated" in credits


def test_a_source_left_out_leaves_no_trace_and_hides_nothing(two, run, tmp_path):
    gone = [sense for entry in open_snapshot(two).entries.values() for sense in entry.senses if sense.source != "mine"]
    for name in ("graph.nq.gz", "graph.csv"):
        run("kg", "export", "--without", "lexicon", "-o", tmp_path / name, workspace=two)
    quads = gzip.decompress((tmp_path / "graph.nq.gz").read_bytes()).decode()
    traces = ["source:lexicon", "glim", *(sense.id for sense in gone), *(sense.definition for sense in gone)]
    assert [trace for trace in traces if trace in quads] == []
    assert "An insult for a visitor from space." in quads
    assert [(row["source"], row["same_as"]) for row in table(tmp_path / "graph.csv")] == [("mine", "")] * 2
    assert "lexicon:" not in (tmp_path / "graph.csv.credits.txt").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--without", "mien", "-o", "g.ttl"], "the sources are: lexicon, mine"), (["-o", "g.doc"], "give --format")],
)
def test_a_mistake_writes_nothing(two, run, tmp_path, options, message):
    assert message in run("kg", "export", *options, workspace=two, check=False, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []
