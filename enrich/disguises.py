"""Reading a word that is written with digits, symbols or borrowed letters."""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product

from enrich.familiarity import COMMON, Familiarity
from enrich.folding import plain_letters, unaccented
from enrich.misspellings import Misspellings
from enrich.rules import BIT
from enrich.slips import Guess
from enrich.vocabulary import Vocabulary

LONGEST_WORD = 60
SYMBOLS = "@$!¡|€£+*#%?"

_LEET = {
    "0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "gb", "7": "t", "8": "b", "9": "g",
    "@": "a", "$": "s", "!": "il", "¡": "i", "|": "il", "€": "e", "£": "le", "+": "t",
}  # fmt: skip
# Amounts, ordinals and model numbers: 80s, 5th, $5k, a55, ps500.
_NUMBER = re.compile(
    r"[$€£#+]?\d+(?:[a-z]?\d*|st|nd|rd|th|[ap]m|oz|lb|yo|[a-z][bgm])|[a-z]\d+|\d\d+[a-z]{2}|\d{3}.*|.*\d{3}"
)
_DIGITS_INSIDE = re.compile(r"[a-z]+\d[a-z]+(?:\d[a-z]+)?")
_LONG_RUN = re.compile(r"(.)\1{3,}")


class Disguises:
    """Traces a spelling to one of the vocabulary's words."""

    def __init__(self, vocabulary: Vocabulary, familiarity: Familiarity) -> None:
        self._words = vocabulary.words
        self._targets = vocabulary.targets
        self._taboo = vocabulary.taboo
        self._familiarity = familiarity
        self._misspellings = Misspellings(vocabulary.words, vocabulary.targets, familiarity)

    def read(self, key: str) -> Guess | None:
        """`key` is folded, and not itself a word of the graph."""
        if key in self._familiarity.common and key.isalnum():
            return None
        if len(key) > 12:
            key = _LONG_RUN.sub(r"\1\1\1", key) if key.isalpha() else key
            if len(key) > LONGEST_WORD:
                return None
        rules = 0
        if not key.isascii():
            plain = plain_letters(key)
            bare = plain_letters(unaccented(plain))
            rules = BIT["look-alike"] * (plain != key) | BIT["accents"] * (bare != plain)
            if rules and (self._familiarity.is_word(key) or bare.isdigit()):
                return None
            if bare in self._words:
                return bare, rules
            if plain == key != bare and key.isalpha():
                if guess := self._misspellings.read(key):
                    return guess
                # An accented letter that makes no word may stand for any vowel, as a digit may.
                starred = "".join(a if a == b else "0" for a, b in zip(key, bare, strict=False))
                if (
                    not self._familiarity.zipf(bare) > COMMON
                    and starred.count("0") == 1
                    and not self._familiarity.zipf(key)
                ):
                    return self._unmask(starred) if len(key) > 3 else None
            key = bare
        if key in self._unaccented:
            return (self._unaccented[key], rules | BIT["accents"]) if not self._familiarity.is_word(key) else None
        if key.isalpha():
            guess = self._misspellings.read(key) if max(key) < "\u0530" else None  # a syllable is not a letter
        else:
            guess = None if _NUMBER.fullmatch(key) else self._unleet(key)
        return guess and (guess[0], guess[1] | rules)

    def _unleet(self, key: str) -> Guess | None:
        if len(key) < 3 or not any(map(str.isalpha, key)):
            return None
        zipf = self._familiarity.zipf
        spellings = [spelling for spelling in _leet_spellings(key) if spelling.isalpha()]
        if known := [spelling for spelling in spellings if spelling in self._words]:
            return max(known, key=zipf), BIT["leet"]
        if any(zipf(spelling) >= COMMON + 1 for spelling in spellings):
            return None  # leet for an ordinary word
        for spelling in spellings[:2] if len(key) > 4 and key[-1].isalpha() else ():
            if zipf(spelling) < COMMON and (guess := self._misspellings.read(spelling)):
                return guess[0], guess[1] | BIT["leet"]
        return self._unmask(key) if self._is_mask(key) else None

    def _is_mask(self, key: str) -> bool:
        """A star stands for any letter. Another symbol or a single digit may, but only inside a word."""
        others = [mark for mark in key if not mark.isalpha() and mark != "*"]
        if others:
            is_inside = key[0].isalpha() and (key[-1].isalpha() or ("*" in key and "!" not in key)) and len(key) > 3
            return (
                is_inside
                and all(mark in SYMBOLS or mark.isdigit() for mark in others)
                and sum(map(str.isdigit, others)) < 2
            )
        bare = key.strip("*")
        if not bare.isalpha():
            return True
        # Stars at the ends alone may be emphasis or a footnote.
        if key[0] == key[-1] or (len(bare) < 3 and len(key) == len(bare) + 1 and key[0] != "*"):
            return False
        if len(bare) == 1:
            return key[0] != "*"
        zipf = self._familiarity.zipf(bare)
        return zipf < 5 if len(bare) == 2 else zipf < COMMON and not self._familiarity.is_word(bare)

    def _unmask(self, key: str) -> Guess | None:
        letters = [(at, letter) for at, letter in enumerate(key) if letter.isalpha()]
        vowels = [at for at, mark in enumerate(key) if mark.isdigit() and "*" not in key]
        fits = [
            word
            for word in self._by_letter.get((len(key), *letters[0]), ())
            if all(word[at] == letter for at, letter in letters) and all(word[at] in "aeiou" for at in vowels)
        ]
        # The fewer letters are left, the better known a word must be for its mask to be understood.
        if len(letters) < len(key) - 1 or not (vowels or "*" in key):
            fits = [
                word
                for word in fits
                if word in self._taboo and (len(letters) > 1 or self._familiarity.zipf(word) > COMMON)
            ]
        word = max(fits, key=lambda word: self._familiarity.zipf(word) + 3 * (word in self._taboo), default=None)
        return (word, BIT["mask"]) if word else None

    @functools.cached_property
    def _unaccented(self) -> dict[str, str]:
        accented = (word for word in self._words if not word.isascii())
        return {bare: word for word in accented if (bare := unaccented(word)) != word}

    @functools.cached_property
    def _by_letter(self) -> dict[tuple[int, int, str], list[str]]:
        """The targets of each length that have a given letter in one of their first places."""
        words = defaultdict(list)
        for word in self._targets:
            for at, letter in enumerate(word[:3]):
                words[len(word), at, letter].append(word)
        return words


def unleeted(key: str) -> str | None:
    """The likeliest letters of a long word with a digit or two inside it."""
    is_leet = _DIGITS_INSIDE.fullmatch(key) and len(key) > 6 and (plain := next(_leet_spellings(key))).isalpha()
    return plain if is_leet else None


def _leet_spellings(key: str) -> Iterator[str]:
    return map("".join, islice(product(*(_LEET.get(letter, letter) for letter in key)), 32))
