"""Krippendorff's alpha as a function of sums over posts, so that a resample is one weighted sum.

A metric turns the counts of each post's values into `features`, and any sum of those into `alpha`. The formulas are
those of Krippendorff, Computing Krippendorff's Alpha-Reliability (2011).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.sparse import csr_array, hstack

from study.agreement.answers import Floats, Ints
from study.agreement.budget import spend
from workspace.errors import LimitError

Numbers = Floats | Ints

MOST_PAIRS = 20_000_000


class Metric(Protocol):
    def features(self, counts: csr_array) -> csr_array:
        """A row for each post, which is empty unless the post has two answers."""

    def alpha(self, totals: Floats) -> Floats:
        """Alpha for each row of summed features; NaN where there is no variation."""


class Nominal:
    def features(self, counts: csr_array) -> csr_array:
        counts, answers = pairable(counts)
        return beside(counts, (answers**2 - counts.power(2).sum(axis=1)) / np.maximum(answers - 1, 1))

    def alpha(self, totals: Floats) -> Floats:
        answers = totals[:, :-1].sum(axis=1)
        return _alpha(totals[:, -1], answers**2 - (totals[:, :-1] ** 2).sum(axis=1), answers)


@dataclass(frozen=True)
class Ordinal:
    """Distances come from the ranks, which each resample has anew, so every pair of values is a feature."""

    values: int

    def features(self, counts: csr_array) -> csr_array:
        counts, answers = pairable(counts)
        post, low, high, weight = value_pairs(counts, answers)
        shape = counts.shape[0], self.values * (self.values - 1) // 2
        return hstack([counts, csr_array((weight, (post, high * (high - 1) // 2 + low)), shape=shape)], format="csr")

    def alpha(self, totals: Floats) -> Floats:
        counts, pairs = totals[:, : self.values], totals[:, self.values :]
        answers = counts.sum(axis=1)
        rank = counts.cumsum(axis=1) - counts / 2 - answers[:, None] / 2  # centred on zero
        high, low = np.tril_indices(self.values, -1)
        observed = (pairs * (rank[:, high] - rank[:, low]) ** 2).sum(axis=1)
        return _alpha(observed, 2 * answers * (counts * rank**2).sum(axis=1), answers)


@dataclass(frozen=True)
class Interval:
    """Three sums stand for the values, however many there are."""

    numbers: Floats

    def features(self, counts: csr_array) -> csr_array:
        counts, answers = pairable(counts)
        numbers = (self.numbers - np.median(self.numbers)) / (np.ptp(self.numbers) or 1)
        total, squares = counts @ numbers, counts @ numbers**2
        observed = 2 * (answers * squares - total**2) / np.maximum(answers - 1, 1)
        return csr_array(np.column_stack([answers, total, squares, observed]))

    def alpha(self, totals: Floats) -> Floats:
        answers, total, squares, observed = totals.T
        spread = answers * squares - total**2
        return _alpha(observed, np.where(spread > 1e-11 * answers * squares, 2 * spread, 0), answers)


@dataclass(frozen=True)
class Distances:
    """Any table of squared distances between values."""

    table: Floats

    @classmethod
    def ratio(cls, numbers: Floats) -> "Distances":
        spend(len(numbers) ** 2)
        sums = numbers[:, None] + numbers
        return cls(((numbers[:, None] - numbers) / np.where(sums, sums, 1)) ** 2)

    @classmethod
    def masi(cls, sets: Sequence[frozenset[int]], labels: int) -> "Distances":
        """Passonneau's MASI as NLTK has it: 1 - Jaccard x monotonicity. Two empty sets are the same answer."""
        spend(len(sets) ** 2)
        members = np.array([[label in chosen for label in range(labels)] for chosen in sets], float)
        size, shared = members.sum(axis=1), members @ members.T
        either = size[:, None] + size - shared
        monotonicity = np.where(shared == np.minimum(size[:, None], size), 2 / 3, 1 / 3)
        return cls(np.where(shared == either, 0, 1 - monotonicity * shared / np.maximum(either, 1)))

    def features(self, counts: csr_array) -> csr_array:
        counts, answers = pairable(counts)
        post, low, high, weight = value_pairs(counts, answers)
        return beside(counts, np.bincount(post, weight * self.table[low, high], len(answers)))

    def alpha(self, totals: Floats) -> Floats:
        counts = totals[:, :-1]
        return _alpha(totals[:, -1], (counts @ self.table * counts).sum(axis=1), counts.sum(axis=1))


def pairable(counts: csr_array) -> tuple[csr_array, Floats]:
    """The counts without lone answers, which say nothing about agreement, and each post's number of answers."""
    answers = counts.sum(axis=1)
    kept = counts.copy()
    kept.data[np.repeat(answers < 2, np.diff(kept.indptr))] = 0
    kept.eliminate_zeros()
    kept.sort_indices()
    return kept, np.where(answers < 2, 0, answers)


def value_pairs(counts: csr_array, answers: Floats) -> tuple[Ints, Ints, Ints, Floats]:
    """Each two different values that meet in a post: the post, the values, and their coincidences both ways round."""
    post = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    later = counts.indptr[post + 1].astype(np.intp) - np.arange(len(post)) - 1
    if later.sum() > MOST_PAIRS:
        raise LimitError("The posts have too many different answers each to compare them all: merge or round them.")
    spend(4 * int(later.sum()))
    first = np.repeat(np.arange(len(post)), later)
    second = first + 1 + np.arange(len(first)) - np.repeat(later.cumsum() - later, later)
    weight = 2 * counts.data[first] * counts.data[second] / (answers[post[first]] - 1)
    return post[first], counts.indices[first].astype(np.intp), counts.indices[second].astype(np.intp), weight


def beside(features: csr_array, more: Numbers) -> csr_array:
    return hstack([features, csr_array(more.reshape(features.shape[0], -1))], format="csr")


def ratio(above: Numbers, below: Numbers) -> Floats:
    """NaN where there is nothing to divide by."""
    quotient = np.full(np.shape(above), np.nan)
    np.divide(above, below, out=quotient, where=below > 0)
    return quotient


def _alpha(observed: Floats, expected: Floats, answers: Floats) -> Floats:
    return 1 - ratio((answers - 1) * observed, expected)
