"""What `prodigy db-out` writes: a row for each annotator and task."""

from collections.abc import Iterator

from study.agreement.exports.submission import Submission, file_owner, own_id
from workspace.tables import Table, as_text

_WRITTEN = "answer_"


def recognises(table: Table) -> bool:
    columns = set(table.columns)
    return "answer" in columns and not columns.isdisjoint(("_input_hash", "_task_hash", "_session_id", "_annotator_id"))


def submissions(table: Table) -> Iterator[Submission]:
    dataset = file_owner(table)
    for row in table:
        task = row.cells
        # A session is named after its dataset and its annotator, who is the same person in another dataset.
        session = as_text(task.get("_annotator_id") or task.get("_session_id"))
        data = (task.get("meta") or {}) | {name: task[name] for name in task.keys() - {"html", "tokens", "options"}}
        annotator = session.removeprefix(f"{dataset}-") or dataset
        submission = Submission(row.number, annotator, data, own_id(data, "id"), as_text(task.get("_input_hash")))
        marks_words = task.get("_view_id") in ("ner_manual", "spans_manual") or "tokens" in task
        if "accept" not in task and "options" not in task and not marks_words:
            if task["answer"] != "ignore":  # a yes-or-no task, which the two buttons answer
                submission.answers[as_text(task.get("label")) or "answer"] = task["answer"]
        elif task["answer"] == "accept":
            submission.choose("accept", task.get("accept") or ())
            for span in task.get("spans") or () if marks_words else ():
                submission.mark("spans", span["start"], span["end"], span["label"])
            if marks_words:
                submission.marked.add("spans")
                submission.answers.setdefault("spans", [])
            for name in (name for name in task if name.startswith(_WRITTEN)):
                submission.write(name.removeprefix(_WRITTEN), task[name])
        yield submission
