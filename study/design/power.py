"""What a design can detect: the spread of its result over synthetic studies, put through Student's t."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.sparse import csr_array
from scipy.special import nctdtr, stdtrit

from study.agreement.alpha import Metric, Nominal, Ordinal
from study.agreement.arms import FEWEST_ANNOTATORS
from study.agreement.changes import SIGNIFICANCE
from study.agreement.resampling import FEWEST_POSTS
from study.design.model import Design
from study.design.places import people_per_arm
from study.design.synthetic import draw, with_conditions

WANTED = 0.8
_SAMPLE_POSTS = 60  # larger studies are scaled from this size
_ROWS = 600_000
_MOST_POSTS = 100_000_000


@dataclass(frozen=True)
class Forecast:
    """`detectable` is None if no change is. A design with one phase and one arm has only a `margin` for its alpha."""

    annotators: int
    margin: float
    detectable: float | None = None
    power: float | None = None
    posts_needed: int | None = None
    annotators_needed: int | None = None


def forecast(design: Design, posts: int, change: float) -> Forecast:
    arms = len(design.arms)
    annotators = arms * people_per_arm(design, posts)
    unit = _unit_error(design, posts, change)
    margin = 1.96 * unit / math.sqrt(posts)
    if arms == design.phases == 1:
        return Forecast(annotators, margin)
    size = max(posts, _SAMPLE_POSTS)
    settled = unit if size == posts else _unit_error(design, size, change)
    needed = None
    if _power(design, _MOST_POSTS, change, settled) > WANTED:
        needed = math.ceil(brentq(lambda n: _power(design, math.ceil(n), change, settled) - WANTED, 1, _MOST_POSTS))
    return Forecast(
        annotators,
        margin,
        _detectable(design, posts, unit),
        _power(design, posts, change, unit),
        needed,
        needed and arms * people_per_arm(design, needed),
    )


def _detectable(design: Design, posts: int, unit: float) -> float | None:
    """The error depends a little on the change, so the first answer is refined once."""
    most = 1 - design.power.baseline

    def solve(unit: float) -> float | None:
        if _power(design, posts, most, unit) < WANTED:
            return None
        return float(brentq(lambda change: _power(design, posts, change, unit) - WANTED, 0, most))

    return solve(_unit_error(design, posts, solve(unit) or most))


def _power(design: Design, posts: int, change: float, unit: float) -> float:
    """The chance of the verdict "higher", with the degrees of freedom and the correction that the analysis uses."""
    people, comparisons = people_per_arm(design, posts), len(design.arms) - 1
    if posts < FEWEST_POSTS or (comparisons and people < FEWEST_ANNOTATORS):
        return 0
    freedom = posts - 1.0
    if comparisons:
        freedom = max(1 / (0.5 / (people - 1) + 1 / freedom), min(people, posts) - 1)
    critical = stdtrit(freedom, 1 - SIGNIFICANCE / 2 / max(comparisons, 1))
    return 1 - float(np.nan_to_num(nctdtr(freedom, min(change * math.sqrt(posts) / max(unit, 1e-9), 30), critical)))


def _unit_error(design: Design, posts: int, change: float) -> float:
    """The standard error of the primary result, times the root of the number of posts."""
    posts, quota = min(posts, _SAMPLE_POSTS), sum(group.quota for group in design.groups)
    arms, each = min(len(design.arms), 2), min(posts, design.assignment.posts_each)
    studies = min(max(_ROWS // (posts * quota * arms), 50), 4000)
    chance = np.random.default_rng(0)
    # Each reading of a study's posts is in a new order, and is shared out among the next few people.
    readings = chance.permuted(np.tile(np.arange(posts), (arms, studies, quota, 1)), axis=3)
    arm, study, _, _ = np.indices(readings.shape).reshape(4, -1)
    post = study * posts + readings.ravel()
    question = design.primary_question
    gain = change * (arm == arms - 1) * (arms > 1 or design.phases > 1)
    phases = draw(design, with_conditions(design, question), post, np.arange(len(post)) // each, gain, chance)

    values = np.arange(len(question.options))
    if design.primary == question.summary:
        values = np.array([("none", "unclear", "").index(option.role) for option in question.options])
    level = question.level or ("ordinal" if question.type == "scale" else "nominal")
    width, units = int(values.max()) + 1, arms * studies * posts
    metric: Metric = Nominal() if level == "nominal" and design.primary == question.id else Ordinal(width)
    summing = csr_array((np.ones(units), (np.arange(units) // posts, np.arange(units))))
    alphas = []
    for chosen in (phase[question.id] for phase in phases):
        asked = chosen >= 0
        cells = (arm * studies * posts + post)[asked], values[chosen[asked]]
        features = metric.features(csr_array((np.ones(asked.sum()), cells), shape=(units, width)))
        alphas.append(np.nan_to_num(metric.alpha((summing @ features).toarray())).reshape(arms, studies))
    outcomes = alphas[-1] - alphas[0] if design.phases > 1 else alphas[0]
    return float(np.std(outcomes[-1] - outcomes[0] if arms > 1 else outcomes[0]) * math.sqrt(posts))
