import pytest

from kg.sources import read_source
from kg.sources.reading import Reading
from ontology.records import Concept, Entry, Form
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Source

OBO = "http://purl.obolibrary.org/obo/"
# Invented terms in GSSO's shape.
ONTOLOGY = """<?xml version="1.0"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#"
  xmlns:owl="http://www.w3.org/2002/07/owl#" xmlns:obo="OBO" xmlns:schema="https://schema.org/"
  xmlns:in="http://www.geneontology.org/formats/oboInOwl#" xmlns:wd="https://www.wikidata.org/wiki/Property:">
<owl:Ontology rdf:about="OBOgsso.owl"><owl:imports rdf:resource="IMPORT"/></owl:Ontology>
<owl:Class rdf:about="OBOGSSO_003205"><rdfs:label>pejorative word</rdfs:label></owl:Class>
<owl:Class rdf:about="OBOGSSO_000139"><rdfs:label>slang</rdfs:label></owl:Class>
<owl:Class rdf:about="OBOX_1"><rdfs:label>misogynistic slur</rdfs:label>
  <rdfs:subClassOf rdf:resource="OBOGSSO_003205"/></owl:Class>
<owl:Class rdf:about="OBOX_2"><rdfs:label xml:lang="en">lamp</rdfs:label>
  <rdfs:comment>It gives light.</rdfs:comment></owl:Class>
<owl:Class rdf:about="OBOX 3"><rdfs:label>broken</rdfs:label></owl:Class>
<owl:NamedIndividual rdf:about="OBOX_4">
  <rdf:type rdf:resource="OBOX_1"/><rdf:type rdf:resource="OBOGSSO_000139"/>
  <rdfs:label xml:lang="en_US">zorp</rdfs:label><rdfs:label xml:lang="nl">zorpje</rdfs:label>
  <obo:IAO_0000115 xml:lang="en">An invented insult.</obo:IAO_0000115>
  <schema:alternateName>zorpe</schema:alternateName><in:hasExactSynonym>glim</in:hasExactSynonym>
  <wd:P1813>ZP</wd:P1813><in:hasBroadSynonym>alien</in:hasBroadSynonym><in:hasSynonym rdf:resource="OBOX_2"/>
  <in:hasSynonym rdf:datatype="http://www.w3.org/2001/XMLSchema#integer">7</in:hasSynonym>
</owl:NamedIndividual>
<owl:NamedIndividual rdf:about="OBOX_5"><rdfs:label>The Last Zorp</rdfs:label></owl:NamedIndividual>
</rdf:RDF>""".replace("OBO", OBO)


def read(path, warn=print, **options):
    records = list(read_source(Reading(Source("gsso", "gsso", str(path), **options), Workspace(path.parent), warn)))
    senses = {record.term: record.senses[0] for record in records if isinstance(record, Entry)}
    return senses, {record.iri: record for record in records if isinstance(record, Concept)}


def test_classes_and_individuals_are_read_and_no_import_is_fetched(tmp_path, free_port):
    path = tmp_path / "gsso.owl"
    # Nothing listens there, so following the import would fail the read.
    path.write_text(ONTOLOGY.replace("IMPORT", f"http://127.0.0.1:{free_port()}/more.owl"))
    warnings = []
    senses, concepts = read(path, warnings.append)
    zorp = senses["zorp"]
    assert (zorp.definition, zorp.labels, zorp.targets) == ("An invented insult.", ("slur", "slang"), ("women",))
    assert zorp.forms == (
        Form("zorpe", "variant"),
        Form("glim", "synonym"),
        Form("ZP", "short"),
        Form("alien", "related"),
    )
    assert (senses["lamp"].definition, senses["lamp"].kind) == ("It gives light.", "general")
    assert (senses["The Last Zorp"].kind, senses["misogynistic slur"].labels) == ("title", ())
    assert concepts[OBO + "X_4"].broader == (OBO + "GSSO_000139", OBO + "X_1")
    assert "broken" not in senses and warnings == [f"GSSO: left out <{OBO}X 3>, which is not a valid IRI."]
    assert read(path, langs=("nl",))[0]["zorpje"].definition == "An invented insult."


def test_a_release_without_individuals_is_reported(tmp_path):
    path = tmp_path / "gsso.owl"
    path.write_text(ONTOLOGY.replace("owl:NamedIndividual", "owl:Class"))
    warnings = []
    read(path, warnings.append)
    assert "has no individuals" in warnings[0]


def test_a_cut_file_is_an_error(tmp_path):
    (tmp_path / "gsso.owl").write_text(ONTOLOGY[:-200])
    with pytest.raises(GlossatorError, match="not whole RDF/XML"):
        read(tmp_path / "gsso.owl")


@pytest.mark.real
def test_the_current_release(data):
    senses, _ = read(data / "gsso/gsso-2.0.11.excerpt.owl")
    assert (senses["pansy"].labels, senses["pansy"].kind) == (("derogatory",), "concept")
    assert senses["rough trade"].definition  # only an axiom holds it
    assert (senses["zanie"].labels, senses["quality of life"].kind) == (("dated",), "general")


@pytest.mark.real
def test_the_first_release_is_refused_with_the_reason(data):
    with pytest.raises(GlossatorError, match=r"use release 2\.0"):
        read(data / "gsso/gsso-1.0.0.owlxml.owl.gz")
