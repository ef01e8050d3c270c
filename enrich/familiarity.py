"""How familiar a word is, on the Zipf scale: 3 is once in a million words, and each step is ten times more."""

import functools
import gzip
import importlib.util
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path

import msgspec

from enrich.folding import fold

COMMON = 3.0  # from here a word is taken to be itself, never a disguise
FAMILIAR = 3.6  # from here a lay reader is taken to know it
EVERYDAY = 5.0  # about the thousand commonest words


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

    @functools.cached_property
    def common(self) -> dict[str, float]:
        """The words from COMMON up: a tenth of the list, and so much quicker to look in."""
        return {word: zipf for word, zipf in self.zipfs.items() if zipf >= COMMON}

    def begins_commoner_word(self, key: str) -> bool:
        bar = max(self.zipf(key) + 1.5, EVERYDAY)
        return any(word.startswith(key) for word, zipf in self._everyday if zipf >= bar)

    @functools.cached_property
    def _everyday(self) -> list[tuple[str, float]]:
        return [(word, zipf) for word, zipf in self.common.items() if zipf >= EVERYDAY]

    def is_word(self, key: str) -> bool:
        """Frequency lists hold typos and abbreviations too, so this asks a spelling dictionary."""
        return any(key in _dictionary(lang) for lang in self.langs)


@functools.lru_cache(maxsize=8)
def frequencies(lang: str) -> dict[str, float]:
    """Empty for a language that wordfreq lacks. Its list has a bucket for each hundredth of a step down from 9."""
    content = _packed("wordfreq", f"data/large_{lang}.msgpack.gz") or _packed(
        "wordfreq", f"data/small_{lang}.msgpack.gz"
    )
    zipfs: dict[str, float] = {}
    for place, words in reversed(list(enumerate(msgspec.msgpack.decode(content)[1:] if content else ()))):
        zipfs.update(zip(map(fold, words) if lang == "el" else words, repeat(9 - place / 100), strict=False))
    return zipfs


@functools.lru_cache(maxsize=8)
def _dictionary(lang: str) -> dict[str, int]:
    return msgspec.json.decode(_packed("spellchecker", f"resources/{lang}.json.gz") or b"{}", type=dict[str, int])


def _packed(package: str, name: str) -> bytes:
    """A package's word list, read directly: its own loader does much that we do not need, and slows every start."""
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(package)
    path = Path(spec.origin).parent / name
    return gzip.decompress(path.read_bytes()) if path.is_file() else b""
