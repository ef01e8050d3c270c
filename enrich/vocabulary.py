"""The words of a snapshot's patterns, and which of them are worth looking for in disguise."""

from itertools import chain

from enrich.familiarity import COMMON, Familiarity
from enrich.patterns import Patterns, Way
from enrich.rules import BIT

_DISTANT = BIT["synonym"] | BIT["short"] | BIT["related"]


class Vocabulary:
    """Each collection is ordered, so that ties fall the same way in every process.

    numbers: every token of every pattern, numbered from 2 for the matcher
    phrases: every pattern
    words:   the tokens that may be written in leet, stretched and so on
    targets: the terms for which we also guess at missing letters or glued neighbours
    taboo:   the targets that are mostly loaded or vulgar, which people mask and build other words on
    """

    def __init__(self, patterns: Patterns, familiarity: Familiarity, chosen: frozenset[str]) -> None:
        keys = dict.fromkeys(chain.from_iterable(patterns.ways))
        self.numbers = {key: number for number, key in enumerate(keys, 2)}
        self.phrases = patterns.ways.keys()
        self.words: dict[str, None] = {}
        self.targets: dict[str, None] = {}
        self.taboo: dict[str, None] = {}
        for phrase, ways in patterns.ways.items():
            near = [way for way in ways if not way.rules & _DISTANT and _is_explained(way, chosen)]
            if not near:
                continue
            self.words.update(dict.fromkeys(phrase))
            word = phrase[0]
            if len(phrase) == 1 and len(word) > 2 and word.isalpha():
                zipf = familiarity.zipf(word)
                if any(_is_target(way, zipf, chosen) for way in near):
                    self.targets[word] = None
                    if any(_is_taboo(way, chosen) for way in near):
                        self.taboo[word] = None


def _is_explained(way: Way, chosen: frozenset[str]) -> bool:
    return any(sense.labels or sense.ruling or sense.source in chosen for sense in way.senses)


def _is_target(way: Way, zipf: float, chosen: frozenset[str]) -> bool:
    """The user chose the term; or it is in some use, since a guess at an unheard-of spelling is mostly wrong."""
    if way.form.isupper():
        return False
    if any(sense.source in chosen for sense in way.senses):
        return True
    if any(sense.model_written and sense.labels for sense in way.senses):
        return (
            zipf >= 1.5
            or len(way.form) > 7
            or (way.form == way.entry.term and len(way.form) > 4 and not way.rules & BIT["inflection"])
        )
    return _is_taboo(way, chosen) and not way.senses[0].frequency and zipf >= COMMON - 0.5


def _is_taboo(way: Way, chosen: frozenset[str]) -> bool:
    surveyed = (sense for sense in way.senses if sense.model_written and sense.frequency in ("", "main", "common"))
    usual = list(surveyed) or way.senses[:1]
    return any(sense.source in chosen or sense.loaded or "vulgar" in sense.labels for sense in usual)
