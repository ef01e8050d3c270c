"""Regular inflections, for terms whose source lists none. All words are folded."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

Inflections = Iterator[tuple[str, str]]  # each a word and the rule that made it

_SHORT_SYLLABLE = re.compile(r"(?:^|[^aeiou])[aeiou][bdfgklmnprstvz]$")
_GREEK_ENDINGS = {
    "οσ": ("ου ο ε", "οι ων ουσ"),
    "ασ": ("α", "εσ ων αδεσ αδων"),
    "ησ": ("η", "εσ ων ηδεσ ηδων"),
    "α": ("ασ", "εσ ων"),
    "η": ("ησ", "εσ ων"),
    "ο": ("ου", "α ων"),
    "ι": ("ιου", "ια ιων"),
}
# Endings that are written onto a word without changing it: a plural, then up to two particles.
_KOREAN = (
    "이|가|은|는|을|를|의|에|에서|에게|에게서|한테|한테서|께|도|만|과|와|랑|이랑|하고|로|으로|보다|처럼|같이|같은|까지|부터|마저|조차"
    "|끼리|이나|나|이라고|라고|이라는|라는|이란|이라|이다|이야|이냐|이네|이지|이고|이면|이니까|인가|인데|입니다|이에요|예요|아|야"
)
_SINHALA = "ට|ගේ|ගෙ|ගෙන්|ත්|ව|යි"


class Attached(NamedTuple):
    shortest_word: int
    endings: re.Pattern[str]


ATTACHED = {
    "ko": Attached(1, re.compile(f"들?(?:{_KOREAN}){{0,2}}")),
    "si": Attached(3, re.compile(f"(?:ලා|ල(?=ට|ග))?(?:{_SINHALA}){{0,2}}")),
}


def inflect(word: str, pos: str, lang: str) -> Inflections:
    """An empty `pos` is unknown, so the word may be a noun or a verb."""
    if lang in _LANGUAGES and len(word) > 1 and word.isalpha():
        yield from _LANGUAGES[lang](word, pos)


def _english(word: str, pos: str) -> Inflections:
    before_vowel = word[:-1] + "i" if word[-1] == "y" and word[-2] not in "aeiou" else word.removesuffix("e")
    stems = [word + word[-1]] if _SHORT_SYLLABLE.search(word[-3:]) else [before_vowel]
    if len(word) > 5 and stems != [before_vowel]:  # an unstressed last syllable does not double
        stems.append(word)
    if pos in ("", "noun", "verb", "name", "phrase"):
        rule = "inflection" if pos == "verb" else "plural"
        needs_e = word.endswith(("s", "x", "z", "ch", "sh")) or (word[-1] == "y" and before_vowel[-1] == "i")
        yield (before_vowel + "es" if needs_e else word + "s"), rule
        if word.endswith("o"):
            yield word + "es", rule
        if word.endswith("man") and pos != "verb":
            yield word[:-3] + "men", rule
    if pos in ("", "verb"):
        for stem in stems:
            yield stem + "ed", "inflection"
            yield (word if word[-1] == "y" else stem) + "ing", "inflection"
    if pos == "adj" and len(word) > 3:
        yield from ((stem + ending, "inflection") for stem in stems for ending in ("er", "est"))


def _dutch(word: str, pos: str) -> Inflections:
    if _SHORT_SYLLABLE.search(word) and not word.endswith(("er", "el", "en", "ig")):
        stem = word + word[-1]
    else:
        stem = re.sub(r"([aeou])\1([^aeiou])$", r"\1\2", word)
    stems = dict.fromkeys([stem, re.sub("f$", "v", re.sub("s$", "z", stem))])
    if pos in ("", "noun", "name", "phrase"):
        yield word + "s", "plural"
        yield from ((stem.removesuffix("e") + "en", "plural") for stem in stems)
        yield from ((word + ending, "inflection") for ending in ("je", "jes", "tje", "tjes"))
    if pos in ("", "adj"):
        yield from ((stem + "e", "inflection") for stem in stems)


def _greek(word: str, pos: str) -> Inflections:
    for ending, (singular, plural) in _GREEK_ENDINGS.items():
        if word.endswith(ending) and len(word) > 4 and pos in ("", "noun", "adj", "name"):
            stem = word.removesuffix(ending)
            yield from ((stem + other, "inflection") for other in singular.split())
            yield from ((stem + other, "plural") for other in plural.split())


_LANGUAGES: dict[str, Callable[[str, str], Inflections]] = {"en": _english, "nl": _dutch, "el": _greek}
