"""The RDF terms that the graph uses, and the IRIs of things that have only a name."""

import re
from urllib.parse import quote

from rdflib import DCAT, DCTERMS, PROV, RDF, RDFS, SKOS, Namespace

from ontology.identifiers import PREFIX
from ontology.rdf_prefixes import PREFIXES

__all__ = ["DCAT", "DCTERMS", "GL", "LEXINFO", "LIME", "ONTOLEX", "PROV", "RDF", "RDFS", "SKOS"]

GL, LEXINFO, LIME, ONTOLEX = (Namespace(PREFIXES[prefix]) for prefix in ("gl", "lexinfo", "lime", "ontolex"))

# A sense's `pos`, as LexInfo names it.
PARTS_OF_SPEECH = {
    "adj": LEXINFO.adjective,
    "adv": LEXINFO.adverb,
    "conj": LEXINFO.conjunction,
    "det": LEXINFO.determiner,
    "intj": LEXINFO.interjection,
    "name": LEXINFO.properNoun,
    "noun": LEXINFO.noun,
    "num": LEXINFO.numeral,
    "particle": LEXINFO.particle,
    "prep": LEXINFO.preposition,
    "pron": LEXINFO.pronoun,
    "verb": LEXINFO.verb,
}

# The labels that LexInfo can say too. It has no values for attitude, so ours stand there.
USAGE = {
    "slur": (LEXINFO.attitude, PREFIXES["label"] + "slur"),
    "derogatory": (LEXINFO.attitude, PREFIXES["label"] + "derogatory"),
    "offensive": (LEXINFO.attitude, PREFIXES["label"] + "offensive"),
    "vulgar": (LEXINFO.register, LEXINFO.vulgarRegister),
    "slang": (LEXINFO.register, LEXINFO.slangRegister),
    "dated": (LEXINFO.temporalQualifier, LEXINFO.outdatedForm),
}


def named(kind: str, name: str) -> str:
    """The IRI of a label, source or target group. A source's IRI also names its graph."""
    return f"{PREFIX}{kind}:{quote(name, safe='')}"


def license_iri(license: str) -> str:
    """SPDX's page for what is shaped like one of its ids; our own IRI for anything else that a user wrote."""
    is_listed = re.fullmatch(r"(?!LicenseRef-)([A-Za-z\d.-]+-\d+\.\d[\w.-]*|MIT|Unlicense)", license, re.ASCII)
    return f"https://spdx.org/licenses/{license}" if is_listed else named("license", license)
