import random

import pytest

from glossator import agreement


@pytest.fixture(scope="session")
def of_units():
    """`of_units([[1, 1], [0, None]], level=…)` analyses a row per post and a column per annotator."""

    def analyse(units, **options):
        rows = [
            {"post": post, "annotator": annotator, "answer": value}
            for post, unit in enumerate(units)
            for annotator, value in enumerate(unit)
        ]
        return agreement(rows, **{"resamples": 0, **options})

    return analyse


@pytest.fixture(scope="session")
def study_rows():
    """Synthetic answers in two phases; `errors(annotator, phase)` is the chance of a random label."""

    def make(errors=lambda annotator, phase: (0.6, 0.2)[phase - 1], posts=60, annotators=6, labels=("no", "yes")):
        chance = random.Random(1)
        truth = [chance.choice(labels) for _ in range(posts)]
        return [
            {
                "post": f"p{post}",
                "annotator": f"a{annotator}",
                "phase": phase,
                "arm": ("control", "defined")[annotator % 2],
                "answer": chance.choice(labels) if chance.random() < errors(annotator, phase) else truth[post],
            }
            for phase in (1, 2)
            for post in range(posts)
            for annotator in range(annotators)
        ]

    return make
