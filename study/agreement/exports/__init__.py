"""Labelling tools' exports, read as tables of answers.

A tool is a module with `recognises(table)` and `submissions(table)`, and a place in TOOLS.
"""

import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ontology.identifiers import digest
from ontology.questionnaire import Questionnaire
from study.agreement.budget import spend
from study.agreement.exports import doccano, label_studio, potato, prodigy, udt
from study.agreement.exports.submission import Submission
from study.agreement.spelling import label_key
from workspace.errors import GlossatorError
from workspace.packing import check_archive
from workspace.tables import Row, Table, as_text

TOOLS = {
    "Label Studio": label_studio,
    "Potato": potato,
    "Prodigy": prodigy,
    "doccano": doccano,
    "the Universal Data Tool": udt,
}


class Export(NamedTuple):
    """A row for each submission, with `post`, `annotator`, a column for each of `questions`, and the task's data."""

    table: Table
    questions: list[str]


def read_export(table: Table, questionnaire: Questionnaire | None) -> Export | None:
    """None if the table is no tool's export."""
    name = next((name for name, tool in TOOLS.items() if tool.recognises(table)), None)
    if name is None:
        return None
    try:
        submitted: list[Submission] = [each for each in TOOLS[name].submissions(table) if each.answers]
    except GlossatorError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else f"{error!s:.100}"
        raise GlossatorError(f"{table.file.name} is not as {name} writes it ({cause}): export it again.") from error
    questions = list(dict.fromkeys(question for each in submitted for question in each.answers))
    spend(len(questions) * len(submitted))
    marked = {question for each in submitted for question in each.marked}
    present = set(questions)
    rows = []
    for each, post in zip(submitted, _post_ids(submitted), strict=True):
        answers: dict[str, Any] = {question: [] for question in marked} | each.answers
        if questionnaire:
            answers = _as_asked(answers, questionnaire, present)
        cells = each.data | dict.fromkeys(questions) | answers | {"post": post, "annotator": each.annotator}
        rows.append(Row(each.row, cells))
    columns = list(dict.fromkeys(["post", "annotator", *(column for row in rows for column in row.cells)]))
    free = {question for each in submitted for question in each.written}
    return Export(Table(table.file, columns, iter(rows)), [question for question in questions if question not in free])


def members(path: Path) -> Iterator[Path]:
    """The files in an archive, each unpacked while it is in use. doccano exports one for each annotator."""
    try:
        with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
            check_archive(str(path), archive, path.stat().st_size)
            for name in archive.namelist():
                if not name.endswith("/") and not Path(name).name.startswith("."):
                    yield Path(archive.extract(name, folder))
    except (zipfile.BadZipFile, RuntimeError, EOFError, zlib.error) as error:
        raise GlossatorError(f"Cannot unpack {path} ({error}): export it again, or unpack it yourself.") from error


def _post_ids(submitted: list[Submission]) -> Iterator[str]:
    """A tool numbers tasks afresh in each project, so a post with no id of its own is known by its text."""
    alike: dict[str, dict[str, int]] = defaultdict(dict)
    for each in submitted:
        if each.post:
            yield each.post
            continue
        content = as_text(each.data.get("text")) or repr(sorted(each.data.items()))
        tasks = alike[key := digest(content.encode(errors="replace"), 16)]
        yield f"text-{key}-{tasks.setdefault(each.task, len(tasks) + 1)}"


def _as_asked(answers: dict[str, Any], questionnaire: Questionnaire, present: set[str]) -> dict[str, Any]:
    """Tools keep the answer to a question that a changed answer has hidden. It no longer counts."""
    by_id = {question.id: question for question in questionnaire.questions}
    answers = dict(answers)
    for question in questionnaire.questions:
        if (when := question.when) and when.question in present:
            options = (option for option in by_id[when.question].options if option.id in when.any_of)
            leading = {label_key(name) for option in options for name in (option.id, option.shown)}
            given = answers.get(when.question)
            chosen = given if isinstance(given, list) else [given]
            if not leading.intersection(label_key(as_text(each)) for each in chosen):
                answers.pop(question.id, None)
    return answers
