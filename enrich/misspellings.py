"""Reading a word whose letters were stretched, swapped, dropped or respelt."""

import functools
import re
from collections import defaultdict
from collections.abc import Collection
from itertools import product
from string import ascii_lowercase

from enrich.familiarity import COMMON, Familiarity
from enrich.rules import BIT
from enrich.slips import VOWELS, Guess, Slips

_REPEATED = re.compile(r"(.)(?=\1)")
_STRETCH = re.compile(r"(.)\1\1")
_SOUNDS = (
    *(("ph", "f"), ("ck", "k"), ("k", "ck"), ("c", "ck"), ("k", "c"), ("c", "k"), ("x", "cks"), ("q", "g")),
    *(("z", "s"), ("v", "u"), ("y", "i"), ("oo", "u"), ("ee", "i")),
)
_SAME_SOUND, _SILENT = bytes.maketrans(b"cqz", b"kgs"), b"aeiouyv"
_MOST_REPEATS = 8

# A misspelling is far rarer than the word it stands for; a word that is not is probably a word in its own right.
RARER_BY = 1.2
_UNHEARD_OF = 1.4
# An ordinary word that explains the spelling as well is preferred when it is this much commoner than the term.
RIVAL_BY = 1.0


class Misspellings:
    """`words` may be stretched; only `targets`, which are worth a guess, may also be a slip away."""

    def __init__(self, words: Collection[str], targets: Collection[str], familiarity: Familiarity) -> None:
        self._words = words
        self._targets = targets
        self._familiarity = familiarity

    def read(self, key: str) -> Guess | None:
        if _REPEATED.search(key) and (guess := self._unstretch(key)):
            return guess
        if not self._familiarity.complete or len(key) < 2:
            return None
        guesses = self._slips[key] or self._respellings(key)
        if not guesses:
            return None
        word, rules = max(guesses, key=lambda guess: self._familiarity.zipf(guess[0]))
        return (word, rules) if self._is_likely(key, word) and not self._has_rival(key, word) else None

    def _has_rival(self, key: str, word: str) -> bool:
        common, bar = self._familiarity.common, self._familiarity.zipf(word) + RIVAL_BY
        return any(common[rival] >= bar for rival in common.keys() & _neighbours(key) if rival not in self._targets)

    def _is_likely(self, key: str, word: str) -> bool:
        zipf = self._familiarity.zipf
        if key[-1] == "s" and zipf(key[:-1]) >= COMMON - 0.5 and key[:-1] not in self._words:
            return False  # the plural of a name
        return zipf(key) <= max(_UNHEARD_OF, zipf(word) - RARER_BY) and not self._familiarity.is_word(key)

    def _unstretch(self, key: str) -> Guess | None:
        if squeeze(key) not in self._squeezed:
            return None
        runs = [found[0] for found in re.finditer(r"(.)\1*", key)]
        if sum(len(run) > 1 for run in runs) > _MOST_REPEATS:
            return None
        zipf = self._familiarity.zipf
        spellings = ["".join(parts) for parts in product(*(dict.fromkeys((run[:1], run[:2], run[:3])) for run in runs))]

        def merit(word: str) -> float:
            # People stretch a letter that is already double more readily than one that is not.
            doubled = 1.4 * (len(word) > len(runs))
            return min(zipf(word), 6) + doubled + 0.5 * (word in self._targets) if word != key else -1

        word = max((word for word in spellings if word in self._words), key=merit, default=None)
        if word is None or any(zipf(rival) >= COMMON and merit(rival) > merit(word) for rival in spellings):
            return None
        is_sure = _STRETCH.search(key) or (
            self._familiarity.complete and word in self._targets and self._is_likely(key, word)
        )
        return (word, BIT["stretched"]) if is_sure else None

    def _respellings(self, key: str) -> list[Guess]:
        if len(key) < 4:
            return []
        words = self._by_sound.get(_sound(key), [])
        if words and (words := [word for word in words if abs(len(word) - len(key)) < 3]):
            words = sorted(_sound_alikes(key).intersection(words))
        zipf = self._familiarity.zipf
        if not words and len(key) > 6 and (key[:2], key[-1]) in self._well_known_ends and not zipf(key):
            # A well-known word, with one letter too many or one letter wrong.
            shorter = [key[:at] + key[at + 1 :] for at in range(2, len(key) - 1)]
            wrong = [word for part in shorter for word, _ in self._slips[part] if len(word) == len(key)]
            words = [word for word in (*shorter, *wrong) if word in self._targets and zipf(word) >= COMMON]
        # "cuteboys" and "toocute" are two ordinary words, however near a term they fall.
        if not words or any(min(zipf(key[:cut]), zipf(key[cut:])) > COMMON + 1 for cut in range(3, len(key) - 2)):
            return []
        return [(word, BIT["respelt"]) for word in words]

    @functools.cached_property
    def _well_known_ends(self) -> set[tuple[str, str]]:
        return {
            (word[:2], word[-1]) for word in self._targets if len(word) > 5 and self._familiarity.zipf(word) >= COMMON
        }

    @functools.cached_property
    def _squeezed(self) -> set[str]:
        return set(map(squeeze, self._words))

    @functools.cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in self._targets:
            words[_sound(word)].append(word)
        return words

    @functools.cached_property
    def _slips(self) -> Slips:
        return Slips(self._targets, self._familiarity.common)


def squeeze(word: str) -> str:
    return _REPEATED.sub("", word)


def _sound(word: str) -> str:
    """A word's consonants, as they sound. Bytes translate several times quicker than text does."""
    consonants = word.replace("ph", "f").replace("x", "ks").encode().translate(_SAME_SOUND, _SILENT).decode()
    return ("'" if word[0] in VOWELS else "") + squeeze(consonants)


def _sound_alikes(key: str) -> set[str]:
    words = {key}
    for written, meant in _SOUNDS:
        if written in key:
            before, _, after = key.rpartition(written)
            words.update((key.replace(written, meant), key.replace(written, meant, 1), before + meant + after))
    if len(key) > 5:  # in a shorter word, another vowel is usually another word or a name
        for at in range(1, len(key)):
            if key[at] in VOWELS:
                words.update(key[:at] + vowel + key[at + 1 :] for vowel in VOWELS)
                if key[at - 1] in VOWELS:
                    words.add(key[:at] + key[at + 1 :])
    return words


def _neighbours(key: str) -> list[str]:
    """Every word that could have been misspelt as `key` in the ways that we allow for terms."""
    words = list(_sound_alikes(key))
    for at in range(1, len(key) + 1):
        head, tail, rest = key[:at], key[at:], key[at + 1 :]
        words += [f"{head}{letter}{tail}" for letter in ascii_lowercase]
        if len(key) > 6:
            words += [f"{head}{letter}{rest}" for letter in ("", *ascii_lowercase)]
        words.append(head + rest[:1] + tail[:1] + rest[1:])
    return words
