"""The mapping, checked against the OWL schema."""

import io
import re
from collections import defaultdict
from pathlib import Path

import owlready2
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize
from rdflib import OWL, RDF, RDFS

from kg.base import new_base
from kg.merge import merge
from kg.snapshot import Snapshot, open_snapshot
from kg.sparql.dataset import curated_triples, provenance_quads
from ontology.labels import LABELS, LOADED
from ontology.rdf import SCHEMA_FILE, entry_triples
from ontology.rdf_prefixes import PREFIXES
from ontology.records import Concept, Entry, Form, Sense
from ontology.vocabulary import GL, license_iri
from workspace.folder import Workspace
from workspace.settings import Source


def snapshot_of(**sources):
    base = new_base(merge((Source(name, "lexicon"), iter(records)) for name, records in sources.items()))
    return Snapshot(base.id, base, base.entries)


@pytest.fixture(scope="module")
def schema():
    triples = rdflib.Graph().parse(SCHEMA_FILE).serialize(format="nt", encoding="utf-8")
    return owlready2.World().get_ontology("urn:glossator:schema").load(fileobj=io.BytesIO(triples), format="ntriples")


@pytest.fixture(scope="module")
def everything():
    """Every field of every record, used at least once."""
    forms = tuple(Form(kind, kind) for kind in ("inflection", "variant", "synonym", "short", "related"))
    meaning = "A visitor from space."
    full = Sense(meaning, "noun", LABELS, "often", ("migrants", "my-own"), forms, ("A zorp.",), "rare", "concept")
    return snapshot_of(
        one=[Entry("zorp", "en", (full, Sense("A leaf.", url="http://example.org/z", concept="http://example.org/z")))],
        two=[
            Entry("zorp", "en", (Sense(meaning, labels=("slur",), url="page 7 of <my> notes"),)),
            Concept("http://example.org/z", "zorp", ("http://example.org/top", "not an IRI")),
        ],
    )


def faults(snapshot, schema):
    triples = [triple for group in curated_triples(snapshot) for triple in group]
    assert len(triples) == len(set(triples))
    types, values = defaultdict(set), defaultdict(list)
    for subject, predicate, value in triples:
        values[predicate.value].append((subject, value))
        if predicate.value == str(RDF.type):
            types[subject].add(value.value)
    classes = {each.iri for each in schema.classes()}
    yield from {kind for kinds in types.values() for kind in kinds if not kind.startswith(str(OWL))} - classes
    declared = rdflib.Graph().parse(SCHEMA_FILE)
    properties = {each.iri: each for each in schema.properties()}
    for iri, pairs in values.items():
        if iri.startswith((str(RDF), str(RDFS), str(OWL))):
            continue
        known = properties[iri]
        domain, reach = (declared.value(rdflib.URIRef(iri), side) for side in (RDFS.domain, RDFS.range))
        if owlready2.FunctionalProperty in known.is_a and len(dict(pairs)) < len(pairs):
            yield f"{iri} has two values"
        for subject, value in pairs:
            is_node = isinstance(value, NamedNode)
            if is_node != isinstance(known, owlready2.ObjectPropertyClass):
                yield f"{iri} has the wrong sort of value, {value}"
            if domain and str(domain) not in types[subject]:
                yield f"{subject} is outside the domain of {iri}"
            if reach and str(reach) not in (types[value] if is_node else {value.datatype.value}):
                yield f"{value} is outside the range of {iri}"
    senses = {node for node, kinds in types.items() if PREFIXES["ontolex"] + "LexicalSense" in kinds}
    for needed in (PREFIXES["dcterms"] + "source", PREFIXES["dcterms"] + "license", PREFIXES["ontolex"] + "isSenseOf"):
        yield from (f"{sense} lacks {needed}" for sense in senses - {subject for subject, _ in values[needed]})


def test_the_schema_is_owl_with_a_class_tree(schema):
    assert schema.world[str(GL.TargetGroup)] in schema.world[PREFIXES["skos"] + "Concept"].descendants()
    labels = {each.iri.removeprefix(PREFIXES["label"]): each for each in schema.world[str(GL.Label)].instances()}
    assert set(labels) == set(LABELS)
    loaded = schema.world[str(GL.loaded)]
    assert {name for name, each in labels.items() if loaded[each] == [True]} == set(LOADED)


def test_every_field_keeps_to_the_schema(everything, schema):
    assert list(faults(everything, schema)) == []


@pytest.fixture(scope="module")
def decided(make_workspace, run):
    """The properties of the provenance graph."""
    workspace = make_workspace()
    run("curate", "prune", "zorp", "--reason", "a trial", workspace=workspace)
    run("curate", "undo", workspace=workspace)
    return {quad.predicate.value for quad in provenance_quads(open_snapshot(workspace))}


def test_decisions_keep_to_the_schema(decided, schema):
    assert decided - {each.iri for each in schema.properties()} == {str(RDF.type), str(RDFS.label), str(RDFS.comment)}


def test_the_starter_keeps_to_the_schema_and_the_two_use_all_of_it(everything, decided, schema):
    starter = open_snapshot(Workspace.locate())
    assert list(faults(starter, schema)) == []
    used = {triple[1].value for each in (starter, everything) for group in curated_triples(each) for triple in group}
    assert {each.iri for each in schema.properties()} - used - decided == {PREFIXES["dcat"] + "landingPage"}


@pytest.mark.real
def test_the_real_graph_keeps_to_the_schema(full, schema):
    assert list(faults(open_snapshot(full), schema))[:10] == []


def test_the_manual_names_every_term_of_the_schema():
    manual = (Path(__file__).parents[2] / "docs/schema.md").read_text(encoding="utf-8")
    terms = re.findall(r"^(?!label:)(\w+:\w+) a ", SCHEMA_FILE.read_text(encoding="utf-8"), re.MULTILINE)
    assert len(terms) > 40
    assert [term for term in terms if f"`{term}`" not in manual] == []


def test_like_senses_are_linked_and_both_kept(everything):
    (entry,) = everything.entries.values()
    links = [(s.value, o.value) for s, p, o in entry_triples(entry) if p.value == str(GL.sameMeaningAs)]
    assert links == [(entry.senses[2].id, entry.senses[0].id)]


@pytest.mark.parametrize(
    ("license", "iri"),
    [
        ("CC-BY-SA-4.0", "https://spdx.org/licenses/CC-BY-SA-4.0"),
        ("MIT", "https://spdx.org/licenses/MIT"),
        ("NOASSERTION", "urn:glossator:license:NOASSERTION"),
        ("ask me first", "urn:glossator:license:ask%20me%20first"),
    ],
)
def test_licences_have_iris(license, iri):
    assert license_iri(license) == iri


@given(st.text(min_size=1).filter(str.split), st.text())
def test_any_text_survives_as_rdf(term, text):
    sense = Sense(text, text, targets=(text,), forms=(Form(text),), url=text, license=text, concept=text)
    (entry,) = snapshot_of(mine=[Entry(term, "en", (sense,))]).entries.values()
    quads = [Quad(*triple) for triple in entry_triples(entry)]
    assert list(parse(serialize(quads, format=RdfFormat.N_QUADS), RdfFormat.N_QUADS)) == quads
    assert len(rdflib.Graph().parse(data=serialize(quads, format=RdfFormat.RDF_XML), format="xml")) > 8
