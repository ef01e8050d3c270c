"""Counting a corpus's terms, words or markers, and how each goes with a label."""

import math
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import ndtri

from enrich.enricher import parse_langs
from enrich.familiarity import Familiarity
from study.agreement.resampling import figure
from study.agreement.spelling import listed, natural
from study.corpus.association import log_odds, presence_gain
from study.corpus.duplicates import first_sightings, wording, words_of
from study.corpus.rows import Record
from study.report.sheets import Json
from workspace.errors import GlossatorError, LimitError

MOST_LABELS = 50
STOP_ZIPF = 6  # once in a thousand words
FEWEST_POSTS = 3  # for an association

Found = Iterable[tuple[Record, list[str]]]


def stop_words(langs: Sequence[str]) -> set[str]:
    """The hundred or so commonest words of each language, such as "the" and "her", and lone letters."""
    zipfs = Familiarity(parse_langs(langs)).zipfs
    return {*string.ascii_lowercase, *(word for word, zipf in zipfs.items() if zipf >= STOP_ZIPF)}


def find_words(records: Iterable[Record], langs: Sequence[str] = (), *, pairs: bool = False) -> Found:
    """Without stop words, or pairs of two of them, which would fill every list."""
    stop = stop_words(langs)
    for record in records:
        words = words_of(record.post.text)
        if pairs:
            yield record, [" ".join(pair) for pair in pairwise(words) if not stop.issuperset(pair)]
        else:
            yield record, [word for word in words if word not in stop]


def refuse_many_labels(labels: Iterable[str], column: str, fix: str = "check that it is the column of labels") -> None:
    if len(labels := list(labels)) > MOST_LABELS:
        raise LimitError(f"{column!r} has over {MOST_LABELS} different labels ({listed(labels, 3)}): {fix}.")


def count_terms(found: Found, label_column: str | None = None, *, top: int = 30, keep_duplicates: bool = False) -> Json:
    """`terms` has the `top` commonest, `tfidf` the weightiest, and `labels` those that go most surely with each."""
    mentions: Counter[str] = Counter()
    holders: dict[str, Counter[str]] = defaultdict(Counter)
    posts: Counter[str] = Counter()
    copies = 0
    with first_sightings() as is_new:
        for record, terms in found:
            label = record.label(label_column) if label_column else ""
            if not (keep_duplicates or is_new(f"{label}\0{wording(record.post.text)}")):
                copies += 1
                continue
            if label_column and label not in posts:
                refuse_many_labels([*filter(None, posts), label], label_column)
            posts[label] += 1
            mentions.update(terms)
            holders[label].update(set(terms))
    spread, total = sum(holders.values(), Counter[str]()), posts.total()

    def tfidf(term: str) -> float:
        return mentions[term] * math.log(total / spread[term])

    def described(terms: list[str]) -> list[Json]:
        return [{"term": t, "count": mentions[t], "posts": spread[t], "tfidf": figure(tfidf(t))} for t in terms[:top]]

    alphabetical = sorted(mentions)
    unlabelled = posts.pop("", 0) if label_column else 0
    if label_column and len(posts) < 2:
        raise GlossatorError(f"An association needs two labels, and {label_column!r} has {listed(posts) or 'none'}.")
    return {
        "posts": total,
        "duplicates": copies,
        "unlabelled": unlabelled,
        "distinct": len(mentions),
        "terms": described(sorted(alphabetical, key=mentions.__getitem__, reverse=True)),
        "tfidf": described(sorted(alphabetical, key=tfidf, reverse=True)),
        "labels": _associations(alphabetical, holders, posts, top) if label_column else [],
    }


def _associations(terms: list[str], holders: dict[str, Counter[str]], posts: Counter[str], top: int) -> list[Json]:
    from scipy.stats import hypergeom  # slow to import

    labels = sorted(posts, key=natural)
    terms = [term for term in terms if sum(holders[label][term] for label in labels) >= FEWEST_POSTS]
    having = np.array([[holders[label][term] for label in labels] for term in terms], float).reshape(-1, len(labels))
    totals = np.array([posts[label] for label in labels], float)
    (ratios, errors), gains = log_odds(having, totals), presence_gain(having, totals)
    lows, highs = (ratios + ndtri(tail) * errors for tail in (0.025, 0.975))

    def association(at: int, label: int) -> Json:
        chance = hypergeom.sf(having[at, label] - 1, totals.sum(), totals[label], having[at].sum())
        return {
            "term": terms[at],
            "posts": int(having[at].sum()),
            "with_label": int(having[at, label]),
            "log_odds": figure(ratios[at, label]),
            "interval": [figure(lows[at, label]), figure(highs[at, label])],
            "p": figure(min(1, chance * having.size)),  # Fisher's exact test, times the number that could be listed
            "information_gain": figure(gains[at]),
        }

    def leading(label: int) -> list[int]:
        return [at for at in np.argsort(-lows[:, label], kind="stable").tolist() if ratios[at, label] > 0][:top]

    return [
        {"label": name, "posts": posts[name], "terms": [association(at, label) for at in leading(label)]}
        for label, name in enumerate(labels)
    ]
