"""Usage labels, and the other small vocabularies that describe a sense."""

import re
from collections.abc import Iterable
from typing import Literal

LOADED = ("slur", "derogatory", "offensive", "coded")
LABELS = (*LOADED, "vulgar", "slang", "reclaimed", "identity", "dated")
QUALIFIERS = ("usually", "often", "sometimes", "mildly")

# How often its word has a sense, where the source says. "obsolete" is too old to be meant.
Frequency = Literal["", "main", "common", "rare", "very rare", "obsolete"]

# What a sense is about: a dictionary meaning, an ontology's entity that bears on our subject, one that does not,
# or the title of a work or event.
Kind = Literal["word", "concept", "general", "title"]

_LOADED = frozenset(LOADED)
_OTHER_NAMES = {
    "pejorative": "derogatory",
    "disparaging": "derogatory",
    "insult": "derogatory",
    "dog whistle": "coded",
    "dogwhistle": "coded",
    "profanity": "vulgar",
}


def parse_labels(written: Iterable[str]) -> tuple[tuple[str, ...], str]:
    """Labels as people write them ("Sometimes pejorative", "ethnic slur") as our labels and a qualifier."""
    labels, qualifier = set(), ""
    for text in written:
        words = re.findall(r"\w+", text.casefold())
        if words and words[0] in QUALIFIERS:
            qualifier = words.pop(0)
        name = "slur" if words[-1:] == ["slur"] else " ".join(words)
        name = _OTHER_NAMES.get(name, name)
        if name not in LABELS:
            raise ValueError(f"{text!r} is not a label; choose from {', '.join(LABELS)}")
        labels.add(name)
    return in_order(labels), qualifier


def in_order(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(labels), key=LABELS.index))


def is_loaded(labels: Iterable[str]) -> bool:
    return not _LOADED.isdisjoint(labels)
