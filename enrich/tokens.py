"""Reading one space-free chunk of a post into tokens, seeing through disguises."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

import regex

from enrich.compounds import Compounds
from enrich.disguises import LONGEST_WORD, SYMBOLS, Disguises
from enrich.familiarity import COMMON, Familiarity
from enrich.folding import fold, has_invisible
from enrich.inflections import ATTACHED
from enrich.rules import BIT
from enrich.vocabulary import Vocabulary
from enrich.words import TOKEN, symbol_key


class Token(NamedTuple):
    """`key` is the folded word that was meant. It is empty for a link or a handle, which is not language."""

    start: int
    end: int
    key: str
    rules: int = 0


_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});")
_INSIDE = r"\p{L}\p{N}\p{M}\p{Default_Ignorable_Code_Point}\u24b6-\u24e9"
_SYMBOLS = regex.escape(SYMBOLS)
# A link or an address; else a stretch that may be one word in disguise; else whatever stands between those.
_STRETCH = regex.compile(
    r"(?P<link>(?i:https?://|www\.)\S+|(?<![\w.])(?:[\w.+-]{1,64}@)?[a-zA-Z\d-]{1,63}\.(?:com|org|net|gov|edu|co\.uk)\b\S*)"
    rf"|(?P<run>[{_SYMBOLS}]{{0,9}}[\p{{L}}\p{{N}}\u24b6-\u24e9](?:[{_INSIDE}{_SYMBOLS}]|[-._'’](?=[{_INSIDE}*]))*)"
)
_LONE_LETTERS = frozenset("aiur")
_SEPARATOR = re.compile(r"[-._]")
_HASHTAG_WORD = regex.compile(r"\p{Lu}?\p{Ll}[\p{Ll}\p{M}]*|\p{Lu}+(?!\p{Ll})|\p{N}+")


class Tokenizer:
    def __init__(self, vocabulary: Vocabulary, familiarity: Familiarity) -> None:
        self._known = vocabulary.numbers
        self._words = vocabulary.words
        self._familiarity = familiarity
        self._disguises = Disguises(vocabulary.words, vocabulary.targets, familiarity)
        self._compounds = Compounds(vocabulary.targets, vocabulary.stems, familiarity)
        self._attached = [ATTACHED[lang] for lang in familiarity.langs if lang in ATTACHED]

    def __call__(self, chunk: str) -> list[Token]:
        if chunk.isascii() and chunk.isalpha():
            return self._word(chunk, 0)
        if "&" in chunk and _ENTITY.search(chunk):
            return self._decoded(chunk)
        return self._mixed(chunk)

    def spaced(self, letters: str) -> list[Token]:
        """The words in letters that stood apart. The first or last may be a word itself, as in "a z o r p"."""
        key, size = fold(letters), len(letters)
        if not 3 <= size == len(key) <= LONGEST_WORD or not any(map(str.isalpha, key)):
            return []
        for first, last in product((0, 1, 2, 3), (size, size - 1)):
            word = key[first:last]
            if len(word) > 2 and _LONE_LETTERS.issuperset(key[:first] + key[last:]):
                if word in self._words:
                    return [Token(first, last, word, BIT["spaced"])]
                if not word.isalpha() and (found := self._disguises.read(word)):
                    return [Token(first, last, found[0], found[1] | BIT["spaced"])]
        cuts = self._compounds.split_hashtag(key) if size > 6 else []
        return [Token(first, last, key[first:last], BIT["spaced"]) for first, last in pairwise(cuts)]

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
            Token(places[start], places[end], key, rules | BIT["entity"] * (places[end] - places[start] != end - start))
            for start, end, key, rules in self._mixed("".join(text) + chunk[at:])
        ]

    def _mixed(self, chunk: str) -> list[Token]:
        tokens: list[Token] = []
        at = 0
        for stretch in _STRETCH.finditer(chunk):
            start, end = stretch.span()
            if at < start:
                tokens += self._plain(chunk, at, start)
            tokens += [Token(start, end, "")] if stretch["link"] else self._run(chunk, start, end)
            at = end
        return tokens + self._plain(chunk, at, len(chunk)) if at < len(chunk) else tokens

    def _run(self, chunk: str, start: int, end: int) -> list[Token]:
        run = chunk[start:end]
        if run.isascii() and run.isalpha():
            return self._word(run, start)
        if len(run) <= LONGEST_WORD and not run.isalnum():
            for first, last in _trimmings(run):
                if found := self._hidden_word(run[first:last]):
                    token = Token(start + first, start + last, *found)
                    return [*self._plain(chunk, start, token.start), token, *self._plain(chunk, token.end, end)]
        if run[0] == "@" and (handle := re.match(r"@\w+", run)):
            return [Token(start, start + handle.end(), ""), *self._plain(chunk, start + handle.end(), end)]
        return self._plain(chunk, start, end)

    def _hidden_word(self, written: str) -> tuple[str, int] | None:
        """A term broken up by symbols, invisible characters, dots or hyphens."""
        key = fold(written)
        rules = BIT["invisible"] * has_invisible(written)
        pieces = _SEPARATOR.split(key)
        if len(pieces) > 1:
            key = "".join(pieces)
            # "z.o.r.p" and "zo-rp" are one word. "he-man" and "to.me" are two, and "1.488" is a number.
            is_spelt = len(pieces) > 2 and len(key) == len(pieces)
            is_words = all(self._familiarity.zipf(piece) > COMMON + 1 for piece in pieces)
            if not any(map(str.isalpha, key)) or not (is_spelt or len(key) > 3):
                return None
            if is_words and not is_spelt and not (len(pieces) == 2 and "." not in written and len(key) > 6):
                return None
            rules |= BIT["spaced"] if is_spelt or not is_words else BIT["variant"]
        if key.isalpha():
            if rules and key in self._words:
                return key, rules
            if len(pieces) > 1 or not rules:
                return None
        found = self._disguises.read(key) if "'" not in key and not (key.isalnum() and not rules) else None
        return found and (found[0], found[1] | rules)

    def _plain(self, chunk: str, start: int, end: int) -> list[Token]:
        tokens: list[Token] = []
        in_hashtag = False
        for found in TOKEN.finditer(chunk, start, end):
            if word := found["word"]:
                tokens += (self._hashtag if in_hashtag else self._word)(word, found.start())
            elif symbol := found["symbol"]:
                tokens.append(Token(*found.span(), symbol_key(symbol)))
                in_hashtag = symbol == "#"
        return tokens

    def _word(self, word: str, at: int, rules: int = 0) -> list[Token]:
        key, end = fold(word), at + len(word)
        if has_invisible(word):
            rules |= BIT["invisible"]
        if key in self._known or self._familiarity.zipf(key) >= COMMON:
            return [Token(at, end, key, rules)]
        if self._attached and (tokens := self._detach(word, at, rules)):
            return tokens
        if found := self._disguises.read(key):
            return [Token(at, end, found[0], found[1] | rules)]
        if self._compounds.may_hold_term(key):
            if stem := self._compounds.stem(key):
                return [Token(at, end, stem, rules | BIT["compound"])]
            if len(key) == len(word) and (cut := self._compounds.split_word(key)):
                rules |= BIT["glued"]
                return [Token(at, at + cut, key[:cut], rules), Token(at + cut, end, key[cut:], rules)]
        return [Token(at, end, key, rules)]

    def _detach(self, word: str, at: int, rules: int) -> list[Token]:
        """A term and the particles written onto it, trying the longest term first."""
        for cut in range(len(word) - 1, max(0, len(word) - 12), -1):
            key, ending = fold(word[:cut]), fold(word[cut:])
            if key in self._known and any(
                cut >= shortest and endings.fullmatch(ending) for shortest, endings in self._attached
            ):
                return [Token(at, at + cut, key, rules | BIT["particle"]), Token(at + cut, at + len(word), ending)]
        return []

    def _hashtag(self, word: str, at: int) -> list[Token]:
        rules = BIT["hashtag"]
        key = fold(word)
        if key in self._known or not key.isascii() or len(key) != len(word):
            return self._word(word, at, rules)
        words = list(_HASHTAG_WORD.finditer(word))
        if len(words) > 1 and not word.islower() and not word.isupper():
            return [token for part in words for token in self._word(part[0], at + part.start(), rules)]
        tokens = self._word(word, at, rules)
        if tokens[0].rules == rules and (cuts := self._compounds.split_hashtag(key)):
            return [Token(at + first, at + last, key[first:last], rules) for first, last in pairwise(cuts)]
        return tokens


def _trimmings(run: str) -> Iterator[tuple[int, int]]:
    """The spans of a run that could be the word, since symbols at its ends may be only punctuation."""
    first, last = len(run) - len(run.lstrip("#!?+|")), len(run.rstrip("!?#%+|"))
    if run[last - 2 : last] in ("'s", "’s"):
        last -= 2
    yield first, last
    inner = run[first:last]
    if inner != inner.strip("*"):
        yield first + len(inner) - len(inner.lstrip("*")), first + len(inner.rstrip("*"))
