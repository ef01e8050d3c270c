"""The rows of a result: every way in which agreement on a question is measured."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from study.agreement.alpha import Distances, Interval, Metric, Nominal, Ordinal
from study.agreement.budget import spend
from study.agreement.items import Item, Votes
from study.agreement.posts import PostFacts
from study.agreement.spelling import listed
from study.agreement.unitizing import Unitizing
from workspace.errors import GlossatorError, LimitError

MOST_LABELS = {"nominal": 2_000, "ordinal": 200, "ratio": 2_000, "multi": 200}
MOST_SETS = 2_000
MEASURE_CELLS = 1_000
STANCES = ["not-targeting", "unclear", "targeting"]


@dataclass(frozen=True)
class Measure:
    """`labels` names the values of the votes, unless they are sets or spans. `option` is set for one label's yes/no."""

    name: str
    item: Item
    level: str
    votes: Votes
    metric: Metric
    labels: list[str] = field(default_factory=list)
    option: str = ""
    in_mean: bool = True


def make_measures(
    items: Sequence[Item], posts: Sequence[PostFacts], names: Sequence[str], notes: list[str]
) -> list[Measure]:
    """Sets and spans stay out of the mean, unless there is nothing else, so that no answer counts twice in it."""
    measures = [
        m for item in items for m in (_spans(item, posts, names) if item.level == "spans" else _choices(item, notes))
    ]
    if not measures:
        raise GlossatorError("No question has labels or spans to compare: free text and typed words have no alpha.")
    return measures if any(m.in_mean for m in measures) else [replace(m, in_mean=True) for m in measures]


def stances(item: Item) -> list[int]:
    """For each of an item's values, its place in STANCES. Any target label outweighs the alternatives."""
    rank = {"none": 0, "unclear": 1, "": 2}
    return [max((rank[item.options[at].role] for at in chosen), default=0) for chosen in item.sets]


def _choices(item: Item, notes: list[str]) -> Iterator[Measure]:
    labels = [option.id for option in item.options]
    if len(labels) > (most := MOST_LABELS.get(item.level, len(labels))):
        raise LimitError(
            f"{item.name!r} has {len(labels):,} different labels ({listed(labels, 3)}), and the {item.level} level "
            f"takes {most:,}. Check that this is the column of answers; for measurements use --level interval."
        )
    if not labels:
        yield Measure(item.name, item, item.level, item.votes, Nominal())
    elif item.level != "multi":
        yield Measure(item.name, item, item.level, item.votes, _metric(item.level, labels), labels)
    else:
        if len(item.sets) > MOST_SETS:
            notes.append(f"{item.name!r} has no MASI alpha, since it has over {MOST_SETS:,} different sets of labels.")
        elif item.sets:
            yield Measure(item.name, item, "masi", item.votes, Distances.masi(item.sets, len(labels)), in_mean=False)
        for at, label in enumerate(labels):
            spend(len(item.votes.row) + MEASURE_CELLS)
            votes = item.votes.recoded([at in chosen for chosen in item.sets], 2)
            yield Measure(f"{item.name}: {label}", item, "nominal", votes, Nominal(), ["no", "yes"], label)
    if item.question and item.question.summary:
        votes = item.votes.recoded(stances(item), 3)
        yield Measure(item.question.summary, item, "ordinal", votes, Ordinal(3), ["no", "unclear", "yes"])


def _metric(level: str, labels: list[str]) -> Metric:
    if level in ("nominal", "ordinal"):
        return Nominal() if level == "nominal" else Ordinal(len(labels))
    numbers = np.array(labels, float)
    return Interval(numbers) if level == "interval" else Distances.ratio(numbers)


def _spans(item: Item, posts: Sequence[PostFacts], names: Sequence[str]) -> Iterator[Measure]:
    votes = item.votes.where(np.array([marks.spans is not None for marks in item.marks], bool)[item.votes.value])
    if not any(marks.spans for marks in item.marks):
        return
    markings = []
    for post, value in zip(votes.post.tolist(), votes.value.tolist(), strict=True):
        text, spans = posts[post].text, item.marks[value].spans or ()
        if text is None:
            raise GlossatorError(
                f"Alpha for the spans in {item.name!r} needs each post's text, and {names[post]!r} has none. "
                "Name its column with --text, or give the posts with --posts."
            )
        if any(span.end > len(text) for span in spans):
            raise GlossatorError(
                f"A span in {item.name!r} ends after the text of post {names[post]!r}. "
                "Offsets must count the code points of the same text."
            )
        markings.append((len(text), spans))
    index = {marking: at for at, marking in enumerate(sorted(set(markings)))}
    votes = replace(votes, value=np.array([index[m] for m in markings], np.intp), shape=(len(posts), len(index)))
    yield Measure(item.name, item, "spans", votes, Unitizing(list(index)), in_mean=False)
