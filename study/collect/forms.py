"""Reading an annotator's form about one post."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import regex

from ontology.questionnaire import Question, Questionnaire
from study.collect.treatments import View

Form = Mapping[str, Sequence[str]]

LONGEST_TEXT = 2000

# Scripts without spaces are marked a character at a time.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"(?V1)(?:(?![{_UNSPACED}])(?=\w)\X)+(?:['’*@$!]+[\w--[{_UNSPACED}]]+)*|(?![\s\p{{P}}])\X")


@dataclass(frozen=True)
class Submission:
    """`values` is None for a skipped post. `flags` lists the `unknown` words and the `wrong` definitions."""

    values: dict[str, Any] | None
    flags: dict[str, list[str]]
    problems: dict[str, str] = field(default_factory=dict)


def words(text: str) -> list[tuple[int, int]]:
    """What can be marked. Marking is by ticking words, which works with a keyboard, a screen reader or a thumb."""
    return [found.span() for found in _WORD.finditer(text)] or [(0, len(text))]


def field_name(question: Question) -> str:
    return f"q:{question.id}"


def read_submission(questionnaire: Questionnaire, view: View, form: Form, *, skip: bool = False) -> Submission:
    text = view.post.text
    unknown = [text[start:end] for start, end in _ticked(text, form.get("unknown", ()))]
    wrong = [term for term in view.defined if term in form.get("wrong", ())] if "wrong" in form else []
    flags = {kind: list(dict.fromkeys(found)) for kind, found in (("unknown", unknown), ("wrong", wrong)) if found}
    if skip:
        return Submission(None, flags)
    sent: dict[str, list[Any]] = {}
    for question in questionnaire.questions:
        given = [value for value in dict.fromkeys(form.get(field_name(question), ())) if value.strip()]
        sent[question.id] = list(spans(text, _ticked(text, given))) if question.type == "words" else given
    # Without scripts, a browser also sends the questions that an earlier answer has made moot.
    asked = questionnaire.asked(sent)
    problems = questionnaire.problems({question.id: sent[question.id] for question in asked})
    values = {}
    for question in asked:
        answer = sent[question.id]
        if question.type == "text" and answer and len(answer[0].replace("\r", "")) > LONGEST_TEXT:
            problems[question.id] = f"Keep this to {LONGEST_TEXT:,} characters."
        if answer or question.type == "words":
            values[question.id] = stored(question, answer)
    return Submission(values, flags, problems)


def stored(question: Question, answer: list[Any]) -> Any:
    if question.type == "multiple":
        return [id for id in question.option_ids if id in answer]
    return answer if question.type == "words" else answer[0]


def spans(text: str, marked: Iterable[tuple[int, int]]) -> list[dict[str, Any]]:
    """Words with only white space between them make one span."""
    joined: list[tuple[int, int]] = []
    for start, end in marked:
        joined.append((joined.pop()[0] if joined and not text[joined[-1][1] : start].strip() else start, end))
    return [{"start": start, "end": end, "text": text[start:end]} for start, end in joined]


def _ticked(text: str, numbers: Sequence[str]) -> list[tuple[int, int]]:
    chosen = set(numbers)
    return [span for number, span in enumerate(words(text)) if str(number) in chosen] if chosen else []
