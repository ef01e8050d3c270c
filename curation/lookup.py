"""Candidate definitions from Wiktionary and DBpedia, to accept with their source, link and licence."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from msgspec.structs import replace

from kg.sources import KINDS, dbpedia
from kg.sources.reading import Reading, is_url
from kg.sources.wiktionary import api, is_api
from kg.sources.wiktionary.entries import to_entries
from kg.sources.wiktionary.extract import records
from ontology.decisions import Change, Meaning
from ontology.identifiers import tidy
from ontology.records import Entry
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Source

Reference = Literal["wiktionary", "dbpedia"]


class Candidate(NamedTuple):
    """`word` is what was asked for, and `term` is what the source calls it."""

    word: str
    term: str
    lang: str
    meaning: Meaning

    @property
    def change(self) -> Change:
        """A word that only redirects to the source's term is added under the word that readers meet."""
        term = self.term if self.term.casefold() == self.word.casefold() else self.word
        return Change("add", term, self.lang, meaning=self.meaning)


def look_up(
    workspace: Workspace, words: Sequence[str], lang: str, where: dict[Reference, str], warn: Callable[[str], None]
) -> list[Candidate]:
    """`where` gives each reference to ask a location, or "" for the workspace's own, else the public service.

    One that fails is reported and the others still answer.
    """
    words = list(dict.fromkeys(filter(None, map(tidy, words))))
    found: list[Candidate] = []
    failures = []
    for kind, location in where.items():
        own = next((source for source in workspace.settings().sources if source.kind == kind), Source(kind, kind))
        if location and not is_url(location):
            location = str(Path(location).absolute())  # a source's own path is relative to the workspace
        reading = Reading(replace(own, location=location or own.location, langs=(lang,)), workspace, warn)
        try:
            for word, entry in _ask(reading, words):
                found += (Candidate(word, entry.term, lang, meaning) for meaning in _meanings(entry, reading.source))
        except GlossatorError as error:
            failures.append(f"{KINDS[kind].title}: {error}")
    if len(failures) == len(where):
        raise GlossatorError(" ".join(failures))
    for failure in failures:
        warn(failure)
    if missing := [word for word in words if all(candidate.word != word for candidate in found)]:
        warn(f"Found no definition of {', '.join(missing)}.")
    return sorted(dict.fromkeys(found), key=lambda candidate: words.index(candidate.word))


def chosen(candidates: Sequence[Candidate], numbers: Sequence[str]) -> list[Change]:
    by_number = {str(number): candidate for number, candidate in enumerate(candidates, 1)}
    if unknown := [number for number in numbers if number not in by_number]:
        raise GlossatorError(f"There is no candidate {unknown[0]!r:.20}: the look-up gave {len(candidates)}.")
    return [by_number[number].change for number in numbers]


def _ask(reading: Reading, words: Sequence[str]) -> Iterator[tuple[str, Entry]]:
    if reading.source.kind == "dbpedia" or is_api(reading.source.location):
        lookup = dbpedia.lookup if reading.source.kind == "dbpedia" else api.lookup
        yield from ((word, entry) for word in words for entry in lookup(reading, word))
        return
    asked = {word.lower(): word for word in words}
    read = (record for record in records(reading.file(), reading.langs, "Searching") if record.word.lower() in asked)
    for entry in to_entries(read, {(reading.langs[0], word) for word in asked}):
        yield asked[entry.term.lower()], entry


def _meanings(entry: Entry, source: Source) -> Iterator[Meaning]:
    for sense in entry.senses:
        yield Meaning(
            tidy(sense.definition), sense.labels, sense.qualifier, sense.targets, sense.forms, sense.pos,
            sense.frequency, source.name, sense.url, sense.license or source.license or KINDS[source.kind].license,
        )  # fmt: skip
