"""What one annotator submitted for one task, whatever the tool."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from enrich.formats.tasks import GLOSSED, JOINER
from workspace.tables import Table, as_text


@dataclass
class Submission:
    """`post` is the user's own id, if the task has one; `task` is the tool's. `data` is whatever else it holds.

    Of the questions in `answers`, those in `marked` have spans and those in `written` have free text.
    """

    row: int
    annotator: str
    data: dict[str, Any]
    post: str = ""
    task: str = ""
    answers: dict[str, Any] = field(default_factory=dict)
    marked: set[str] = field(default_factory=set)
    written: set[str] = field(default_factory=set)

    def choose(self, question: str, labels: Iterable[Any]) -> None:
        """A label that names its own question, as we write them for a tool with one list, goes to that question."""
        for label in map(as_text, labels):
            own, _, option = label.rpartition(JOINER)
            self.answers.setdefault(own or question, []).append(option)

    def mark(self, question: str, start: int, end: int, label: str) -> None:
        """Offsets count code points. The spans that we filled in are nobody's answer."""
        if label != GLOSSED:
            own, _, option = label.rpartition(JOINER)
            self.marked.add(own or question)
            self.answers.setdefault(own or question, []).append({"start": start, "end": end, "label": option})

    def mark_utf16(self, question: str, start: int, end: int, label: str) -> None:
        """For a tool that counts as JavaScript does."""
        units = self.data["text"].encode("utf-16-le", "surrogatepass")
        start, end = (len(units[: 2 * at].decode("utf-16-le", "surrogatepass")) for at in (start, end))
        self.mark(question, start, end, label)

    def write(self, question: str, text: str) -> None:
        self.written.add(question)
        self.answers[question] = text


def own_id(data: dict[str, Any], *others: str) -> str:
    """The id that we gave a task, or else one under another usual name."""
    ids = (as_text(data.get(name)) for name in ("post", "post_id", *others))
    return next(filter(None, ids), "")


def file_owner(table: Table) -> str:
    """For a tool that exports a file for each annotator."""
    return Path(table.file.name.removesuffix(".gz")).stem
