"""The records as OntoLex and SKOS triples. schema.ttl declares every class and property used here."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, parse

from ontology.identifiers import is_iri
from ontology.records import Concept, Credit, Entry, Sense
from ontology.targets import targets
from ontology.vocabulary import (
    DCAT,
    DCTERMS,
    GL,
    LEXINFO,
    LIME,
    ONTOLEX,
    PARTS_OF_SPEECH,
    PROV,
    RDF,
    RDFS,
    SKOS,
    USAGE,
    license_iri,
    named,
)

SCHEMA_FILE = Path(__file__).with_name("schema.ttl")

Triple = tuple[NamedNode, NamedNode, NamedNode | Literal]

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Terms:
    """A namespace's terms as the store's nodes, each made once: a build names them a million times."""

    def __init__(self, namespace: object) -> None:
        self._namespace = namespace

    def __getattr__(self, name: str) -> NamedNode:
        node = NamedNode(self._namespace[name])  # type: ignore[index]
        setattr(self, name, node)
        return node


dcat, dcterms, gl, lexinfo, lime, ontolex, prov, rdf, rdfs, skos = map(
    _Terms, (DCAT, DCTERMS, GL, LEXINFO, LIME, ONTOLEX, PROV, RDF, RDFS, SKOS)
)

# Names that belong to one meaning. Inflections and variants are forms of the entry.
_NAMES = {"synonym": skos.altLabel, "short": gl.shortName, "related": gl.relatedName}


def literal(text: str, lang: str | None = None) -> Literal:
    """One character that XML cannot hold would spoil a whole result, so it is replaced."""
    return Literal(_NOT_XML.sub("\ufffd", text), language=lang)


def entry_triples(entry: Entry) -> Iterator[Triple]:
    """An entry with its forms and senses. No two entries share a triple."""
    node, term = NamedNode(entry.id), literal(entry.term, entry.lang)
    yield node, rdf.type, ontolex.LexicalEntry
    yield node, rdfs.label, term
    yield node, lime.language, Literal(entry.lang)
    for pos in dict.fromkeys(sense.pos for sense in entry.senses):
        if pos in PARTS_OF_SPEECH:
            yield node, lexinfo.partOfSpeech, NamedNode(PARTS_OF_SPEECH[pos])
    for text in dict.fromkeys([entry.term, *(form.text for form in entry.forms if form.kind not in _NAMES)]):
        form = NamedNode(f"{entry.id}:form:{quote(text, safe='')}")
        yield node, ontolex.canonicalForm if text == entry.term else ontolex.otherForm, form
        yield form, rdf.type, ontolex.Form
        yield form, ontolex.writtenRep, literal(text, entry.lang)
    present = {sense.id for sense in entry.senses}
    for sense in entry.senses:
        sense_node = NamedNode(sense.id)
        yield node, ontolex.sense, sense_node
        yield sense_node, ontolex.isSenseOf, node
        yield sense_node, rdfs.label, term
        if sense.same_as and sense.same_as in present:
            yield sense_node, gl.sameMeaningAs, NamedNode(sense.same_as)
        for predicate, value in _sense_values(sense, entry.lang):
            yield sense_node, predicate, value


def _sense_values(sense: Sense, lang: str) -> Iterator[tuple[NamedNode, NamedNode | Literal]]:
    yield rdf.type, ontolex.LexicalSense
    yield dcterms.source, _named("source", sense.source)
    yield dcterms.license, _license(sense.license)
    if is_iri(sense.url):
        yield prov.wasDerivedFrom, NamedNode(sense.url)
    elif sense.url:
        yield dcterms.bibliographicCitation, literal(sense.url)
    if sense.model_written:
        yield gl.modelWritten, Literal(True)
    if is_iri(sense.concept):
        yield ontolex.reference, NamedNode(sense.concept)
    for predicate, text in (
        (skos.definition, sense.definition),
        (gl.partOfSpeech, sense.pos),
        (gl.qualifier, sense.qualifier),
        (gl.frequency, sense.frequency),
        (gl.kind, "" if sense.kind == "word" else sense.kind),
    ):
        if text:
            yield predicate, literal(text)
    for label in sense.labels:
        yield gl.label, _named("label", label)
        if label in USAGE:
            yield NamedNode(USAGE[label][0]), NamedNode(USAGE[label][1])
    for target in dict.fromkeys(sense.targets):
        yield gl.target, _named("target", target)
    for example in dict.fromkeys(sense.examples):
        yield skos.example, literal(example, lang)
    for form in sense.forms:
        if form.kind in _NAMES:
            yield _NAMES[form.kind], literal(form.text, lang)


def concept_triples(concept: Concept) -> Iterator[Triple]:
    if not is_iri(concept.iri):
        return
    node = NamedNode(concept.iri)
    yield from _described(node, skos.Concept, concept.label)
    yield node, dcterms.source, _named("source", concept.source)
    for broader in filter(is_iri, concept.broader):
        yield node, skos.broader, NamedNode(broader)


def credit_triples(credit: Credit) -> Iterator[Triple]:
    node = _named("source", credit.name)
    yield node, rdf.type, dcat.Dataset
    yield node, rdfs.label, literal(credit.name)
    yield node, dcterms.title, literal(credit.title)
    yield node, dcterms.license, _license(credit.license)
    if is_iri(credit.url):
        yield node, dcat.landingPage, NamedNode(credit.url)


def vocabulary_triples(senses: Iterable[Sense]) -> Iterator[Triple]:
    """The schema, the labels and the target groups, and the licences and users' own groups that these senses name."""
    yield from _schema()
    licenses, groups = set[str](), set[str]()
    for sense in senses:
        licenses.add(sense.license)
        groups.update(sense.targets)
    for license in sorted(licenses):
        yield _license(license), rdf.type, dcterms.LicenseDocument
        yield _license(license), rdfs.label, literal(license)
    for own in sorted(groups - targets().keys()):
        yield from _described(_named("target", own), gl.TargetGroup, own)
    for target in targets().values():
        node = _named("target", target.id)
        yield from _described(node, gl.TargetGroup, target.label, "en")
        yield node, skos.inScheme, gl.targets
        yield (
            (node, skos.broader, _named("target", target.broader))
            if target.broader
            else (node, skos.topConceptOf, gl.targets)
        )
        if target.gsso:
            yield node, skos.closeMatch, NamedNode(target.gsso)


def _described(node: NamedNode, kind: NamedNode, label: str, lang: str | None = None) -> Iterator[Triple]:
    # The store infers nothing, so a target group is stated to be a concept too.
    for each in dict.fromkeys((kind, skos.Concept)):
        yield node, rdf.type, each
    if label:
        yield node, skos.prefLabel, literal(label, lang)
        yield node, rdfs.label, literal(label, lang)


@functools.cache
def _schema() -> list[Triple]:
    return [(quad.subject, quad.predicate, quad.object) for quad in parse(path=SCHEMA_FILE)]


@functools.lru_cache(1024)
def _named(kind: str, name: str) -> NamedNode:
    return NamedNode(named(kind, name))


@functools.lru_cache(1024)
def _license(license: str) -> NamedNode:
    return NamedNode(license_iri(license))
