"""CSV and TSV, with whichever separator they were saved with."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from statistics import mode

from workspace.errors import GlossatorError
from workspace.tables.grid import SAMPLE_ROWS, find_header, known_names, read_grid
from workspace.tables.table import Contents

SEPARATORS = ",\t;|"
LONGEST_RECORD = 32_000_000


def read_delimited(name: str, lines: Iterator[str], expected: frozenset[str]) -> Contents:
    head = list(islice(lines, SAMPLE_ROWS * 4))
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):  # Excel's own hint
        separator, head = declared[1], ["\n", *head[1:]]
    else:
        separator = max(SEPARATORS, key=lambda separator: _fit(head, separator, expected))
    header = _header(_sample(head, separator), expected)
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    return read_grid(_records(name, chain(head, lines), separator, padded), expected)


def looks_delimited(head: list[str], expected: frozenset[str]) -> bool:
    """Whether text of unknown format is a table rather than one post or term a line."""
    for separator in SEPARATORS:
        sample = _sample(head, separator)
        header = _header(sample, expected)
        regular = len(sample) > 1 and {len(cells) for cells in sample if cells} == {len(header)}
        # Prose has a space after its commas.
        names = len(header) > 1 and all(re.fullmatch(r"(?!\s)\D[\w .-]{0,30}", cell) for cell in header)
        if (known_names(header, expected) and len(sample) > 1 and (len(header) > 1 or regular)) or (regular and names):
            return True
    return False


def _sample(head: list[str], separator: str) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_RECORD))
    try:
        return list(islice(csv.reader(head, delimiter=separator), SAMPLE_ROWS))
    except csv.Error:  # a quote that is never closed; reading the rows will say where
        return []


def _header(sample: list[list[str]], expected: frozenset[str]) -> list[str]:
    index = find_header(sample, expected)
    return [] if index is None else sample[index]


def _fit(head: list[str], separator: str, expected: frozenset[str]) -> tuple[int, bool, float]:
    sample = _sample(head, separator)
    header = _header(sample, expected)
    widths = [len(cells) for cells in sample if cells] or [0]
    return known_names(header, expected), len(header) > 1, widths.count(mode(widths)) / len(widths)


def _records(name: str, lines: Iterator[str], separator: str, padded: bool) -> Iterator[list[str]]:
    taken: list[str] = []
    again: deque[str] = deque()

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number = 0
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=padded, strict=True):
                number += 1
                taken.clear()
                yield cells
            return
        except csv.Error as error:
            number += 1
            if separator != "\t":
                cause = "a quoted cell is not closed properly; close it, and double any quote inside it"
                raise GlossatorError(f"{name}, row {number}: {cause}.") from error
            # Tab-separated files often have no quoting, so a cell may just begin with a quotation mark.
            first, *rest = taken
            again.extendleft(reversed(rest))
            taken.clear()
            yield first.rstrip("\r\n").split("\t")
