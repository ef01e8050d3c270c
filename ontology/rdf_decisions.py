"""Decisions as PROV activities."""

from collections.abc import Iterator, Sequence

from pyoxigraph import Literal, NamedNode

from ontology.decisions import Decision
from ontology.identifiers import is_iri
from ontology.rdf import Triple, dcterms, literal, prov, rdf, rdfs
from ontology.rdf_prefixes import PREFIXES
from ontology.vocabulary import named

_DATE_TIME = NamedNode(PREFIXES["xsd"] + "dateTime")


def decision_triples(snapshot: NamedNode, decisions: Sequence[Decision]) -> Iterator[Triple]:
    """Glosses are left out, since an export may leave their source out; so is all that concerns a post."""
    agents = {}
    for decision in decisions:
        node = NamedNode(named("decision", decision.id))
        yield snapshot, prov.wasInfluencedBy, node
        yield node, rdf.type, prov.Activity
        yield node, dcterms.type, Literal(decision.action)
        yield node, prov.endedAtTime, Literal(decision.time, datatype=_DATE_TIME)
        if decision.reason:
            yield node, rdfs.comment, literal(decision.reason)
        for kind, name in ((prov.Agent, decision.author), (prov.SoftwareAgent, decision.suggested_by)):
            if name:
                agents[kind, name] = NamedNode(named("agent", name))
                yield node, prov.wasAssociatedWith, agents[kind, name]
        subjects = (decision.entry, *(seen.id for seen in decision.senses), *decision.concepts)
        yield from ((node, prov.used, NamedNode(iri)) for iri in subjects if is_iri(iri))
        yield from ((node, dcterms.replaces, NamedNode(named("decision", id))) for id in decision.undoes)
    for (kind, name), agent in agents.items():
        yield agent, rdf.type, kind
        yield agent, rdfs.label, literal(name)
