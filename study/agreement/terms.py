"""Which terms went with the largest changes, and whether the definitions steered the answers."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from study.agreement.alpha import ratio
from study.agreement.answers import Floats, Mask
from study.agreement.budget import spend
from study.agreement.changes import contrast
from study.agreement.coefficients import post_agreement
from study.agreement.dataset import Dataset, Json
from study.agreement.items import Item, Votes
from study.agreement.posts import term_key
from study.agreement.resampling import Estimate, Statistic, bootstrap, figure
from study.agreement.spelling import listed
from workspace.errors import GlossatorError

FEWEST_POSTS = 3
MOST_TERMS = 100
MOST_LABELS = 20


def term_changes(data: Dataset) -> list[Json]:
    """The change in raw agreement on the posts with each term, averaged over the questions; largest first."""
    posts = defaultdict(list)
    for at, facts in enumerate(data.posts):
        for term in facts.terms or ():
            posts[term].append(at)
    if not posts or not data.last:
        return []
    before, after = _agreement_by_post(data)
    found = []
    for term, own in sorted(posts.items()):
        spend()
        own = [at for at in own if not np.isnan(before[at])]
        if len(own) >= FEWEST_POSTS:
            changes = after[own] - before[own]
            reach = stdtrit(len(own) - 1, 0.975) * changes.std(ddof=1) / np.sqrt(len(own))
            interval = [figure(changes.mean() - reach), figure(changes.mean() + reach)]
            levels = {"before": figure(before[own].mean()), "after": figure(after[own].mean())}
            change = {"estimate": figure(changes.mean()), "interval": interval}
            found.append(
                (-abs(round(changes.mean(), 9)), {"term": term, "posts": len(own), **levels, "change": change})
            )
    return [term for _, term in sorted(found, key=lambda pair: pair[0])[:MOST_TERMS]]


def _agreement_by_post(data: Dataset) -> Floats:
    sums, counts, treated = np.zeros((2, len(data.posts))), np.zeros(len(data.posts)), data.treated()
    for measure in (measure for measure in data.measures if measure.in_mean):
        both = np.array([post_agreement(measure.votes.during(phase, treated).counts()) for phase in (0, data.last)])
        paired = ~np.isnan(both).any(axis=0)
        sums += np.where(paired, both, 0)
        counts += paired
    return ratio(sums, counts)


def steering(data: Dataset) -> Json | None:
    """How each label's rate moved on posts with and without the telling terms, in each arm."""
    known = np.array([facts.terms is not None for facts in data.posts])
    if data.settings.focus_terms and not known.any():
        raise GlossatorError("--focus-terms needs each post's terms: give them with --posts or --terms.")
    if not known.any() or not data.last:
        return None
    split, having = _split(data)
    factor = data.answers.arm
    arms: dict[str | None, Mask] = {name: data.rows_of(factor, at) for at, name in enumerate(factor.names)}
    result: Json = {"split": split, "posts_with": int(having.sum()), "posts_without": int((known & ~having).sum())}
    result |= {"rates": [], "follows": []}
    for arm, rows in (arms or {None: data.treated()}).items():
        result["rates"] += [{"arm": arm, **rate} for rate in _rates(data, rows, having, known & ~having)]
        result["follows"] += [{"arm": arm, **found} for item in data.items for found in _follows(data, item, rows)]
    return result


def _split(data: Dataset) -> tuple[str, Mask]:
    if focus := set(map(term_key, data.settings.focus_terms)):
        having = np.array([bool(focus & (facts.terms or set())) for facts in data.posts])
        if not having.any():
            raise GlossatorError(f"No post has any of the --focus-terms, {listed(sorted(focus))}.")
        return f"a chosen term ({', '.join(sorted(focus))})", having
    if any(facts.cues is not None for facts in data.posts):
        return "a loaded term", np.array(["loaded" in (facts.cues or ()) for facts in data.posts])
    return "a listed term", np.array([bool(facts.terms) for facts in data.posts])


def _rates(data: Dataset, rows: Mask, having: Mask, lacking: Mask) -> Iterator[Json]:
    names, statistics = [], []
    for measure in (measure for measure in data.measures if len(measure.labels) <= MOST_LABELS):
        ends = [measure.votes.during(phase, rows) for phase in (0, data.last)]
        for value, label in list(enumerate(measure.labels))[1 if measure.option else 0 :]:
            names.append({"question": measure.item.name if measure.option else measure.name})
            names[-1]["label"] = measure.option or label
            statistics += [_share(votes, votes.value == value, posts) for posts in (having, lacking) for votes in ends]
    found = bootstrap(statistics, data.resamples, data.settings.seed) if statistics else []
    for at, name in enumerate(names):
        a, b, c, d = found[4 * at : 4 * at + 4]
        yield name | {"with": _shift(a, b), "without": _shift(c, d), "difference": _plain((b - a) - (d - c))}


def _follows(data: Dataset, item: Item, rows: Mask) -> Iterator[Json]:
    """On posts whose leading senses point to some options, the share of answers that include one of those."""
    if not any(option.follows for option in item.options):
        return
    pointed = {
        cues: frozenset(at for at, option in enumerate(item.options) if (cues or set()) & set(option.follows))
        for cues in {facts.cues for facts in data.posts}
    }
    expected = [pointed[facts.cues] for facts in data.posts]
    posts = np.array(list(map(bool, expected)))
    if not posts.any():
        return
    statistics = []
    for votes in (item.votes.during(phase, rows) for phase in (0, data.last)):
        pairs = zip(votes.post.tolist(), votes.value.tolist(), strict=True)
        followed = np.array([bool(expected[post] & item.sets[value]) for post, value in pairs], bool)
        statistics.append(_share(votes, followed, posts))
    before, after = bootstrap(statistics, data.resamples, data.settings.seed)
    yield {"question": item.name, "posts": int(posts.sum()), **_shift(before, after)}


def _share(votes: Votes, hits: Mask, posts: Mask) -> Statistic:
    spend(2 * len(posts))
    counts = [np.bincount(votes.post, weights, len(posts)) * posts for weights in (hits, np.ones(len(hits)))]
    return csr_array(np.column_stack(counts)), lambda totals: ratio(totals[:, 0], totals[:, 1])


def _shift(before: Estimate, after: Estimate) -> Json:
    return {"before": figure(before.value), "after": figure(after.value), "change": _plain(after - before)}


def _plain(difference: Estimate) -> Json:
    """These are for exploring, so they carry no verdict."""
    return {key: value for key, value in contrast(difference).items() if key not in ("p", "verdict")}
