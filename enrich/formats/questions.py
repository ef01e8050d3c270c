"""A questionnaire as other tools can hold it."""

import re
from collections.abc import Iterator
from typing import Any

from enrich.formats.options import Options
from enrich.formats.tasks import GLOSSED, JOINER
from ontology.questionnaire import (
    Option,
    Question,
    Questionnaire,
    QuestionnaireError,
    load_questionnaire,
    parse_questionnaire,
)
from workspace.errors import GlossatorError

USUAL = "hate-offensive-neither"
CHOICES = ("single", "multiple", "scale")

# Tools put ids into their own lists, templates and scripts, with no way to escape them.
_QUESTION_ID = re.compile(r"(?!glossator)\w[\w-]*")
_OPTION_ID = re.compile(rf'(?!{GLOSSED}$)[^\x00-\x1f,$\\{{}}"=]+')


def read_questionnaire(given: str | dict[str, Any] | None) -> Questionnaire | None:
    """By its name or path, or from the contents of its file."""
    try:
        if isinstance(given, dict):
            return parse_questionnaire(given)
        return load_questionnaire(given) if given else None
    except QuestionnaireError as error:
        raise GlossatorError(str(error)) from error


def questions(options: Options) -> tuple[Question, ...]:
    asked = options.questionnaire.questions if options.questionnaire else ()
    for question in asked:
        rule = _QUESTION_ID if question.type == "words" else _OPTION_ID
        unfit = [id for id in question.option_ids if not rule.fullmatch(id) or id == GLOSSED]
        if unfit or not _QUESTION_ID.fullmatch(question.id) or question.id == GLOSSED:
            raise GlossatorError(
                f"Labelling tools cannot take the id {(unfit or [question.id])[0]!r} in question {question.id!r}. "
                "Give it another of letters, digits and hyphens, and put the wording in `text` or `label`."
            )
    return asked


def or_usual(options: Options) -> Questionnaire:
    """For a tool that will not start without a question."""
    questions(options)
    return options.questionnaire or load_questionnaire(USUAL)


def span_options(question: Question) -> tuple[Option, ...]:
    """What marked words can be labelled as."""
    return question.options or (Option(question.id, "Mark words"),)


def conditions(question: Question, questionnaire: Questionnaire) -> Iterator[tuple[Question, tuple[str, ...]]]:
    """Every earlier question that leads to this one, with the options that do. Tools keep a hidden answer."""
    by_id = {each.id: each for each in questionnaire.questions}
    while when := question.when:
        question = by_id[when.question]
        yield question, when.any_of


def wording(text: str, help: str) -> str:
    return f"{text} ({help})" if help else text


def joined(question: Question, option: Option) -> str:
    return f"{question.id}{JOINER}{option.id}"
