"""Sorting words into things, people and the few classes that enrich/frames.py reads."""

import re

from kg.sources.wiktionary.records import Record

_PERSON = re.compile(
    r"(?:an? |the )?(?:\w+ )?(?:person|people|man|woman|supporter|inhabitant|child)\b|(?:one|someone|somebody) who\b",
    re.IGNORECASE,
)
_MAYBE_PERSON = re.compile(r"\b(?:person|people|someone|man|woman|boy|girl|member|individual|who)\b", re.IGNORECASE)

_CLOSED = {
    "P": "people folks guys",
    "Y": "you he she",
    "c": "is are was were am be isn't aren't",
    "s": "'s",
    "d": "a an all just such nothing but bunch pack of like",
    "a": "the really truly so basically literally simply only not no fucking damn",
    "-": "and or that who which in on at to for from with by as if when because i we they it this there have will can",
}


def word_classes(dictionary: list[Record]) -> dict[str, str]:
    """A letter for each word, by its first meaning. Of nouns, n is surely a thing and ? may not be."""
    classes: dict[str, str] = {}
    for record in dictionary:
        gloss = record.senses[0].glosses[-1]
        kind = "a" if record.pos == "adj" else "-"
        if record.pos == "noun":
            kind = "P" if _PERSON.match(gloss) and "historical" not in record.senses[0].tags else "?"
            kind = "n" if kind == "?" and not _MAYBE_PERSON.search(gloss) else kind
        for word in (record.word, *(form.form for form in record.forms)):
            classes.setdefault(word, kind)
    return classes | {word: kind for kind, words in _CLOSED.items() for word in words.split()}
