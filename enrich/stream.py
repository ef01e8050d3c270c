"""Many posts as one array of tokens. Each distinct chunk is read once, then remembered."""

import re
import struct
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from enrich.index import Index
from enrich.spellings import Spellings
from enrich.tokens import Tokenizer, pieces

Column = NDArray[np.int32]

OTHER = 1  # the number of every token that is in no pattern
NO_WORD = -1  # the row of a symbol, a link or a handle
BETWEEN_POSTS = " \0 "

# A token's number, row, size, distance to the next record, rules, and kind. Offsets are relative, so that the
# records of chunks can be laid end to end.
_RECORD = struct.Struct("<6i")
_TOKEN, _LETTER, _GAP = range(3)  # a letter may be part of a spaced-out word; a gap only moves the offsets on
_GAPS = bytes([_GAP])
_SPACED_OUT = re.compile(bytes([_LETTER]) * 3 + b"+")
_MOST_CHUNKS = 300_000
_LONGEST_KEPT = 60


class Tokens(NamedTuple):
    """For each token: its number in the vocabulary, its row in the context model, its span and its rules."""

    numbers: Column
    rows: Column
    starts: Column
    ends: Column
    rules: Column


class Stream:
    def __init__(self, index: Index, row_of: Callable[[str], int]) -> None:
        self._tokenizer = Tokenizer(Spellings(index.vocabulary, index.familiarity))
        self._numbers = index.vocabulary.numbers
        self._row_of = row_of
        self._packed: dict[str, bytes] = {}  # the records of a chunk and the space after it

    def read(self, text: str) -> Tokens:
        if len(self._packed) > _MOST_CHUNKS:
            self._packed.clear()
        known, learn = self._packed.get, self._learn
        packed = b"".join([known(chunk) or learn(chunk) for chunk in text.split(" ")])
        table = np.frombuffer(bytearray(packed), "<i4").reshape(-1, 6)
        sizes, distances = table[:, 2].copy(), table[:, 3]
        table[:, 2] = starts = np.add.accumulate(distances) - distances
        table[:, 3] = starts + sizes
        kinds = packed[_RECORD.size - 4 :: _RECORD.size]
        if _GAPS in kinds:
            table, kinds = table.take(sizes.nonzero()[0], 0), kinds.replace(_GAPS, b"")
        if runs := [run.span() for run in _SPACED_OUT.finditer(kinds)]:
            table = self._join_spaced(text, table, runs)
        return Tokens(table[:, 0], table[:, 1], table[:, 2], table[:, 3], table[:, 4])

    def _learn(self, chunk: str) -> bytes:
        known = self._packed.get
        if chunk.isalpha() and chunk.isascii():
            # Letter case changes nothing in a plain word, so all its spellings share one reading.
            word = chunk.lower()
            packed = self._pack(chunk) if word == chunk else known(word) or self._learn(word)
        elif len(parts := pieces(chunk)) > 1:
            packed = _NO_SPACE.join([known(part) or self._learn(part) for part in parts])
        else:
            packed = self._pack(chunk)
        if len(chunk) <= _LONGEST_KEPT:
            self._packed[chunk] = packed
        return packed

    def _pack(self, chunk: str) -> bytes:
        records, following = [], len(chunk) + 1
        for start, end, key, rules in reversed(self._tokenizer(chunk)):
            row = self._row_of(key) if key.isalpha() or key[:1].isalnum() or key[1:].isalpha() else NO_WORD
            kind = _LETTER if end - start == 1 and (key.isalnum() or key in "@$*") else _TOKEN
            records.append(
                _RECORD.pack(self._numbers.get(key, OTHER), row, end - start, following - start, rules, kind)
            )
            following = start
        if following:
            records.append(_gap(following))
        return b"".join(records[::-1])

    def _join_spaced(self, text: str, table: Column, runs: list[tuple[int, int]]) -> Column:
        """Make one token of each term that was written a letter at a time."""
        joined: list[int] = []
        for first, last in runs:
            starts = table[first:last, 2].tolist()
            gaps = [after - before for before, after in pairwise(starts)]
            # A wider gap than the narrowest stands between two spaced-out words.
            usual = max(min(gaps), 2)
            cuts = [0, *(place for place, gap in enumerate(gaps, 1) if gap > usual), len(starts)]
            for begin, end in pairwise(cuts):
                letters = "".join(text[at] for at in starts[begin:end])
                for start, stop, key, rules in self._tokenizer.spellings.spaced(letters):
                    head, tail = first + begin + start, first + begin + stop
                    number, row = self._numbers.get(key, OTHER), self._row_of(key)
                    table[head] = number, row, table[head, 2], table[tail - 1, 3], rules, _TOKEN
                    joined += range(head + 1, tail)
        return np.delete(table, joined, 0) if joined else table


def _gap(width: int) -> bytes:
    return _RECORD.pack(0, NO_WORD, 0, width, 0, _GAP)


_NO_SPACE = _gap(-1)
