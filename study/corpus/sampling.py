"""Choosing posts so that every term appears and none dominates (Reyero Lobo et al., section 3.1)."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from study.corpus.duplicates import draw, first_sightings, wording
from study.corpus.filtering import TERMS
from study.corpus.linking import Selection
from study.corpus.rows import Cells, Record

_CHOICES = 100  # posts weighed for each place, and held for each term beyond the sample's size


class Sample(NamedTuple):
    rows: list[Cells]
    notes: list[str]


class _Candidate(NamedTuple):
    lot: float  # seeded, and different for each distinct post
    terms: tuple[str, ...]
    cells: Cells


_Holders = dict[str, list[_Candidate]]
_Chosen = dict[float, _Candidate]


def sample_by_terms(records: Iterable[Record], selection: Selection, size: int, seed: int = 0) -> Sample:
    holders: _Holders = defaultdict(list)
    with first_sightings() as is_new:
        for record, terms in selection.find(records):
            if terms and is_new(key := wording(record.post.text)):
                candidate = _Candidate(draw(key, seed), tuple(dict.fromkeys(terms)), record.cells)
                for term in candidate.terms:
                    keep = heapq.heappush if len(holders[term]) < size + _CHOICES else heapq.heappushpop
                    keep(holders[term], candidate)
    chosen: _Chosen = {}
    counts: Counter[str] = Counter()
    _cover(holders, size, chosen, counts)
    _level(holders, size, chosen, counts)

    notes = [f"Chose {len(chosen):,} posts, which hold {len(counts):,} of the corpus's {len(holders):,} terms."]
    notes += [f"The commonest, {term!r}, is in {count:,}." for term, count in counts.most_common(1)]
    if len(counts) < len(holders):
        _cover(holders, size, every := dict(chosen), counts, to_the_end=True)
        notes.append(f"Every term would appear with --size {len(every)}.")
    if len(chosen) < size:
        notes.append("No other distinct post holds a term.")
    return Sample([each.cells | {TERMS: list(each.terms)} for _, each in sorted(chosen.items())], notes)


def _cover(holders: _Holders, size: int, chosen: _Chosen, counts: Counter[str], *, to_the_end: bool = False) -> None:
    """Add new terms: with fewest repeats if there is room for a post each, else as many at a time as possible.

    A rank only worsens, so an old one is a bound and few need working out again.
    """
    has_room = size >= len(holders)

    def rank(candidate: _Candidate) -> tuple[int, ...]:
        repeats = sum(counts[term] for term in candidate.terms)
        choices = [len(holders[term]) for term in candidate.terms if not counts[term]]
        rarest = min(choices, default=0)
        return (repeats, rarest) if has_room else (-len(choices), repeats, rarest)

    candidates = {candidate.lot: candidate for own in holders.values() for candidate in own}
    queue = sorted((rank(candidate), lot) for lot, candidate in candidates.items())
    while (to_the_end or len(chosen) < size) and len(counts) < len(holders):
        was, lot = heapq.heappop(queue)
        if all(counts[term] for term in candidates[lot].terms):
            continue
        if (now := rank(candidates[lot])) == was:
            chosen[lot] = candidates[lot]
            counts.update(candidates[lot].terms)
        else:
            heapq.heappush(queue, (now, lot))


def _level(holders: _Holders, size: int, chosen: _Chosen, counts: Counter[str]) -> None:
    """Fill the remaining places, always with a post whose commonest term is still the rarest possible."""

    def crowding(candidate: _Candidate) -> tuple[int, int]:
        seen = [counts[term] for term in candidate.terms]
        return max(seen), sum(seen)

    left = {term: {candidate.lot: candidate for candidate in sorted(own)} for term, own in holders.items()}

    def take(candidate: _Candidate) -> None:
        for term in candidate.terms:
            left[term].pop(candidate.lot, None)

    for candidate in chosen.values():
        take(candidate)
    queue = sorted((counts[term], term) for term in holders)
    while queue and len(chosen) < size:
        was, term = heapq.heappop(queue)
        if best := min(islice(left[term].values(), _CHOICES), key=crowding, default=None):
            if crowding(best)[0] <= was:
                chosen[best.lot] = best
                counts.update(best.terms)
                take(best)
            heapq.heappush(queue, (max(counts[term], 0 if best.lot in chosen else crowding(best)[0]), term))
