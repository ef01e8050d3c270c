"""The design file, read and checked."""

import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from ontology.questionnaire import Question, Questionnaire, parse_questionnaire
from study.agreement.spelling import label_key
from workspace.errors import GlossatorError

FORMAT = 1

Arm = Literal["plain", "underline", "definitions", "dictionary"]
Count = Annotated[int, Meta(ge=0, le=10_000)]
Positive = Annotated[int, Meta(ge=1, le=10_000)]
Hours = Annotated[float, Meta(ge=0, le=100_000)]
Share = Annotated[float, Meta(ge=0, le=1)]
Text = Annotated[str, Meta(pattern=r"\S")]
Code = Annotated[str, Meta(pattern=r"^[A-Za-z0-9]{4,40}\Z")]


class Part(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt setting is refused, not ignored."""


class Group(Part, frozen=True):
    """`quota` is the answers that each post gets from it in each arm. `values` stand for it in a Prolific export."""

    id: Annotated[str, Meta(pattern=r"^[\w-]{1,50}\Z")]
    quota: Annotated[int, Meta(ge=1, le=1000)]
    label: str = ""
    values: tuple[str, ...] = ()


class Assignment(Part, frozen=True):
    posts_each: Positive = 15
    idle_hours: Hours = 1
    break_hours: Hours = 24
    return_hours: Hours = 168
    disputed_extra: Count = 0


class Pages(Part, frozen=True):
    consent: Text
    warning: Text
    contact: str = ""


class Codes(Part, frozen=True):
    completed: tuple[Code, ...]
    screened_out: Code
    excluded: Code


class Quality(Part, frozen=True):
    gold_each: Count = 3
    failed_checks: Positive = 2
    least_trust: Share = 0
    trusted: Share = 0.8
    weigh_votes: bool = False


class Power(Part, frozen=True):
    baseline: Annotated[float, Meta(ge=0.05, le=0.9)] = 0.35
    change: Annotated[float, Meta(gt=0, lt=1)] = 0.1


class Choice(Part, frozen=True):
    """A question put before the work, and the answers that pass."""

    text: Text
    options: tuple[Text, ...]
    accept: tuple[str, ...]


class Screening(Part, frozen=True):
    skill: Text
    pass_mark: Positive
    questions: tuple[Choice, ...]


class Check(Part, frozen=True):
    """A text, or the id of one of the posts, with the right answers to some questions."""

    answers: dict[str, str | tuple[str, ...]]
    text: str = ""
    post: str = ""

    @property
    def expected(self) -> dict[str, list[str]]:
        return {id: [right] if isinstance(right, str) else list(right) for id, right in self.answers.items()}


class Design(Part, frozen=True, kw_only=True):
    format: int
    title: Text
    primary: str
    seed: Annotated[int, Meta(ge=0)]
    phases: Literal[1, 2]
    arms: Annotated[tuple[Arm, ...], Meta(min_length=1)]
    groups: Annotated[tuple[Group, ...], Meta(min_length=1, max_length=40)]
    pages: Pages
    codes: Codes
    questionnaire: Questionnaire
    gap_hours: Hours = 168
    langs: tuple[str, ...] = ("en",)
    optional_questions: bool = False
    prolific_only: bool = False
    group_question: str = ""
    target_group: str = ""
    smallest_group: Positive = 5
    assignment: Assignment = Assignment()
    quality: Quality = Quality()
    power: Power = Power()
    eligibility: tuple[Choice, ...] = ()
    screening: tuple[Screening, ...] = ()
    gold: tuple[Check, ...] = ()
    attention: tuple[Check, ...] = ()

    @property
    def group_ids(self) -> list[str]:
        return [group.id for group in self.groups]

    @property
    def control(self) -> Arm:
        return "plain" if "plain" in self.arms else self.arms[0]

    @property
    def primary_question(self) -> Question:
        return next(each for each in self.questionnaire.questions if self.primary in (each.id, each.summary))

    def treatment(self, arm: Arm, phase: int) -> Arm:
        """What an arm is shown: the first of two phases is plain for everyone."""
        return arm if phase == self.phases else "plain"


def parse_design(text: str, name: str) -> Design:
    try:
        document = tomllib.loads(text)
        if (format := document.get("format")) != FORMAT:
            raise ValueError(f"this release reads files that start with `format = {FORMAT}`, and it has {format!r}")
        if not isinstance(document.get("questionnaire"), dict):
            raise ValueError("it has no [questionnaire]")
        questionnaire = parse_questionnaire(document["questionnaire"], "in it")
        if not document.get("optional_questions"):
            questionnaire = questionnaire.without_optional()
        design = msgspec.convert(document | {"questionnaire": questionnaire}, Design)
        if faults := list(_faults(design)):
            raise ValueError("; ".join(faults))
    except (ValueError, RecursionError) as error:
        raise GlossatorError(f"Cannot use {name}: {str(error).rstrip('.')}.") from error
    return design


def choice_questions(questionnaire: Questionnaire) -> dict[str, Question]:
    return {each.id: each for each in questionnaire.questions if each.type not in ("words", "text")}


def _faults(design: Design) -> Iterator[str]:
    choices = choice_questions(design.questionnaire)
    measurable = [name for question in choices.values() for name in (question.id, question.summary) if name]
    if design.primary not in measurable:
        yield f"`primary` must be one of {', '.join(measurable)}"
    for what, names in (("arm", design.arms), ("group", map(label_key, design.group_ids))):
        yield from (f"the {what} {name!r} is listed twice" for name in _repeated(names))
    if sum(group.quota for group in design.groups) < 2:
        yield "agreement needs two answers a post, so raise a `quota`"
    if design.target_group not in ("", *design.group_ids):
        yield f"`target_group` must be one of {', '.join(design.group_ids)}"
    if len(design.codes.completed) < design.phases:
        yield "`completed` under [codes] needs a code for each phase"
    if design.power.baseline + design.power.change >= 1:
        yield "`baseline` and `change` under [power] must add up to less than 1"
    for test in design.screening:
        if test.pass_mark > len(test.questions):
            yield f"the `pass_mark` of {test.skill!r} is more than its number of questions"
    for choice in (*design.eligibility, *(each for test in design.screening for each in test.questions)):
        if not choice.accept or not set(choice.accept) <= set(choice.options):
            yield f"`accept` must list some of the options of {choice.text!r}"
    for kind, checks in (("gold", design.gold), ("attention", design.attention)):
        for number, check in enumerate(checks, 1):
            yield from (f"[[{kind}]] number {number} {fault}" for fault in _check_faults(check, choices))


def _check_faults(check: Check, choices: dict[str, Question]) -> Iterator[str]:
    if bool(check.text.strip()) == bool(check.post):
        yield "needs either `text` or `post`"
    if not check.answers:
        yield "has no `answers`"
    for id, right in check.expected.items():
        if id not in choices:
            yield f"answers {id!r}, which is not one of {', '.join(choices)}"
        elif problem := choices[id].problem(right):
            yield f"cannot answer {id!r} so: {problem.rstrip('.')}"


def _repeated(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]
