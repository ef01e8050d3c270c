"""Gaps in real sentences, each labelled by what filled it: a thing, an insult for people, or a neutral word for them.

The word itself is taken out, so what is learnt holds for words that were never seen.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from enrich.context import INSULT, USES, Rows, windows
from enrich.index import Index
from enrich.readings import Reading
from enrich.stream import Stream
from training.corpora import Text

MOST_OF_A_WORD = {"thing": 60, "insult": 800, "group": 400}
# Priors describe everyday English, so the evidence must be measured against everyday sentences.
HOSTILE_THINGS = 0.15


class Slot(NamedTuple):
    word: str
    use: int
    window: Rows
    reading: Reading | None


def slots(texts: list[Text], classes: dict[str, str], index: Index, row: Callable[[str], int]) -> list[Slot]:
    found: dict[tuple[str, str, bool], list[Slot]] = defaultdict(list)
    stream = Stream(index, row)
    for text in texts:
        tokens = stream.read(text.text)
        is_hostile = text.corpus == "hatexplain" or INSULT in tokens.rows
        count = len(tokens.rows)
        around = windows(tokens.rows, [(0, at, at + 1, count) for at in range(count)])
        for start, end, window in zip(tokens.starts.tolist(), tokens.ends.tolist(), around, strict=True):
            word = text.text[start:end].lower()
            reading = index.reading((word,), word) if (word,) in index.patterns.ways else None
            kind = classes.get(word, "") if 2.3 < index.familiarity.zipf(word) < 5.3 else ""
            for use in _use(reading, kind, text, start, len(word)):
                if use != "thing" or not is_hostile or random.random() < HOSTILE_THINGS:
                    found[word, use, text.corpus == "wiktionary"].append(Slot(word, USES.index(use), window, reading))
    return [
        slot for (_, use, _), some in found.items() for slot in random.sample(some, min(len(some), MOST_OF_A_WORD[use]))
    ]


def _use(reading: Reading | None, kind: str, text: Text, start: int, size: int) -> Iterator[str]:
    is_marked = text.marked is not None and start in text.marked
    share = reading.loaded_share if reading else 0
    lead = reading.options[0] if reading else None
    if lead and share > 0.9:
        if is_marked or (text.marked is None and lead.ranked and "reclaimed" not in lead.ranked.labels):
            yield "insult"
    elif lead and lead.ranked and "identity" in lead.ranked.labels:
        yield "group"
    elif share > 0.004 and is_marked and text.marked and len(text.marked) < 30 + size:
        yield "insult"  # a word with both kinds of sense, which raters singled out
    elif (
        kind == "n"
        and not is_marked
        and share < (0.1 if text.marked is not None or text.corpus == "wiktionary" else 0.004)
    ):
        yield "thing"
    elif kind == "P":
        yield "group"
