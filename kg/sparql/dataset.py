"""Which triples go in which graph: the curated graph is the default one, and each source has its own."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace
from pyoxigraph import NamedNode, Quad

from kg.base import Contents
from kg.snapshot import Snapshot
from ontology.rdf import Triple, concept_triples, credit_triples, entry_triples, prov, vocabulary_triples
from ontology.rdf_decisions import decision_triples
from ontology.records import Concept, Credit, Entry, Sense
from ontology.vocabulary import named

PROVENANCE = NamedNode(named("graph", "provenance"))


def all_quads(snapshot: Snapshot) -> Iterator[Quad]:
    for triples in curated_triples(snapshot):
        yield from _quads(triples)
    yield from source_quads(snapshot.base.contents)
    yield from provenance_quads(snapshot)


def curated_triples(snapshot: Snapshot) -> Iterator[Iterable[Triple]]:
    """The default graph, in groups that share no subject."""
    yield dict.fromkeys([*_shared_triples(snapshot), *_hierarchy(snapshot, snapshot.base.contents.concepts)])
    yield from map(entry_triples, snapshot.entries.values())


def source_quads(contents: Contents) -> Iterator[Quad]:
    """What each source said, pruned or not."""
    graphs = {credit.name: NamedNode(named("source", credit.name)) for credit in contents.credits}
    for credit in contents.credits:
        yield from _quads(credit_triples(credit), graphs[credit.name])
    for concept in contents.concepts:
        yield from _quads(concept_triples(concept), graphs[concept.source])
    for entry in contents.entries:
        for source in dict.fromkeys(sense.source for sense in entry.senses):
            said = replace(entry, senses=tuple(sense for sense in entry.senses if sense.source == source))
            yield from _quads(entry_triples(said), graphs[source])


def provenance_quads(snapshot: Snapshot) -> Iterator[Quad]:
    """How the snapshot came from its base. The store, its overlays and exports all take that graph from here."""
    if snapshot.id != snapshot.base.id:
        node, base = (NamedNode(named("snapshot", id)) for id in (snapshot.id, snapshot.base.id))
        yield Quad(node, prov.wasDerivedFrom, base, PROVENANCE)
        yield from _quads(dict.fromkeys(decision_triples(node, snapshot.decisions)), PROVENANCE)


def changes(old: Snapshot, new: Snapshot) -> tuple[list[str], list[str]]:
    """What to remove from one snapshot's store, and what to add, to make another's of the same base.

    Each quad is written for SPARQL Update, which costs less than a Quad. They keep their order, a subject at a time,
    in which the store takes them a third faster.
    """
    renamed = _unused_concepts(old) ^ _unused_concepts(new)
    concepts = [concept for concept in new.base.contents.concepts if concept.iri in renamed]

    def differing(one: Snapshot, other: Snapshot) -> dict[str, None]:
        entries = (entry for id, entry in one.entries.items() if other.entries.get(id) != entry)
        triples = chain(_shared_triples(one), _hierarchy(one, concepts), *map(entry_triples, entries))
        curated = (f"{subject!s} {predicate!s} {value!s} ." for subject, predicate, value in triples)
        provenance = (f"GRAPH {quad.graph_name} {{ {quad.triple} }}" for quad in provenance_quads(one))
        return dict.fromkeys(chain(curated, provenance))

    before, after = differing(old, new), differing(new, old)
    return [quad for quad in before if quad not in after], [quad for quad in after if quad not in before]


def credits(snapshot: Snapshot) -> list[Credit]:
    """Each source of the base, and any that only decisions name, with the number of its senses in the snapshot."""
    known = {credit.name: credit for credit in snapshot.base.contents.credits}
    counts: Counter[str] = Counter()
    for sense in _senses(snapshot.entries.values()):
        counts[sense.source] += 1
        if sense.source not in known:
            known[sense.source] = Credit(sense.source, sense.source, sense.source, license=sense.license)
    return [replace(credit, senses=counts[name]) for name, credit in known.items()]


def _shared_triples(snapshot: Snapshot) -> Iterator[Triple]:
    sources = credits(snapshot)
    licensed = (Sense(license=credit.license) for credit in sources)
    yield from vocabulary_triples([*licensed, *_senses(snapshot.entries.values())])
    for credit in sources:
        yield from credit_triples(credit)


def _hierarchy(snapshot: Snapshot, concepts: Iterable[Concept]) -> Iterator[Triple]:
    """A concept whose senses were all pruned loses its name but keeps its place, so that paths through it hold."""
    unused = _unused_concepts(snapshot)
    for concept in concepts:
        yield from concept_triples(replace(concept, label="") if concept.iri in unused else concept)


def _unused_concepts(snapshot: Snapshot) -> set[str]:
    kept = {sense.concept for sense in _senses(snapshot.entries.values())}
    return {sense.concept for sense in _senses(snapshot.base.contents.entries)} - kept


def _senses(entries: Iterable[Entry]) -> Iterator[Sense]:
    return (sense for entry in entries for sense in entry.senses)


def _quads(triples: Iterable[Triple], graph: NamedNode | None = None) -> Iterator[Quad]:
    return (Quad(*triple, graph) for triple in triples)
