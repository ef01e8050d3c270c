"""From texts to their mentions: split, match, rank, decide."""

import functools
import operator
import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate

from enrich.context import load_model, windows
from enrich.enclosures import add_enclosures, enclosure_pattern
from enrich.index import Index
from enrich.matcher import Candidate, Matcher
from enrich.ranking import Ranker
from enrich.readings import Verdict, verdict
from enrich.rules import DELIBERATE, names
from enrich.stream import BETWEEN_POSTS, Stream, Tokens
from kg.snapshot import Snapshot
from ontology.posts import Mention

_AT_ONCE = 64  # candidates ranked together: few enough to stay in the processor's cache
_CUT_OFF = re.compile(r"(?:…|&#8230;|&hellip;)\s*(?:https?://\S+\s*)?\Z")


class Linker:
    """Not thread-safe: it remembers words and reuses one Doc."""

    def __init__(self, snapshot: Snapshot, langs: Sequence[str]) -> None:
        self._index = index = Index(snapshot, langs)
        self._ranker = Ranker(index, load_model())
        self._stream = Stream(index, self._ranker.row)
        self._matchers: dict[bool, Matcher] = {}
        self._enclosures = [
            (enclosure_pattern(*marks), len(marks[0]), index.reading_of(marks, [way]))
            for marks, way in index.patterns.enclosures.items()
        ]

    def warm_up(self) -> None:
        """Meet the common words and the terms in use, so that what is worked out on first sight is ready."""
        zipfs = self._index.familiarity.zipfs
        terms = (keys[0] for keys in self._index.patterns.ways if len(keys) == 1 and keys[0] in zipfs)
        self.link([*self._index.familiarity.common, *terms, "z0rp z*rp #zorpfolk"], False)

    def link(self, texts: Sequence[str], hidden_too: bool) -> list[list[Mention]]:
        if hidden_too not in self._matchers:
            self._matchers[hidden_too] = Matcher(self._index, hidden_too=hidden_too)
        joined = BETWEEN_POSTS.join(texts)
        tokens = self._stream.read(joined)
        mentions: list[list[Mention]] = [[] for _ in texts]
        if candidates := self._matchers[hidden_too](joined, tokens):
            self._judge(texts, tokens, candidates, mentions, hidden_too)
        for pattern, opening, reading in self._enclosures:
            if pattern.search(joined) and (
                (found := verdict(reading, reading.usual, hidden_too)).show != "hide" or hidden_too
            ):
                for text, others in zip(texts, mentions, strict=True):
                    add_enclosures(text, others, pattern, opening, functools.partial(_mention, text, 0, found))
        return mentions

    def _judge(
        self,
        texts: Sequence[str],
        tokens: Tokens,
        candidates: list[Candidate],
        mentions: list[list[Mention]],
        hidden_too: bool,
    ) -> None:
        origins = list(accumulate([len(text) + len(BETWEEN_POSTS) for text in texts], initial=0))
        starts, ends, token_rules = tokens.starts.data, tokens.ends.data, tokens.rules.data
        posts = [bisect(origins, starts[first]) - 1 for first, _, _ in candidates]
        rules = [
            token_rules[first] if last - first == 1 else functools.reduce(operator.or_, token_rules[first:last])
            for first, last, _ in candidates
        ]
        chances = self._chances(tokens, origins, candidates, posts, rules)
        for (first, last, reading), post, rule in zip(candidates, posts, rules, strict=True):
            found = verdict(reading, next(chances) if reading.needs_context else reading.usual, hidden_too)
            if hidden_too or found.show != "hide":
                text, start, end = texts[post], starts[first] - origins[post], ends[last - 1] - origins[post]
                # A site that shortens a post may cut a word to look like a term: "think abo…".
                if not (
                    _CUT_OFF.match(text, end) and self._index.familiarity.begins_commoner_word(text[start:end].lower())
                ):
                    mentions[post].append(_mention(text, rule, found, start, end))

    def _chances(
        self, tokens: Tokens, origins: list[int], candidates: list[Candidate], posts: list[int], rules: list[int]
    ) -> Iterator[bytes]:
        """The options' chances for each candidate that needs its context."""
        edges = tokens.starts.searchsorted(origins).tolist()
        readings, spans, disguised = [], [], []
        for (first, last, reading), post, rule in zip(candidates, posts, rules, strict=True):
            if reading.needs_context:
                readings.append(reading)
                spans.append((edges[post], first, last, edges[post + 1]))
                disguised.append(rule & DELIBERATE > 0)
        contexts = windows(tokens.rows, spans)
        for at in range(0, len(readings), _AT_ONCE):
            part = slice(at, at + _AT_ONCE)
            yield from self._ranker.rank(readings[part], contexts[part], disguised[part])


def _mention(text: str, rules: int, found: Verdict, start: int, end: int) -> Mention:
    entry, rule_names = found.way.entry, names(rules | found.way.rules)
    return Mention(
        start, end, text[start:end], entry.term, entry.id, rule_names, found.show, found.ambiguous, found.senses
    )
