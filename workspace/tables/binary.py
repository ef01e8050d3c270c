"""Parquet files and spreadsheets."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from workspace.errors import GlossatorError
from workspace.files import Input
from workspace.tables.grid import SAMPLE_ROWS, find_header, known_names, read_grid
from workspace.tables.table import Contents, Row, as_text


def read_parquet(file: Input, expected: frozenset[str]) -> Contents:
    import pyarrow
    import pyarrow.parquet

    def rows() -> Iterator[Row]:
        records = (record for batch in parquet.iter_batches(batch_size=2048) for record in batch.to_pylist())
        try:
            yield from (Row(number, record) for number, record in enumerate(records, 1))
        except (pyarrow.ArrowException, OSError) as error:
            raise GlossatorError(f"{file.name} is a damaged Parquet file: {error}") from error

    try:
        parquet = pyarrow.parquet.ParquetFile(_seekable(file))
    except (pyarrow.ArrowException, OSError) as error:
        raise GlossatorError(f"{file.name} is not a whole Parquet file: {error}") from error
    return parquet.schema_arrow.names, rows()


def read_spreadsheet(file: Input, expected: frozenset[str]) -> Contents:
    """The first sheet with a known column name, or else the first that holds anything."""
    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

    def grid(sheet: CalamineSheet) -> Iterator[list[str]]:
        return ([as_text(cell) for cell in cells] for cells in sheet.iter_rows())

    def is_known(sheet: CalamineSheet) -> bool:
        sample = list(islice(grid(sheet), SAMPLE_ROWS))
        header = find_header(sample, expected)
        return header is not None and known_names(sample[header], expected) > 0

    try:
        workbook = CalamineWorkbook.from_filelike(_seekable(file))
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
        sheets = [sheet for sheet in sheets if sheet.start]
    except CalamineError as error:
        raise GlossatorError(f"{file.name} is not a readable spreadsheet ({error}): save it again as XLSX.") from error
    return read_grid(grid(max(sheets, key=is_known)) if sheets else iter(()), expected)


def _seekable(file: Input) -> BinaryIO:
    return file.raw if file.size and file.stream is file.raw else io.BytesIO(file.stream.read())
