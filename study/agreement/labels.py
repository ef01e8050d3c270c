"""One label per post from its answers: by vote, as shares, and by Dawid and Skene's model."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from study.agreement.answers import Floats, distinct
from study.agreement.budget import spend
from study.agreement.dataset import Dataset, Json
from study.agreement.items import Votes
from study.agreement.resampling import figure
from workspace.errors import LimitError

MOST_CELLS = 20_000_000
IMAGINED_ANSWERS = 5


def label_rows(data: Dataset) -> Iterator[Json]:
    """A row for each question, phase and post. A tie has no `majority`, and lists its labels under `tied`."""
    for measure in (measure for measure in data.measures if measure.labels):
        labels = measure.labels
        if len(labels) * max(len(data.posts), len(labels) * len(data.weights)) > MOST_CELLS:
            raise LimitError(f"{measure.name!r} has too many labels ({len(labels):,}) to choose one: merge them.")
        for at, phase in enumerate(data.answers.phase.names):
            spend(len(data.posts) * (60 + 15 * len(labels)) + len(data.weights) * len(labels) ** 2)
            votes = measure.votes.during(at)
            answers = np.bincount(votes.post, minlength=votes.shape[0])
            tally = csr_array((data.weights[votes.annotator], (votes.post, votes.value)), shape=votes.shape).toarray()
            shares = (tally / np.maximum(tally.sum(axis=1, keepdims=True), 1e-300)).round(9).tolist()
            beliefs = dawid_skene(votes, len(data.weights)).round(9).tolist()
            for post in np.flatnonzero(answers).tolist():
                leading, likeliest = _leading(labels, shares[post]), _leading(labels, beliefs[post])
                yield {
                    "post": data.answers.post.names[post],
                    "phase": phase,
                    "question": measure.name,
                    "answers": int(answers[post]),
                    "majority": leading[0] if len(leading) == 1 else None,
                    "tied": leading if len(leading) > 1 else [],
                    "soft": dict(zip(labels, shares[post], strict=True)),
                    "dawid_skene": likeliest[0] if len(likeliest) == 1 else None,
                    "probability": figure(max(beliefs[post])),
                }


def dawid_skene(votes: Votes, annotators: int) -> Floats:
    """Each post's probability of each label, learning each annotator's confusions by EM (Dawid and Skene, 1979).

    Every annotator starts with a few imagined answers per true label, spread as the whole crowd's are. Spread evenly,
    they would make someone with few answers look like a guesser, and every post would get the commonest label.
    """
    posts, labels = votes.shape
    beliefs: Floats = np.zeros(votes.shape)
    answered = distinct(votes.post)
    if not len(answered):
        return beliefs
    shape = posts, annotators * labels
    said = csr_array((np.ones(len(votes.post)), (votes.post, votes.annotator * labels + votes.value)), shape)[answered]
    counts = votes.counts()[answered].toarray()
    belief = counts / counts.sum(axis=1, keepdims=True)
    crowd = counts.T @ belief + 1 / labels
    imagined = IMAGINED_ANSWERS * crowd / crowd.sum(axis=0)
    for _ in range(200):
        spend()
        confusions = (said.T @ belief).reshape(annotators, labels, labels) + imagined
        confusions /= confusions.sum(axis=1, keepdims=True)
        evidence = said @ np.log(confusions).reshape(-1, labels) + np.log(belief.mean(axis=0) + 1e-12)
        earlier, belief = belief, np.exp(evidence - evidence.max(axis=1, keepdims=True))
        belief /= belief.sum(axis=1, keepdims=True)
        if np.abs(belief - earlier).max() < 1e-5:
            break
    beliefs[answered] = belief
    return beliefs


def _leading(labels: list[str], scores: list[float]) -> list[str]:
    top = max(scores)
    return [label for label, score in zip(labels, scores, strict=True) if score == top]
