"""The Universal Data Tool's JSON: a file for each annotator. It counts UTF-16 units."""

from collections.abc import Iterator

from study.agreement.exports.submission import Submission, file_owner, own_id
from workspace.tables import Table, as_text

_EXACT = 2**53  # the tool rounds larger numbers, such as a tweet's id, so that posts may share one


def recognises(table: Table) -> bool:
    columns = set(table.columns)
    # Only the first samples give the columns, and they may all be unanswered.
    is_sample = "document" in columns and not columns.isdisjoint(("annotation", "_id"))
    return is_sample and table.file.suffix == ".json" and "annotator" not in columns


def submissions(table: Table) -> Iterator[Submission]:
    for row in table:
        data = row.cells | {"text": row.cells["document"]}
        exact = {name: id for name, id in data.items() if not (isinstance(id, int | float) and id > _EXACT)}
        post = own_id(exact, "custom_id", "id")
        submission = Submission(row.number, file_owner(table), data, post, str(row.number))
        answer = data.get("annotation")
        if isinstance(answer, dict) and "entities" in answer:
            submission.answers["annotation"] = []
            for span in answer["entities"]:
                submission.mark_utf16("annotation", span["start"], span["end"], span["label"])
        elif isinstance(answer, dict):
            submission.answers |= answer
        elif answer != [] and as_text(answer):
            submission.answers["annotation"] = answer
        yield submission
