"""A SKOS thesaurus, read with rdflib."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from xml.parsers import expat

from kg.sources.reading import Reading, Records
from ontology.identifiers import is_iri, language_code
from ontology.labels import parse_labels
from ontology.records import Concept, Entry, Form, FormKind, Sense
from workspace.errors import GlossatorError
from workspace.files import open_input

if TYPE_CHECKING:
    from rdflib import Graph

_FORMATS = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".owl": "xml", ".xml": "xml", ".jsonld": "json-ld"}


def rdf_format(path: Path) -> str | None:
    with open_input(path) as file:
        linked_data = file.suffix == ".json" and b'"@context"' in file.stream.peek(4096)
        return "json-ld" if linked_data else _FORMATS.get(file.suffix)


def read_skos(path: Path, format: str, reading: Reading) -> Records:
    from rdflib import DCTERMS, RDFS, SKOS, Literal, URIRef
    from rdflib.term import Node

    graph = _parse(path, format)
    labels, qualifier = parse_labels(reading.source.labels)

    def texts(concept: Node, predicate: URIRef) -> Iterator[tuple[str, str]]:
        for value in sorted(graph.objects(concept, predicate), key=str):
            if isinstance(value, Literal):
                yield language_code(value.language or reading.langs[0]), str(value)

    names: dict[URIRef, FormKind] = {SKOS.altLabel: "synonym", SKOS.hiddenLabel: "variant"}
    notes = (SKOS.definition, SKOS.scopeNote, RDFS.comment, DCTERMS.description)
    concepts = sorted(set(graph.subjects(SKOS.prefLabel)) - set(graph.subjects(None, SKOS.ConceptScheme)), key=str)
    if not concepts:
        raise GlossatorError(f"{path} has no skos:prefLabel, so it is not a SKOS lexicon.")
    for concept in concepts:
        iri = str(concept) if isinstance(concept, URIRef) else ""
        if iri and not is_iri(iri):
            reading.warn(f"{path}: <{iri}> is not a valid IRI, so its term has no link.")
            iri = ""
        preferred = list(texts(concept, SKOS.prefLabel))
        if iri and preferred:
            broader = {*graph.objects(concept, SKOS.broader), *graph.subjects(SKOS.narrower, concept)}
            yield Concept(
                iri, dict(preferred).get("en", preferred[0][1]), tuple(sorted(filter(is_iri, map(str, broader))))
            )
        for lang, term in preferred:
            if reading.source.langs and lang not in reading.source.langs:
                continue
            definitions = (text for note in notes for other, text in texts(concept, note) if other == lang)
            forms = (Form(text, names[name]) for name in names for other, text in texts(concept, name) if other == lang)
            sense = Sense(next(definitions, ""), "", labels, qualifier, forms=tuple(forms), url=iri, concept=iri)
            yield Entry(term, lang, (sense,))


def _parse(path: Path, format: str) -> "Graph":
    from rdflib import Graph

    with open_input(path) as file:
        content = file.stream.read()
    try:
        if format == "xml":  # alone, expat reaches its limit on entities at once; under rdflib it takes minutes
            expat.ParserCreate().Parse(content, True)
        if format == "json-ld":
            return Graph().parse(data=json.loads(content, object_hook=_refuse_remote_context), format=format)
        return Graph().parse(data=content.removeprefix(b"\xef\xbb\xbf"), format=format)
    except Exception as error:  # each of rdflib's parsers raises its own kind
        raise GlossatorError(f"Cannot read {path} as {format}: {str(error)[:300]}") from error


def _refuse_remote_context(node: dict[str, object]) -> dict[str, object]:
    context = node.get("@context")
    if "@import" in node or any(
        isinstance(part, str) for part in (context if isinstance(context, list) else [context])
    ):
        raise ValueError("its @context is a link, which is not fetched; paste the context into the file.")
    return node
