"""Parquet files and spreadsheets."""

import io
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any, BinaryIO

from workspace.errors import GlossatorError
from workspace.files import Input
from workspace.packing import check_archive, check_growth
from workspace.tables.grid import SAMPLE_ROWS, find_header, known_names, read_grid
from workspace.tables.table import Contents, Row, as_text

_BATCH = 2048
_AS_CSV = "save it as CSV"


def read_parquet(file: Input, expected: frozenset[str]) -> Contents:
    import pyarrow
    import pyarrow.parquet

    def rows() -> Iterator[Row]:
        records = (record for batch in parquet.iter_batches(batch_size=_BATCH) for record in batch.to_pylist())
        try:
            yield from (Row(number, record) for number, record in enumerate(records, 1))
        except (pyarrow.ArrowException, OSError) as error:
            raise GlossatorError(f"{file.name} is a damaged Parquet file: {error}") from error

    content, size = _seekable(file)
    try:
        parquet = pyarrow.parquet.ParquetFile(content)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        check_growth(file.name, size, sum(group.total_byte_size for group in groups), _AS_CSV)
        texts = [column.path for column in parquet.schema if column.physical_type == "BYTE_ARRAY"]
        for batch in pyarrow.parquet.ParquetFile(content, read_dictionary=texts).iter_batches(_BATCH):
            check_growth(file.name, size, sum(map(_spelt_out_size, batch.columns)), _AS_CSV)
    except (pyarrow.ArrowException, OSError) as error:
        raise GlossatorError(f"{file.name} is not a whole Parquet file: {error}") from error
    return parquet.schema_arrow.names, rows()


def _spelt_out_size(column: Any) -> int:
    """Parquet stores a repeated text once, so the sizes that it states leave out the copies."""
    from pyarrow import compute, types

    if not types.is_dictionary(column.type):
        return int(column.nbytes)
    return int(compute.sum(compute.binary_length(column.dictionary).take(column.indices)).as_py() or 0)


def read_spreadsheet(file: Input, expected: frozenset[str]) -> Contents:
    """The first sheet with a known column name, or else the first that holds anything."""
    from zipfile import BadZipFile, ZipFile, is_zipfile

    from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

    def grid(sheet: CalamineSheet) -> Iterator[list[str]]:
        return ([as_text(cell) for cell in cells] for cells in sheet.iter_rows())

    def is_known(sheet: CalamineSheet) -> bool:
        sample = list(islice(grid(sheet), SAMPLE_ROWS))
        header = find_header(sample, expected)
        return header is not None and known_names(sample[header], expected) > 0

    content, size = _seekable(file)
    try:
        if is_zipfile(content):
            with ZipFile(content) as archive:
                check_archive(file.name, archive, size, _AS_CSV)
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
        sheets = [sheet for sheet in sheets if sheet.start]
    except (CalamineError, BadZipFile, RuntimeError, EOFError, OSError, UnicodeError, zlib.error) as error:
        raise GlossatorError(f"{file.name} is not a readable spreadsheet ({error}): save it again as XLSX.") from error
    return read_grid(grid(max(sheets, key=is_known)) if sheets else iter(()), expected)


def _seekable(file: Input) -> tuple[BinaryIO, int]:
    """The content, and its size as it came, so that gzip around it does not multiply the limit."""
    if file.size and file.stream is file.raw:
        return file.raw, file.size
    content = file.stream.read()
    return io.BytesIO(content), file.size or len(content)
