"""The bootstrap over posts. Statistics that are resampled together see the same posts, so they can be subtracted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from study.agreement.answers import Floats, Ints
from study.agreement.budget import spend
from workspace.errors import LimitError

FEWEST_POSTS = 5
# Up to this many, the same posts are drawn whatever is measured, so adding a question moves no other's interval.
FEW_POSTS = 2_000
CHUNK = 2_000_000  # numbers held at a time
MOST_DRAWS = 30_000_000

# Each post's features, and the statistic for each row of their sums.
Statistic = tuple[csr_array, Callable[[Floats], Floats]]


@dataclass(frozen=True)
class Estimate:
    """A figure and its value in each resample; NaN where it is undefined."""

    value: float
    draws: Floats
    posts: int

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.draws - other.draws, min(self.posts, other.posts))

    @property
    def defined(self) -> bool:
        return not np.isnan(self.value)

    def obstacle(self) -> str:
        """Why there is no interval; empty if there is one."""
        if not len(self.draws):
            return "no resamples were asked for"
        if self.posts < FEWEST_POSTS:
            return f"fewer than {FEWEST_POSTS} posts have two answers"
        if np.isnan(self.draws).mean() > 0.1:
            return "it rests on so few posts that many resamples have no variation"
        return ""

    def interval(self) -> list[float | None] | None:
        """The 95% percentile interval, widened as Student's t widens a normal one (Hesterberg's expanded interval)."""
        if not self.defined or self.obstacle():
            return None
        tail = ndtr(stdtrit(self.posts - 1, 0.025) * self._widening())
        return [figure(end) for end in np.quantile(self.draws[~np.isnan(self.draws)], [tail, 1 - tail])]

    def p(self) -> float | None:
        """The two-sided p value of zero that agrees with the interval."""
        if not self.defined or self.obstacle():
            return None
        draws = self.draws[~np.isnan(self.draws)]
        beyond = min((draws <= 1e-12).sum(), (draws >= -1e-12).sum())
        z = -ndtri(min((beyond + 1) / (len(draws) + 1), 0.5))
        if not beyond and draws.std() > 1e-12:  # past the last resample, which Holm's correction may need to reach
            z = max(z, abs(self.value) / draws.std())
        return float(2 * stdtr(self.posts - 1, -z / self._widening()))

    def _widening(self) -> float:
        return float(np.sqrt(self.posts / (self.posts - 1)))


def mean_of(estimates: Sequence[Estimate]) -> Estimate:
    """In a resample where one of them is undefined, its own value stands in, so that the same ones are averaged."""
    if len(estimates) < 2:
        return estimates[0] if estimates else Estimate(np.nan, np.empty(0), 0)
    draws = sum(np.where(np.isnan(each.draws), each.value, each.draws) for each in estimates)
    value = float(np.mean([each.value for each in estimates]))
    return Estimate(value, np.asarray(draws) / len(estimates), max(each.posts for each in estimates))


def bootstrap(statistics: Sequence[Statistic], resamples: int, seed: int) -> list[Estimate]:
    if resamples * len(statistics) > MOST_DRAWS:
        raise LimitError(
            f"{resamples:,} resamples of {len(statistics):,} figures are too many to hold: "
            f"pass --resamples {MOST_DRAWS // len(statistics)} or fewer."
        )
    ends = np.cumsum([0, *(features.shape[1] for features, _ in statistics)])

    spend(resamples * len(statistics) + int(ends[-1]))

    def evaluate(totals: Floats) -> Floats:
        spend()
        return np.array([of(totals[:, ends[at] : ends[at + 1]]) for at, (_, of) in enumerate(statistics)])

    features = hstack([features for features, _ in statistics], format="csr")
    values = evaluate(features.sum(axis=0)[None])[:, 0]
    draws = np.full((len(statistics), resamples), np.nan)
    done = 0
    for totals in _resampled_totals(features, resamples, seed):
        draws[:, done : done + len(totals)] = evaluate(totals)
        done += len(totals)
    posts = (np.count_nonzero(np.diff(features.indptr)) for features, _ in statistics)
    return [Estimate(float(value), own, int(count)) for value, own, count in zip(values, draws, posts, strict=True)]


def _resampled_totals(features: csr_array, resamples: int, seed: int) -> Iterator[Floats]:
    features = features[np.diff(features.indptr) > 0]
    posts, width = features.shape
    if not posts or not resamples:
        return
    # Posts with the same features are interchangeable, and with few labels most posts have a twin.
    fingerprint = features @ np.random.default_rng(0).random(width)
    _, first, kind, twins = np.unique(fingerprint, return_index=True, return_inverse=True, return_counts=True)
    distinct = features[first]
    if len(first) * width < 10 * CHUNK and distinct.nnz * 30 > len(first) * width:
        distinct = distinct.toarray()
    random = np.random.default_rng(seed)
    step = max(1, CHUNK // max(len(first), width, min(posts, FEW_POSTS)))
    for size in (min(step, resamples - start) for start in range(0, resamples, step)):
        if posts > FEW_POSTS and len(first) * 10 < posts:
            weights = random.multinomial(posts, twins / posts, size)
        else:
            weights = _drawn(random, kind, len(first), size)
        yield weights.astype(float) @ distinct


def _drawn(random: np.random.Generator, kind: Ints, kinds: int, size: int) -> Ints:
    """How often each kind of post is drawn, in each of `size` resamples."""
    posts = len(kind)
    if posts > FEW_POSTS:  # one at a time stays in the processor's cache
        return np.array([np.bincount(kind[random.integers(posts, size=posts)], None, kinds) for _ in range(size)])
    drawn = kind[random.integers(posts, size=(size, posts))] + kinds * np.arange(size)[:, None]
    return np.bincount(drawn.ravel(), minlength=size * kinds).reshape(size, kinds)


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down correction over those that exist."""
    ranked = sorted((p, at) for at, p in enumerate(ps) if p is not None)
    corrected: list[float | None] = [None] * len(ps)
    highest = 0.0
    for rank, (p, at) in enumerate(ranked):
        corrected[at] = highest = max(highest, min(1.0, p * (len(ranked) - rank)))
    return corrected


def figure(value: float | np.floating) -> float | None:
    """A number for JSON, without the last digits, which depend on the order of summing."""
    return None if np.isnan(value) else round(float(value), 9) + 0.0
