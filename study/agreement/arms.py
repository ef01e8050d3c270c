"""Each arm against the control, allowing for the posts and for who landed in which arm.

The bootstrap gives the variance due to posts. Leaving out one annotator at a time gives that due to annotators, but
counts the noise in single answers again; leaving out one answer at a time measures that noise, which is taken off.
This is two-way clustering (Cameron, Gelbach and Miller, 2011) done with jackknives.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from study.agreement.alpha import Metric
from study.agreement.answers import Floats, Ints, Mask
from study.agreement.budget import spend
from study.agreement.changes import Alphas, contrast, correct, estimate, with_p
from study.agreement.dataset import Dataset, Json
from study.agreement.measures import Measure
from study.agreement.resampling import CHUNK, Estimate, figure, mean_of

FEWEST_ANNOTATORS = 3


def compare_arms(data: Dataset, rows: Mask) -> list[Json]:
    """Each arm's own result; outside the control, its questions and mean also have a `difference`."""
    if data.control is None:
        return []
    factor = data.answers.arm
    parts = estimate(data, *(rows & data.rows_of(factor, arm) for arm in range(len(factor.names))))
    arms = list(map(_Arm, parts))
    results = []
    for name, arm in zip(factor.names, arms, strict=True):
        control = arms[data.control]
        results.append({"arm": name, "control": arm is control, "annotators": arm.people, **arm.alphas.to_json()})
        if arm is control:
            continue
        averaged = sorted(set(arm.alphas.averaged()) & set(control.alphas.averaged()))
        differences = [_difference(arm, control, [at]) for at in range(len(data.measures))]
        for question, difference in zip(results[-1]["questions"], differences, strict=True):
            question["difference"] = difference
        correct(differences)
        results[-1]["mean"]["difference"] = _difference(arm, control, averaged)
    return results


@dataclass(frozen=True)
class _Influence:
    """How far an outcome moves without each annotator, and without each annotator's answers to one post."""

    annotators: Floats
    cells: Floats


class _Arm:
    def __init__(self, alphas: Alphas) -> None:
        self.alphas = alphas
        answers = alphas.data.answers
        rows = alphas.rows & alphas.data.answered()
        people, person = np.unique(answers.annotator.codes[rows], return_inverse=True)
        self.people = len(people)
        cells, cell = np.unique(answers.post.codes[rows] * self.people + person, return_inverse=True)
        self.cell_post = cells // max(self.people, 1)
        self.person, self.cell = np.zeros((2, len(answers)), np.intp)
        self.person[rows], self.cell[rows] = person, cell
        self.influences = [self._influence(measure) for measure in alphas.data.measures]

    def variances(self, measures: Sequence[int]) -> tuple[float, float]:
        """The jackknife variance over annotators, and the part of it that single answers explain."""
        annotators = np.mean([self.influences[at].annotators for at in measures], axis=0)
        cells = np.mean([self.influences[at].cells for at in measures], axis=0)
        # What all of a post's answers share sets annotators apart only so far as they saw different posts.
        shared = (np.bincount(self.cell_post, cells) ** 2).sum() / self.people
        shrink = (self.people - 1) / self.people
        return shrink * ((annotators - annotators.mean()) ** 2).sum(), shrink * ((cells**2).sum() - shared)

    def _influence(self, measure: Measure) -> _Influence:
        last = self.alphas.data.last
        spend(len(self.cell_post))
        total = _Influence(np.zeros(self.people), np.zeros(len(self.cell_post)))
        for phase, sign in {0: -1, last: 1}.items():
            votes = measure.votes.during(phase, self.alphas.rows)
            if not len(votes.row):
                continue
            counts, values = votes.counts(), votes.shape[1]
            features = measure.metric.features(counts)
            kinds, kind = np.unique(votes.post * values + votes.value, return_inverse=True)
            post, value = np.divmod(kinds, values)
            spend(4 * int(np.diff(features.indptr)[post].sum()))
            one = _indicator(np.arange(len(kinds)), value, (len(kinds), values))
            losses = features[post] - measure.metric.features(counts[post] - one)
            by_person = _indicator(self.person[votes.row], kind, (self.people, len(kinds))) @ losses
            totals = features.sum(axis=0)
            total.annotators[:] += sign * _moves(measure.metric, totals, by_person)
            total.cells[self.cell[votes.row]] += sign * _moves(measure.metric, totals, losses)[kind]
        return total


def _indicator(rows: Ints, columns: Ints, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def _moves(metric: Metric, totals: Floats, losses: csr_array) -> Floats:
    """How much lower alpha is after each loss. With no variation left, it counts as falling to chance."""
    step, found = max(1, CHUNK // len(totals)), []
    for start in range(0, losses.shape[0], step):
        spend()
        found.append(metric.alpha(totals - losses[start : start + step].toarray()))
    moves: Floats = np.nan_to_num(metric.alpha(totals[None])) - np.nan_to_num(np.concatenate(found))
    return moves


def _difference(arm: _Arm, control: _Arm, measures: Sequence[int]) -> Json:
    difference: Estimate = mean_of([arm.alphas.outcome(at) - control.alphas.outcome(at) for at in measures])
    if not difference.defined or difference.obstacle():
        return contrast(difference)
    found: Json = {"estimate": figure(difference.value), "interval": None}
    if min(arm.people, control.people) < FEWEST_ANNOTATORS:
        return with_p(found | {"interval_reason": f"an arm has fewer than {FEWEST_ANNOTATORS} annotators"}, None)
    posts = float(np.nanvar(difference.draws)) * difference.posts / (difference.posts - 1)
    (own, own_noise), (other, other_noise) = arm.variances(measures), control.variances(measures)
    variance = posts + max(0, own + other - own_noise - other_noise)
    if variance < 1e-18:
        return with_p(found | {"interval_reason": "no post or annotator changes it"}, None)
    # Satterthwaite's degrees of freedom: few annotators make the variance itself uncertain.
    doubt = own**2 / (arm.people - 1) + other**2 / (control.people - 1) + posts**2 / (difference.posts - 1)
    freedom = max(variance**2 / doubt, min(arm.people, control.people, difference.posts) - 1)
    reach = stdtrit(freedom, 0.975) * np.sqrt(variance)
    found["interval"] = [figure(difference.value - reach), figure(difference.value + reach)]
    return with_p(found, float(2 * stdtr(freedom, -abs(difference.value) / np.sqrt(variance))))
