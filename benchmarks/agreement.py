"""How often the intervals cover the truth, and how quick the analysis is.

python benchmarks/agreement.py coverage [--studies 2000]
python benchmarks/agreement.py speed
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from study.agreement.analysis import analyse
from study.agreement.answers import Response, collect
from study.agreement.arms import compare_arms
from study.agreement.changes import estimate
from study.agreement.dataset import prepare
from study.agreement.settings import Settings


@dataclass(frozen=True)
class Model:
    """An annotator sees a post's true score through noise and a bias of their own, and cuts it into labels.

    `spread` is how much people differ: in bias, in noise, and in how their noise changes in phase two.
    `gain` multiplies the noise of those who get definitions.
    """

    posts: int = 240
    annotators: int = 96
    answers: int = 6
    cuts: tuple[float, ...] = (0.4,)
    level: str = "nominal"
    spread: float = 0.3
    gain: float = 0.8
    arms: bool = False


def people(model, random):
    """Each annotator's bias, noise by phase, and arm."""
    size = model.annotators
    treated = random.permutation(size) % 2 == 0 if model.arms else np.ones(size, bool)
    first = np.exp(random.normal(0, model.spread, size))
    second = first * np.exp(random.normal(0, model.spread, size)) * np.where(treated, model.gain, 1)
    return random.normal(0, model.spread, size), np.array([first, second]), treated


def answer(model, crowd, posts, random):
    """For each arm, who answered each post, and their labels in the two phases."""
    bias, noise, treated = crowd
    truth = random.normal(size=(posts, 1))
    for arm in np.unique(treated):
        pool = np.flatnonzero(treated == arm)
        if len(pool) > 200:  # a stride through a large crowd, which cannot meet anyone twice
            start, stride = random.integers(len(pool), size=(posts, 1)), 1 + random.integers(30, size=(posts, 1))
            who = pool[(start + stride * np.arange(model.answers)) % len(pool)]
        else:
            who = pool[random.random((posts, len(pool))).argsort(axis=1)[:, : model.answers]]
        # Part of what someone makes of a post stays with them when they read it again.
        errors = 0.6 * random.normal(size=who.shape) + 0.8 * random.normal(size=(2, *who.shape))
        yield bool(arm), who, np.digitize(truth + bias[who] + noise[:, who] * errors, model.cuts)


def true_change(model, labels):
    """The change in alpha over very many posts, from `krippendorff` and so independent of our own."""
    from krippendorff import alpha

    counts = (labels[..., None] == np.arange(len(model.cuts) + 1)).sum(axis=2)
    before, after = (alpha(value_counts=own, level_of_measurement=model.level) for own in counts)
    return after - before


def dataset(model, crowd, random, resamples):
    responses = (
        Response(str(post), str(person), {"q": str(label)}, str(phase + 1), arm=("control", "defined")[treated])
        for treated, who, labels in answer(model, crowd, model.posts, random)
        for phase in (0, 1)
        for post, (persons, given) in enumerate(zip(who.tolist(), labels[phase].tolist(), strict=True))
        for person, label in zip(persons, given, strict=True)
    )
    return prepare(collect(responses), Settings(level=model.level, resamples=resamples))


def coverage(model, studies, seed=0, resamples=2000):
    """The truth, and the shares of studies whose interval covers it and excludes zero.

    Without arms the same people label new posts in each study, since that is what the interval is about.
    With arms, both the posts and the people are new.
    """
    random = np.random.default_rng(seed)
    if model.arms:
        everyone = replace(model, annotators=1_000_000)
        control, defined = (
            true_change(model, labels) for *_, labels in answer(model, people(everyone, random), 1_000_000, random)
        )
        truth = defined - control
    else:
        crowd = people(model, random)
        labels = np.concatenate([next(answer(model, crowd, 50_000, random))[2] for _ in range(10)], axis=1)
        truth = true_change(model, labels)
    intervals = []
    for _ in range(studies):
        data = dataset(model, people(model, random) if model.arms else crowd, random, resamples)
        if model.arms:
            found = compare_arms(data, data.answered())[1]["questions"][0]["difference"]["interval"]
        else:
            found = estimate(data, data.answered())[0].outcome(0).interval()
        intervals.append(found or (np.nan, np.nan))  # no interval counts as a miss
    low, high = np.array(intervals).T
    return truth, np.mean((low <= truth) & (truth <= high)), np.mean((low > 0) | (high < 0))


THREE = (-0.3, 0.5)
MODELS = {
    "240 posts, 6 answers, yes/no": Model(),
    "the same, no effect": Model(gain=1, spread=0),
    "the same, a rare yes": Model(cuts=(2.0,)),
    "the same, three ordered labels": Model(cuts=THREE, level="ordinal"),
    "100 posts, 3 annotators, three labels": Model(100, 3, 3, THREE),
    "50 posts, 5 annotators, 5-point interval": Model(50, 5, 5, (-1.5, -0.5, 0.5, 1.5), "interval"),
    "arms of 48, 3 answers each, alike": Model(answers=3, spread=0, arms=True),
    "arms of 48, 3 answers each, differ strongly": Model(answers=3, spread=0.8, arms=True),
    "arms of 20, 600 posts, differ strongly": Model(600, 40, 5, THREE, "ordinal", 0.8, arms=True),
    "arms of 6 who label all 200 posts, differ strongly": Model(200, 12, 6, spread=0.8, arms=True),
}


def run_coverage(studies):
    print(f"{'':52} truth  covered  found")
    for seed, (name, model) in enumerate(MODELS.items()):
        print("{:52}{:+.3f}  {:7.1%} {:6.1%}".format(name, *coverage(model, studies, seed)), flush=True)


def run_speed():
    from krippendorff import alpha

    from study.agreement.run import load

    model, random = Model(50_000, 5_000, cuts=THREE), np.random.default_rng(0)
    _, who, labels = next(answer(model, people(model, random), model.posts, random))
    post = np.repeat(np.arange(model.posts), model.answers)
    with tempfile.TemporaryDirectory() as folder:
        for phases in (2, 1):
            path = Path(folder, f"{phases}.csv")
            with path.open("w", newline="") as file:
                writer = csv.writer(file)
                writer.writerow(["post", "annotator", "answer", "phase"])
                for phase in range(phases):
                    writer.writerows(np.column_stack([post, who.ravel(), labels[phase].ravel(), post * 0 + phase]))
            command = ["-m", "glossator", "study", "agreement", path, "--phase", "phase", "--format", "json"]
            child = subprocess.Popen([sys.executable, *command], stdout=subprocess.DEVNULL)
            _, status, used = os.wait4(child.pid, 0)
            assert status == 0
            seconds = used.ru_utime + used.ru_stime
            print(f"the command, {phases} phase(s): {seconds:.1f} s, {used.ru_maxrss / 1000:.0f} MB")
        answers = load([path], Settings()).answers
    start = time.process_time()
    ours = analyse(prepare(answers, Settings()))["questions"][0]["phases"][0]["alpha"]
    print(f"once read, everything with intervals: {time.process_time() - start:.2f} s, alpha {ours:.6f}")
    matrix = np.full((model.annotators, model.posts), np.nan, np.float32)
    matrix[who.ravel(), post] = labels[0].ravel()
    start = time.process_time()
    theirs = alpha(matrix, level_of_measurement="nominal")
    print(f"krippendorff, one estimate: {time.process_time() - start:.2f} s, alpha {theirs:.6f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["coverage", "speed"])
    parser.add_argument("--studies", type=int, default=2000)
    arguments = parser.parse_args()
    run_coverage(arguments.studies) if arguments.what == "coverage" else run_speed()
