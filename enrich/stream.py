"""Many posts as one array of tokens. Each distinct chunk is read once, then remembered."""

import struct
from collections.abc import Callable
from itertools import pairwise
from operator import itemgetter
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

_LETTER = 1 << 30  # kept with the rules: a token of one character, which may be part of a spaced-out word
_RECORD = struct.Struct("=5i")  # number, row, size, step from the end of the last token, rules
_MOST_CHUNKS = 300_000
_LONGEST_KEPT = 60


class Tokens(NamedTuple):
    """For each token: its number in the vocabulary, its row in the context model, its span and its rules."""

    numbers: Column
    rows: Column
    starts: Column
    ends: Column
    rules: Column


class Stream(dict[str, bytes]):
    """Maps a chunk to its packed tokens, whose offsets are relative so that they can be laid end to end."""

    def __init__(self, index: Index, row_of: Callable[[str], int]) -> None:
        self._tokenizer = Tokenizer(Spellings(index.vocabulary, index.familiarity))
        self._numbers = index.vocabulary.numbers
        self._row_of = row_of

    def read(self, text: str) -> Tokens:
        if len(self) > _MOST_CHUNKS:
            self.clear()
        # One itemgetter is quicker than a call for each chunk. Its extra key makes it always return a tuple.
        packed = _gap(1).join(itemgetter("", *text.split(" "))(self)[1:])
        table = np.frombuffer(packed, np.int32).reshape(-1, 5)
        real = table[:, 0].nonzero()[0]
        ends = table[:, 3].cumsum().take(real)
        table = table.take(real, 0)
        table[:, 3] = ends  # in place of steps
        table[:, 2] = ends - table[:, 2]  # starts, in place of sizes
        is_letter = table[:, 4] >= _LETTER
        table[:, 4] &= _LETTER - 1
        if (is_letter[:-2] & is_letter[1:-1] & is_letter[2:]).any():
            table = self._join_spaced(text, table, is_letter)
        return Tokens(*table.T)

    def __missing__(self, chunk: str) -> bytes:
        if chunk.isalpha() and chunk.isascii():
            # Letter case changes nothing in a plain word, so all its spellings share one reading.
            packed = self._pack(chunk) if chunk.islower() else self[chunk.lower()]
        else:
            parts = pieces(chunk)
            packed = b"".join(map(self.__getitem__, parts)) if len(parts) > 1 else self._pack(chunk)
        if len(chunk) <= _LONGEST_KEPT:
            self[chunk] = packed
        return packed

    def _pack(self, chunk: str) -> bytes:
        records, at = [], 0
        for start, end, key, rules in self._tokenizer(chunk):
            row = self._row_of(key) if key[:1].isalnum() or key[1:].isalpha() else NO_WORD
            if end - start == 1 and (key.isalnum() or key in "@$*"):
                rules |= _LETTER
            records.append(_RECORD.pack(self._numbers.get(key, OTHER), row, end - start, end - at, rules))
            at = end
        if at < len(chunk):
            records.append(_gap(len(chunk) - at))
        return b"".join(records)

    def _join_spaced(self, text: str, table: Column, is_letter: NDArray[np.bool_]) -> Column:
        """Make one token of each term that was written a letter at a time."""
        keep = np.ones(len(table), bool)
        edges = np.flatnonzero(np.diff(is_letter, prepend=False, append=False)).reshape(-1, 2)
        for first, last in edges[edges[:, 1] - edges[:, 0] > 2].tolist():
            starts = table[first:last, 2]
            gaps = np.diff(starts)
            # A wider gap than the narrowest stands between two spaced-out words.
            cuts = [0, *(np.flatnonzero(gaps > max(gaps.min(), 2)) + 1).tolist(), len(starts)]
            for begin, end in pairwise(cuts):
                letters = "".join(text[at] for at in starts[begin:end].tolist())
                for start, stop, key, rules in self._tokenizer.spellings.spaced(letters):
                    head, tail = first + begin + start, first + begin + stop
                    number, row = self._numbers.get(key, OTHER), self._row_of(key)
                    table[head] = number, row, table[head, 2], table[tail - 1, 3], rules
                    keep[head + 1 : tail] = False
        return table[keep]


def _gap(width: int) -> bytes:
    """A record that is no token, and only moves the offsets on."""
    return _RECORD.pack(0, NO_WORD, 0, width, 0)
