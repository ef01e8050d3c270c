"""Reading one word of a post as the word or words that were meant."""

import re
from itertools import pairwise, product

from enrich.compounds import Compounds
from enrich.disguises import LONGEST_WORD, Disguises, unleeted
from enrich.familiarity import COMMON, Familiarity
from enrich.folding import fold, has_invisible
from enrich.inflections import ATTACHED
from enrich.rules import BIT
from enrich.slips import Guess
from enrich.vocabulary import Vocabulary

# Its start, its end, the folded word that was meant, and the rules that led there.
Token = tuple[int, int, str, int]

_LONE_LETTERS = frozenset("aiur")
_SEPARATOR = re.compile(r"[-._]")
_HASHTAG_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^A-Za-z]+")


class Spellings:
    def __init__(self, vocabulary: Vocabulary, familiarity: Familiarity) -> None:
        self._known = vocabulary.numbers
        self._words = vocabulary.words
        self._targets = vocabulary.targets
        self._phrases = vocabulary.phrases
        self._zipfs = familiarity.zipfs
        self._common = familiarity.common
        self._disguises = Disguises(vocabulary, familiarity)
        self._compounds = Compounds(vocabulary.targets, vocabulary.taboo, familiarity)
        self._attached = [ATTACHED[lang] for lang in familiarity.langs if lang in ATTACHED]

    def word(self, word: str, at: int, rules: int = 0) -> list[Token]:
        """`word` is letters and digits, and starts at `at`."""
        key, end = fold(word), at + len(word)
        if len(key) != len(word) and has_invisible(word):
            rules |= BIT["invisible"]
        if key in self._common or key in self._known:
            return [(at, end, key, rules)]
        if self._attached and (tokens := self._detach(word, at, rules)):
            return tokens
        if found := self._disguises.read(key):
            return [(at, end, found[0], found[1] | rules)]
        if not key.isalpha() and (plain := unleeted(key)):
            tokens = self._leet_compound(plain, at, rules | BIT["leet"]) if len(key) == len(word) else []
        else:
            tokens = self._compound(key, at, end, rules) if self._compounds.may_hold_term(key) else []
        return tokens or [(at, end, key, rules)]

    def _compound(self, key: str, at: int, end: int, rules: int) -> list[Token]:
        if stem := self._compounds.stem(key):
            return [(at, end, stem, rules | BIT["compound"])]
        if len(key) == end - at and (cut := self._compounds.split_word(key)):
            rules |= BIT["glued"]
            return [(at, at + cut, key[:cut], rules), (at + cut, end, key[cut:], rules)]
        return []

    def _leet_compound(self, plain: str, at: int, rules: int) -> list[Token]:
        """Digits are read as letters only if a further rule then finds a term."""
        tokens = self.word(plain, at, rules) if self._compounds.may_hold_term(plain) else []
        return tokens if tokens and tokens[0][3] != rules else []

    def hashtag(self, word: str, at: int) -> list[Token]:
        rules, key = BIT["hashtag"], fold(word)
        if not word.isascii():
            return self.word(word, at, rules)
        if key in self._common or key in self._known:
            return [(at, at + len(word), key, rules)]
        parts = _HASHTAG_WORD.findall(word)
        # A short tag may be one term in disguise; a long one is several words.
        is_short = len(word) < 12 and (len(parts) == 1 or not word.isalpha())
        tokens = self.word(word, at, rules) if is_short else [(at, at + len(word), key, rules)]
        if tokens[0][3] != rules:
            return tokens
        if len(parts) == 1:
            cuts = self._compounds.split_hashtag(key)
            return [(at + first, at + last, key[first:last], rules) for first, last in pairwise(cuts)] or tokens
        tokens = []
        for part in parts:
            tokens += self.hashtag(part, at)
            at += len(part)
        return tokens

    def spaced(self, letters: str) -> list[Token]:
        """The words in letters that stood apart. The first or last may be a word itself, as in "a z o r p"."""
        key, size = fold(letters), len(letters)
        if not 3 <= size == len(key) <= LONGEST_WORD or not any(map(str.isalpha, key)):
            return []
        for first, last in product((0, 1, 2, 3), (size, size - 1)):
            word = key[first:last]
            if len(word) > 2 and _LONE_LETTERS.issuperset(key[:first] + key[last:]):
                if word in self._words:
                    return [(first, last, word, BIT["spaced"])]
                if not word.isalpha() and (found := self._disguises.read(word)):
                    return [(first, last, found[0], found[1] | BIT["spaced"])]
        cuts = self._compounds.split_hashtag(key) if size > 6 else []
        return [(first, last, key[first:last], BIT["spaced"]) for first, last in pairwise(cuts)]

    def broken(self, written: str) -> Guess | None:
        """A term broken up by symbols, invisible characters, dots or hyphens."""
        key = fold(written)
        rules = BIT["invisible"] * has_invisible(written)
        if "'" in key or (key[:1] == "!" and key[1:] in self._known) or (key.isalnum() and not rules):
            return None
        if len(pieces := _SEPARATOR.split(key)) > 1:
            key = "".join(pieces)
            is_ordinary = key.isalpha() and key not in self._targets and len(key) > len(pieces)
            if is_ordinary or not (joined := self._joining_rule(pieces, written)):
                return None
            rules |= joined
        if key in self._words:
            return key, rules
        found = self._disguises.read(key) if len(pieces) == 1 or not key.isalpha() else None
        return found and (found[0], found[1] | rules)

    def _joining_rule(self, pieces: list[str], written: str) -> int:
        """ "z.o.r.p", "zo-rp" and "lamp-head" are one word each; "to.me" is two, and "1.488" is a number."""
        size = sum(map(len, pieces))
        if not any(map(str.isalpha, written)) or size < 3 or not all(pieces) or tuple(pieces) in self._phrases:
            return 0
        if size == len(pieces):
            return BIT["spaced"]
        zipfs = [self._zipfs.get(piece, 0) for piece in pieces]
        if min(zipfs) > COMMON and size > 5:
            return BIT["variant"] * ("." not in written)
        is_everyday = min(zipfs) > 5 or self._zipfs.get("".join(pieces), 0) > COMMON + 1.5
        return BIT["spaced"] * (size > 3 and not is_everyday)

    def _detach(self, word: str, at: int, rules: int) -> list[Token]:
        """A term and the particles written onto it, trying the longest term first."""
        for cut in range(len(word) - 1, max(0, len(word) - 12), -1):
            key, ending = fold(word[:cut]), fold(word[cut:])
            fits = (cut >= shortest and endings.fullmatch(ending) for shortest, endings in self._attached)
            if key in self._known and any(fits):
                return [(at, at + cut, key, rules | BIT["particle"]), (at + cut, at + len(word), ending, 0)]
        return []
