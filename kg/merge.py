"""Joining what the sources say into one entry for each term."""

from collections.abc import Iterable

from msgspec.structs import replace

from kg.base import Contents
from kg.equivalence import link_equivalents
from kg.sources import KINDS
from kg.sources.reading import Records
from ontology.identifiers import entry_id, sense_id, tidy
from ontology.labels import in_order
from ontology.records import Concept, Credit, Entry, Form, Sense
from ontology.targets import named_in
from workspace.errors import GlossatorError
from workspace.settings import Source


def merge(sources: Iterable[tuple[Source, Records]]) -> Contents:
    """The result does not depend on the order in which the sources were added."""
    terms: dict[str, tuple[tuple[bool, ...], str, str]] = {}
    senses: dict[str, dict[str, Sense]] = {}
    concepts: dict[tuple[str, str], Concept] = {}
    credits = []
    for source, records in sorted(sources, key=lambda pair: (list(KINDS).index(pair[0].kind), pair[0].name)):
        kind = KINDS[source.kind]
        license, count = source.license or kind.license, 0
        for record in records:
            if isinstance(record, Concept):
                concepts[source.name, record.iri] = replace(record, source=source.name)
            elif term := tidy(record.term):
                entry = entry_id(record.lang, term)
                # The user's spelling is shown, else the starter's, else one in small letters.
                spelling = (source.kind != "lexicon", source.kind != "starter", not term.islower()), term, record.lang
                terms[entry] = min(terms.get(entry, spelling), spelling)
                known = senses.setdefault(entry, {})
                for sense in record.senses:
                    sense = finish_sense(sense, entry, source.name, license)
                    count += sense.id not in known
                    known[sense.id] = _join(known[sense.id], sense) if sense.id in known else sense
        if not count:
            raise GlossatorError(f"The source {source.name!r} gave no terms: check its location and --lang.")
        credits.append(Credit(source.name, source.kind, kind.title, kind.url, license, count))
    entries = (
        Entry(*terms[entry][1:], link_equivalents(list(senses[entry].values())), entry) for entry in sorted(terms)
    )
    return Contents(tuple(credits), tuple(entries), tuple(concepts[key] for key in sorted(concepts)))


def finish_sense(sense: Sense, entry: str, source: str, license: str) -> Sense:
    """Give a reader's sense its id, its credit, and the target groups that its definition names."""
    definition = tidy(sense.definition)
    infer = sense.loaded and not sense.targets and source != "starter"
    return replace(
        sense,
        definition=definition,
        targets=named_in(definition[:120]) if infer else sense.targets,
        forms=tuple(dict.fromkeys(Form(text, form.kind) for form in sense.forms if (text := tidy(form.text)))),
        source=source,
        license=sense.license or license,
        id=sense_id(entry, source, sense.pos, definition),
    )


def _join(first: Sense, again: Sense) -> Sense:
    return replace(
        first,
        labels=in_order(first.labels + again.labels),
        targets=tuple(dict.fromkeys(first.targets + again.targets)),
        forms=tuple(dict.fromkeys(first.forms + again.forms)),
    )
