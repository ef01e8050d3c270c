"""Alpha in each phase and its change, for any part of the annotators."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from study.agreement.answers import Mask
from study.agreement.budget import spend
from study.agreement.dataset import Dataset, Json
from study.agreement.measures import Measure
from study.agreement.resampling import Estimate, bootstrap, figure, holm, mean_of

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Alphas:
    """The estimates from some rows of the answers table, by measure and then by phase."""

    data: Dataset
    rows: Mask
    estimates: list[list[Estimate]]

    def averaged(self) -> list[int]:
        """The measures that the mean is over: the same ones in every phase."""
        pairs = enumerate(zip(self.data.measures, self.estimates, strict=True))
        return [at for at, (measure, own) in pairs if measure.in_mean and all(each.defined for each in own)]

    def outcome(self, measure: int) -> Estimate:
        """The change in alpha or, with one phase, alpha itself."""
        own = self.estimates[measure]
        return own[-1] - own[0] if len(own) > 1 else own[0]

    def to_json(self) -> Json:
        data, averaged = self.data, self.averaged()
        changes = [contrast(self.outcome(at)) for at in range(len(data.measures))] if data.last else []
        correct(changes)
        questions = [
            {
                "question": measure.name,
                "phases": [self._phase(phase, each, measure) for phase, each in enumerate(self.estimates[at])],
                "change": changes[at] if changes else None,
            }
            for at, measure in enumerate(data.measures)
        ]
        means = [mean_of([self.estimates[at][phase] for at in averaged]) for phase in range(data.last + 1)]
        change = None
        if data.last:
            change = contrast(mean_of([self.outcome(at) for at in averaged]))
            change["relative"] = figure(means[-1].value / means[0].value - 1) if means[0].value > 1e-9 else None
        mean = {"phases": [self._phase(phase, each, None) for phase, each in enumerate(means)], "change": change}
        return {"questions": questions, "mean": mean | {"questions": len(averaged)}}

    def _phase(self, phase: int, estimate: Estimate, measure: Measure | None) -> Json:
        name = self.data.answers.phase.names[phase]
        found: Json = {"phase": name, "alpha": figure(estimate.value), "interval": estimate.interval()}
        if not estimate.defined:
            found["reason"] = self._reason(phase, measure) if measure else "no question has an alpha in every phase"
        elif estimate.obstacle():
            found["interval_reason"] = estimate.obstacle()
        return found

    def _reason(self, phase: int, measure: Measure) -> str:
        votes = measure.votes.during(phase, self.rows)
        compared = votes.value[np.bincount(votes.post, minlength=votes.shape[0])[votes.post] > 1]
        if not len(compared):
            return "no post has answers from two annotators" if len(votes.post) else "there are no answers"
        if measure.level == "spans":
            return "nothing was marked, so there is no variation"
        answer = repr(measure.labels[compared[0]]) if measure.labels else "the same"
        return f"every answer that can be compared is {answer}, so there is no variation"


def estimate(data: Dataset, *parts: Mask) -> list[Alphas]:
    """Alphas for each part of the table, all from the same resamples of the posts."""
    phases = range(data.last + 1)
    statistics = []
    for rows, measure, phase in ((r, m, p) for r in parts for m in data.measures for p in phases):
        spend(len(data.posts) + 2 * len(measure.votes.row) // len(phases) // len(parts) + 100)
        statistics.append((measure.metric.features(measure.votes.during(phase, rows).counts()), measure.metric.alpha))
    found = iter(bootstrap(statistics, data.resamples, data.settings.seed))
    return [Alphas(data, rows, [[next(found) for _ in phases] for _ in data.measures]) for rows in parts]


def contrast(difference: Estimate) -> Json:
    found: Json = {"estimate": figure(difference.value), "interval": difference.interval()}
    if not difference.defined:
        found["reason"] = "one of the figures that it compares is undefined"
    elif difference.obstacle():
        found["interval_reason"] = difference.obstacle()
    return with_p(found, difference.p())


def with_p(found: Json, p: float | None) -> Json:
    return found | {"p": None if p is None else figure(p), "verdict": _verdict(found["estimate"], p)}


def correct(contrasts: Sequence[Json]) -> None:
    """Add Holm's p to each, and judge it by that."""
    for found, p in zip(contrasts, holm([found["p"] for found in contrasts]), strict=True):
        found |= {"p_holm": None if p is None else figure(p), "verdict": _verdict(found["estimate"], p)}


def _verdict(difference: float | None, p: float | None) -> str:
    if difference is None:
        return "undefined"
    if p is None or p >= SIGNIFICANCE or not difference:
        return "inconclusive"
    return "higher" if difference > 0 else "lower"
