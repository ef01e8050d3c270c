"""Writing the curated graph out, as RDF or a table, with the credits that its licences ask for."""

import dataclasses
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import BinaryIO

from msgspec.structs import replace
from pyoxigraph import NamedNode, RdfFormat, serialize

from kg.base import Base, Contents
from kg.equivalence import link_equivalents
from kg.snapshot import Snapshot
from kg.sparql.dataset import all_quads, credits, curated_triples
from ontology.rdf_text import Properties, write_json_ld, write_turtle
from ontology.records import Entry
from ontology.vocabulary import license_iri
from workspace.errors import GlossatorError
from workspace.progress import progress
from workspace.tables.writer import Cell, write_table

# The first seven are a lexicon's, so the table can be added to another workspace.
COLUMNS = (
    *("term", "definition", "labels", "targets", "forms", "lang", "url"),
    *("pos", "frequency", "source", "license", "model_written", "id", "same_as"),
)

_CAVEATS = {
    "NOASSERTION": "No licence was stated: ask its authors before you share it.",
    "LicenseRef-GSSO": "GSSO states conflicting licences (Apache-2.0, CC BY 4.0, CC BY-NC-ND 4.0).",
}


def without(snapshot: Snapshot, sources: Collection[str]) -> Snapshot:
    """The snapshot as if these sources had never been added."""
    names = [credit.name for credit in credits(snapshot)]
    if unknown := [source for source in sources if source not in names]:
        raise GlossatorError(f"There is no source {unknown[0]!r} to leave out; the sources are: {', '.join(names)}.")
    said = snapshot.base.contents
    contents = Contents(
        tuple(credit for credit in said.credits if credit.name not in sources),
        tuple(_entries_without(said.entries, sources)),
        tuple(concept for concept in said.concepts if concept.source not in sources),
    )
    entries = {entry.id: entry for entry in _entries_without(snapshot.entries.values(), sources)}
    return dataclasses.replace(snapshot, base=Base(contents, snapshot.base.id), entries=entries)


def _entries_without(entries: Iterable[Entry], sources: Collection[str]) -> Iterator[Entry]:
    for entry in entries:
        kept = [sense for sense in entry.senses if sense.source not in sources]
        if len(kept) == len(entry.senses):
            yield entry
        elif kept:  # a sense that was shown through one now gone must stand for itself
            yield replace(entry, senses=link_equivalents([replace(sense, same_as="") for sense in kept]))


def write_export(snapshot: Snapshot, format: str, out: BinaryIO) -> None:
    """N-Quads has the named graphs too; the other formats hold the curated graph alone."""
    if format == "nquads":
        serialize(all_quads(snapshot), out, RdfFormat.N_QUADS)
    elif format == "turtle":
        write_turtle(_grouped(snapshot), out)
    elif format == "jsonld":
        write_json_ld(_grouped(snapshot), out)
    else:
        write_table(out, COLUMNS, _rows(snapshot), "xlsx" if format == "xlsx" else "csv")


def write_credits(snapshot: Snapshot, out: BinaryIO) -> None:
    lines = [f"Credits for this export of Glossator's snapshot {snapshot.id}", ""]
    for credit in credits(snapshot):
        link = license_iri(credit.license)
        lines += [f"{credit.name}: {credit.title} {credit.url}".strip(), f"  Senses: {credit.senses:,}"]
        lines += [f"  Licence: {credit.license} {link if link.startswith('https:') else ''}".rstrip()]
        lines += [f"  {_CAVEATS[credit.license]}", ""] if credit.license in _CAVEATS else [""]
    lines.append("Each sense carries its own source, licence and link, where its authors are named.")
    lines.append("Changes: senses were selected, their markup was removed, and labels and target groups were added.")
    out.write("\n".join([*lines, ""]).encode())


def _rows(snapshot: Snapshot) -> Iterator[list[Cell]]:
    for entry in snapshot.entries.values():
        for sense in entry.senses:
            labels = ";".join(f"{sense.qualifier} {label}".strip() for label in sense.labels)
            forms = ";".join(form.text for form in sense.forms if form.kind != "related")
            model_written = "yes" if sense.model_written else "no"
            yield [
                *(entry.term, sense.definition, labels, ";".join(sense.targets), forms, entry.lang, sense.url),
                *(sense.pos, sense.frequency, sense.source, sense.license, model_written, sense.id, sense.same_as),
            ]


def _grouped(snapshot: Snapshot) -> Iterator[tuple[NamedNode, Properties]]:
    """Each subject of the curated graph, with all that is said of it."""
    with progress("Exporting", len(snapshot.entries)) as advance:
        for done, triples in enumerate(curated_triples(snapshot)):
            subjects: dict[NamedNode, Properties] = defaultdict(lambda: defaultdict(list))
            for subject, predicate, value in dict.fromkeys(triples):
                subjects[subject][predicate].append(value)
            yield from subjects.items()
            if done % 200 == 0:
                advance(done)
