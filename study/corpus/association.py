"""How much a feature says about a label."""

import numpy as np
from scipy.special import entr

from study.agreement.answers import Floats


def information_gain(tables: Floats) -> Floats:
    """In bits, for a stack of tables that count posts by the feature's value (rows) and the label (columns)."""
    shares = tables / tables.sum(axis=(1, 2), keepdims=True)
    gain = entr(shares.sum(axis=1)).sum(axis=1) + entr(shares.sum(axis=2)).sum(axis=1) - entr(shares).sum(axis=(1, 2))
    return np.asarray(np.maximum(gain / np.log(2), 0))


def presence_gain(having: Floats, totals: Floats) -> Floats:
    """`having` counts, for each feature and label, the posts that have both; `totals` counts each label's posts."""
    return information_gain(np.stack([having, totals - having], axis=1))


def log_odds(having: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """Each label's log odds ratio against the others, and its standard error, with a half added to every cell."""
    others = having.sum(axis=1, keepdims=True) - having
    cells = np.array([having, totals.sum() - totals - others, totals - having, others]) + 0.5
    return np.log(cells[0] * cells[1] / (cells[2] * cells[3])), np.sqrt((1 / cells).sum(axis=0))
