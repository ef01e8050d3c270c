"""Posts together with the rows that they came in, so that the rows can be given back whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import tee
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from enrich.batch import Layout, read_tables
from enrich.inputs import InputPost, read_posts
from ontology.posts import to_json
from study.agreement.cells import BLANKS
from study.agreement.spelling import is_number, label_key, listed
from study.report.formats import label_cell
from workspace.errors import GlossatorError
from workspace.files import format_suffix
from workspace.tables import Row, Table, as_text
from workspace.tables.writer import Cell, write_table

Cells = dict[str, Any]


class Record(msgspec.Struct, gc=False):
    """`cells` is the row as it was saved. `named` holds the text of the columns asked for, under the names asked by."""

    post: InputPost
    cells: Cells
    named: dict[str, str]
    file: str
    number: int

    def error(self, cause: str) -> GlossatorError:
        return GlossatorError(f"{self.file}, row {self.number}: {cause}.")

    def label(self, column: str) -> str:
        """One spelling for each label, and "" for none."""
        key = label_key(self.named[column])
        return "" if key in BLANKS else key

    def amount(self, column: str) -> float:
        if not is_number(key := self.label(column)):
            raise self.error(f"{column!r} should hold a number, not {self.named[column]!r:.40}")
        return float(key)


@dataclass
class Corpus:
    """Files of posts, read as a stream. `wanted` maps each column that is needed to the option that names it."""

    paths: Sequence[str]
    layout: Layout = field(default_factory=Layout)
    wanted: dict[str, str] = field(default_factory=dict)
    columns: dict[str, None] = field(default_factory=dict, init=False)  # of the files opened so far

    def __iter__(self) -> Iterator[Record]:
        return read_tables(self.paths, self.layout, self._records, expect=self.wanted, show_progress=True)

    def _records(self, table: Table, first: int) -> Iterator[Record]:
        self.columns |= dict.fromkeys(table.columns)
        found = {name: table.require(name, option) for name, option in self.wanted.items()}
        rows, again = tee(table)
        copies = replace(table, rows=(Row(row.number, dict(row.cells)) for row in again))
        posts = read_posts(copies, self.layout.text_column, self.layout.id_column, first)
        for row, post in zip(rows, posts, strict=True):
            if post.error:
                raise GlossatorError(f"{table.file.name}, {post.error}.")
            post.meta = None
            named = {name: as_text(row.cells.get(column)) for name, column in found.items()}
            yield Record(post, row.cells, named, table.file.name, row.number)


def row_format(path: Path | None) -> str:
    """The format that a file's name asks for. Call it before the long work."""
    suffix = format_suffix(path)
    if suffix not in ("", ".jsonl", ".ndjson", ".csv", ".xlsx"):
        raise GlossatorError(f"Rows are written as .jsonl, .csv or .xlsx, so choose another name than {path}.")
    return suffix[1:] if suffix in (".csv", ".xlsx") else "jsonl"


def write_rows(out: BinaryIO, rows: Iterable[Cells], format: str, columns: Iterable[str] = ()) -> None:
    """`columns` come first in a table. They are read after the first row, by when their file has been opened."""
    if format == "jsonl":
        out.writelines(to_json(row) + b"\n" for row in rows)
        return
    rows = iter(rows)
    first = next(rows, None)
    header = dict.fromkeys([*columns, *(first or ())])

    def lines() -> Iterator[list[Cell]]:
        for part in ([] if first is None else [first], rows):
            for row in part:
                if not row.keys() <= header.keys():
                    late = listed(name for name in row if name not in header)
                    raise GlossatorError(f"Later rows have columns that the first lack ({late}): write .jsonl instead.")
                yield [_cell(row.get(name)) for name in header]

    write_table(out, list(header), lines(), "xlsx" if format == "xlsx" else "csv")


def _cell(value: object) -> Cell:
    if isinstance(value, list | tuple | dict):
        return to_json(value).decode()
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15:
        return value  # a longer number is an id, which a spreadsheet would round
    text = as_text(value)
    return label_cell(text) if text[:1] == "-" else text
