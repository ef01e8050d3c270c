"""A snapshot whose entries differ from its base's, as curators' decisions make them."""

import dataclasses
import random
from contextlib import closing

import pytest
from msgspec.structs import replace
from pyoxigraph import Store

from kg.build import build
from kg.catalogue import add_source
from kg.merge import finish_sense
from kg.snapshot import open_snapshot
from kg.sparql.dataset import all_quads
from kg.sparql.engine import Engine
from kg.sparql.messages import Query
from kg.sparql.reading import as_grid
from kg.sparql.store import STORES, store_folder
from ontology.identifiers import entry_id
from ontology.records import Entry, Sense
from workspace.settings import Limits, Source

THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:top skos:prefLabel "being"@en . :leaf skos:prefLabel "zorpling"@en ; skos:broader :zorp .
:zorp skos:prefLabel "zorp"@en ; skos:broader :top ; skos:definition "A visitor from space."@en .
"""


@pytest.fixture(scope="module")
def snapshot(make_workspace):
    workspace = make_workspace()
    (workspace.root / "tree.ttl").write_text(THESAURUS)
    add_source(workspace, Source("", "lexicon", str(workspace.root / "tree.ttl"), labels=("slur",)), print)
    build(workspace, print)
    return open_snapshot(workspace)


def curated(snapshot, id, entries):
    return dataclasses.replace(snapshot, id=id, entries={entry.id: entry for entry in entries if entry.senses})


@pytest.mark.parametrize("seed", range(6))
def test_an_overlay_holds_what_a_new_store_would(snapshot, seed):
    dice = random.Random(seed)
    entries = [
        replace(entry, senses=tuple(sense for sense in entry.senses if dice.random() < 0.5))
        if dice.random() < 0.6
        else entry
        for entry in snapshot.entries.values()
    ]
    id = entry_id("en", "blip")
    added = finish_sense(Sense("A new word.", targets=(f"group-{seed}",)), id, "curator", "CC0-1.0")
    changed = curated(snapshot, f"{seed:012}", [*entries, Entry("blip", "en", (added,), id)])
    folder = snapshot.base.folder
    assert set(Store.read_only(str(store_folder(changed, folder)))) == set(all_quads(changed))
    assert set(Store.read_only(str(store_folder(snapshot, folder)))) == set(all_quads(snapshot))
    assert len(list((folder / STORES).glob("0*"))) <= 3


@pytest.mark.parametrize("on_disk", [True, False])
def test_a_pruned_term_stays_only_in_its_sources_graphs(snapshot, on_disk):
    if not on_disk:
        snapshot = dataclasses.replace(snapshot, base=dataclasses.replace(snapshot.base, folder=None))
    pruned = curated(snapshot, "a" * 12, [entry for entry in snapshot.entries.values() if entry.term != "zorp"])
    named = '?s ?p ?o FILTER (STR(?o) = "zorp")'
    with closing(Engine(Limits())) as engine:

        def holds(one, pattern):
            return as_grid(engine.ask(one, Query(f"ASK {{ {pattern} }}"))).rows == [["yes"]]

        assert [holds(one, named) for one in (snapshot, pruned, snapshot)] == [True, False, True]
        assert holds(pruned, f"GRAPH source:lexicon {{ {named} }}")
        assert holds(pruned, "<http://example.org/leaf> skos:broader+ <http://example.org/top>")
        assert holds(pruned, "GRAPH <urn:glossator:graph:provenance> { ?snapshot prov:wasDerivedFrom ?base }")


def test_each_overlay_in_a_run_of_decisions_holds_exactly_its_snapshot(make_workspace, run):
    workspace = make_workspace()
    for decision in (("prune", "zorp"), ("add", "blick", "--definition", "Invented."), ("undo",), ("keep", "zorp")):
        run("curate", *decision, workspace=workspace)
        snapshot = open_snapshot(workspace)
        store = Store.read_only(str(store_folder(snapshot, snapshot.base.folder)))
        assert set(store) == set(all_quads(snapshot))
