"""How much an unknown word looks like a term that the graph should have."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from curation.survey import Context, has_name_capital
from enrich.familiarity import Familiarity
from ontology.posts import Mention, Post

CONTEXTS = 3


@dataclass
class Gap:
    """A word with its plural. The counts are of posts.

    in_company: those that also hold a term for a group
    as_name:    those where it has a capital in mid-sentence
    neighbours: what stands just before it and just after
    """

    word: str
    posts: int = 0
    in_company: int = 0
    as_name: int = 0
    has_plural: bool = False
    flags: int = 0
    score: float = 0
    contexts: list[Context] = field(default_factory=list)
    neighbours: list[str] = field(default_factory=list)

    def count(self, post: Post, start: int, end: int) -> None:
        self.posts += 1
        self.in_company += any(map(_is_about_a_group, post.mentions))
        self.neighbours += _neighbours(post.text, start, end)
        self.as_name += has_name_capital(post.text, start, end)
        if len(self.contexts) < CONTEXTS:
            self.contexts.append(Context(post.text, start, end))
        elif post.mentions and self.posts & (self.posts - 1) == 0:  # now and then, so that they span the file
            self.contexts[self.posts.bit_length() % CONTEXTS] = Context(post.text, start, end)

    def absorb(self, plural: "Gap") -> None:
        self.posts += plural.posts
        self.in_company += plural.in_company
        self.as_name += plural.as_name
        self.contexts = [*self.contexts[: CONTEXTS - 1], *plural.contexts][:CONTEXTS]
        self.neighbours += plural.neighbours
        self.has_plural = True


def _is_about_a_group(mention: Mention) -> bool:
    return bool(mention.senses[0].targets)


def _neighbours(text: str, start: int, end: int) -> tuple[str, str]:
    before, after = text[max(0, start - 15) : start].split()[-1:], text[end : end + 15].split()[:1]
    return f"{''.join(before)} _".lower(), f"_ {''.join(after)}".lower()


class Usage:
    """How this corpus uses the graph's own terms, which shows what a missing one looks like in any language."""

    def __init__(self) -> None:
        self._posts = self._tokens = self._in_company = 0
        self._neighbours: dict[str, list[str]] = {}

    def count(self, post: Post, tokens: int) -> None:
        self._posts += 1
        self._tokens += tokens
        self._in_company += any(map(_is_about_a_group, post.mentions))
        for mention in filter(_is_about_a_group, post.mentions):
            self._neighbours.setdefault(mention.entry, []).extend(_neighbours(post.text, mention.start, mention.end))

    def score(self, gaps: Sequence[Gap], familiarity: Familiarity) -> None:
        """Frequent here, rarer elsewhere, found near terms for groups and used as they are, and not a name.

        The square root and the plural's factor were chosen on the trial in benchmarks/gaps.py.
        """
        odds = _log_odds(self._neighbours.values(), (gap.neighbours for gap in gaps))
        for gap in gaps:
            expected = self._tokens * 10 ** (max(familiarity.zipf(gap.word), 1) - 9)
            surprise = math.log(1 + gap.posts / (expected + 0.2))
            company = (gap.in_company + 2 * self._in_company / self._posts) / (gap.posts + 2)
            likeness = math.exp(sum(map(odds.__getitem__, gap.neighbours)) / (gap.posts + 3))
            is_common_noun = (1 - gap.as_name / (gap.posts + 1)) * (1.6 if gap.has_plural else 1)
            gap.score = math.log(1 + gap.posts) * surprise * math.sqrt(company + 0.01) * likeness * is_common_noun


def _log_odds(terms: Iterable[list[str]], words: Iterable[list[str]]) -> dict[str, float]:
    """How much more each neighbour is seen beside the graph's terms than beside unknown words."""
    beside_terms, beside_words = _tally(terms), _tally(words)
    share = (sum(beside_terms.values()) + 1) / (sum(beside_words.values()) + 1)
    return {
        neighbour: math.log((beside_terms.get(neighbour, 0) + 1) / (count * share + 1))
        for neighbour, count in beside_words.items()
    }


def _tally(neighbours_of: Iterable[list[str]]) -> dict[str, float]:
    """No word counts for more than 50 mentions, or the commonest term would speak for all."""
    tally: dict[str, float] = {}
    for neighbours in neighbours_of:
        for neighbour in neighbours:
            tally[neighbour] = tally.get(neighbour, 0) + min(1, 100 / len(neighbours))
    return tally
