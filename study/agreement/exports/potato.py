"""Potato's JSONL, CSV and TSV exports: a row for each annotator and post."""

import json
import re
from collections.abc import Iterator
from typing import Any

from study.agreement.exports.submission import Submission
from study.agreement.spelling import label_key
from workspace.tables import Table, as_text

_IDS = ("instance_id", "user_id")
_WRITTEN = ("text_box", "free_response")
_ONE_VALUE = re.compile(r"slider|select-one|scale_\d+", re.IGNORECASE)


def recognises(table: Table) -> bool:
    columns = set(table.columns)
    nested = {"labels", "spans"} <= columns
    return all(map(table.find, _IDS)) and (nested or any("." in column for column in columns))


def submissions(table: Table) -> Iterator[Submission]:
    ids = [table.find(name) or name for name in _IDS]
    for row in table:
        post, annotator = (as_text(row.cells[column]) for column in ids)
        submission = Submission(row.number, annotator, row.cells, post)
        for question, name, value in _cells(row.cells):
            if name.lower() == "_spans":
                for span in json.loads(value) if isinstance(value, str) else value:
                    submission.mark(question, span["start"], span["end"], span["name"])
            elif name.lower() in _WRITTEN:
                submission.write(question if name.lower() == "text_box" else f"{question}.{name}", value)
            elif label_key(as_text(value)).rstrip(".") in (label_key(name).rstrip("."), "true", "on"):
                submission.answers.setdefault(question, []).append(name)
            elif not name.startswith("_"):
                submission.answers[question if _ONE_VALUE.fullmatch(name) else f"{question}.{name}"] = value
        yield submission


def _cells(row: dict[str, Any]) -> Iterator[tuple[str, str, Any]]:
    """The question, the name of one of its inputs, and what that holds."""
    if isinstance(row.get("labels"), dict):
        cells = [(question, *pair) for question, inputs in row["labels"].items() for pair in inputs.items()]
        cells += ((question, "_spans", spans) for question, spans in row["spans"].items())
    else:
        cells = [(*column.partition(".")[::2], value) for column, value in row.items() if "." in column]
    return (cell for cell in cells if as_text(cell[2]) and cell[2] is not False)
