"""How familiar a word is, on the Zipf scale: 3 is once in a million words, and each step is ten times more."""

import functools
import gzip
import importlib.resources
from collections.abc import Sequence

import msgspec
import wordfreq

from enrich.folding import fold

COMMON = 3.0  # from here a word is taken to be itself, never a disguise
FAMILIAR = 3.6  # from here a lay reader is taken to know it


class Familiarity:
    """Word frequencies and dictionaries for the languages of a run. Words are given folded."""

    def __init__(self, langs: Sequence[str]) -> None:
        self.langs = tuple(langs)
        self.zipfs, *others = (frequencies(lang) for lang in langs)
        self.complete = bool(self.zipfs) and all(others)
        for words in others:
            self.zipfs = self.zipfs | {word: zipf for word, zipf in words.items() if zipf > self.zipfs.get(word, 0)}

    def zipf(self, key: str) -> float:
        """The word's frequency in the language where it is commonest; 0 if unknown."""
        return self.zipfs.get(key, 0)

    def begins_commoner_word(self, key: str) -> bool:
        bar = max(self.zipf(key) + 1.5, 5)
        return any(word.startswith(key) for word, zipf in self._everyday if zipf >= bar)

    @functools.cached_property
    def _everyday(self) -> list[tuple[str, float]]:
        return [(word, zipf) for word, zipf in self.zipfs.items() if zipf >= 5]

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
def _dictionary(lang: str) -> dict[str, int]:
    # The checker itself would first count every letter of every word, which takes three times as long.
    words = importlib.resources.files("spellchecker") / "resources" / f"{lang}.json.gz"
    return msgspec.json.decode(gzip.decompress(words.read_bytes()), type=dict[str, int]) if words.is_file() else {}
