"""What annotators are asked, as a TOML file that people can read and edit."""

import tomllib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

FORMAT = 1
FOLDER = Path(__file__).with_name("questionnaires")

Id = Annotated[str, msgspec.Meta(min_length=1, max_length=100)]


class QuestionnaireError(ValueError):
    """The message names the cause and the fix."""


class Option(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`role` marks the answers that name no target. `follows` lists what in a leading sense points to this answer."""

    id: Id
    label: str = ""
    help: str = ""
    exclusive: bool = False
    role: Literal["", "none", "unclear"] = ""
    follows: tuple[str, ...] = ()

    @property
    def shown(self) -> str:
        return self.label or self.id


class Condition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Holds when the answer to an earlier question includes one of these options."""

    question: str
    any_of: tuple[str, ...]


class Question(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A study may leave out an `optional` question; an annotator may leave one blank if `may_skip`."""

    id: Id
    text: str
    type: Literal["single", "multiple", "scale", "words", "text"]
    options: tuple[Option, ...] = ()
    help: str = ""
    section: str = ""
    when: Condition | None = None
    level: Literal["nominal", "ordinal", "interval", "ratio"] | None = None
    summary: str = ""
    optional: bool = False
    may_skip: bool = False

    @property
    def option_ids(self) -> tuple[str, ...]:
        return tuple(option.id for option in self.options)

    def problem(self, answer: Collection[Any]) -> str:
        """Why these option ids, marked spans or text cannot stand as the answer; empty if they can."""
        if not answer:
            return "" if self.may_skip else "This question needs an answer."
        if self.type in ("words", "text"):
            return ""
        if unknown := [chosen for chosen in answer if chosen not in self.option_ids]:
            return f"{unknown[0]!r} is not one of the options."
        if len(answer) > 1 and self.type != "multiple":
            return "Choose one option."
        alone = [option for option in self.options if option.exclusive and option.id in answer]
        return f"“{alone[0].shown}” cannot be chosen with another option." if alone and len(answer) > 1 else ""


class Questionnaire(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    title: str
    questions: tuple[Question, ...]
    instructions: str = ""
    source: str = ""
    primary: str = ""

    def without_optional(self) -> "Questionnaire":
        return msgspec.structs.replace(self, questions=tuple(q for q in self.questions if not q.optional))

    def asked(self, answers: Mapping[str, Collection[Any]]) -> list[Question]:
        """The questions whose conditions hold, given the option ids chosen for each question so far."""
        asked: dict[str, Question] = {}
        for question in self.questions:
            when = question.when
            if not when or (when.question in asked and any(c in when.any_of for c in answers.get(when.question, ()))):
                asked[question.id] = question
        return list(asked.values())

    def problems(self, answers: Mapping[str, Collection[Any]]) -> dict[str, str]:
        """What is wrong with one annotator's answers about one post, by question id."""
        found = {question.id: question.problem(answers.get(question.id, ())) for question in self.asked(answers)}
        unasked = {id: "This question was not asked." for id, answer in answers.items() if answer and id not in found}
        return {id: problem for id, problem in (found | unasked).items() if problem}


def shipped() -> dict[str, Path]:
    """The questionnaires that come with Glossator, by name."""
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}


def load_questionnaire(name: str | Path) -> Questionnaire:
    """A shipped questionnaire by its name, or else a file."""
    path = shipped().get(str(name), Path(name))
    if not path.is_file():
        raise QuestionnaireError(f"No questionnaire {str(name)!r}: name a file, or one of {', '.join(shipped())}.")
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise QuestionnaireError(f"The questionnaire {name} is not TOML in UTF-8: {error}.") from error
    return parse_questionnaire(document, str(name))


def parse_questionnaire(document: Mapping[str, Any], name: str = "given") -> Questionnaire:
    """A questionnaire from the contents of its file, or from `msgspec.to_builtins` of one."""
    try:
        if (format := document.get("format")) != FORMAT:
            raise ValueError(f"this release reads files that start with `format = {FORMAT}`, and it has {format!r}")
        questionnaire = msgspec.convert(_spelt_out(document), Questionnaire)
        _check(questionnaire)
    except ValueError as error:
        raise QuestionnaireError(f"Cannot use the questionnaire {name}: {error}.") from error
    return questionnaire


def _spelt_out(document: Mapping[str, Any]) -> dict[str, Any]:
    """Replace the two shorthands: the name of a shared list of options, and an option that is only its id."""
    lists = msgspec.convert(document.get("lists", {}), dict[str, list[Any]])
    questions = []
    for question in msgspec.convert(document.get("questions", []), list[dict[str, Any]]):
        options = question.get("options", [])
        if isinstance(options, str):
            if options not in lists:
                raise ValueError(f"there is no list {options!r} under [lists]")
            options = lists[options]
        options = [o if isinstance(o, dict) else {"id": o} for o in msgspec.convert(options, list[Any])]
        options = [o | {"id": str(o["id"])} if type(o.get("id")) in (int, float) else o for o in options]
        questions.append(question | {"options": options})
    return {key: value for key, value in document.items() if key != "lists"} | {"questions": questions}


def _check(questionnaire: Questionnaire) -> None:
    questions = questionnaire.questions
    if not questions:
        raise ValueError("it has no [[questions]]")
    names = [question.id for question in questions] + [question.summary for question in questions if question.summary]
    if twice := _repeated(names):
        raise ValueError(f"two questions have the id {twice!r}")
    if questionnaire.primary and questionnaire.primary not in names:
        raise ValueError(f"`primary` names {questionnaire.primary!r}, which is not one of its questions")
    earlier: dict[str, Question] = {}
    for question in questions:
        if fault := _fault(question) or _condition_fault(question, earlier):
            raise ValueError(f"question {question.id!r} {fault}")
        earlier[question.id] = question


def _fault(question: Question) -> str:
    if question.type == "text" and question.options:
        return "is free text, so it takes no options"
    if question.type in ("single", "multiple", "scale") and len(question.options) < 2:
        return "needs at least two options"
    if twice := _repeated(question.option_ids):
        return f"has the option {twice!r} twice"
    if question.level and question.type not in ("single", "scale"):
        return "has a `level`, which only single and scale questions take"
    if question.summary and not any(option.role == "none" for option in question.options):
        return 'has a `summary`, so one option needs role = "none"'
    return ""


def _condition_fault(question: Question, earlier: Mapping[str, Question]) -> str:
    if not (when := question.when):
        return ""
    if when.question not in earlier:
        return f"depends on {when.question!r}, which must come before it"
    choices = earlier[when.question].option_ids
    if not when.any_of or not set(when.any_of) <= set(choices):
        return f"must list in `any_of` some of the options of {when.question!r}: {', '.join(choices)}"
    if earlier[when.question].optional and not question.optional:
        return f"depends on the optional question {when.question!r}, so it must be optional too"
    return ""


def _repeated(ids: Iterable[str]) -> str:
    return next((id for id, count in Counter(id.casefold() for id in ids).items() if count > 1), "")
