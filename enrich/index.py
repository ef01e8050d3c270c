"""A snapshot prepared for linking: from a run of tokens to what it can mean."""

import unicodedata
from collections.abc import Sequence
from typing import Literal

from enrich.familiarity import COMMON, EVERYDAY, Familiarity
from enrich.options import list_options
from enrich.patterns import Keys, Patterns, Way
from enrich.readings import Reading
from enrich.rules import BIT
from enrich.vocabulary import Vocabulary
from enrich.words import term_keys
from kg.snapshot import Snapshot
from ontology.identifiers import is_acronym

Role = Literal["group", "insult", None]


class Index:
    def __init__(self, snapshot: Snapshot, langs: Sequence[str]) -> None:
        lexicons = (credit.name for credit in snapshot.base.contents.credits if credit.kind == "lexicon")
        self._chosen = frozenset([*lexicons, "curator"])
        self.familiarity = Familiarity(langs)
        self.patterns = Patterns(snapshot.entries.values(), self.familiarity)
        self.vocabulary = Vocabulary(self.patterns, self.familiarity, self._chosen)
        self._readings: dict[tuple[Keys, tuple[int, ...]], Reading] = {}

    def may_show(self, keys: Keys) -> bool:
        """A quick test rules out most of an ontology. Only everyday words, which match all the time, are weighed."""
        if not any(
            way.rules & BIT["kept"] or (not way.rules & BIT["related"] and (sense.kind != "general" or sense.ruling))
            for way in self.patterns.ways[keys]
            for sense in way.senses
        ):
            return False
        if len(keys) > 1 or self.familiarity.common.get(keys[0], 0) < EVERYDAY or self.is_fussy(keys):
            return True
        reading = self.reading(keys, keys[0])
        return bool(reading and not reading.is_weak)

    def is_fussy(self, keys: Keys) -> bool:
        """Whether capitals, accents or a longer number can decide what these tokens mean."""
        if keys[0].isdigit() or keys[-1].isdigit():
            return True
        return any(is_acronym(way.form) or _is_name(way) or way.entry.lang == "el" for way in self.patterns.ways[keys])

    def reading(self, keys: Keys, written: str) -> Reading | None:
        ways = self.patterns.ways[keys]
        fitting = tuple(place for place, way in enumerate(ways) if self._fits(way, keys, written))
        if fitting and (keys, fitting) not in self._readings:
            self._readings[keys, fitting] = self.reading_of(keys, [ways[place] for place in fitting])
        return self._readings.get((keys, fitting))

    def reading_of(self, keys: Keys, ways: list[Way]) -> Reading:
        inner = (way for word in term_keys(ways[0].form) for way in self.patterns.ways.get((word,), ()))
        holds_term = any(sense.labels and sense.model_written for way in inner for sense in way.senses)
        return Reading(keys, list_options(keys, ways, self.familiarity, self._chosen, holds_term))

    def role(self, key: str) -> Role:
        """What a word is when it stands near another term. A slur that can be reclaimed only names a group."""
        ways = self.patterns.ways.get((key,), ())
        senses = [sense for way in ways if not way.rules & BIT["related"] for sense in way.senses]
        if any("identity" in sense.labels or "reclaimed" in sense.labels for sense in senses):
            return "group"
        if any(sense.loaded and not sense.qualifier and (sense.targets or "slur" in sense.labels) for sense in senses):
            reading = self.reading((key,), key)
            return "insult" if reading and reading.loaded_share > 0.9 else None
        return None

    def _fits(self, way: Way, keys: Keys, written: str) -> bool:
        if way.entry.lang == "el":
            # Accents are often left off, but a different accent makes a different word.
            mine, theirs = _accents(written), _accents(way.form)
            return not (len(mine) == len(theirs) == 1 and mine != theirs and len(written) == len(way.form))
        if written.startswith(way.form) or way.rules & BIT["kept"]:
            return True
        if _is_name(way):
            return False
        if not is_acronym(way.form) or len(keys) > 1 or not keys[0].isalpha():
            return True
        # In the wrong case, an acronym must be unmistakable: "sjw" is, but "is" and "tim" are not.
        key, zipf = keys[0], self.familiarity.zipf(keys[0])
        if len(way.form) < 3 or way.rules & (BIT["short"] | BIT["related"]):
            return False
        if not set(key) & set("aeiouy"):
            return True
        return zipf < COMMON + (len(way.form) > 3) and not self.familiarity.is_word(key)


def _is_name(way: Way) -> bool:
    return not way.form.islower() and all(
        sense.kind in ("title", "general") and not sense.ruling for sense in way.senses
    )


def _accents(word: str) -> list[int]:
    return [at for at, letter in enumerate(unicodedata.normalize("NFD", word)) if letter == "\u0301"]
