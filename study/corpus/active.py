"""Choosing the posts that are most worth labelling, or labelling again."""

from collections.abc import Iterable, Sequence

import numpy as np

from study.agreement.answers import Floats, Ints
from study.corpus.baseline import code_labels, held
from study.corpus.duplicates import families
from study.corpus.features import text_features, weigh
from study.corpus.models import assign_folds, classify, margins
from study.corpus.rows import Record
from study.corpus.sampling import Sample

GUESS, MARGIN = "glossator_guess", "glossator_margin"


def sample_disagreements(records: Iterable[Record], label_column: str, size: int, seed: int = 0) -> Sample:
    """The posts whose label a model that never saw them rejects most firmly."""
    posts = held(record for record in records if record.label(label_column) and record.post.text.strip())
    names, labels = code_labels([post.label(label_column) for post in posts], label_column)
    kin = families([post.post.text for post in posts])
    scores = _cross_validated(posts, labels, kin, seed)
    against = scores.max(axis=1) - scores[np.arange(len(posts)), labels]
    order = np.argsort(-against, kind="stable")[: np.count_nonzero(against)]
    note = f"The model disagrees with {len(order):,} of {len(posts):,} labels."
    return _chosen(posts, kin, order, size, [names[at] for at in scores.argmax(axis=1)], against, note)


def sample_unsure(records: Iterable[Record], label_column: str, size: int, seed: int = 0) -> Sample:
    """The unlabelled posts whose two likeliest labels are closest; if all have labels, those among them."""
    posts = held(record for record in records if record.post.text.strip())
    written = [post.label(label_column) for post in posts]
    names, known = code_labels(list(filter(None, written)), label_column)
    kin, train = families([post.post.text for post in posts]), np.array(written) != ""
    if train.all():
        scores, is_open = _cross_validated(posts, known, kin, seed), train
        note = f"All {len(posts):,} posts have labels, so each was judged by a model that never saw it."
    else:
        labels, scores = np.zeros(len(posts), np.intp), np.zeros((len(posts), len(names)))
        labels[train] = known
        scores[~train] = margins(weigh(text_features(posts), train), labels, train, seed)
        is_open = ~np.isin(kin, kin[train])  # a copy of a labelled post would teach nothing
        note = f"The model learnt from {train.sum():,} labelled posts and judged {(~train).sum():,} others."
    lead = np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0]
    order = np.argsort(lead, kind="stable")
    return _chosen(posts, kin, order[is_open[order]], size, [names[at] for at in scores.argmax(axis=1)], lead, note)


def _cross_validated(posts: Sequence[Record], labels: Ints, kin: Ints, seed: int) -> Floats:
    folds = assign_folds(kin, labels, seed)
    return classify({"text": text_features(posts)}, [("text",)], [labels], folds, seed)[0]["text",]


def _chosen(
    posts: Sequence[Record], kin: Ints, order: Ints, size: int, guesses: list[str], margin: Floats, note: str
) -> Sample:
    """The first of each family in `order`. A label that the model never saw has no margin."""
    firsts = order[np.sort(np.unique(kin[order], return_index=True)[1])][:size]
    rows = [
        posts[at].cells | {GUESS: guesses[at], MARGIN: round(float(margin[at]), 4) if np.isfinite(margin[at]) else None}
        for at in firsts
    ]
    return Sample(rows, [note, f"Chose {len(rows):,}, no two of them near copies."])
