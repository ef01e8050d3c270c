"""Agreement within each group of annotators, and how closely each group follows the target group."""

import numpy as np

from study.agreement.answers import Floats, distinct
from study.agreement.budget import spend
from study.agreement.changes import estimate
from study.agreement.dataset import Dataset, Json, index_of
from study.agreement.items import Item, Votes
from study.agreement.measures import Measure
from study.agreement.resampling import figure

MOST_NOMINAL_LABELS = 100


def by_group(data: Dataset) -> list[Json]:
    """Each group's own result. Where a question has a target group, its phases also have a `correlation`."""
    factor, treated = data.answers.group, data.treated()
    targets = [target_group(data, measure.item) for measure in data.measures]
    rows = [treated & data.rows_of(factor, group) for group in range(len(factor.names))]
    results = []
    for group, name in enumerate(factor.names):
        result = estimate(data, rows[group])[0].to_json()
        for measure, target, question in zip(data.measures, targets, result["questions"], strict=True):
            if target is None or not measure.labels:
                continue
            question["target_group"] = factor.names[target]
            for phase, found in enumerate(question["phases"] if target != group else ()):
                found |= _correlation(measure, *(measure.votes.during(phase, rows[at]) for at in (group, target)))
        people = len(distinct(data.answers.annotator.codes[rows[group] & data.answered()]))
        results.append({"group": name, "annotators": people, **result})
    return results


def target_group(data: Dataset, item: Item) -> int | None:
    named = item.rule.target_group
    return None if named == "" else index_of(data.answers.group, named, "--target-group")


def _correlation(measure: Measure, own: Votes, target: Votes) -> Json:
    """Pearson's r between two groups' means per post; unordered labels are pooled, each about its own mean."""
    if measure.level == "nominal" and len(measure.labels) > MOST_NOMINAL_LABELS:
        return {"correlation": None, "correlation_reason": f"there are over {MOST_NOMINAL_LABELS} labels"}
    counts = own.counts(), target.counts()
    shared = (counts[0].sum(axis=1) > 0) & (counts[1].sum(axis=1) > 0)
    if shared.sum() < 3:
        return {"correlation": None, "correlation_reason": "the two groups share fewer than 3 posts"}
    scores = _scores(measure)
    spend(int(shared.sum()) * scores.shape[1])
    means = [each[shared] @ scores / each[shared].sum(axis=1)[:, None] for each in counts]
    if any(np.allclose(each, each[0], rtol=1e-12, atol=0) for each in means):
        return {"correlation": None, "correlation_reason": "one group answered every post alike"}
    one, other = ((each - each.mean(axis=0)).ravel() for each in means)
    return {"correlation": figure(one @ other / np.sqrt((one @ one) * (other @ other)))}


def _scores(measure: Measure) -> Floats:
    if measure.level == "nominal":
        return np.eye(len(measure.labels))
    return np.array(range(len(measure.labels)) if measure.level == "ordinal" else measure.labels, float)[:, None]
