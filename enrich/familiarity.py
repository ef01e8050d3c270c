"""How familiar a word is, on the Zipf scale: 3 is once in a million words, and each step is ten times more."""

import functools
from collections.abc import Sequence

import wordfreq

from enrich.folding import fold

COMMON = 3.0  # from here a word is taken to be itself, never a disguise
FAMILIAR = 3.6  # from here a lay reader is taken to know it


class Familiarity:
    """Word frequencies and dictionaries for the languages of a run. Words are given folded."""

    def __init__(self, langs: Sequence[str]) -> None:
        self.langs = tuple(langs)
        self._lists = [frequencies(lang) for lang in langs]
        self.complete = all(self._lists)

    def zipf(self, key: str) -> float:
        """The word's frequency in the language where it is commonest; 0 if unknown."""
        if len(self._lists) == 1:
            return self._lists[0].get(key, 0)
        return max(words.get(key, 0) for words in self._lists)

    def is_word(self, key: str) -> bool:
        """Frequency lists hold typos and abbreviations too, so this asks a spelling dictionary."""
        return any(key in _dictionary(lang) for lang in self.langs)


@functools.lru_cache(maxsize=8)
def frequencies(lang: str) -> dict[str, float]:
    # Asked for a language that it lacks, wordfreq would answer with the nearest one.
    if lang not in wordfreq.available_languages():
        return {}
    zipfs: dict[str, float] = {}
    buckets = wordfreq.read_cBpack(wordfreq.available_languages()[lang])
    for centibels, words in reversed(list(enumerate(buckets))):
        zipfs.update(dict.fromkeys(map(fold, words) if lang == "el" else words, 9 - centibels / 100))
    return zipfs


@functools.lru_cache(maxsize=8)
def _dictionary(lang: str) -> frozenset[str]:
    from spellchecker import SpellChecker

    return frozenset(SpellChecker(lang).word_frequency.dictionary if lang in SpellChecker.languages() else ())
