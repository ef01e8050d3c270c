"""Wiktionary's translations of a word, and which of them are of the sense that a lexicon means."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from kg.equivalence import content_stems, word_overlap
from kg.sources.wiktionary.entries import to_entries, word_of
from kg.sources.wiktionary.extract import records_as
from kg.sources.wiktionary.records import Record, RecordSense
from kg.sources.wiktionary.usage import read_usage
from ontology.identifiers import tidy
from ontology.labels import is_loaded
from ontology.records import Sense
from ontology.targets import named_in

LEAST_FIT = 0.2  # about one telling word in common
NEAR_BEST = 0.8  # an insult's sense is often split over several tables


class _Translation(msgspec.Struct, gc=False):
    word: str = ""
    sense: str = ""
    lang_code: str = ""
    code: str = ""  # the older name of `lang_code`


class _Sense(RecordSense, gc=False):
    translations: list[_Translation] = msgspec.field(default_factory=list)


class _Record(Record, gc=False):
    senses: list[_Sense] = msgspec.field(default_factory=list)  # type: ignore[assignment]
    translations: list[_Translation] = msgspec.field(default_factory=list)


class Table(NamedTuple):
    """The translations under one heading, and Wiktionary's sense that the heading stands for, if that can be told."""

    heading: str
    words: list[str]
    pos: str
    url: str
    sense: Sense | None

    @property
    def loaded(self) -> bool:
        return is_loaded(read_usage(self.heading.lower()).labels) or bool(self.sense and self.sense.loaded)

    @property
    def gloss(self) -> str:
        return self.sense.definition if self.sense else self.heading


def read_tables(path: Path, terms: Collection[str], lang: str, to: str) -> dict[str, list[Table]]:
    """The tables of each term that has any, by the term in lower case."""
    records: dict[str, list[_Record]] = defaultdict(list)
    for record in records_as(_Record, path, [lang], "Finding translations"):
        if record.word.lower() in terms:
            records[record.word.lower()].append(record)
    return {term: tables for term, own in records.items() if (tables := list(_tables(own, to)))}


def matching(sense: Sense, tables: Sequence[Table]) -> list[Table]:
    """The tables of this sense. A loaded sense never takes a plain one's, whatever words they share.

    A bare term, with no definition, is taken to be listed for its loaded senses.
    """
    fitting = [table for table in tables if not (sense.pos and table.pos) or sense.pos == table.pos]
    if sense.loaded or not (sense.labels or sense.definition):
        fitting = [table for table in fitting if table.loaded]
    elif "identity" in sense.labels:  # a neutral word for a group must not become its slur
        fitting = [table for table in fitting if not table.loaded]
    if not (sense.definition or sense.targets):
        return fitting if sense.loaded or not sense.labels or len(fitting) == 1 else []
    scores = [_fit(sense, table) for table in fitting]
    least = max(LEAST_FIT, max(scores, default=0) * (NEAR_BEST if sense.loaded else 1))
    return [table for table, score in zip(fitting, scores, strict=True) if score >= least]


def _fit(sense: Sense, table: Table) -> float:
    ours, theirs = set(sense.targets or named_in(sense.definition)), set(named_in(f"{table.heading}. {table.gloss}"))
    words = max(_likeness(sense.definition, table.heading), _likeness(sense.definition, table.gloss))
    return words + 0.5 * word_overlap(ours, theirs) if ours & theirs or not (ours and theirs) else words / 2


def _likeness(one: str, other: str) -> float:
    return word_overlap(content_stems(one.lower()), content_stems(other.lower()))


def _listed(record: _Record, to: str) -> Iterator[tuple[str, str]]:
    """Each heading and word. A translation filed under a sense, with no heading, takes that sense's gloss."""
    owners = [("", record.translations), *((" ".join(own.glosses[-1:]), own.translations) for own in record.senses)]
    for gloss, translations in owners:
        for each in translations:
            if to in (each.lang_code, each.code) and (word := tidy(each.word)):
                yield tidy(each.sense or gloss), word


def _tables(records: Sequence[_Record], to: str) -> Iterator[Table]:
    # Every etymology's senses compete for a heading, since a table may be filed under the wrong one.
    senses = [sense for entry in to_entries(records, set(map(word_of, records))) for sense in entry.senses]
    for record in records:
        rivals = [sense for sense in senses if sense.pos == record.pos]
        words: dict[str, dict[str, None]] = defaultdict(dict)
        for heading, word in _listed(record, to):
            words[heading][word] = None
        for heading, own in words.items():
            if rivals:
                yield Table(heading, list(own), record.pos, rivals[0].url, _sense_of(heading, rivals))


def _sense_of(heading: str, senses: Sequence[Sense]) -> Sense | None:
    """The sense that holds most of a heading's words, and at least half. Between equals a plain one wins.

    One shared word is not enough: "a black suit in a deck of cards" is not "a black person".
    """
    if len(senses) == 1:
        return senses[0]
    is_labelled = is_loaded(read_usage(heading.lower()).labels)
    words = content_stems(re.sub(r"^[^:]{1,30}:|, see also.*", "", heading.lower()))
    is_only_loaded = all(sense.loaded for sense in senses)
    scored = [
        (len(words & content_stems(sense.definition.lower())) / (len(words) or 1), sense)
        for sense in senses
        if sense.loaded or not is_labelled
    ]
    share, sense = max(scored, key=lambda pair: (pair[0], not pair[1].loaded), default=(0, None))
    return sense if share >= 0.5 or (share and (is_labelled or is_only_loaded)) else None
