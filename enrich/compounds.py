"""Finding a term inside glued words, hashtags and words built on it."""

import re
from collections.abc import Collection
from itertools import pairwise

from enrich.familiarity import COMMON, Familiarity

_BUILT = re.compile(r"(.{3,}?)(?:ish|isms?|e?ry|ness|dom|hood|esque|ification|ified|ed|ing|y|istan|ville)")
_LONGEST_PART = 25
_LONGEST_HASHTAG = 140


class Compounds:
    """Words are folded. A part is either one of `targets` or a word that a reader would know."""

    def __init__(self, targets: Collection[str], stems: Collection[str], familiarity: Familiarity) -> None:
        self._targets = targets
        self._stems = stems
        self._familiarity = familiarity
        self._starts = {word[:3] for word in targets}
        self._ends = {word[-3:] for word in targets}

    def may_hold_term(self, key: str) -> bool:
        is_near = key[:3] in self._starts or key[-3:] in self._ends
        return is_near and 5 <= len(key) <= 2 * _LONGEST_PART and self._familiarity.zipf(key) < COMMON - 0.5

    def stem(self, key: str) -> str | None:
        """The loaded term that a word was built on, as "zorpish" is on "zorp"."""
        found = _BUILT.fullmatch(key)
        return found[1] if found and found[1] in self._stems and not self._familiarity.is_word(key) else None

    def split_word(self, key: str) -> int | None:
        """Where two words were glued, one of them a term."""
        zipf = self._familiarity.zipf
        halves = [(key[:cut], key[cut:]) for cut in range(1, len(key))]
        glued = [
            (self._merit(left) + self._merit(right), len(left))
            for left, right in halves
            if (left in self._targets or right in self._targets)
            and self._is_part(left, right)
            and self._is_part(right, left)
        ]
        if not glued:
            return None
        merit, cut = max(glued)
        if any(
            zipf(left) + zipf(right) > merit and self._is_known(left) and self._is_known(right)
            for left, right in halves
        ):
            return None
        return None if self._familiarity.is_word(key) else cut

    def split_hashtag(self, key: str) -> list[int]:
        """The edges of the likeliest words in a hashtag that has no capitals, if each word is known."""
        zipf = self._familiarity.zipf
        if len(key) > _LONGEST_HASHTAG or zipf(key) >= COMMON - 0.5:
            return []
        hits = (at for at in range(len(key) - 2) if key[at : at + 3] in self._starts)
        if not any(key[at:end] in self._targets for at in hits for end in range(at + 3, min(len(key), at + 15) + 1)):
            return []
        best: dict[int, tuple[float, list[int]]] = {0: (0, [0])}
        for start in range(len(key)):
            for end in range(start + 1, min(len(key), start + _LONGEST_PART) + 1) if start in best else ():
                if merit := self._merit(key[start:end]):
                    score = best[start][0] + merit - 9  # the logarithm of the words' joint frequency
                    if end not in best or score > best[end][0]:
                        best[end] = score, [*best[start][1], end]
        cuts = best.get(len(key), (0, []))[1]
        if not all(key[start:end] in self._targets or self._is_known(key[start:end]) for start, end in pairwise(cuts)):
            return []
        return [] if self._familiarity.is_word(key) else cuts

    def _merit(self, part: str) -> float:
        zipf = self._familiarity.zipf(part)
        return max(zipf, COMMON) + 0.5 if part in self._targets else zipf

    def _is_known(self, part: str) -> bool:
        """Frequency lists are full of short scraps, so the shorter a part, the commoner it must be."""
        return self._familiarity.zipf(part) >= {1: 7.0, 2: 5.8, 3: 4.5, 4: 3.6}.get(len(part), COMMON)

    def _is_part(self, part: str, other: str) -> bool:
        if part in self._targets:
            return (
                len(part) > 3
                or len(other) > 3
                or not self._familiarity.zipf(part + other) + self._familiarity.zipf(other + part)
            )
        return self._is_known(part) and (len(part) > 1 or len(other) > 4)
