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

    def sense_topic(self, rows: Iterable[int]) -> Whole:
        """The topic of a definition and its examples. Each word counts once."""
        total = self.weights.topics.take(list(set(rows)), 0).sum(0, dtype=np.float64)
        topic: Whole = np.round(total * _LENGTH / max(np.sqrt(total @ total), 1)).astype(np.float32)
        return topic

    def likeness(self, windows: Rows, topics: Whole) -> Floats:
        """For each window and each of its senses' topics: how like it the whole window is, and its likest word."""
        words = self.weights.topics.take(windows, 0).astype(np.float32)
        products = topics @ words.transpose(0, 2, 1)
        total = (np.ones(2 * FAR, np.float32) @ words).astype(np.float64)
        size = np.sqrt(np.einsum("ij,ij->i", total, total) + _VAGUE**2)[:, None]
        whole, likest = products.sum(2, dtype=np.float64) / size, products.max(2).astype(np.float64) / _LENGTH
        likeness: Floats = np.stack([whole, likest], 2) / _LENGTH
        return likeness

    def hostility(self, windows: Rows) -> Floats:
        """How much of each window is words that raters give as their reason. A group's name is never one."""
        around = windows[:, FAR - AROUND : FAR + AROUND]
        hostility: Floats = self.weights.hostility[around].sum(1) / np.sqrt((around > GROUP).sum(1) + 4)
        return hostility

    def uses(self, windows: Rows) -> Floats:
        """For each window, the log-odds that the gap holds each of USES rather than a thing."""
        weights = self.weights
        near = weights.traits.take(windows[:, FAR - NEAR : FAR + NEAR], 0).reshape(len(windows), -1)
        around = windows[:, FAR - AROUND : FAR + AROUND]
        tone = weights.tones.take(around, 0).sum(1) / np.sqrt((around > GROUP).sum(1, keepdims=True) + 4)
        hidden = np.maximum(np.hstack([near, tone]) @ weights.hidden + weights.hidden_bias, 0)
        logits: Floats = hidden @ weights.output + weights.output_bias
        return np.minimum(logits - logits[:, :1], _MOST_USE) * around.any(1, keepdims=True)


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
        arrays = [
            file[name] if name in ("topics", "classes") else file[name].astype(np.float64) for name in Weights._fields
        ]
        return ContextModel(dict(zip(words, file["rows"].tolist(), strict=True)), Weights(*arrays))
