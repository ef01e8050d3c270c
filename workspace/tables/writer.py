"""The one table writer. Users' text stays text when a spreadsheet opens the file."""

import codecs
import csv
import io
import itertools
import re
import traceback
from collections.abc import Iterable, Sequence
from typing import BinaryIO, Literal

from workspace.errors import LimitError

Cell = str | int | float | None
TableFormat = Literal["csv", "xlsx"]

XLSX_ROWS = 1_048_576
XLSX_CELL_CHARACTERS = 32_767

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def safe_cell(cell: Cell) -> Cell:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Numbers stay numbers."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def write_table(out: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Cell]], format: TableFormat) -> None:
    """Stream a header and its rows. Half an emoji, which no encoding holds, is written as `?`."""
    (_write_xlsx if format == "xlsx" else _write_csv)(out, columns, rows)


def _write_csv(out: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out, "replace"))
    writer.writerow(map(safe_cell, columns))
    writer.writerows(map(safe_cell, row) for row in rows)


def _write_xlsx(out: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    from xlsxwriter.exceptions import FileCreateError

    packed = io.BytesIO()
    try:
        _fill_workbook(packed, columns, rows)
    except FileCreateError as error:
        cause: OSError = error.args[0]
        traceback.clear_frames(cause.__traceback__)  # closes XlsxWriter's archive now, while `packed` can take its end
        raise cause from None
    out.write(packed.getbuffer())


def _fill_workbook(out: BinaryIO, columns: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    from xlsxwriter import Workbook

    with Workbook(out, {"constant_memory": True, "nan_inf_to_errors": True, "use_zip64": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        plain = book.add_format()
        for number, row in enumerate(itertools.chain([columns], rows)):
            if number == XLSX_ROWS:
                raise LimitError(f"An XLSX sheet holds at most {XLSX_ROWS:,} rows: write CSV instead.")
            for place, cell in enumerate(row):
                if isinstance(cell, str) and cell.startswith("<r>"):  # `write_string` would take it for its own XML
                    sheet.write_rich_string(number, place, "<", plain, _xlsx_text(cell, number)[1:])
                elif isinstance(cell, str):
                    sheet.write_string(number, place, _xlsx_text(cell, number))
                elif cell is not None:
                    sheet.write_number(number, place, cell)


def _xlsx_text(text: str, row: int) -> str:
    if len(text) > XLSX_CELL_CHARACTERS:
        raise LimitError(
            f"Row {row + 1} has a cell over XLSX's {XLSX_CELL_CHARACTERS:,} characters: write CSV instead."
        )
    return text.encode(errors="replace").decode()
