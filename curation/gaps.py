"""The words of a corpus that a reader may not know and the graph lacks."""

import functools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curation.finding import every_entry
from curation.gap_scores import Gap, Usage
from enrich.enricher import Enricher
from enrich.familiarity import FAMILIAR, Familiarity
from enrich.folding import fold
from enrich.inflections import inflect
from enrich.inputs import InputPost
from enrich.patterns import Patterns
from enrich.words import TOKEN
from kg.decisions import history
from kg.decisions.draft import spelling
from kg.snapshot import Snapshot
from kg.sources.lexicon_table import FIELDS
from ontology.posts import Post
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.tables import as_text, open_table

_CHUNK = re.compile(r"\S+")
_STRAY = ' .,;:!?"“”'  # caught when someone selects a word
_ENTITY = re.compile(r"&#?\w+;")
_NOT_LANGUAGE = re.compile(r"https?:|www\.|[@#/]\w|\w\.(?:com|org|net)\b")


@dataclass
class Gaps:
    """`ranked` has flagged words first. `refused` holds an error for each post that could not be read."""

    ranked: list[Gap] = field(default_factory=list)
    posts: int = 0
    refused: list[str] = field(default_factory=list)


def find_gaps(
    workspace: Workspace,
    snapshot: Snapshot,
    posts: Iterable[InputPost],
    langs: Sequence[str],
    flagged: Mapping[str, int] | None = None,
) -> Gaps:
    """`flagged` holds the words or phrases that annotators did not know, each with the number who said so."""
    enricher = Enricher(workspace, lang=langs, snapshot=snapshot)
    familiarity = Familiarity(enricher.langs)
    settled = {
        spelling(decision.form or decision.term)
        for decision in history.standing(snapshot.decisions)
        if decision.lang in enricher.langs and decision.action not in ("defer", "override")
    }
    known = {keys[0] for keys in Patterns(every_entry(snapshot), familiarity).ways if len(keys) == 1} | settled
    unknown_in = functools.lru_cache(300_000)(functools.partial(_unknown_words, known, familiarity))
    flags = _Flags(flagged or {}, settled)
    words: dict[str, Gap] = {}
    seen: set[int] = set()
    gaps, usage = Gaps(), Usage()
    for post in enricher.enrich_many(posts):
        gaps.posts += 1
        if post.error:
            gaps.refused.append(post.error)
        elif hash(post.text) not in seen:  # copies of one post say nothing more about a word
            seen.add(hash(post.text))
            flags.count(post)
            chunks = post.text.split()
            usage.count(post, len(chunks))
            if any(map(unknown_in, chunks)):
                for word, span in _unlinked(post, unknown_in).items():
                    (words.get(word) or words.setdefault(word, Gap(word))).count(post, *span)
    _fold_plurals(words, enricher.langs, settled)
    usage.score(list(words.values()), familiarity)
    found = (gap for gap in words.values() if gap.word not in flags.gaps)
    gaps.ranked = sorted([*flags.gaps.values(), *found], key=lambda gap: (-gap.flags, -gap.score, gap.word))
    return gaps


def read_flagged(path: Path, encoding: str | None = None) -> Counter[str]:
    """A table or list with a row for each time that someone flagged a word."""
    with open_table(path, expect=FIELDS["term"], encoding=encoding) as table:
        if not (column := table.find(*FIELDS["term"])):
            raise GlossatorError(f"{table.file.name} has no column of flagged words: put the header `word` above them.")
        return Counter(as_text(row.cells.get(column)) for row in table)


class _Flags:
    """Flagged words are listed until a decision names them, even if they are familiar or the graph has them."""

    def __init__(self, flagged: Mapping[str, int], settled: set[str]) -> None:
        self.gaps: dict[str, Gap] = {}
        for written, count in flagged.items():
            if (word := spelling(written.strip(_STRAY))) and word not in settled:
                self.gaps.setdefault(word, Gap(word)).flags += count
        choices = (r"[\s_-]+".join(map(re.escape, word.split())) for word in sorted(self.gaps, key=len, reverse=True))
        self._pattern = re.compile(rf"(?<!\w)(?:{'|'.join(choices)})(?!\w)", re.IGNORECASE)

    def count(self, post: Post) -> None:
        found = {spelling(each[0]): each.span() for each in self._pattern.finditer(post.text)} if self.gaps else {}
        for word in found.keys() & self.gaps.keys():
            self.gaps[word].count(post, *found[word])


Found = tuple[tuple[str, int, int], ...]


def _unknown_words(known: set[str], familiarity: Familiarity, chunk: str) -> Found:
    if _NOT_LANGUAGE.search(chunk):
        return ()
    chunk = _ENTITY.sub(lambda entity: " " * len(entity[0]), chunk)
    words = ((fold(token[0]), *token.span()) for token in TOKEN.finditer(chunk) if token["word"])
    return tuple(
        (word, start, end)
        for word, start, end in words
        if len(word) > (2 if word.isascii() else 1)
        and not (word[0].isdigit() or "'" in word or word in known)
        and familiarity.zipf(word) < FAMILIAR
    )


def _unlinked(post: Post, unknown_in: Callable[[str], Found]) -> dict[str, tuple[int, int]]:
    linked = {at for mention in post.mentions for at in range(mention.start, mention.end)}
    return {
        word: (chunk.start() + start, chunk.start() + end)
        for chunk in _CHUNK.finditer(post.text)
        for word, start, end in unknown_in(chunk[0])
        if chunk.start() + start not in linked and chunk.start() + end - 1 not in linked
    }


def _fold_plurals(words: dict[str, Gap], langs: Sequence[str], settled: set[str]) -> None:
    for word in sorted({*words, *settled}, key=lambda word: (len(word), word)):
        for plural in (form for lang in langs for form, rule in inflect(word, "noun", lang) if rule == "plural"):
            if word in settled:
                words.pop(plural, None)
            elif word in words and (other := words.pop(plural, None)):
                words[word].absorb(other)
