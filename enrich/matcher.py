"""Finding the longest terms in a stream of tokens, with spaCy's PhraseMatcher."""

import re

import numpy as np
from spacy.matcher import PhraseMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

from enrich.index import Index
from enrich.readings import Reading
from enrich.stream import Tokens

Candidate = tuple[int, int, Reading]  # its first token, the token after its last, and what it can mean

_MOST_SPELLINGS = 50_000
# A coded number is not one when it is a price, a share, or part of a longer number or a date.
_IN_NUMBER = re.compile(r"(?<=[$£€'’])|(?<=\d[-.,:/])")
_GOES_ON = re.compile(r"[%°€$]|[-.,:/]\d")
_SHOUTED = re.compile(r"[A-Z]{2}")


class Matcher:
    """The tokens' numbers are written into a reused Doc as NORM, so that spaCy's vocabulary never grows."""

    def __init__(self, index: Index, *, hidden_too: bool) -> None:
        self._index = index
        self._hidden_too = hidden_too
        numbers = index.vocabulary.numbers.__getitem__
        wanted = (keys for keys in index.patterns.ways if hidden_too or index.may_show(keys))
        self._keys = {tuple(map(numbers, keys)): keys for keys in wanted}
        self._vocab = Vocab()
        self._matcher = PhraseMatcher(self._vocab, attr="NORM")
        self._matcher.add("term", list(self._keys))  # type: ignore[arg-type]
        self._docs: dict[int, Doc] = {}
        self._settled: dict[tuple[int, ...], Reading | None] = {}
        self._by_spelling: dict[tuple[tuple[int, ...], str], Reading | None] = {}

    def __call__(self, text: str, tokens: Tokens) -> list[Candidate]:
        """Candidates that do not overlap, in order. Of two that would, the longer stays, or else the earlier."""
        numbers = tokens.numbers.data
        found = []
        for _, first, last in self._matcher(self._doc(tokens)):
            pattern = (numbers[first],) if last - first == 1 else tuple(numbers[first:last])
            try:
                reading = self._settled[pattern]
            except KeyError:
                reading = self._look_up(pattern, text, int(tokens.starts[first]), int(tokens.ends[last - 1]))
            if reading:
                found.append((reading.is_weak, first - last, first, last, reading))
        found.sort()
        taken = bytearray(len(numbers))
        kept = []
        for _, _, first, last, reading in found:
            if taken.find(1, first, last) < 0:
                taken[first:last] = b"\1" * (last - first)
                kept.append((first, last, reading))
        kept.sort()
        return kept

    def _doc(self, tokens: Tokens) -> Doc:
        size = 1 << max(len(tokens.numbers) - 1, 15).bit_length()
        if size not in self._docs:
            self._docs[size] = Doc(self._vocab, words=["."] * size)
        norms = np.zeros(size, np.uint64)
        norms[: len(tokens.numbers)] = tokens.numbers
        return self._docs[size].from_array(["NORM"], norms)  # type: ignore[arg-type]

    def _look_up(self, pattern: tuple[int, ...], text: str, start: int, end: int) -> Reading | None:
        written = text[start:end]
        if (written[0].isdigit() and _IN_NUMBER.match(text, start)) or (
            written[-1].isdigit() and _GOES_ON.match(text, end)
        ):
            return None
        if written.isupper() and _is_shouted(text, start, end):
            written = written.lower()
        if (pattern, written) not in self._by_spelling:
            keys = self._keys[pattern]
            reading = self._index.reading(keys, written)
            if reading and reading.is_weak and not self._hidden_too:
                reading = None
            if not self._index.is_fussy(keys):
                self._settled[pattern] = reading
            if len(self._by_spelling) > _MOST_SPELLINGS:
                self._by_spelling.clear()
            self._by_spelling[pattern, written] = reading
        return self._by_spelling[pattern, written]


def _is_shouted(text: str, start: int, end: int) -> bool:
    """Among other capitals, capitals say nothing: "IT IS FINE" holds no acronym."""
    before = text[max(0, start - 30) : start].rpartition("\0")[2].split()[-1:]
    after = text[end : end + 30].partition("\0")[0].split()[:1]
    neighbours = [word for word in (*before, *after) if any(map(str.isalpha, word))]
    return any(_SHOUTED.search(word) and word.isupper() for word in neighbours)
