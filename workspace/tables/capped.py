"""The process that unpacks a workbook or a Parquet file, which arrives on standard input, under a cap on its memory.

Their readers spell out every shared text, repeat count and empty range before they return anything that could be
counted. A file that grows too much ends this process with an abort.
"""

import io
import mmap
import os
import stat
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from workspace.memory import limit_memory
from workspace.packing import most_unpacked
from workspace.tables.binary import BATCH
from workspace.tables.grid import SAMPLE_ROWS, find_header, known_names
from workspace.tables.table import as_text

# An empty cell takes 32 bytes, and one stray cell in an honest sheet can make millions of them.
_SPARE_BYTES = 300_000_000


def main() -> None:
    kind, size, *expected = sys.argv[1:]
    stdin = sys.stdin.buffer
    is_file = stat.S_ISREG(os.fstat(stdin.fileno()).st_mode)  # reading it would move the parent's place in it
    content = mmap.mmap(stdin.fileno(), 0, access=mmap.ACCESS_READ) if is_file else stdin.read()
    try:
        if kind == "parquet":
            _try_parquet(content, most_unpacked(int(size)))
        else:
            _write_sheet(bytes(content), most_unpacked(int(size)), frozenset(expected))
    except MemoryError:
        os.abort()  # as Calamine does
    except BaseException as error:  # a panic in Rust is no Exception
        sys.exit(" ".join(str(error).split())[:200])


def _try_parquet(content: Any, room: int) -> None:
    """It is read a batch at a time, so each batch must fit."""
    os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # the others reserve far more than they use
    import pyarrow.parquet

    limit_memory(room + _SPARE_BYTES)
    parquet = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(pyarrow.py_buffer(content)), pre_buffer=False)
    stated = sum(parquet.metadata.row_group(group).total_byte_size for group in range(parquet.num_row_groups))
    batches = parquet.iter_batches(BATCH, use_threads=False)
    if stated > room or any(sum(map(_spelt_out_size, batch.columns)) > room for batch in batches):
        raise MemoryError


def _spelt_out_size(column: Any) -> int:
    """Arrow may hold a repeated text once, where Python will hold every copy."""
    from pyarrow import ExtensionArray, types

    if isinstance(column, ExtensionArray):
        return _spelt_out_size(column.storage)
    if types.is_struct(column.type):
        return sum(map(_spelt_out_size, column.flatten()))
    if types.is_nested(column.type):  # a list or a map
        return _spelt_out_size(column.values)
    if types.is_dictionary(column.type):
        return _spelt_out_size(column.dictionary_decode())
    return max(int(column.nbytes), 8 * len(column))


def _write_sheet(content: bytes, room: int, expected: frozenset[str]) -> None:
    """As JSON, a row to a line."""
    from python_calamine import CalamineSheet, CalamineWorkbook

    def grid(sheet: CalamineSheet) -> Iterator[list[str]]:
        return ([as_text(cell) for cell in cells] for cells in sheet.iter_rows())

    def is_known(sheet: CalamineSheet) -> bool:
        sample = list(islice(grid(sheet), SAMPLE_ROWS))
        header = find_header(sample, expected)
        return header is not None and known_names(sample[header], expected) > 0

    limit_memory(room + _SPARE_BYTES)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names]
    sheets = [sheet for sheet in sheets if sheet.start]
    for cells in grid(max(sheets, key=is_known)) if sheets else ():
        if (room := room - sum(map(len, cells))) < 0:
            raise MemoryError
        sys.stdout.buffer.write(msgspec.json.encode(cells) + b"\n")


if __name__ == "__main__":
    main()
