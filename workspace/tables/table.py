"""A table being read, whatever its format."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import msgspec

from workspace.errors import GlossatorError
from workspace.files import Input


class Row(msgspec.Struct, gc=False):
    """`number` is what a spreadsheet or editor shows. A row with a `problem` could not be read as it stands."""

    number: int
    cells: dict[str, Any]
    problem: str = ""


Contents = tuple[list[str], Iterator[Row]]


@dataclass(frozen=True)
class Table:
    """Iterating streams the rows once and raises at the first bad one; `rows` yields the bad ones too."""

    file: Input
    columns: list[str]
    rows: Iterator[Row]

    def __iter__(self) -> Iterator[Row]:
        for row in self.rows:
            if row.problem:
                raise self.error(row, row.problem)
            yield row

    def find(self, *names: str) -> str | None:
        """The column with the first of these names, in any letter case or spacing."""
        for name in names:
            if name in self.columns:
                return name
            for column in self.columns:
                if column_key(column) == column_key(name):
                    return column
        return None

    def require(self, name: str, option: str) -> str:
        """Like `find`, but lists the columns if there is none; `option` is how the user names another."""
        if (column := self.find(name)) is None:
            raise GlossatorError(f"{self.file.name} has no column {name!r}. {self.choices(option)}")
        return column

    def choices(self, option: str) -> str:
        listed = ", ".join(repr(column[:40]) for column in self.columns[:40])
        return f"Name one with {option}: {listed}." if listed else "The file is empty."

    def error(self, row: Row, cause: str) -> GlossatorError:
        return GlossatorError(f"{self.file.name}, row {row.number}: {cause}.")


def column_key(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").replace("-", " ").split())


def as_text(value: object) -> str:
    """A cell as its owner sees it: nothing is empty, and a whole number has no `.0`."""
    if isinstance(value, str):
        return value
    if value is None or value != value:  # NaN is how data frames store a blank
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
