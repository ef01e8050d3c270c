"""Cutting a space-free chunk of a post into tokens."""

import html
import re
from collections.abc import Iterator

import regex

from enrich.disguises import LONGEST_WORD, SYMBOLS
from enrich.rules import BIT
from enrich.spellings import Spellings, Token
from enrich.words import TOKEN, symbol_key

# Punctuation and emoji that are never part of a word, and marks that are only when they stand inside one.
_APART = r"\s,;:()\[\]{}\"“”…<>=~^•・\u2600-\u27bf\ufe0f\U0001f1e6-\U0001faff"
_AT_EDGE = ".!?'’‘"
_PIECE = re.compile(
    rf"[^{_APART}{_AT_EDGE}]+(?:[{_AT_EDGE}]{{1,3}}[^{_APART}{_AT_EDGE}]+)*|[{_APART}{_AT_EDGE}][{_APART}{_AT_EDGE}\u200d]*"
)
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_LINK = re.compile(
    r"(?i:https?://|www\.)\S+|(?<![\w.])(?:[\w.+-]{1,64}@)?[a-zA-Z\d-]{1,63}\.(?:com|org|net|gov|edu|co\.uk)\b\S*"
)
_INSIDE = r"\p{L}\p{N}\p{M}\p{Default_Ignorable_Code_Point}\u24b6-\u24e9"
_SYMBOLS = regex.escape(SYMBOLS)
_RUN = regex.compile(  # what may be one word in disguise
    rf"[{_SYMBOLS}]{{0,9}}[\p{{L}}\p{{N}}\u24b6-\u24e9](?:[{_INSIDE}{_SYMBOLS}]|[-._'’](?=[{_INSIDE}*]))*"
)
_HANDLE = re.compile(r"@\w+")


def pieces(chunk: str) -> list[str]:
    """Parts of a chunk that can be read alone, and so be remembered alone: "(word)," has three."""
    if chunk[:1] == "#" and chunk[1:].isalnum():
        return [chunk]
    is_whole = "&" in chunk or "/" in chunk or (chunk[:1] == "!" and chunk[1:2].isalpha())
    return [chunk] if is_whole else _PIECE.findall(chunk)


class Tokenizer:
    """A link or a handle is not language, so it becomes one token with an empty key."""

    def __init__(self, spellings: Spellings) -> None:
        self.spellings = spellings

    def __call__(self, chunk: str) -> list[Token]:
        if chunk.isascii():
            if chunk.isalnum():
                return self.spellings.word(chunk, 0)
            if chunk[:1] == "#" and chunk[1:].isalnum():
                return [(0, 1, "#", 0), *self.spellings.hashtag(chunk[1:], 1)]
        return self._decoded(chunk) if "&" in chunk else self._mixed(chunk)

    def _decoded(self, chunk: str) -> list[Token]:
        """Read through HTML entities, then move the offsets back onto the chunk as written."""
        places: list[int] = []
        text, at = [], 0
        for entity in _ENTITY.finditer(chunk):
            if len(character := html.unescape(f"&{entity[1]};")) == 1:
                text += [chunk[at : entity.start()], character]
                places += range(at, entity.start() + 1)
                at = entity.end()
        places += range(at, len(chunk) + 1)
        return [
            (places[start], places[end], key, rules | BIT["entity"] * (places[end] - places[start] != end - start))
            for start, end, key, rules in self._mixed("".join(text) + chunk[at:])
        ]

    def _mixed(self, chunk: str) -> list[Token]:
        tokens: list[Token] = []
        at = 0
        for link in _LINK.finditer(chunk) if "." in chunk or "/" in chunk else ():
            tokens += [*self._runs(chunk, at, link.start()), (*link.span(), "", 0)]
            at = link.end()
        return tokens + self._runs(chunk, at, len(chunk))

    def _runs(self, chunk: str, at: int, end: int) -> list[Token]:
        tokens: list[Token] = []
        for run in _RUN.finditer(chunk, at, end) if at < end else ():
            if special := self._special(run[0], run.start()):
                tokens += [*self._plain(chunk, at, special[0]), special]
                at = special[1]
        return tokens + self._plain(chunk, at, end)

    def _special(self, run: str, at: int) -> Token | None:
        if len(run) <= LONGEST_WORD and not run.isalnum():
            for first, last in _trimmings(run):
                if found := self.spellings.broken(run[first:last]):
                    return at + first, at + last, *found
        return (at, at + handle.end(), "", 0) if (handle := _HANDLE.match(run)) else None

    def _plain(self, chunk: str, start: int, end: int) -> list[Token]:
        tokens: list[Token] = []
        in_hashtag = False
        for found in TOKEN.finditer(chunk, start, end) if start < end else ():
            word, symbol = found.groups()
            if word:
                tokens += (self.spellings.hashtag if in_hashtag else self.spellings.word)(word, found.start())
            elif symbol:
                tokens.append((*found.span(), symbol_key(symbol), 0))
                in_hashtag = symbol == "#"
        return tokens


def _trimmings(run: str) -> Iterator[tuple[int, int]]:
    """The spans of a run that could be the word, since symbols at its ends may be only punctuation."""
    first, last = len(run) - len(run.lstrip("#!¡?+|")), len(run.rstrip("!?#%+|"))
    if run[last - 2 : last] in ("'s", "’s"):
        last -= 2
    if run[0] == "!" and first == 1:
        yield 0, last
    yield first, last
    inner = run[first:last]
    if inner != inner.strip("*"):
        yield first + len(inner) - len(inner.lstrip("*")), first + len(inner.rstrip("*"))
