"""Topic vectors: a word's vector is learnt so that an example of a sense sums to the same as its definition."""

import random
import re
from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from kg.sources.wiktionary.records import Record
from training.corpora import Text
from training.rows import FIRST_WORD_ROW

SIZE = 96
STEPS = 1200
BATCH = 768
LONGEST = 24

Pair = tuple[list[int], list[int]]


def pairs(dictionary: list[Record], posts: list[Text], row: Callable[[str], int]) -> list[list[Pair]]:
    """Three kinds of text that share a topic: example and definition, word and definition, halves of a post."""

    def rows(text: str, without: str = "") -> list[int]:
        words = (
            word for word in re.findall(r"[a-z]+(?:'t)?", text.lower()) if not (without and word.startswith(without))
        )
        return [found for word in words if (found := row(word)) >= FIRST_WORD_ROW]

    examples, headwords, halves = [], [], []
    for record in dictionary:
        stem = record.word.lower()[:5]
        for sense in record.senses:
            if {"obsolete", "archaic"}.isdisjoint(sense.tags):
                gloss = rows(sense.glosses[-1], stem)
                headwords.append((rows(record.word), gloss))
                examples += [(rows(example.text, stem), gloss) for example in sense.examples]
    for post in posts:
        words = list(dict.fromkeys(rows(post.text)))[: 2 * LONGEST]
        halves.append((words[: len(words) // 2], words[len(words) // 2 :]))
    return [[(a[:LONGEST], b[:LONGEST]) for a, b in kind if a and b] for kind in (examples, headwords, halves)]


def train_topics(vectors: NDArray[np.float32], zipfs: NDArray[np.float32], kinds: list[list[Pair]]) -> NDArray[np.int8]:
    source = torch.from_numpy(vectors)
    start = torch.linalg.svd(source[::3], full_matrices=False).Vh[:SIZE].T
    projection = torch.nn.Parameter(start.clone())
    own = torch.nn.Parameter(torch.zeros(len(vectors), SIZE))
    # Common words say little about a topic.
    importance = torch.from_numpy(1 / (1 + 10 ** (0.8 * (zipfs - 5.2))))[:, None]
    optimiser = torch.optim.AdamW(
        [{"params": [projection], "lr": 2e-3}, {"params": [own], "lr": 2e-3, "weight_decay": 0.5}]
    )

    def table(rows: torch.Tensor) -> torch.Tensor:
        return (source[rows] @ projection + own[rows]) * importance[rows]

    for step in range(STEPS):
        sides = list(zip(*random.sample(kinds[step % len(kinds)], BATCH), strict=True))
        bags = [*sides[0], *sides[1]]
        rows, places = torch.tensor([row for bag in bags for row in bag]).unique(return_inverse=True)
        offsets = torch.tensor([0, *map(len, bags[:-1])]).cumsum(0)
        sums = functional.normalize(functional.embedding_bag(places, table(rows), offsets, mode="sum"))
        loss = functional.cross_entropy(sums[:BATCH] @ sums[BATCH:].T * 12, torch.arange(BATCH))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    topics = table(torch.arange(len(vectors))).detach().numpy()
    return np.clip(np.round(topics * 60 / np.quantile(np.abs(topics), 0.999)), -127, 127).astype(np.int8)
