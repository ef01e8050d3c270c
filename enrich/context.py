"""The context model: what the words around a term say of its topic and of how it is being used.

`training/` makes the model's file. The model sees folded words only: no letter case, punctuation or post length.
"""

import functools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.int32]
Whole = NDArray[np.float32]  # whole numbers, which add up exactly in any order

MODEL_FILE = Path(__file__).with_name("context.npz")

# Rows that stand for no one word. GROUP is any name for a group, reclaimed ones too; it acts as "people" does.
OUTSIDE, UNKNOWN, GROUP, INSULT = range(4)
NEAR = 3  # words on each side whose order matters
AROUND = 10  # words on each side that set the tone
FAR = 20  # words on each side that set the topic
_LENGTH = 100  # of a topic vector
_VAGUE = 2 * _LENGTH  # added to a window's length, so that a few empty words are like no topic
_MOST_USE = 2.2  # word order alone never proves an insult: "these X are awful" is said of food too
USES = ("thing", "insult", "group")

_EVERY_WORD = np.ones(2 * FAR, np.float32)
_SCALES = np.array([_LENGTH, _LENGTH**2], np.float64)


class Weights(NamedTuple):
    """The first five have a row for each word. `mix` weighs the evidence for a plain and a loaded sense."""

    topics: NDArray[np.int8]
    classes: NDArray[np.uint8]
    hostility: Floats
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

    def sense_topic(self, rows: set[int]) -> Whole:
        """The topic of a definition and its examples. Each word counts once."""
        total = np.add.reduce(self.weights.topics.take(list(rows), 0).astype(np.float64))
        topic: Whole = np.rint(total * _LENGTH / max(math.sqrt(total @ total), 1)).astype(np.float32)
        return topic

    def likeness(self, windows: Rows, topics: Whole) -> Floats:
        """For each window and each of its senses' topics: how like it the whole window is, and its likest word."""
        words = self.weights.topics.take(windows, 0).astype(np.float32)
        total = (_EVERY_WORD @ words).astype(np.float64)
        # Words come first here because numpy is several times quicker at reducing the first axis.
        products = (words @ topics.mT).transpose(1, 0, 2).copy()
        likeness = np.empty((*topics.shape[:2], 2))
        likeness[..., 0] = np.add.reduce(products) / np.sqrt(np.vecdot(total, total) + _VAGUE**2)[:, None]
        likeness[..., 1] = np.maximum.reduce(products)
        return likeness / _SCALES

    def tone(self, windows: Rows) -> tuple[Floats, Floats]:
        """For each window: the log-odds that the gap holds each of USES rather than a thing; and its hostility.

        Hostility is how much of it is words that raters give as their reason. A group's name is never one.
        """
        weights = self.weights
        sums = np.add.reduce(self._by_word.take(windows[:, FAR - AROUND : FAR + AROUND].T, 0))
        means = sums[:, :-2] / np.sqrt(sums[:, -2:-1] + 4)
        near = weights.traits.take(windows[:, FAR - NEAR : FAR + NEAR], 0).reshape(len(windows), -1)
        hidden = np.maximum(np.concatenate([near, means[:, :-1]], 1) @ weights.hidden + weights.hidden_bias, 0)
        logits = hidden @ weights.output + weights.output_bias
        return np.minimum(logits - logits[:, :1], _MOST_USE) * np.sign(sums[:, -1:]), means[:, -1]

    @functools.cached_property
    def _by_word(self) -> Floats:
        """What is added up around a term: tones, hostility, a count of known words, and a count of all."""
        rows = np.arange(len(self.weights.tones))
        return np.column_stack([self.weights.tones, self.weights.hostility, rows > GROUP, rows > OUTSIDE])


def windows(rows: Rows, spans: Sequence[tuple[int, int, int, int]]) -> Rows:
    """The FAR words before and after each span of tokens, within its post. Negative rows are not words.

    A span is its post's first token, its own first, the token after its last, and the one after its post's last.
    """
    places = (rows >= 0).nonzero()[0]
    words, side = rows.take(places).tobytes(), FAR * rows.itemsize
    packed = [  # zeros are OUTSIDE
        words[max(top, first - side) : first].rjust(side, b"\0")
        + words[last : min(end, last + side)].ljust(side, b"\0")
        for top, first, last, end in (places.searchsorted(spans) * rows.itemsize).tolist()
    ]
    return np.frombuffer(b"".join(packed), rows.dtype).reshape(-1, 2 * FAR)


@functools.cache
def load_model() -> ContextModel:
    with np.load(MODEL_FILE) as file:
        words = file["words"].tobytes().decode().split("\n")
        # Double precision keeps a post's scores the same whatever batch it is in.
        arrays = [
            file[name] if name in ("topics", "classes") else file[name].astype(np.float64) for name in Weights._fields
        ]
        return ContextModel(dict(zip(words, file["rows"].tolist(), strict=True)), Weights(*arrays))
