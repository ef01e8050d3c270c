"""Topic vectors: each word's own vector, blended with those of the words that define it."""

import re

import numpy as np
from numpy.typing import NDArray

from kg.sources.wiktionary.records import Record
from training.rows import FIRST_WORD_ROW

SIZE = 128
DEFINITIONS_SHARE = 0.6
FIRST_SENSES = 4

Vectors = NDArray[np.float32]


def topic_vectors(vectors: Vectors, zipfs: Vectors, rows: dict[str, int], dictionary: list[Record]) -> NDArray[np.int8]:
    def rows_of(words: list[str]) -> list[int]:
        return [rows[word] for word in words if rows.get(word, 0) >= FIRST_WORD_ROW]

    importance = (1 / (1 + 10 ** (0.8 * (zipfs - 5.3))))[:, None]  # common words say little about a topic
    weighted = vectors * importance
    defined = np.zeros_like(vectors)
    for record in dictionary:
        if heads := rows_of([record.word.lower(), *(form.form for form in record.forms)]):
            senses = [sense for sense in record.senses[:FIRST_SENSES] if {"obsolete", "archaic"}.isdisjoint(sense.tags)]
            text = " ".join((sense.raw_glosses or sense.glosses)[-1] for sense in senses)
            defined[heads] += weighted[rows_of(re.findall("[a-z]+", text.lower()))].sum(0)
    defined = _unit(defined)
    has_definition = defined.any(1)
    defined[has_definition] -= defined[has_definition].mean(0)
    blended = _unit(vectors + DEFINITIONS_SHARE * _unit(defined))
    axes = np.linalg.svd(blended[::3], full_matrices=False)[2][:SIZE]
    topics = blended @ axes.T * importance
    # Coarse steps lose nothing that matters, and halve the file.
    return np.round(topics * 100 / np.median(np.linalg.norm(topics, axis=1))).astype(np.int8)


def _unit(vectors: Vectors) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
