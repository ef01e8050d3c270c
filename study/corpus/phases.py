"""Whether a later phase's labels train a better model: the question that Reyero Lobo et al. leave open."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from study.agreement.answers import cell_text
from study.agreement.cells import as_list
from study.agreement.resampling import figure, mean_of
from study.agreement.spelling import fold, id_key, label_key, listed, order_phases
from study.corpus.baseline import code_labels, feature_sets, held, model_name, text_and_graph
from study.corpus.duplicates import families
from study.corpus.models import assign_folds, classify
from study.corpus.rows import Record
from study.corpus.scores import as_gains, as_score, estimate, macro_f1
from study.report.sheets import Json
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.tables import open_table
from workspace.tables.guards import unguarded

_COLUMNS = ("post", "phase", "question", "majority", "tied", "dawid_skene")

Labelling = dict[str, str]


def read_labellings(path: Path, question: str, phases: Sequence[str] = ()) -> dict[str, Labelling]:
    """The first and last phases' commonest labels, from `study agreement --labels`. Dawid-Skene's breaks a tie."""
    found: dict[str, dict[str, Labelling]] = defaultdict(lambda: defaultdict(dict))
    with open_table(path, expect=_COLUMNS) as table:
        if lacking := [name for name in _COLUMNS if not table.find(name)]:
            raise GlossatorError(f"{path} lacks {listed(lacking)}: write it with `glossator study agreement --labels`.")
        columns = [table.find(name) or name for name in _COLUMNS]
        for row in table:
            post, phase, asked, majority, tied, likeliest = (
                unguarded(cell_text(row.cells.get(name))) for name in columns
            )
            leading = [label_key(str(label)) for label in as_list(tied) or tied.split(";")]
            if label := label_key(majority) or (label_key(likeliest) if label_key(likeliest) in leading else ""):
                found[fold(asked)][label_key(phase)][id_key(post)] = label
    if (own := found.get(fold(question))) is None:
        raise GlossatorError(f"{path} has no question {question!r:.40}. It has {listed(found, 40)}.")
    if len(order := order_phases(list(own), phases)) < 2:
        raise GlossatorError(f"{path} has labels from one phase only: `glossator corpus baseline` takes those.")
    return {phase: own[phase] for phase in (order[0], order[-1])}


def compare_phases(
    records: Iterable[Record],
    labellings: dict[str, Labelling],
    workspace: Workspace,
    langs: Sequence[str] = (),
    seed: int = 0,
) -> Json:
    """Both phases' models see the same posts and folds. Neither phase is the truth, so each is judged by both."""
    first, last = labellings.values()
    both = first.keys() & last.keys()
    posts = held(record for record in records if id_key(record.post.id) in both and record.post.text.strip())
    if not posts:
        raise GlossatorError("No post has an id that the labels have: name the column of ids with --id-column.")
    lacking = len(first.keys() | last.keys()) - len(posts)
    notes = [f"Left out posts with no text, or no label in one phase: {lacking:,}."] if lacking > 0 else []
    names, codes = code_labels([own[id_key(post.post.id)] for own in (first, last) for post in posts], "majority")
    labels = list(codes.reshape(2, -1))
    kin = families([post.post.text for post in posts])
    folds = assign_folds(kin, np.unique(labels[0] * len(names) + labels[1], return_inverse=True)[1], seed)
    features = text_and_graph(posts, workspace, langs, notes)
    sets = feature_sets(features)

    guesses = {
        (phase, kinds): own.argmax(axis=1)
        for phase, models in zip(labellings, classify(features, sets, labels, folds, seed), strict=True)
        for kinds, own in models.items()
    }
    constants = [np.full(len(posts), label) for label in range(len(names))]
    found = estimate([macro_f1(truth, own, kin) for own in (*guesses.values(), *constants) for truth in labels], seed)
    pairs = [found[at : at + 2] for at in range(0, len(found), 2)]
    judged = dict(zip(guesses, pairs, strict=False))
    scores = {key: mean_of(pair) for key, pair in judged.items()}
    early, late = labellings
    compared = [((late, kinds), (early, kinds)) for kinds in sets]
    compared += [((phase, kinds), (phase, kinds[:-1])) for phase in labellings for kinds in sets if len(kinds) > 1]

    def name(phase: str, kinds: tuple[str, ...]) -> str:
        return f"{model_name('svm', kinds)}, phase {phase}"

    constant = max(map(mean_of, pairs[len(guesses) :]), key=lambda score: score.value)
    over_constant = as_gains([score - constant for score in scores.values()])
    return {
        "metric": "macro_f1",
        "constant": figure(constant.value),
        "models": [
            {"name": name(*key), **as_score(score), "over_constant": gain}
            | {"judged_by": dict(zip(labellings, map(as_score, judged[key]), strict=True))}
            for (key, score), gain in zip(scores.items(), over_constant, strict=True)
        ],
        "constant_interval": as_score(constant)["interval"],
        "comparisons": [
            {"name": name(*one), "against": name(*other), **gain}
            for (one, other), gain in zip(compared, as_gains([scores[a] - scores[b] for a, b in compared]), strict=True)
        ],
        "labels": names,
        "changed_labels": int((labels[0] != labels[1]).sum()),
        "posts": len(posts),
        "distinct_posts": int(kin.max()) + 1,
        "seed": seed,
        "notes": notes,
    }
