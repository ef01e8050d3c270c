"""Scores of cross-validated guesses, with intervals. Scores that are resampled together can be subtracted."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from study.agreement.answers import Floats, Ints
from study.agreement.resampling import Estimate, Statistic, bootstrap, figure, holm
from study.corpus.models import FOLDS
from study.report.sheets import Json

RESAMPLES = 2_000
# Resampling the guesses overlooks that the folds' models share training posts. Nadeau and Bengio (2003) allow for
# that by taking the variance 1/k + 1/(k - 1) in place of 1/k.
WIDENING = float(np.sqrt(1 + FOLDS / (FOLDS - 1)))


def macro_f1(labels: Ints, guesses: Ints, families: Ints) -> Statistic:
    """The mean over the labels that some post has. One that a resample lacks still counts, as 0."""
    present = np.unique(labels)
    is_label, is_guess = labels[:, None] == present, guesses[:, None] == present

    def of(totals: Floats) -> Floats:
        right, actual, guessed = np.split(totals, 3, axis=1)
        return np.asarray((2 * right / np.maximum(actual + guessed, 1)).mean(axis=1))

    return _by_family(families, [is_label & is_guess, is_label, is_guess]), of


def mean_error(amounts: Floats, guesses: Floats, families: Ints) -> Statistic:
    errors = np.abs(amounts - guesses)[:, None]
    return _by_family(families, [errors, np.ones_like(errors)]), lambda totals: totals[:, 0] / totals[:, 1]


def estimate(statistics: Sequence[Statistic], seed: int) -> list[Estimate]:
    """Whole families are resampled, since copies of a post are no new evidence."""
    found = bootstrap(statistics, RESAMPLES, seed)
    return [Estimate(each.value, each.value + WIDENING * (each.draws - each.value), each.posts) for each in found]


def as_score(score: Estimate, highest: float = 1) -> Json:
    ends = [min(max(end or 0.0, 0.0), highest) for end in score.interval() or ()]
    return {"score": figure(score.value), "interval": ends}


def as_gains(gains: Sequence[Estimate]) -> list[Json]:
    """Differences in which above zero is better. A `finding` allows for their number, by Holm's correction."""
    return [
        {
            "estimate": figure(gain.value),
            "interval": gain.interval(),
            "p": p and figure(p),
            "finding": "inconclusive" if p is None or p >= 0.05 else "better" if gain.value > 0 else "worse",
        }
        for gain, p in zip(gains, holm([gain.p() for gain in gains]), strict=True)
    ]


def _by_family(families: Ints, columns: Sequence[Floats]) -> csr_array:
    members = csr_array((np.ones(len(families)), (families, np.arange(len(families)))))
    return members @ hstack([csr_array(part, dtype=float) for part in columns], format="csr")
