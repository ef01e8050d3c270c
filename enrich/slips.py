"""Terms with a letter or all their vowels dropped, or two letters swapped. The first letter stays."""

from array import array
from bisect import bisect_left
from collections.abc import Container, Iterable

import numpy as np

from enrich.rules import BIT

Guess = tuple[str, int]  # a word of the graph, and the rules that lead to it

VOWELS = "aeiouy"

_NO_VOWELS = str.maketrans("", "", "aeiou")
_RULES = (BIT["dropped"], BIT["swapped"])


class Slips:
    """A word has some twenty slips, so only their sorted 64-bit hashes are kept: a tenth of a dict's memory."""

    def __init__(self, words: Iterable[str], well_known: Container[str]) -> None:
        self._words = list(words)
        hashes, counts = array("q"), array("q")
        for word in self._words:
            for slips in (_dropped(word, word in well_known), _swapped(word)):
                hashes.extend(map(hash, slips))
                counts.append(len(slips))
        order = np.argsort(hashes, kind="stable")
        self._hashes = np.take(hashes, order).data
        self._origins = np.arange(len(counts), dtype=np.int32).repeat(counts).take(order).data
        # Most keys are no slip, and one look here shows it.
        used = np.zeros(8 * len(hashes) + 1, bool)
        used[np.mod(self._hashes, len(used))] = True
        self._used = used.tobytes()

    def __getitem__(self, key: str) -> list[Guess]:
        """The words that `key` is a slip of, in their order."""
        wanted, guesses = hash(key), []
        if not self._used[wanted % len(self._used)]:
            return []
        at = bisect_left(self._hashes, wanted)
        while at < len(self._hashes) and self._hashes[at] == wanted:
            word, rule = divmod(self._origins[at], len(_RULES))
            guesses.append((self._words[word], _RULES[rule]))
            at += 1
        return guesses


def _dropped(word: str, is_well_known: bool) -> list[str]:
    size = len(word)
    slips = [
        word[:at] + word[at + 1 :]
        for at in range(1, size)
        if size > 4 or word[at] == word[at - 1] or (word[at] in VOWELS and at + 1 < size)
    ]
    if is_well_known and 3 < len(consonants := word[0] + word[1:].translate(_NO_VOWELS)) < size - 1:
        slips.append(consonants)
    return slips


def _swapped(word: str) -> list[str]:
    places = range(1, len(word) - 1) if len(word) > 3 else ()
    return [f"{word[:at]}{word[at + 1]}{word[at]}{word[at + 2 :]}" for at in places]
