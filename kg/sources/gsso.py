"""The Gender, Sex, and Sexual Orientation ontology: its classes and individuals."""

import html
import re
from collections.abc import Iterator

from msgspec.structs import replace

from kg.sources import KINDS
from kg.sources.owl import Ontology
from kg.sources.reading import Reading, Records
from ontology.identifiers import is_iri
from ontology.labels import Kind, in_order, parse_labels
from ontology.records import Concept, Entry, Form, FormKind, Sense
from ontology.targets import OBO, named_in, targets
from workspace.errors import GlossatorError

_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_SYNONYM = "http://www.geneontology.org/formats/oboInOwl#"
_DEFINITION = OBO + "IAO_0000115"
_NAMES: dict[str, FormKind] = {
    "https://schema.org/alternateName": "variant",
    _SYNONYM + "hasExactSynonym": "synonym",
    _SYNONYM + "hasSynonym": "synonym",
    "https://www.wikidata.org/wiki/Property:P1813": "short",
    _SYNONYM + "hasRelatedSynonym": "related",
    _SYNONYM + "hasNarrowSynonym": "related",
    _SYNONYM + "hasBroadSynonym": "related",
}

SLANG = OBO + "GSSO_000139"
PEJORATIVE = OBO + "GSSO_003205"
# GSSO also holds anatomy, clothing, countries and much else. These branches bear on who is spoken of, and how.
_ON_TOPIC = {
    SLANG,
    PEJORATIVE,
    OBO + "GSSO_005835",  # LGBTQ persons
    OBO + "GSSO_004365",  # persons by sexuality
    OBO + "GSSO_004366",  # persons by romantic orientation
    OBO + "GSSO_003558",  # gender variant person
    OBO + "GSSO_000414",  # sexuality
    OBO + "GSSO_001219",  # sexual attraction
    OBO + "GSSO_002294",  # gender variance
    OBO + "GSSO_002840",  # prejudice
    OBO + "GSSO_002226",  # identity-based political ideology
    OBO + "GSSO_001608",  # gender confirmation surgery
    OBO + "GSSO_000135",  # initialism
    "http://purl.bioontology.org/ontology/MESH/D063508",  # social discrimination
    "http://purl.bioontology.org/ontology/MESH/D005783",  # gender identity
}


def read(reading: Reading) -> Records:
    path = reading.file(KINDS["gsso"].url)
    gsso = _Gsso(Ontology(path))
    if not gsso.labels or not gsso.definitions:
        raise GlossatorError(
            f"{path} has no entities with rdfs:label and obo:IAO_0000115. GSSO 1.x names its properties "
            "otherwise and does not type its slurs: use release 2.0 or later."
        )
    if not gsso.ontology.individuals:
        reading.warn(f"{path} has no individuals, which is where GSSO 2.x keeps slurs and slang; 2.0.11 has them.")
    for iri in sorted(gsso.entities):
        if not is_iri(iri):
            reading.warn(f"GSSO: left out <{iri}>, which is not a valid IRI.")
        elif iri in gsso.labels:
            yield Concept(iri, gsso.label(iri), tuple(sorted(filter(is_iri, gsso.ontology.parents.get(iri, ())))))
            yield from gsso.entries(iri, reading.langs)
    for iri, lang, name, definition in gsso.ontology.axiom_notes(_DEFINITION):
        # A synonym can have a definition of its own, which only an axiom records.
        if lang in reading.langs and is_iri(iri) and len(name) < 60:
            sense = Sense(_plain(definition), labels=_stated_labels(definition), kind=gsso.kind(iri, name))
            yield Entry(_plain(name), lang, (replace(sense, url=iri, concept=iri),))


class _Gsso:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology = ontology
        self.entities = ontology.classes | ontology.individuals
        self.labels = ontology.texts(_RDFS + "label")
        self.definitions = ontology.texts(_RDFS + "comment") | ontology.texts(_DEFINITION)
        self.names = [(kind, ontology.texts(predicate)) for predicate, kind in _NAMES.items()]
        self.replaced = ontology.linked_by("http://purl.org/dc/terms/isReplacedBy")
        self.groups = {target.gsso: target.id for target in targets().values() if target.gsso}

    def label(self, iri: str) -> str:
        labels = self.labels.get(iri, [("en", "")])
        return _plain(min(labels, key=lambda label: (label[0] != "en", label[1]))[1])

    def entries(self, iri: str, langs: tuple[str, ...]) -> Iterator[Entry]:
        for lang in langs:
            terms = sorted(_plain(text) for other, text in self.labels[iri] if other == lang)
            if not terms:
                continue
            forms = [Form(term, "synonym") for term in terms[1:]]
            for kind, names in self.names:
                forms += (Form(_plain(text), kind) for other, text in sorted(names.get(iri, ())) if other == lang)
            written = sorted(text for other, text in self.definitions.get(iri, ()) if other in (lang, "en"))
            labels, groups = self.usage(iri)
            senses = (
                Sense(
                    _plain(definition),
                    labels=in_order(labels + (_stated_labels(definition) if iri in self.ontology.individuals else ())),
                    targets=groups,
                    forms=tuple(form for form in forms if "://" not in form.text),
                    frequency="rare" if iri in self.replaced else "",
                    kind=self.kind(iri, terms[0]),
                    url=iri,
                    concept=iri,
                )
                for definition in written or [""]
            )
            yield Entry(terms[0], lang, tuple(senses))

    def usage(self, iri: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Labels and target groups. Only a word is slang or a slur: the class "ethnic slur" is neither."""
        if iri in self.groups:
            return ("identity",), (self.groups[iri],)
        labels = ["dated"] if iri in self.replaced else []
        groups: list[str] = []
        for parent in self.ontology.parents.get(iri, ()) if iri in self.ontology.individuals else ():
            lineage = self.ontology.lineage(parent)
            if SLANG in lineage:
                labels.append("slang")
            if PEJORATIVE in lineage:
                labels.append("slur" if "slur" in self.label(parent) else "derogatory")
                groups += named_in(self.label(parent))
        return in_order(labels), tuple(sorted(set(groups)))

    def kind(self, iri: str, term: str) -> Kind:
        lineage = self.ontology.lineage(iri)
        if iri in self.groups or lineage & {SLANG, PEJORATIVE}:
            return "concept"
        if iri in self.ontology.classes and iri not in self.ontology.individuals:
            return "concept" if lineage & _ON_TOPIC else "general"
        if term[:1].isupper() and not term.isupper():
            return "title"
        is_untyped = not any(parent in self.labels for parent in lineage - {iri})
        return "concept" if lineage & _ON_TOPIC or is_untyped else "general"


def _stated_labels(definition: str) -> tuple[str, ...]:
    """Many of GSSO's words are untyped, but their definition opens "A pejorative term for"."""
    opening = re.match(r"(?:[\w,-]+ ){0,5}?(?:term|word|slur|slang|name)\b", definition.lower())
    words = re.findall(r"pejorative|derogatory|offensive|vulgar|slur|slang", opening[0] if opening else "")
    return parse_labels(words)[0]


def _plain(text: str) -> str:
    return html.unescape(re.sub(r"</?(?:span|i|b|em|sub|sup)\b[^>]*>", "", text))
