"""Parquet files and spreadsheets."""

import io
import sys
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

import msgspec

from workspace.errors import GlossatorError
from workspace.files import Input
from workspace.packing import check_archive, too_much_growth
from workspace.tables.grid import read_grid
from workspace.tables.table import Contents, Row

BATCH = 2048

_AS_CSV = "save it as CSV"


def read_parquet(file: Input, expected: frozenset[str]) -> Contents:
    import pyarrow
    import pyarrow.parquet

    def rows() -> Iterator[Row]:
        batches = map(_in_microseconds, parquet.iter_batches(batch_size=BATCH))
        records = (record for batch in batches for record in batch.to_pylist())
        try:
            yield from (Row(number, record) for number, record in enumerate(records, 1))
        except (pyarrow.ArrowException, OSError) as error:
            raise GlossatorError(f"{file.name} is a damaged Parquet file: {error}") from error
        except (ValueError, OverflowError) as error:  # such as a date after the year 9999
            fix = f"leave out its column, or {_AS_CSV}"
            raise GlossatorError(f"{file.name} holds a date, time or text that cannot be read: {fix}.") from error

    content, size = _seekable(file)
    try:
        _unpack("parquet", file.name, content, size)
        parquet = pyarrow.parquet.ParquetFile(content)
    except (pyarrow.ArrowException, OSError) as error:
        raise GlossatorError(f"{file.name} is not a whole Parquet file: {error}") from error
    return parquet.schema_arrow.names, rows()


def _in_microseconds(batch: Any) -> Any:
    """Data frames keep nanoseconds, which Python's times cannot hold."""
    import pyarrow

    for place, field in enumerate(batch.schema):
        if pyarrow.types.is_timestamp(field.type) and field.type.unit == "ns":
            coarser = batch.column(place).cast(pyarrow.timestamp("us", field.type.tz), safe=False)
            batch = batch.set_column(place, field.name, coarser)
    return batch


def read_spreadsheet(file: Input, expected: frozenset[str]) -> Contents:
    """The first sheet with a known column name, or else the first that holds anything."""
    from zipfile import BadZipFile, ZipFile, is_zipfile

    content, size = _seekable(file)
    try:
        if is_zipfile(content):
            with ZipFile(content) as archive:
                check_archive(file.name, archive, size, _AS_CSV)
        lines = _unpack("sheet", file.name, content, size, expected)
    except (BadZipFile, RuntimeError, EOFError, OSError, UnicodeError, zlib.error) as error:
        raise GlossatorError(f"{file.name} is not a readable spreadsheet ({error}): save it again as XLSX.") from error
    return read_grid(map(msgspec.json.decode, io.BytesIO(lines)), expected)


def _unpack(kind: str, name: str, content: BinaryIO, size: int, expected: Iterable[str] = ()) -> bytes:
    """In a process of its own, which may run out of memory without harm."""
    import signal
    import subprocess

    given: dict[str, Any] = {"input": content.getvalue()} if isinstance(content, io.BytesIO) else {"stdin": content}
    # -P keeps the current folder off the path, where a user's `workspace` folder would shadow ours.
    command = [sys.executable, "-P", "-m", "workspace.tables.capped", kind, str(size), *expected]
    done: subprocess.CompletedProcess[bytes] = subprocess.run(command, capture_output=True, **given)
    if done.returncode == -signal.SIGABRT:
        raise too_much_growth(name, _AS_CSV)
    if done.returncode:
        raise OSError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or f"status {done.returncode}")
    return done.stdout


def _seekable(file: Input) -> tuple[BinaryIO, int]:
    """The content, and its size as it came, so that gzip around it does not multiply the limit."""
    if file.size and file.stream is file.raw:
        return file.raw, file.size
    content = file.stream.read()
    return io.BytesIO(content), file.size or len(content)
