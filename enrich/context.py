"""The context model: what the words around a term say of its topic and of how it is being used.

`training/` makes the model's file. The model sees folded words only: no letter case, punctuation or post length.
"""

import functools
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.int32]

MODEL_FILE = Path(__file__).with_name("context.npz")

# Rows that stand for no one word. UNKNOWN also serves for dialect and reclaimed words, which must tell nothing.
OUTSIDE, UNKNOWN, GROUP, INSULT = range(4)
NEAR = 3  # words on each side whose order matters
FAR = 12  # words on each side that count at all
USES = ("thing", "insult", "group")


class Weights(NamedTuple):
    """`topics` and `traits` have a row for each word. `mix` weighs topic and use against a sense's prior."""

    topics: NDArray[np.int8]
    traits: Floats
    tones: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats
    mix: Floats


class ContextModel:
    def __init__(self, rows: dict[str, int], weights: Weights) -> None:
        self.rows = rows
        self.weights = weights

    def sense_topic(self, rows: Iterable[int]) -> Floats:
        """The topic of a definition and its examples. Each word counts once."""
        return _unit(self.weights.topics[sorted(set(rows))].sum(0, dtype=np.float64))

    def topics(self, windows: Rows) -> Floats:
        return _unit(self.weights.topics[windows].sum(1, dtype=np.int16).astype(np.float64))

    def uses(self, windows: Rows) -> Floats:
        """For each window, the log-odds that the gap holds each of USES rather than a thing."""
        weights = self.weights
        near = weights.traits[windows[:, FAR - NEAR : FAR + NEAR]].reshape(len(windows), -1)
        tone = weights.tones[windows].sum(1) / np.sqrt((windows > GROUP).sum(1, keepdims=True) + 4)
        hidden = np.maximum(np.hstack([near, tone]) @ weights.hidden + weights.hidden_bias, 0)
        logits: Floats = hidden @ weights.output + weights.output_bias
        return logits - logits[:, :1]


def windows(rows: Rows, posts: Rows, firsts: Rows, lasts: Rows) -> Rows:
    """The FAR words before and after each span of tokens, within its post. Negative rows are not words."""
    is_word = rows >= 0
    before = np.concatenate([[0], is_word.cumsum()])
    edge = np.zeros(FAR, np.int32)
    words, owners = (np.concatenate([edge, column[is_word], edge]) for column in (rows, posts + 1))
    steps = np.arange(FAR)
    places = np.hstack([before[firsts, None] + steps, before[lasts, None] + FAR + steps])
    return np.where(owners[places] == posts[firsts, None] + 1, words[places], OUTSIDE).astype(np.int32)


@functools.cache
def load_model() -> ContextModel:
    with np.load(MODEL_FILE) as file:
        words = file["words"].tobytes().decode().split("\n")
        # Double precision keeps a post's scores the same whatever batch it is in.
        arrays = [file[name] if name == "topics" else file[name].astype(np.float64) for name in Weights._fields]
        return ContextModel(dict(zip(words, file["rows"].tolist(), strict=True)), Weights(*arrays))


def _unit(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.maximum(np.sqrt(np.square(vectors).sum(-1, keepdims=True)), 1e-9)
    return unit
