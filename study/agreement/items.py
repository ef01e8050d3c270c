"""Each question's answers, read by its rule and its place in the questionnaire."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import msgspec
import numpy as np
from scipy.sparse import csr_array

from ontology.questionnaire import Option, Question, Questionnaire
from study.agreement.answers import Answers, Column, Ints, Mask
from study.agreement.budget import spend
from study.agreement.cells import BLANKS, LabelReader, Marks, has_spans, read_marks, refuse_synonyms
from study.agreement.settings import Label, Rule, Settings
from study.agreement.spelling import is_number, label_key, listed, natural
from workspace.errors import GlossatorError
from workspace.tables import as_text
from workspace.tables.table import column_key

Value = TypeVar("Value", bound=Hashable)


@dataclass(frozen=True)
class Votes:
    """One answer each: its row in the answers table, whose it is, and the index of its value."""

    row: Ints
    post: Ints
    annotator: Ints
    phase: Ints
    value: Ints
    shape: tuple[int, int]  # posts, values

    def where(self, keep: Mask | Ints) -> "Votes":
        return Votes(
            self.row[keep], self.post[keep], self.annotator[keep], self.phase[keep], self.value[keep], self.shape
        )

    def during(self, phase: int, rows: Mask | None = None) -> "Votes":
        """Those of one phase, and among `rows` of the answers table."""
        return self.where(self.phase == phase if rows is None else (self.phase == phase) & rows[self.row])

    def recoded(self, codes: Sequence[int], values: int) -> "Votes":
        return replace(self, value=np.array(codes, np.intp)[self.value], shape=(self.shape[0], values))

    def counts(self) -> csr_array:
        """How often each post got each value."""
        return csr_array((np.ones(len(self.value)), (self.post, self.value)), shape=self.shape)


@dataclass(frozen=True)
class Item:
    """A question and its answers. A vote's value indexes `marks` for marked words, or else `sets` of `options`."""

    name: str
    level: str
    rule: Rule
    question: Question | None
    votes: Votes
    options: list[Option] = field(default_factory=list)
    sets: list[frozenset[int]] = field(default_factory=list)
    marks: list[Marks] = field(default_factory=list)


def read_items(
    answers: Answers, settings: Settings, questionnaire: Questionnaire | None, notes: list[str]
) -> tuple[list[Item], list[dict[str, Any]]]:
    """The questions that have choices or marked words, and a record of the duplicate answers."""
    items, duplicates, seen = [], [], set[str]()
    for name, column, question in _matched(answers, questionnaire):
        spend()
        if question and question.type == "text":
            continue
        rule = settings.rule(name)
        if question and rule.level == settings.level and _overruled(question, rule):
            rule = msgspec.structs.replace(rule, level=None)
        cells = column.cells.names
        marked = question.type == "words" if question else rule.level is None and any(map(has_spans, cells))
        if marked or rule.level == "spans":
            marks, codes = _coded([read_marks(name, cell) for cell in cells])
            item = Item(name, "spans", rule, question, _votes(answers, column, codes, len(marks)), marks=marks)
        else:
            item = _choices(answers, name, column, rule, question, seen, notes)
        votes, repeats = _without_duplicates(answers, name, item.votes, settings.duplicates)
        items.append(replace(item, votes=votes))
        duplicates += repeats
    if unknown := set(settings.questions) - set(answers.columns):
        raise GlossatorError(f"The mapping has rules for {listed(sorted(unknown))}, which the answers do not have.")
    if unused := [label for label in settings.merge if label_key(label) not in seen]:
        raise GlossatorError(f"--merge names {listed(unused)}, which no answer has. They have {listed(sorted(seen))}.")
    return items, duplicates


def key_of(label: Label) -> str:
    return label_key(as_text(label))


def _overruled(question: Question, rule: Rule) -> bool:
    """A level given for all questions cannot change what kind of question this is."""
    return question.type in ("multiple", "words") or rule.level in ("multi", "spans")


def _matched(answers: Answers, questionnaire: Questionnaire | None) -> list[tuple[str, Column, Question | None]]:
    if not questionnaire:
        return [(name, column, None) for name, column in answers.columns.items()]
    questions = questionnaire.questions
    by_name = {column_key(name): question for question in questions for name in (question.text, question.id)}
    lone = questions[0] if len(questions) == len(answers.columns) == 1 else None
    matched = [(name, column, by_name.get(column_key(name), lone)) for name, column in answers.columns.items()]
    if unknown := [name for name, _, question in matched if not question]:
        raise GlossatorError(
            f"The questionnaire has no question {listed(unknown)}. Name each column after one of "
            f"{listed((question.id for question in questions), 40)}, or pair them in a mapping file."
        )
    return sorted(matched, key=lambda match: questions.index(match[2]))


def _coded(values: Sequence[Value | None]) -> tuple[list[Value], list[int]]:
    """The distinct values, in an order that the file's does not affect, and the index of each."""
    distinct = sorted({value for value in values if value is not None}, key=repr)
    index = {value: code for code, value in enumerate(distinct)}
    return distinct, [-1 if value is None else index[value] for value in values]


def _votes(answers: Answers, column: Column, codes: list[int], values: int) -> Votes:
    rows, value = column.rows, np.array(codes, np.intp)[column.cells.codes]
    post, annotator, phase = answers.post.codes[rows], answers.annotator.codes[rows], answers.phase.codes[rows]
    return Votes(rows, post, annotator, phase, value, (len(answers.post.names), values)).where(value >= 0)


def _choices(
    answers: Answers, name: str, column: Column, rule: Rule, question: Question | None, seen: set[str], notes: list[str]
) -> Item:
    declared = {key_of(option.id): option for option in question.options} if question else {}
    aliases = {key_of(option.shown): key for key, option in declared.items()} | {key: key for key in declared}
    merge = {key_of(label): key_of(into) for label, into in rule.merge.items()}
    named = (rule.none_label, rule.unclear_label, rule.loaded_label, *rule.order, *rule.keep_label)
    known = frozenset({*aliases, *merge, *map(key_of, named)} - {""})
    reader = LabelReader(name, known, frozenset(map(key_of, rule.missing)))
    cells = column.cells.names
    level = rule.level or _declared_level(question, rule) or ("multi" if reader.holds_several(cells) else "nominal")
    read = reader.read(cells, several=level == "multi")
    _note_blanks(name, column, read, notes)
    if level == "multi" and not (question or rule.blank_is_none) and any(not cell.strip() for cell in cells):
        notes.append(
            f"In {name!r}, blank cells count as no answer; pass --blank-is-none if they mean no label applies."
        )

    def renamed(labels: Iterable[str]) -> list[str]:
        merged = (merge.get(label, merge.get(aliases.get(label, label), label)) for label in labels)
        return list(dict.fromkeys(aliases.get(label, label) for label in merged if label))

    seen.update(form for answer in read for label in answer or () for form in (label, aliases.get(label, label)))
    chosen: list[list[str] | None] = []
    for cell, answer in zip(cells, read, strict=True):
        labels = renamed(sorted(answer or ()))
        if level != "multi":
            chosen.append(["; ".join(sorted(labels))] if labels else None)
        else:
            chosen.append(
                labels if labels or answer == frozenset() or (rule.blank_is_none and not cell.strip()) else None
            )
    found = {label for labels in chosen for label in labels or ()}
    order = renamed(map(key_of, rule.order)) or renamed(declared)
    if not order:
        refuse_synonyms(name, found - known)
    order = _ordered(name, level, found, order, cells)
    options = [_option(label, declared, rule) for label in order]
    place = {label: at for at, label in enumerate(order)}
    indices = [None if labels is None else tuple(sorted(map(place.__getitem__, labels))) for labels in chosen]
    if level == "multi":
        distinct, codes = _coded(indices)
    else:
        distinct, codes = [(at,) for at in range(len(order))], [own[0] if own else -1 for own in indices]
    votes = _votes(answers, column, codes, max(len(distinct), 1))
    return Item(name, level, rule, question, votes, options, list(map(frozenset, distinct)))


def _declared_level(question: Question | None, rule: Rule) -> str | None:
    if question and question.type == "multiple":
        return "multi"
    if rule.order:
        return "ordinal"
    return (question.level or ("ordinal" if question.type == "scale" else "nominal")) if question else None


def _ordered(name: str, level: str, found: set[str], order: list[str], cells: list[str]) -> list[str]:
    if order and (unknown := found - set(order)):
        raise GlossatorError(
            f"{name!r} has the answers {listed(sorted(unknown))}, which are not among {listed(order, 20)}. "
            "Rename them with --merge OLD=NEW, or set them aside with --missing."
        )
    labels = order or list(found)
    words = sorted(label for label in labels if not is_number(label))
    if words and level in ("interval", "ratio"):
        raise GlossatorError(
            f"The {level} level needs numbers, and {name!r} has {listed(words)}. Give them numbers with --merge, "
            "set them aside with --missing, or choose another level."
        )
    if words and level == "ordinal" and not order:
        raise GlossatorError(
            f"{name!r} has text labels ({listed(words)}), which have no order of their own. "
            "Give it with --order LOWEST,…,HIGHEST or a questionnaire."
        )
    if level in ("ordinal", "interval", "ratio") and not order:
        for cell in filter(re.compile(r"\s*-?[1-9]\d{0,2},\d{3}\s*").fullmatch, cells):
            raise GlossatorError(
                f"{name!r} has {cell!r}, whose comma may mark decimals or thousands: remove the doubt."
            )
    if level == "ratio" and any(float(label) < 0 for label in labels):
        raise GlossatorError(f"The ratio level takes no negative numbers, and {name!r} has some: use --level interval.")
    return order or (sorted(sorted(labels), key=natural) if words else sorted(labels, key=float))


def _option(label: str, declared: dict[str, Option], rule: Rule) -> Option:
    option = declared.get(label, Option(label))
    if label in (key_of(rule.none_label), key_of(rule.unclear_label)):
        option = msgspec.structs.replace(option, role="none" if label == key_of(rule.none_label) else "unclear")
    return msgspec.structs.replace(option, follows=("loaded",)) if label == key_of(rule.loaded_label) else option


def _note_blanks(name: str, column: Column, read: list[frozenset[str] | None], notes: list[str]) -> None:
    cells = column.cells.names
    spelt = [at for at, cell in enumerate(cells) if read[at] is None and label_key(cell) in (BLANKS | {"none"}) - {""}]
    if spelt:
        count, spellings = np.isin(column.cells.codes, spelt).sum(), listed(cells[at] for at in spelt)
        notes.append(f"In {name!r}, {count:,} cells reading {spellings} count as no answer; see --keep-label.")


def _without_duplicates(answers: Answers, name: str, votes: Votes, policy: str) -> tuple[Votes, list[dict[str, Any]]]:
    """One vote per post, annotator and phase, sorted by those."""
    key = (votes.post * len(answers.annotator.names) + votes.annotator) * len(answers.phase.names) + votes.phase
    order = np.argsort(key, kind="stable")
    votes, key = votes.where(order), key[order]
    again = np.flatnonzero(key[1:] == key[:-1]) + 1
    if not len(again):
        return votes, []
    differing = again[votes.value[again] != votes.value[again - 1]]
    for at in again.tolist():
        earlier, later = answers.responses[votes.row[at - 1]], answers.responses[votes.row[at]]
        for one, other in ((earlier.post, later.post), (earlier.annotator, later.annotator)):
            if one.strip() != other.strip() and earlier.source == later.source:
                raise GlossatorError(
                    f"{later.place}: the ids {one!r} and {other!r} would make duplicate answers if they were one id. "
                    "Spell them alike or, if they differ, pass --ids exact."
                )
    if len(differing) and policy == "refuse":
        earlier, later = (answers.responses[votes.row[at]] for at in (differing[0] - 1, differing[0]))
        raise GlossatorError(
            f"{name!r} has {len(differing):,} duplicate answers that differ, such as annotator {later.annotator!r} on "
            f"post {later.post!r} ({earlier.place} and {later.place}). If they belong to different phases or "
            "questions, name that column with --phase or --question; otherwise pass --duplicates first, last or drop."
        )
    keep = np.ones(len(key), bool)
    keep[again - (policy == "last")] = False
    if policy == "drop":
        keep &= ~np.isin(key, key[differing])
    examples = [answers.responses[row] for row in votes.row[again[:10]]]
    record = {"question": name, "repeated": len(again), "differing": len(differing)}
    return votes.where(keep), [record | {"examples": [{"post": r.post, "annotator": r.annotator} for r in examples]}]
