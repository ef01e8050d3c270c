"""Finding the header in a grid of cells, below any title or export notes."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import mode

from workspace.tables.table import Contents, Row, column_key

SAMPLE_ROWS = 50


def known_names(cells: Sequence[str], expected: frozenset[str]) -> int:
    return len(expected.intersection(column_key(cell) for cell in cells if len(cell) < 100))


def find_header(sample: Sequence[Sequence[str]], expected: frozenset[str]) -> int | None:
    """The index of the header: the first well-filled row, unless a later one is plainly the header."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in sample]
    if not any(filled):
        return None
    usual = mode(count for count in reversed(filled) if count)
    wide = [index for index, count in enumerate(filled) if count * 2 > usual]
    first = wide[0]
    for index in wide:
        known = known_names(sample[index], expected)
        # One known word may be a cell of data, unless a gap or a narrower row stands above it.
        stands_out = index == first or filled[index - 1] == 0 or filled[index] > max(filled[:index])
        if known > 1 or (known and stands_out):
            return index
    return first


def read_grid(grid: Iterator[list[str]], expected: frozenset[str]) -> Contents:
    while sample := list(islice(grid, SAMPLE_ROWS)):
        if (header := find_header(sample, expected)) is not None:
            break
    else:
        return [], iter(())
    columns = _column_names(sample[header], sample[header + 1 :])
    return columns, _rows(columns, len(sample[header]), enumerate(chain(sample[header + 1 :], grid), header + 2))


def _column_names(header: list[str], below: list[list[str]]) -> list[str]:
    names = [name.strip() for name in header]
    while not names[-1] and not any(cell.strip() for cells in below for cell in cells[len(names) - 1 : len(names)]):
        names.pop()
    columns: dict[str, None] = {}
    for place, name in enumerate(names, 1):
        columns[name if name and name not in columns else f"{name or 'column'} {place}"] = None
    return list(columns)


def _rows(columns: list[str], header_cells: int, numbered: Iterator[tuple[int, list[str]]]) -> Iterator[Row]:
    width = len(columns)
    for number, cells in numbered:
        if not any(map(str.strip, cells)) or cells == ["```"]:  # a table copied from a chat keeps its fence
            continue
        problem = ""
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width and any(map(str.strip, cells[width:])):
            if len(cells) <= header_cells:  # a rare note under a column with no name
                notes = {f"column {place}": cell for place, cell in enumerate(cells[width:], width + 1) if cell.strip()}
                yield Row(number, dict(zip(columns, cells, strict=False)) | notes)
                continue
            problem = f"it has {len(cells)} cells under {width} column names; quote any cell that holds the separator"
        yield Row(number, dict(zip(columns, cells, strict=False)), problem)
