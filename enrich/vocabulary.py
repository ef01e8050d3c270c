"""The words of a snapshot's patterns, and which of them are worth looking for in disguise."""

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
    stems:   the loaded terms, on which other words may be built
    """

    def __init__(self, patterns: Patterns, familiarity: Familiarity, chosen: frozenset[str]) -> None:
        keys = dict.fromkeys(key for keys in patterns.ways for key in keys)
        self.numbers = {key: number for number, key in enumerate(keys, 2)}
        self.phrases = patterns.ways.keys()
        self.words: dict[str, None] = {}
        self.targets: dict[str, None] = {}
        self.stems: dict[str, None] = {}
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
                    if any(way.senses[0].loaded for way in near):
                        self.stems[word] = None


def _is_explained(way: Way, chosen: frozenset[str]) -> bool:
    return any(sense.labels or sense.ruling or sense.source in chosen for sense in way.senses)


def _is_target(way: Way, zipf: float, chosen: frozenset[str]) -> bool:
    """Someone chose the term; or a dictionary's first sense is loaded and the word is in some use."""
    if any(sense.source in chosen or (sense.source == "starter" and sense.labels) for sense in way.senses):
        return not way.form.isupper() and (
            not way.rules & BIT["inflection"] or zipf > 0 or way.senses[0].source in chosen
        )
    first = way.senses[0]
    return (first.loaded or "vulgar" in first.labels) and first.frequency == "" and zipf >= COMMON - 0.5
