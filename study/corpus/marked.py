"""A lexicon by target group, from the words that annotators marked (after Meedin et al.)."""

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from enrich.enricher import Enricher
from enrich.words import term_keys
from ontology.targets import named_in, parse_target, targets
from study.agreement.dataset import Dataset, Json
from study.agreement.items import Item
from study.agreement.resampling import figure
from study.agreement.run import load
from study.agreement.settings import make_settings
from study.agreement.spelling import fold, listed
from study.corpus.linking import whole_mention
from study.corpus.terms import stop_words
from workspace.errors import GlossatorError
from workspace.tables.table import column_key

LONGEST = 4  # words; a longer mark is a passage and not a term
NO_GROUP = "no group"


class Marking(NamedTuple):
    annotator: int
    post: int


@dataclass
class MarkedTerm:
    """`groups` holds who marked it where, for each target group. One person counts once for a post."""

    term: str
    in_graph: bool
    groups: dict[str, set[Marking]] = field(default_factory=lambda: defaultdict(set))

    @functools.cached_property
    def markings(self) -> set[Marking]:
        return set().union(*self.groups.values())

    def annotators(self, group: str) -> int:
        return len({marking.annotator for marking in self.groups[group]})

    def share(self, group: str) -> float:
        return len(self.groups[group]) / len(self.markings)


def load_answers(
    files: Sequence[str],
    words: str,
    target: str | None,
    columns: Mapping[str, str | None],
    mapping: Path | None = None,
    posts: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Without a mapping, `words` and `target` name columns, and a post may have several targets."""
    rules = {words: {"level": "spans"}} | ({target: {"level": "multi"}} if target else {})
    questions = {name: rule | {"columns": [name]} for name, rule in rules.items()}
    # Groups of annotators and the terms shown play no part here, so a mapping's files for them are not needed.
    options: dict[str, object] = {
        **columns,
        "group": "",
        "arm": "",
        "terms": "",
        "focus_terms": [],
        "questions": None if mapping else questions,
    }
    return load(files, make_settings(options, mapping), None, posts, encoding)


def marked_terms(data: Dataset, words: str, target: str | None, enricher: Enricher, least: int) -> list[MarkedTerm]:
    """Most marked first, with only the groups for which `least` annotators marked them.

    The group is the same answer's choice for the question `target`, or else the span's own label. Forms of a term
    that the graph has are counted under it.
    """
    marks = _item(data, words, "--words", marked=True)
    chosen: dict[int, list[str]] = {}
    if target:
        item = _item(data, target, "--target", marked=False)
        groups = [[item.options[at].id for at in own if not item.options[at].role] for own in item.sets]
        chosen = {
            row: groups[value] for row, value in zip(item.votes.row.tolist(), item.votes.value.tolist(), strict=True)
        }
    found: dict[str, MarkedTerm] = {}

    @functools.cache
    def term_of(written: str) -> MarkedTerm:
        mention = whole_mention(enricher, written)
        term = mention.term if mention else written
        return found.setdefault(term, MarkedTerm(term, mention is not None))

    votes, stop = marks.votes, stop_words(enricher.langs)
    answers = zip(*(own.tolist() for own in (votes.row, votes.annotator, votes.post, votes.value)), strict=True)
    marked = [
        (
            term_of(written),
            Marking(annotator, post),
            list(map(_group, (chosen.get(row) if target else [label]) or [""])),
        )
        for row, annotator, post, value in answers
        for written, label in _marked(marks, value, data, post)
        if len(keys := term_keys(written)) <= LONGEST and not stop.issuperset(keys)
    ]
    # An answer with several targets does not say which word is for which, so the answers with one decide.
    alone = Counter((term.term, own[0]) for term, _, own in marked if len(own) == 1)
    for term, marking, own in marked:
        most = max(alone[term.term, group] for group in own)
        for group in own:
            if alone[term.term, group] == most:
                term.groups[group].add(marking)
    terms = sorted(found.values(), key=lambda term: (-len(term.markings), term.term))
    for term in terms:
        term.groups = {group: own for group, own in term.groups.items() if term.annotators(group) >= least}
    return [term for term in terms if term.groups]


def by_target(terms: list[MarkedTerm], least: int) -> Json:
    def listing(group: str) -> list[Json]:
        return [
            {
                "term": term.term,
                "annotators": term.annotators(group),
                "posts": len({marking.post for marking in term.groups[group]}),
                "share": figure(term.share(group)),
                "state": "in the graph" if term.in_graph else "new",
            }
            for term in sorted(
                (term for term in terms if group in term.groups), key=lambda term: -term.annotators(group)
            )
        ]

    groups = sorted({group for term in terms for group in term.groups}, key=lambda group: (group == NO_GROUP, group))
    return {"terms": len(terms), "least": least, "targets": [{"target": g, "terms": listing(g)} for g in groups]}


def _item(data: Dataset, name: str, option: str, *, marked: bool) -> Item:
    fitting = [item for item in data.items if (item.level == "spans") == marked]
    if item := next((item for item in fitting if column_key(item.name) == column_key(name)), None):
        return item
    names = listed(item.name for item in fitting) or "none"
    raise GlossatorError(f"{option} takes a question of {'marked words' if marked else 'choices'}; there are: {names}.")


def _marked(item: Item, value: int, data: Dataset, post: int) -> Iterator[tuple[str, str]]:
    """Each word with its span's label."""
    marks, text = item.marks[value], data.posts[post].text
    if marks.spans and text is not None:
        yield from ((fold(text[span.start : span.end]).strip("\"'“”‘.,!? "), span.label) for span in marks.spans)
    else:
        yield from ((word, "") for word in marks.words)


@functools.cache
def _group(label: str) -> str:
    """The scheme's name for a questionnaire's choice, if it has one."""
    group, named = parse_target(label), named_in(label)
    return named[0] if group not in targets() and len(named) == 1 else group or NO_GROUP
