"""Finding a term inside glued words, hashtags and words built on it."""

import functools
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import pairwise

from enrich.familiarity import COMMON, EVERYDAY, Familiarity

_BUILT = re.compile(r"(.{3,}?)(?:ish|isms?|e?ry|ness|dom|hood|esque|ification|ified|ed|ing|y|istan|ville)")
_LONGEST_GLUED = 50
_LONGEST_HASHTAG = 100
_LONGEST_PART = 14
_RARE = COMMON - 0.5  # a commoner word is not taken apart

# Frequency lists are full of short scraps, so the shorter a part, the commoner it must be.
_LEAST_ZIPF = {1: 7.0, 2: 5.8, 3: 4.5, 4: 3.6}


class Compounds:
    """Words are folded. A part is either one of `targets` or a word that a reader would know."""

    def __init__(self, targets: Collection[str], stems: Collection[str], familiarity: Familiarity) -> None:
        self._targets = targets
        self._stems = stems
        self._zipfs = familiarity.zipfs
        self._common = familiarity.common
        self._is_word = familiarity.is_word
        starts, ends = defaultdict(list), defaultdict(list)
        for word in targets:
            starts[word[:3]].append(word)
            ends[word[-4:]].append(word)  # three would do, but hundreds end in "ing"
        self._starts = {start: tuple(words) for start, words in starts.items()}
        self._ends = {end: tuple(words) for end, words in ends.items()}

    def may_hold_term(self, key: str) -> bool:
        starts, ends = self._starts, self._ends
        if key.startswith(starts.get(key[:3], ())) or key[-3:] in ends or key.endswith(ends.get(key[-4:], ())):
            return 5 <= len(key) <= _LONGEST_GLUED and self._zipfs.get(key, 0) < _RARE
        return False

    def stem(self, key: str) -> str | None:
        """The loaded term that a word was built on, as "zorpish" is on "zorp"."""
        found = _BUILT.fullmatch(key)
        return found[1] if found and found[1] in self._stems and not self._is_word(key) else None

    def split_word(self, key: str) -> int | None:
        """Where two words were glued, if the likeliest two include a term."""
        merits = self._merits
        splits = [(key[:cut], key[cut:]) for cut in range(1, len(key)) if key[:cut] in merits and key[cut:] in merits]
        if not splits:
            return None
        left, right = max(splits, key=lambda split: merits[split[0]] + merits[split[1]])
        if left not in self._targets and right not in self._targets:
            return None
        # Two short parts meet by chance in names and foreign words, which a frequency list will have seen.
        is_slight = max(len(left), len(right)) < 4 or min(len(left), len(right)) < 3
        return None if (is_slight and key in self._zipfs) or self._is_word(key) else len(left)

    def split_hashtag(self, key: str) -> list[int]:
        """The edges of the likeliest words in a hashtag that has no capitals, if it holds a term."""
        starts = self._rarer_starts
        for at in range(len(key) - 2 if len(key) <= _LONGEST_HASHTAG else 0):
            if (words := starts.get(key[at : at + 3])) and key.startswith(words, at):
                return self._likeliest_words(key) if self._zipfs.get(key, 0) < _RARE else []
        return []

    def _likeliest_words(self, key: str) -> list[int]:
        merits, size = self._merits, len(key)
        best: dict[int, tuple[float, list[int]]] = {0: (0, [0])}
        for start in range(size):
            if start in best:
                score, cuts = best[start]
                for end in range(start + 1, min(size, start + _LONGEST_PART) + 1):
                    if merit := merits.get(key[start:end]):
                        total = score + merit - 9  # the logarithm of the words' joint frequency
                        if end not in best or total > best[end][0]:
                            best[end] = total, [*cuts, end]
        cuts = best.get(size, (0, []))[1]
        holds_term = any(key[start:end] in self._targets for start, end in pairwise(cuts))
        return cuts if holds_term and not self._is_word(key) else []

    @functools.cached_property
    def _rarer_starts(self) -> dict[str, tuple[str, ...]]:
        """A hashtag is not worth taking apart for "boy" or "dog" alone."""
        return {
            start: tuple(word for word in words if self._zipfs.get(word, 0) < EVERYDAY or word in self._stems)
            for start, words in self._starts.items()
        }

    @functools.cached_property
    def _merits(self) -> dict[str, float]:
        """How likely each possible part is, on the Zipf scale."""
        known = {word: zipf for word, zipf in self._common.items() if zipf >= _LEAST_ZIPF.get(len(word), COMMON)}
        return known | {word: self._common.get(word, COMMON) + 0.5 for word in self._targets}
