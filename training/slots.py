"""Gaps in real sentences, each labelled by what filled it: a thing, an insult for people, or a group's name.

The word itself is taken out, so what is learnt holds for words that were never seen.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from enrich.context import INSULT, USES, Rows, windows
from enrich.index import Index
from enrich.readings import Reading
from enrich.stream import Stream
from kg.sources.wiktionary.records import Record
from training.corpora import Text

MOST_OF_A_WORD = {"thing": 16, "insult": 400, "group": 250}
# Priors describe everyday English, so the evidence must be measured against everyday sentences.
HOSTILE_THINGS = 0.15

_PERSON = re.compile(r"\b(?:person|people|one who|someone|man|woman|boy|girl|member|individual|who)\b", re.IGNORECASE)


class Slot(NamedTuple):
    word: str
    use: int
    window: Rows
    reading: Reading | None


def slots(texts: list[Text], dictionary: list[Record], index: Index, row: Callable[[str], int]) -> list[Slot]:
    things = _things(dictionary, index)
    found: dict[tuple[str, str, bool], list[Slot]] = defaultdict(list)
    stream = Stream(index, row)
    for text in texts:
        tokens = stream.read(text.text)
        is_hostile = text.corpus == "hatexplain" or INSULT in tokens.rows
        every = np.arange(len(tokens.rows))
        around = windows(tokens.rows, np.zeros_like(tokens.rows), every, every + 1)
        for start, end, window in zip(tokens.starts.tolist(), tokens.ends.tolist(), around, strict=True):
            word = text.text[start:end].lower()
            reading = index.reading((word,), word) if (word,) in index.patterns.ways else None
            for use in _use(word, reading, word in things, text, start):
                if use != "thing" or not is_hostile or random.random() < HOSTILE_THINGS:
                    found[word, use, text.corpus == "wiktionary"].append(Slot(word, USES.index(use), window, reading))
    return [
        slot for (_, use, _), some in found.items() for slot in random.sample(some, min(len(some), MOST_OF_A_WORD[use]))
    ]


def _use(word: str, reading: Reading | None, is_thing: bool, text: Text, start: int) -> Iterator[str]:
    is_marked = text.marked is not None and start in text.marked
    share = reading.loaded_share if reading else 0
    lead = reading.options[0] if reading else None
    if lead and share > 0.9:
        if is_marked or (text.marked is None and lead.ranked and "reclaimed" not in lead.ranked.labels):
            yield "insult"
    elif lead and lead.ranked and "identity" in lead.ranked.labels:
        yield "group"
    elif share > 0.004 and is_marked and text.marked and len(text.marked) < 30 + len(word):
        yield "insult"  # a word with both kinds of sense, which raters singled out
    elif (
        is_thing
        and not is_marked
        and share < (0.1 if text.marked is not None or text.corpus == "wiktionary" else 0.004)
    ):
        yield "thing"


def _things(dictionary: list[Record], index: Index) -> set[str]:
    """Nouns, with their plurals, whose first meaning is not a kind of person."""
    things, seen = set(), set()
    for record in dictionary:
        if record.word not in seen and record.pos == "noun" and not _PERSON.search(record.senses[0].glosses[-1]):
            things |= {record.word, *(form.form for form in record.forms)}
        seen.add(record.word)
    return {word for word in things if 2.3 < index.familiarity.zipf(word) < 5.2}
