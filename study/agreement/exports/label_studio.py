"""Label Studio's JSON export: a task a row, with everyone's annotations."""

from collections.abc import Iterator
from typing import Any

from study.agreement.exports.submission import Submission, own_id
from workspace.tables import Table, as_text


def recognises(table: Table) -> bool:
    return {"annotations", "data"} <= set(table.columns)


def submissions(table: Table) -> Iterator[Submission]:
    for row in table:
        data = {name: value for name, value in row.cells["data"].items() if not name.endswith("_html")}
        for annotation in row.cells["annotations"]:
            if annotation.get("was_cancelled"):
                continue
            who = annotation["completed_by"]
            who = who.get("email") or who["id"] if isinstance(who, dict) else who
            submission = Submission(row.number, as_text(who), data, own_id(data, "id"), as_text(row.cells.get("id")))
            for result in annotation["result"]:
                if not result.get("from_name", "glossator").startswith("glossator"):  # a relation has no name
                    _read(result, submission)
            yield submission


def _read(result: dict[str, Any], submission: Submission) -> None:
    question, kind, value = result["from_name"], result["type"], result["value"]
    if "start" in value:
        # An untouched prediction is not the person's marking, and an answer about a span is not about the post.
        for label in value.get("labels", ()) if result.get("origin") != "prediction" else ():
            submission.mark(question, value["start"], value["end"], label)
    elif kind == "choices":
        submission.answers[question] = value["choices"]
    elif kind == "taxonomy":
        submission.answers[question] = [" > ".join(path) for path in value["taxonomy"]]
    elif kind in ("rating", "number"):
        submission.answers[question] = value[kind]
    elif kind == "textarea":
        submission.write(question, "\n".join(value["text"]))
