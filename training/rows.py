"""Which row of the model each word gets. This is where words that must tell nothing are silenced."""

import csv
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from enrich.context import GROUP, INSULT, UNKNOWN
from enrich.index import Index
from enrich.ranking import ROLES

FIRST_WORD_ROW = INSULT + 1
# Words this close to the name of a group ("Islamic", "Turkish", "mosque") would stand in for that name.
NEAR_A_GROUP = 0.62


def assign_rows(words: list[str], vectors: NDArray[np.float32], index: Index) -> dict[str, int]:
    roles = [index.role(word) if word in index.vocabulary.words else None for word in words]
    names = [place for place, word in enumerate(words) if roles[place] == "group" and _names_only_a_group(word, index)]
    nearness = (vectors @ vectors[names].T).max(1)
    rows = {}
    for place, (word, role) in enumerate(zip(words, roles, strict=True)):
        is_stand_in = nearness[place] > NEAR_A_GROUP and index.familiarity.zipf(word) < 4.8
        rows[word] = ROLES[role] if role else UNKNOWN if is_stand_in else FIRST_WORD_ROW + place
    rows["people"] = GROUP
    with Path(__file__).with_name("dialect.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            rows.update(dict.fromkeys(row["spellings"].split(), rows[row["standard"]]))
    return rows


def _names_only_a_group(word: str, index: Index) -> bool:
    reading = index.reading((word,), word)
    return bool(reading and (lead := reading.options[0].ranked) and "identity" in lead.labels)
