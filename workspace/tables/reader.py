"""Opening a file as a table: choosing its format and decoding its text."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from workspace.errors import GlossatorError, LimitError
from workspace.files import Input, open_input
from workspace.tables.binary import read_parquet, read_spreadsheet
from workspace.tables.delimited import LONGEST_RECORD, looks_delimited, read_delimited
from workspace.tables.records import is_json_line, read_json, read_json_lines, read_lines
from workspace.tables.table import Contents, Table, column_key

_TEXT = {"csv": read_delimited, "json": read_json, "jsonl": read_json_lines, "lines": read_lines}
_BINARY = {"parquet": read_parquet, "xlsx": read_spreadsheet}
_MAGIC = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx"}
_PIECE = 1 << 20

FORMATS = (*_TEXT, *_BINARY)


@contextmanager
def open_table(
    path: str | Path, *, expect: Iterable[str] = (), format: str | None = None, encoding: str | None = None
) -> Iterator[Table]:
    """Open CSV, TSV, JSON, JSONL, Parquet, XLSX or plain lines, gzipped or not; `-` is standard input.

    `expect` holds column names that the caller will look for, which tell a header from a title above it.
    Plain lines have the one column `text`. Cells of text formats and sheets are strings, exactly as saved.
    """
    if format not in (None, *FORMATS):
        raise GlossatorError(f"Unknown input format {format!r}: choose from {', '.join(FORMATS)}.")
    with open_input(path) as file:
        yield Table(file, *_read(file, frozenset(map(column_key, expect)), format, encoding))


def _read(file: Input, expected: frozenset[str], format: str | None, encoding: str | None) -> Contents:
    format = format or _MAGIC.get(file.stream.peek(4)[:4])
    if format in _BINARY:
        return _BINARY[format](file, expected)
    pieces = _pieces(file, encoding or "utf-8-sig")
    start = next(pieces, "")
    format = format or _guess(file, start, expected)
    pieces = chain([start], pieces)
    return _TEXT[format](file.name, pieces if format == "json" else _lines(file.name, pieces), expected)


def _guess(file: Input, start: str, expected: frozenset[str]) -> str:
    head = io.StringIO(start, newline="").readlines(100_000)
    filled = [line for line in head if line.strip()]
    if file.suffix in (".csv", ".tsv", ".tab"):
        return "csv"
    if file.suffix in (".xlsx", ".xls", ".ods", ".parquet") and not looks_delimited(head, expected):
        raise GlossatorError(f"{file.name} is not what its name says: save it again, or correct its extension.")
    if "\0" in start[:4]:
        raise GlossatorError(f"{file.name} is not UTF-8 text: save it as UTF-8, or name its encoding with --encoding.")
    if re.match(r'\s*(\[\s*(\{\s*"|"|\]\s*$)|\{\s*\n\s*")', start):
        return "json"
    if len(filled) > 1 and any(map(is_json_line, filled[:2])):
        return "jsonl"
    if file.suffix in (".jsonl", ".ndjson"):
        return "jsonl"
    if file.suffix == ".json" or re.match(r'\s*\{\s*"', start):
        return "json"
    return "csv" if looks_delimited(head, expected) else "lines"


def _pieces(file: Input, encoding: str) -> Iterator[str]:
    try:
        text = io.TextIOWrapper(file.stream, encoding=encoding, newline="")
        while piece := text.read(_PIECE):
            yield piece
        text.detach()
    except LookupError as error:
        raise GlossatorError(f"Unknown encoding {encoding!r}: try cp1252 or utf-16.") from error
    except UnicodeError as error:
        shown = encoding.removesuffix("-sig").upper()
        fix = "save it as UTF-8, or name its encoding with --encoding (Excel writes cp1252 or utf-16)"
        raise GlossatorError(f"{file.name} is not {shown} text: {fix}.") from error


def _lines(name: str, pieces: Iterator[str]) -> Iterator[str]:
    """Whole lines with their ends, refusing one so long that it could exhaust the memory."""
    rest = ""
    for piece in pieces:
        rest += piece
        if "\n" in piece or "\r" in piece:
            *lines, rest = io.StringIO(rest, newline="").readlines()
            yield from lines
        if len(rest) > LONGEST_RECORD:
            raise LimitError(
                f"{name} has a line of over {LONGEST_RECORD:,} characters, which is more than a row holds."
            )
    yield from io.StringIO(rest, newline="")
