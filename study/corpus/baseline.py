"""What classical models reach on a labelled corpus, beside the best constant guess."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from study.agreement.answers import Floats, Ints
from study.agreement.resampling import figure
from study.agreement.spelling import listed, natural
from study.corpus.association import information_gain, presence_gain
from study.corpus.duplicates import families
from study.corpus.features import Features, emotion_features, graph_features, text_features
from study.corpus.models import FOLDS, FeatureSet, assign_folds, classify, regress
from study.corpus.rows import Record
from study.corpus.scores import as_gains, as_score, estimate, macro_f1, mean_error
from study.corpus.terms import refuse_many_labels
from study.report.sheets import Json
from workspace.errors import GlossatorError, LimitError
from workspace.folder import Workspace

MOST_POSTS = 100_000
MOST_GAINS = 15  # listed for each kind of feature
BINS = 5


def baseline(
    records: Iterable[Record],
    label_column: str,
    workspace: Workspace,
    *,
    regression: bool = False,
    langs: Sequence[str] = (),
    emotion_lexicons: Sequence[Path] = (),
    emotion_columns: Sequence[str] = (),
    seed: int = 0,
) -> Json:
    left_out: Counter[str] = Counter()
    posts = held(record for record in records if _is_usable(record, label_column, left_out))
    notes = [f"Left out posts with no {what}: {count:,}." for what, count in left_out.items()]
    if regression:
        amounts = np.array([post.amount(label_column) for post in posts])
        names, labels = list[str](), _bins(amounts, 2)
        if len(set(amounts)) < 2:
            raise GlossatorError(f"{label_column!r} has fewer than two different values, so there is nothing to learn.")
    else:
        names, labels = code_labels([post.label(label_column) for post in posts], label_column)
        if rare := [name for name, count in zip(names, np.bincount(labels), strict=True) if count < FOLDS]:
            notes.append(f"Fewer than {FOLDS} posts have {listed(rare)}, yet each label weighs the same in macro F1.")
    kin = families([post.post.text for post in posts])
    folds = assign_folds(kin, labels, seed)
    features = {}
    if emotion_lexicons or emotion_columns:  # first, since these may be refused
        features["emotion"] = emotion_features(posts, workspace, langs, emotion_lexicons, emotion_columns)
    features |= text_and_graph(posts, workspace, langs, notes)
    sets = feature_sets(features)

    if regression:
        guess: float | str = float(np.median(amounts))
        guesses = regress(features, sets, amounts, folds, seed)
        statistics = [mean_error(amounts, own, kin) for own in (np.full(len(posts), guess), *guesses.values())]
        models: dict[tuple[str, FeatureSet], Json] = {key: {} for key in guesses}
    else:
        guess = names[commonest := int(np.bincount(labels).argmax())]
        chosen = {
            kinds: own.argmax(axis=1) for kinds, own in classify(features, sets, [labels], folds, seed)[0].items()
        }
        statistics = [macro_f1(labels, own, kin) for own in (np.full(len(posts), commonest), *chosen.values())]
        models = {
            ("svm", kinds): {"confusion": _table(labels, own, len(names)).tolist()} for kinds, own in chosen.items()
        }
    constant, *found = estimate(statistics, seed)
    scores = dict(zip(models, found, strict=True))
    highest = np.inf if regression else 1
    gains = as_gains([constant - score if regression else score - constant for score in found])
    added = [(model, kinds) for model, kinds in models if len(kinds) > 1]
    steps = [(scores[model, kinds[:-1]], scores[model, kinds]) for model, kinds in added]
    return {
        "metric": "mae" if regression else "macro_f1",
        "constant": figure(constant.value),
        "models": [
            {"name": model_name(*key), **as_score(scores[key], highest), "over_constant": gain, **details}
            for (key, details), gain in zip(models.items(), gains, strict=True)
        ],
        "constant_guess": guess,
        "constant_interval": as_score(constant, highest)["interval"],
        "comparisons": [
            {"name": model_name(model, kinds), "against": model_name(model, kinds[:-1]), **gain}
            for (model, kinds), gain in zip(
                added, as_gains([a - b if regression else b - a for a, b in steps]), strict=True
            )
        ],
        "information_gain": _gains(features, labels, kin),
        "labels": names,
        "posts": len(posts),
        "distinct_posts": int(kin.max()) + 1,
        "folds": FOLDS,
        "seed": seed,
        "notes": notes,
    }


def held(records: Iterable[Record]) -> list[Record]:
    """In the order of their texts, so that the order of a file's rows changes no result."""
    posts = list(islice(records, MOST_POSTS + 1))
    if len(posts) > MOST_POSTS:
        raise LimitError(f"The models take at most {MOST_POSTS:,} posts: give them a part of the corpus.")
    return sorted(posts, key=lambda post: (post.post.text, list(post.named.values())))


def code_labels(written: Sequence[str], column: str) -> tuple[list[str], Ints]:
    names = sorted(set(written), key=lambda name: (natural(name), name))
    refuse_many_labels(names, column, "check the column, or for amounts use `baseline --regression`")
    if len(names) < 2:
        raise GlossatorError(f"A model needs two labels to tell apart, and {column!r} has {listed(names) or 'none'}.")
    return names, np.array([names.index(name) for name in written], np.intp)


def text_and_graph(posts: Sequence[Record], workspace: Workspace, langs: Sequence[str], notes: list[str]) -> Features:
    graph = graph_features(posts, workspace, langs)
    linked = graph[0].values[:, [name.startswith("term:") for name in graph[0].names]].sum(axis=1) if graph else [0]
    if (share := np.count_nonzero(linked) / len(posts)) < 0.1:
        notes.append(f"Only {share:.0%} of the posts hold a term of the graph: see --lang and `glossator kg info`.")
    return {"text": text_features(posts)} | ({"graph": graph} if graph else {})


def feature_sets(features: Features) -> list[FeatureSet]:
    """Each kind alone, then each added in turn to the text."""
    kinds = tuple(kind for kind in ("text", "graph", "emotion") if kind in features)
    return [*((kind,) for kind in kinds), *(kinds[:end] for end in range(2, len(kinds) + 1))]


def model_name(model: str, kinds: FeatureSet) -> str:
    return f"{model}: {' + '.join(kinds)}"


def _is_usable(record: Record, column: str, left_out: Counter[str]) -> bool:
    lacking = "label" if not record.label(column) else "text" if not record.post.text.strip() else ""
    if lacking:
        left_out[lacking] += 1
    return not lacking


def _gains(features: Features, labels: Ints, kin: Ints) -> list[Json]:
    """Over one post of each family. It describes the corpus, and chooses no model's features."""
    firsts = np.unique(kin, return_index=True)[1]
    size, labels = int(labels.max()) + 1, labels[firsts]
    is_label = (labels[:, None] == np.arange(size)).astype(float)
    found = []
    for kind, block in ((kind, block) for kind, blocks in features.items() for block in blocks if block.names):
        values = block.values[firsts]
        if block.kind == "amounts":
            tables = [_table(_bins(column, BINS), labels, max(size, BINS)) for column in values.T]
            bits = information_gain(np.array(tables, float))
        else:
            bits = presence_gain((values > 0).T @ is_label, is_label.sum(axis=0))
        leading = np.argsort(-bits, kind="stable")[:MOST_GAINS]
        found += [{"features": kind, "name": block.names[at], "bits": figure(bits[at])} for at in leading]
    return found


def _bins(amounts: Floats, count: int) -> Ints:
    """Up to `count` bins of about equal size. Equal amounts share one, and the highest are never with the lowest."""
    if not len(amounts):
        return np.zeros(0, np.intp)
    cuts = np.quantile(amounts, np.arange(1, count) / count, method="lower")
    below_top = amounts[amounts < amounts.max()].max(initial=amounts.min())
    return np.searchsorted(np.minimum(cuts, below_top), amounts)


def _table(rows: Ints, columns: Ints, size: int) -> Ints:
    return np.bincount(rows * size + columns, minlength=size * size).reshape(size, size)
