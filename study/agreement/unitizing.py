"""Alpha for marked spans: Krippendorff's unitizing alpha (Content Analysis, 2004), with posts laid end to end."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from study.agreement.alpha import beside, pairable, ratio, value_pairs
from study.agreement.answers import Floats
from study.agreement.budget import spend
from study.agreement.cells import Span

# One annotator's spans in one post, with the length of its text.
Marking = tuple[int, tuple[Span, ...]]
Stretches = list[tuple[int, int]]

# Each label has these features for each length that a span has, and gaps count under the longest that fits in them.
_UNITS, _GAPS, _GAP_SIZES, _JOINED_GAPS, _JOINED_GAP_SIZES, _UNMARKED = range(6)


class Unitizing:
    """Chance agreement depends on the room that the gaps leave for a span.

    Where two posts meet, the gap at the end of one runs into the gap at the start of the next. To keep the sums
    free of the posts' order, a post's last gap is joined to its own first, for all but one post's share.
    """

    def __init__(self, markings: Sequence[Marking]) -> None:
        labels = sorted({span.label for _, spans in markings for span in spans})
        spend(40 * len(labels) * sum(1 + len(spans) for _, spans in markings))
        self.stretches = [[_stretches(spans, label) for label in labels] for _, spans in markings]
        lengths = {end - start for own in self.stretches for found in own for start, end in found}
        self.lengths = np.array(sorted(lengths) or [1], float)
        self.shape = len(labels), 6, len(self.lengths)
        self.spans = np.array([len(labels) + len(spans) for _, spans in markings])
        self.sizes = np.array([size for size, _ in markings], float)
        entries = [
            (value, label, *entry)
            for value, (size, _) in enumerate(markings)
            for label, found in enumerate(self.stretches[value])
            for entry in _entries(size, found)
        ]
        value, label, kind, length, amount = np.array(entries, np.intp).reshape(-1, 5).T
        fits = np.where(kind == _UNMARKED, 0, np.searchsorted(self.lengths, length, "right") - 1)
        column = (label * 6 + kind) * len(self.lengths) + fits
        self.own = csr_array(
            (amount[fits >= 0].astype(float), (value[fits >= 0], column[fits >= 0])),
            shape=(len(markings), int(np.prod(self.shape))),
        )

    def features(self, counts: csr_array) -> csr_array:
        counts, answers = pairable(counts)
        post, one, other, weight = value_pairs(counts, answers)
        spend(int(self.spans[one].sum() + self.spans[other].sum()))
        pairs = zip(one.tolist(), other.tolist(), strict=True)
        distance = np.array([sum(map(_distance, self.stretches[a], self.stretches[b])) for a, b in pairs], float)
        observed = np.bincount(post, weight * distance, len(answers))
        return beside(counts @ self.own, np.column_stack([answers > 0, counts @ self.sizes, observed]))

    def alpha(self, totals: Floats) -> Floats:
        posts, size, observed = totals[:, -3:].T
        sums, length = totals[:, :-3].reshape(len(totals), *self.shape), self.lengths
        longer = sums[..., ::-1].cumsum(axis=-1)[..., ::-1]
        apart = longer[:, :, _GAP_SIZES] - (length - 1) * longer[:, :, _GAPS]
        joined = longer[:, :, _JOINED_GAP_SIZES] - (length - 1) * longer[:, :, _JOINED_GAPS] + sums[:, :, _UNMARKED, :1]
        room = joined + (apart - joined) / np.maximum(posts, 1)[:, None, None]
        units = sums[:, :, _UNITS]
        overlaps = (units.sum(axis=-1, keepdims=True) - 1) / 3 * (2 * length**3 - 3 * length**2 + length)
        placings = (size * (size - 1))[:, None] - units @ (length * (length - 1))
        expected = 2 * ratio((units * (overlaps + length**2 * room)).sum(axis=-1), placings)
        return 1 - ratio(observed, size * expected.sum(axis=1))


def _stretches(spans: Sequence[Span], label: str) -> Stretches:
    """The sorted spans of one label, with those that overlap made one."""
    found: Stretches = []
    for _, start, end in (span for span in spans if span.label == label):
        if found and start < found[-1][1]:
            found[-1] = found[-1][0], max(end, found[-1][1])
        else:
            found.append((start, end))
    return found


def _entries(size: int, found: Stretches) -> list[tuple[int, int, int]]:
    """Each as its kind, the length that it is filed under, and its amount."""
    gaps = [after[0] - before[1] for before, after in pairwise([(0, 0), *found, (size, size)])]
    joined = [gaps[0] + gaps[-1], *gaps[1:-1]] if found else []
    return [
        *((_UNITS, end - start, 1) for start, end in found),
        *(entry for gap in gaps for entry in ((_GAPS, gap, 1), (_GAP_SIZES, gap, gap))),
        *(entry for gap in joined for entry in ((_JOINED_GAPS, gap, 1), (_JOINED_GAP_SIZES, gap, gap))),
        (_UNMARKED, size, 0 if found else size),
    ]


def _distance(one: Stretches, other: Stretches) -> int:
    """Spans that overlap differ by their two ends; a span that overlaps none differs by its whole length."""
    total, mine, theirs = 0, 0, 0
    lone = {(side, span) for side, spans in enumerate((one, other)) for span in spans}
    while mine < len(one) and theirs < len(other):
        a, b = one[mine], other[theirs]
        if a[0] < b[1] and b[0] < a[1]:
            total += (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2
            lone -= {(0, a), (1, b)}
        mine, theirs = (mine + 1, theirs) if a[1] <= b[1] else (mine, theirs + 1)
    return total + sum((end - start) ** 2 for _, (start, end) in lone)
