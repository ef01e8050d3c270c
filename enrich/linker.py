"""From texts to their mentions: split, match, rank, decide."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np

from enrich.context import load_model, windows
from enrich.index import Index
from enrich.matcher import Candidate, Matcher
from enrich.ranking import Ranker
from enrich.readings import MOST_OPTIONS, UNSURE, Verdict
from enrich.rules import DELIBERATE, names
from enrich.stream import BETWEEN_POSTS, Stream, Tokens
from kg.snapshot import Snapshot
from ontology.posts import Mention

_AT_ONCE = 128  # candidates ranked together, which bounds the memory


class Linker:
    """Not thread-safe: it remembers words and reuses one Doc."""

    def __init__(self, snapshot: Snapshot, langs: Sequence[str]) -> None:
        self._index = index = Index(snapshot, langs)
        self._ranker = Ranker(index, load_model())
        self._stream = Stream(index, self._ranker.row)
        self._matchers: dict[bool, Matcher] = {}
        self._enclosures = [
            (_enclosed(*marks), len(marks[0]), index.reading_of(marks, [way]))
            for marks, way in index.patterns.enclosures.items()
        ]

    def link(self, texts: Sequence[str], hidden_too: bool) -> list[list[Mention]]:
        if hidden_too not in self._matchers:
            self._matchers[hidden_too] = Matcher(self._index, hidden_too=hidden_too)
        text = BETWEEN_POSTS.join(texts)
        origins = list(accumulate((len(part) + len(BETWEEN_POSTS) for part in texts), initial=0))
        tokens = self._stream.read(text)
        mentions: list[list[Mention]] = [[] for _ in texts]
        if candidates := self._matchers[hidden_too](text, tokens):
            post = 0
            for start, end, rules, verdict in self._judge(candidates, tokens, origins, hidden_too):
                while start >= origins[post + 1]:
                    post += 1
                mentions[post].append(_mention(texts[post], start - origins[post], end - origins[post], rules, verdict))
        for pattern, opening, reading in self._enclosures:
            verdict = reading.usual_verdict(hidden_too)
            if (hidden_too or verdict.show != "hide") and pattern.search(text):
                for part, found in zip(texts, mentions, strict=True):
                    _add_enclosures(part, found, pattern, opening, verdict)
        return mentions

    def _judge(
        self, candidates: list[Candidate], tokens: Tokens, origins: list[int], hidden_too: bool
    ) -> Iterator[tuple[int, int, int, Verdict]]:
        first_list, last_list, readings = zip(*candidates, strict=True)
        firsts, lasts = np.array(first_list), np.array(last_list)
        rules = np.bitwise_or.reduceat(np.append(tokens.rules, 0), np.column_stack([firsts, lasts]).ravel())[::2]
        verdicts: list[Verdict | None] = [None] * len(candidates)
        unsettled = []
        for place, reading in enumerate(readings):
            if reading.needs_context:
                unsettled.append(place)
            else:
                verdicts[place] = reading.usual_verdict(hidden_too)
        if unsettled:
            posts = np.searchsorted(origins, tokens.starts, "right").astype(np.int32)
            contexts = windows(tokens.rows, posts, firsts[unsettled], lasts[unsettled])
            disguised = (rules[unsettled] & DELIBERATE > 0).astype(np.float64)
            for at in range(0, len(unsettled), _AT_ONCE):
                part = slice(at, at + _AT_ONCE)
                chances, shown = self._ranker.rank(
                    [readings[i] for i in unsettled[part]], contexts[part], disguised[part]
                )
                # A sense can lead with less than half the chance, but never with less than this.
                worth = np.flatnonzero(hidden_too | (shown >= UNSURE[0] / MOST_OPTIONS))
                for row, each in zip(worth.tolist(), chances[worth].tolist(), strict=True):
                    place = unsettled[at + row]
                    verdicts[place] = readings[place].verdict(each, hidden_too)
        spans = zip(
            tokens.starts[firsts].tolist(), tokens.ends[lasts - 1].tolist(), rules.tolist(), verdicts, strict=True
        )
        for start, end, rule, verdict in spans:
            if verdict and (hidden_too or verdict.show != "hide"):
                yield start, end, rule, verdict


def _mention(text: str, start: int, end: int, rules: int, verdict: Verdict) -> Mention:
    entry, rule_names = verdict.way.entry, names(rules | verdict.way.rules)
    return Mention(
        start, end, text[start:end], entry.term, entry.id, rule_names, verdict.show, verdict.ambiguous, verdict.senses
    )


def _enclosed(opening: str, closing: str) -> re.Pattern[str]:
    inside = f"[^{re.escape(opening + closing)}\\n\\0]"
    return re.compile(f"{re.escape(opening)}(?={inside}{{0,3}}\\w){inside}{{1,80}}{re.escape(closing)}")


def _add_enclosures(
    text: str, mentions: list[Mention], pattern: re.Pattern[str], opening: int, verdict: Verdict
) -> None:
    """Mentions never overlap, so marks around a term are linked on their opening half alone."""
    found = list(pattern.finditer(text))
    if not found:
        return
    taken = bytearray(len(text))
    for mention in mentions:
        if mention.show != "hide":
            taken[mention.start : mention.end] = b"\1" * len(mention.text)
    added = []
    for marks in found:
        start, end = marks.span()
        end = end if taken.find(1, start, end) < 0 else start + opening
        if taken.find(1, start, end) < 0:
            added.append(_mention(text, start, end, 0, verdict))
            taken[start:end] = b"\1" * (end - start)
    kept = [mention for mention in mentions if mention.show != "hide" or not taken[mention.start]]
    mentions[:] = sorted(kept + added, key=lambda mention: mention.start)
