"""JSON, JSON Lines and plain lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import msgspec

from workspace.errors import GlossatorError
from workspace.tables.delimited import LONGEST_RECORD
from workspace.tables.table import Contents, Row

LINE_COLUMN = "text"

_DECODER = json.JSONDecoder(parse_constant=lambda constant: None)
_SPACE = re.compile(r"\s*")


def from_json(text: str | bytes) -> Any:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError):  # half an emoji, as in a truncated tweet, is JSON that msgspec refuses
        return json.loads(text, parse_constant=_DECODER.parse_constant)


def read_lines(name: str, lines: Iterator[str], expected: frozenset[str]) -> Contents:
    rows = (Row(number, {LINE_COLUMN: line.rstrip("\r\n")}) for number, line in enumerate(lines, 1) if line.strip())
    return [LINE_COLUMN], rows


def read_json_lines(name: str, lines: Iterator[str], expected: frozenset[str]) -> Contents:
    return _contents(_json_line(number, line) for number, line in enumerate(lines, 1) if not line.isspace())


def read_json(name: str, pieces: Iterator[str], expected: frozenset[str]) -> Contents:
    """An array, which is streamed, or an object that wraps one. `pieces` may break anywhere."""
    start = next((piece.lstrip() for piece in pieces if piece.strip()), "[]")
    try:
        values = _array(name, start[1:], pieces) if start[0] == "[" else _unwrap(from_json(start + "".join(pieces)))
    except (ValueError, RecursionError) as error:
        raise GlossatorError(f"{name} is not valid JSON: {error}.") from error
    return _contents(_row(number, value) for number, value in enumerate(values, 1))


def is_json_line(line: str) -> bool:
    return line.lstrip().startswith("{") and not _json_line(0, line).problem


def _json_line(number: int, line: str) -> Row:
    try:
        return _row(number, from_json(line))
    except (ValueError, RecursionError) as error:
        return Row(number, {}, f"it is not valid JSON ({getattr(error, 'msg', error)})")


def _row(number: int, value: Any) -> Row:
    if isinstance(value, dict):
        return Row(number, value)
    if isinstance(value, str):
        return Row(number, {LINE_COLUMN: value})
    return Row(number, {}, "it is neither an object nor a string")


def _contents(rows: Iterator[Row]) -> Contents:
    sample = list(islice(rows, 100))
    return list(dict.fromkeys(key for row in sample for key in row.cells)), chain(sample, rows)


def _unwrap(document: Any) -> Iterator[Any]:
    if isinstance(document, dict) and document:
        values = list(document.values())
        tables = [value for value in values if isinstance(value, list) and value and isinstance(value[0], dict)]
        if len(tables) == 1 and LINE_COLUMN not in document:
            return iter(tables[0])
        # The next two are how data frames save themselves: column by column.
        if all(isinstance(value, dict) and all(map(str.isdigit, value)) for value in values):
            return ({name: column.get(index) for name, column in document.items()} for index in values[0])
        if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
            return (dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True))
    return iter([document])


def _array(name: str, buffer: str, pieces: Iterator[str]) -> Iterator[Any]:
    """The items of an array whose `[` has been read."""
    at = count = 0
    while True:
        try:
            at = _skip(buffer, at)
            if buffer[at] == "]":
                end = at
            else:
                value, end = _DECODER.raw_decode(buffer, at)
                end = _skip(buffer, end)
                if buffer[end] not in ",]":
                    raise ValueError("Expecting ',' or ']'")
                count += 1
                yield value
        except (IndexError, ValueError, RecursionError) as error:
            buffer, at = buffer[at:], 0
            piece = next(pieces, "")
            if not piece or len(buffer) > LONGEST_RECORD:
                cause = "the file ends early" if isinstance(error, IndexError) else getattr(error, "msg", error)
                raise GlossatorError(f"{name}, item {count + 1}: it is not valid JSON ({cause}).") from error
            buffer += piece
            continue
        if buffer[end] == "]":
            if any(rest.strip() for rest in chain([buffer[end + 1 :]], pieces)):
                raise GlossatorError(f"{name} has more text after its JSON array: keep one array to a file.")
            return
        at = end + 1


def _skip(text: str, at: int) -> int:
    return space.end() if (space := _SPACE.match(text, at)) else at
