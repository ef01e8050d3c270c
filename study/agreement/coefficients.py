"""The figures that stand beside alpha. They treat labels as unordered."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, triu

from study.agreement.alpha import pairable, ratio
from study.agreement.answers import Floats, Ints, distinct
from study.agreement.budget import spend
from study.agreement.dataset import Json
from study.agreement.items import Votes
from study.agreement.measures import Measure
from study.agreement.resampling import figure

FEWEST_SHARED = 5  # a kappa from fewer posts is mostly 0, 1 or undefined
MOST_LABELS = 101
MOST_PAIRS = 10_000_000
MOST_LISTED_PAIRS = 20_000


@dataclass(frozen=True)
class Pairs:
    """Pairs of annotators who share enough posts, or the `reason` that there are none."""

    first: Ints
    second: Ints
    posts: Floats
    agreement: Floats
    kappa: Floats
    reason: str = ""

    @classmethod
    def none(cls, reason: str) -> "Pairs":
        return cls(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0), np.empty(0), np.empty(0), reason)


class Pairing:
    """Finds who shares posts with whom. Most questions were answered by the same people, so the last is kept."""

    def __init__(self, annotators: int) -> None:
        self.annotators = annotators
        self._last: tuple[Ints, Ints, Pairs] | None = None

    def compare(self, votes: Votes) -> Pairs:
        last = self._last
        if not (last and np.array_equal(last[0], votes.post) and np.array_equal(last[1], votes.annotator)):
            self._last = last = votes.post, votes.annotator, self._sharing(votes)
        pairs = last[2]
        if pairs.reason:
            return pairs
        first, second = pairs.first, pairs.second
        spend(2 * len(first))
        votes = votes.where(np.isin(votes.annotator, np.concatenate([first, second])))
        answered = self._answered(votes).T.tocsr()
        agreed, by_chance = np.zeros((2, len(first)))
        for value in distinct(votes.value):
            spend()
            chose = self._answered(votes.where(votes.value == value))
            agreed += _picked(chose @ chose.T, first, second)
            shared = chose @ answered
            by_chance += _picked(shared, first, second) * _picked(shared, second, first)
        kappa = ratio(agreed * pairs.posts - by_chance, pairs.posts**2 - by_chance)
        return Pairs(first, second, pairs.posts, agreed / pairs.posts, kappa)

    def _answered(self, votes: Votes) -> csr_array:
        shape = self.annotators, votes.shape[0]
        return csr_array((np.ones(len(votes.post)), (votes.annotator, votes.post)), shape=shape)

    def _sharing(self, votes: Votes) -> Pairs:
        answers = np.bincount(votes.post)
        if min((answers**2).sum(), self.annotators**2) > MOST_PAIRS or (answers**2).sum() > 50 * MOST_PAIRS:
            return Pairs.none("there are too many pairs of annotators to compare")
        spend(min(int((answers**2).sum()), self.annotators**2))
        answered = self._answered(votes)
        shared = triu(answered @ answered.T, 1, format="coo")
        fewest = min(FEWEST_SHARED, max(int((answers > 1).sum()), 1))
        enough = shared.data >= fewest
        if not enough.any():
            return Pairs.none(f"no two annotators share {fewest} posts")
        first, second = (ends[enough].astype(np.intp) for ends in shared.coords)
        return Pairs(first, second, shared.data[enough], np.empty(0), np.empty(0))


def describe(measure: Measure, votes: Votes, pairing: Pairing) -> tuple[Json, Pairs]:
    """Raw agreement, Fleiss's kappa and AC1 as Gwet (2014) extends them to missing answers, and Cohen's kappa."""
    counts = votes.counts()
    paired, answers = pairable(counts)
    twice = answers > 0
    found: Json = {"answers": len(votes.row), "posts": int(twice.sum())}
    found["annotators"] = int(np.count_nonzero(np.bincount(votes.annotator)))
    agreement = float(post_agreement(paired)[twice].mean()) if twice.any() else np.nan
    figures = dict.fromkeys(("fleiss", "cohen", "ac1"), np.nan)
    prevalence = None
    if not measure.labels or len(measure.labels) > MOST_LABELS:
        pairs = Pairs.none("it needs single labels, and at most 101 of them")
        reason = pairs.reason
    else:
        totals = counts.sum(axis=0)
        prevalence = dict(zip(measure.labels, map(figure, totals / max(totals.sum(), 1)), strict=True))
        pairs, reason = pairing.compare(votes), "there is no variation"
        if twice.any():
            each = counts.sum(axis=1)
            shares = (1 / np.maximum(each, 1)) @ counts / np.count_nonzero(each)
            same = float((shares**2).sum())
            if np.count_nonzero(shares) > 1:
                figures["fleiss"] = (agreement - same) / (1 - same)
            if len(shares) > 1:
                chance = (1 - same) / (len(shares) - 1)
                figures["ac1"] = (agreement - chance) / (1 - chance)
    kappas = pairs.kappa[~np.isnan(pairs.kappa)]
    figures = {"agreement": agreement} | figures | {"cohen": kappas.mean() if len(kappas) else np.nan}
    if not twice.any():
        reason = "no post has answers from two annotators"
    reasons = {name: reason for name, value in figures.items() if np.isnan(value)}
    if twice.any() and pairs.reason:
        reasons["cohen"] = pairs.reason
    found |= {name: figure(value) for name, value in figures.items()}
    return found | {"cohen_pairs": len(kappas), "prevalence": prevalence, "reasons": reasons}, pairs


def post_agreement(counts: csr_array) -> Floats:
    """For each post, the share of pairs of its answers that are the same; NaN without a pair."""
    answers = counts.sum(axis=1)
    return ratio(counts.power(2).sum(axis=1) - answers, answers * (answers - 1))


class Matrix:
    """The pairwise annotator matrix of one phase, averaged over the questions added to it."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.parts: list[Pairs] = []
        self.reason = "no question has single labels"

    def add(self, pairs: Pairs) -> None:
        if len(pairs.first) > MOST_LISTED_PAIRS:
            self.reason = f"there are over {MOST_LISTED_PAIRS:,} pairs"
        elif pairs.reason:
            self.reason = pairs.reason
        else:
            self.parts.append(pairs)

    def to_json(self) -> Json:
        if not self.parts:
            return {"pairs": [], "reason": self.reason}
        first, second, posts, agreement, kappa = (
            np.concatenate([getattr(part, name) for part in self.parts])
            for name in ("first", "second", "posts", "agreement", "kappa")
        )
        keys, pair = np.unique(first * len(self.names) + second, return_inverse=True)
        most = np.zeros(len(keys))
        np.maximum.at(most, pair, posts)
        agreements = np.bincount(pair, agreement) / np.bincount(pair)
        kappas = ratio(np.bincount(pair, np.nan_to_num(kappa)), np.bincount(pair, ~np.isnan(kappa)))
        pairs = [
            {
                "annotators": [self.names[at] for at in divmod(key, len(self.names))],
                "posts": int(count),
                "agreement": figure(same),
                "cohen": figure(value),
            }
            for key, count, same, value in zip(keys.tolist(), most, agreements, kappas, strict=True)
        ]
        return {"pairs": pairs}


def _picked(matrix: csr_array, rows: Ints, columns: Ints) -> Floats:
    matrix = matrix.tocsr()
    matrix.sort_indices()
    return np.asarray(matrix[rows, columns], float)
