"""doccano's JSONL export: a file for each annotator, with every post, answered or not. It counts UTF-16 units."""

from collections.abc import Iterator

from study.agreement.exports.submission import Submission, file_owner, own_id
from workspace.errors import GlossatorError
from workspace.tables import Table, as_text

_LABELS = ("label", "cats", "entities")


def recognises(table: Table) -> bool:
    columns = set(table.columns)
    return {"id", "text", "Comments"} <= columns and not columns.isdisjoint(_LABELS) and "annotator" not in columns


def submissions(table: Table) -> Iterator[Submission]:
    if (annotator := file_owner(table)) == "all":
        raise GlossatorError(
            f"{table.file.name} is from a doccano project that shares annotations, so it does not say who gave which. "
            "Turn sharing off in the project's settings, and export it again."
        )
    for row in table:
        submission = Submission(row.number, annotator, row.cells, own_id(row.cells), as_text(row.cells["id"]))
        for column in _LABELS:
            labels = row.cells.get(column) or []
            for label in labels.split("#") if isinstance(labels, str) else labels:  # as its CSV joins them
                if isinstance(label, dict):
                    submission.mark_utf16(column, label["start_offset"], label["end_offset"], label["label"])
                elif isinstance(label, list):
                    submission.mark_utf16(column, *label)
                else:
                    submission.choose(column, [label])
        yield submission
