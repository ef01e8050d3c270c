"""The papers' classical models, and cross-validation in which no post meets its copy."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV
from sklearn.svm import LinearSVC, LinearSVR
from threadpoolctl import threadpool_limits

from study.agreement.answers import Floats, Ints, Mask
from study.corpus.features import Features, Matrix, weigh
from workspace.errors import GlossatorError
from workspace.progress import progress

FOLDS = 5
FEWEST_POSTS = 20
BESIDE_TEXT = 0.5  # the weight of other features next to the text's
DIMENSIONS = 100  # lasso and trees get this many for each kind of feature, as Park et al. gave them dense vectors

FeatureSet = tuple[str, ...]

_FOREST = {"min_samples_leaf": 5, "max_features": "sqrt"}
_REGRESSORS: dict[str, Callable[[int], Any]] = {
    "lasso": lambda seed: LassoCV(alphas=20, eps=0.02, cv=3),
    "random forest": lambda seed: RandomForestRegressor(**_FOREST, random_state=seed),
    "extra trees": lambda seed: ExtraTreesRegressor(**_FOREST, random_state=seed),
    # The last two minimise the absolute error, by which all are judged.
    "boosting": lambda seed: GradientBoostingRegressor(loss="absolute_error", **_FOREST, random_state=seed),
    "svm": lambda seed: LinearSVR(C=0.1, random_state=seed),
}


def assign_folds(families: Ints, strata: Ints, seed: int) -> Ints:
    """Deal whole families, largest first, each to the fold with fewest posts of its stratum."""
    sizes = np.bincount(families)
    if len(sizes) < FEWEST_POSTS:
        raise GlossatorError(f"Cross-validation needs {FEWEST_POSTS} distinct labelled posts, not {len(sizes)}.")
    held = np.zeros((len(sizes), strata.max() + 1), np.intp)
    np.add.at(held, (families, strata), 1)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    filled, folds = np.zeros((FOLDS, held.shape[1]), np.intp), np.zeros(len(sizes), np.intp)
    for family in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        folds[family] = fold = np.lexsort((filled.sum(axis=1), filled @ held[family]))[0]
        filled[fold] += held[family]
    return folds[families]


def margins(values: Matrix, labels: Ints, train: Mask, seed: int) -> Floats:
    """Each other post's distance into each label's side, by a linear SVM with balanced class weights."""
    known = np.unique(labels[train])
    scores = np.full(((~train).sum(), labels.max() + 1), -np.inf)
    if len(known) == 1:
        scores[:, known] = 1
        return scores
    with _fitting():
        model = LinearSVC(class_weight="balanced", dual=True, tol=1e-2, random_state=seed)
        found = model.fit(_narrow(values[train]), labels[train]).decision_function(values[~train])
    scores[:, known] = np.column_stack([-found, found]) if len(known) == 2 else found
    return scores


def classify(
    features: Features, sets: Sequence[FeatureSet], labellings: Sequence[Ints], folds: Ints, seed: int
) -> list[dict[FeatureSet, Floats]]:
    """For each labelling and set of features, every post's margins from the model that never saw it."""
    found = [{kinds: np.zeros((len(folds), labels.max() + 1)) for kinds in sets} for labels in labellings]
    for train, parts in _each_fold(features, folds):
        for kinds in sets:
            values = _joined(parts, kinds)
            for own, labels in zip(found, labellings, strict=True):
                own[kinds][~train] = margins(values, labels, train, seed)
    return found


def regress(
    features: Features, sets: Sequence[FeatureSet], amounts: Floats, folds: Ints, seed: int
) -> dict[tuple[str, FeatureSet], Floats]:
    found: dict[tuple[str, FeatureSet], Floats] = defaultdict(lambda: np.zeros(len(folds)))
    for train, parts in _each_fold(features, folds):
        known = amounts[train]
        centre, scale = np.median(known), known.std() or 1  # so that the unit of the labels changes nothing
        with _fitting():
            reduced = {kind: _reduced(values, train, seed) for kind, values in parts.items()}
            for kinds in sets:
                sparse, dense = _joined(parts, kinds), _joined(reduced, kinds).toarray()
                for name, make in _REGRESSORS.items():
                    seen, unseen = (_narrow(sparse[rows]) if name == "svm" else dense[rows] for rows in (train, ~train))
                    guesses = make(seed).fit(seen, (known - centre) / scale).predict(unseen) * scale + centre
                    found[name, kinds][~train] = guesses.clip(known.min(), known.max())
    return found


def _each_fold(features: Features, folds: Ints) -> Iterator[tuple[Mask, dict[str, Matrix]]]:
    with progress("Cross-validating", FOLDS) as report:
        for fold in range(FOLDS):
            train = folds != fold
            yield train, {kind: weigh(blocks, train) for kind, blocks in features.items()}
            report(fold + 1)


def _joined(parts: dict[str, Matrix], kinds: FeatureSet) -> Matrix:
    weights = [BESIDE_TEXT if "text" in kinds and kind != "text" else 1 for kind in kinds]
    return hstack([parts[kind] * weight for kind, weight in zip(kinds, weights, strict=True)], format="csr")


def _reduced(values: Matrix, train: Mask, seed: int) -> Matrix:
    if values.shape[1] <= DIMENSIONS:
        return values
    return csr_array(TruncatedSVD(DIMENSIONS, n_iter=2, random_state=seed).fit(values[train]).transform(values))


def _narrow(values: Matrix) -> Matrix:
    """liblinear takes only 32-bit indices."""
    return csr_array((values.data, values.indices.astype(np.int32), values.indptr.astype(np.int32)), values.shape)


@contextmanager
def _fitting() -> Iterator[None]:
    """One thread gives the same sums on any machine. A fit that stops early is still judged by its score."""
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield
