"""Reading compressed input, and writing files that appear whole or not at all."""

import gzip
import io
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

from workspace.errors import GlossatorError
from workspace.packing import Gunzipped
from workspace.partials import claim, clear_leftovers, partial_name, put_in_place

GZIP_LEVEL = 4


def format_suffix(path: Path | None) -> str:
    """The extension that names a file's format: `.csv` for `Posts.CSV.gz`, and nothing for no file."""
    return Path(path.name.lower().removesuffix(".gz")).suffix if path else ""


def is_gzip_name(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


@dataclass(frozen=True)
class Input:
    """An open file or pipe. `stream` gives its bytes, unpacked if they were gzipped."""

    name: str
    stream: io.BufferedReader
    size: int | None
    raw: BinaryIO

    @property
    def suffix(self) -> str:
        return format_suffix(Path(self.name))

    def position(self) -> int:
        """How many of the `size` bytes have been read."""
        return self.raw.tell() if self.size and not self.raw.closed else self.size or 0


@contextmanager
def open_input(path: str | Path) -> Iterator[Input]:
    """Open a path, or standard input for `-`."""
    name = "standard input" if path == "-" else str(path)
    with ExitStack() as stack:
        try:
            raw = cast(
                io.BufferedReader, sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
            )
        except OSError as error:
            raise GlossatorError(f"Cannot read {name}: {error.strerror}.") from error
        size = Path(path).stat().st_size if path != "-" and raw.seekable() else None
        stream: io.BufferedReader[Any] = raw if hasattr(raw, "peek") else io.BufferedReader(raw)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = io.BufferedReader(Gunzipped(name, stream), 1 << 16)
        try:
            yield Input(name, stream, size, raw)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise GlossatorError(f"{name} is a damaged or incomplete gzip file: fetch or save it again.") from error


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Write beside `path`, then take its place, so that a failure leaves what was there."""
    if path.exists() and not path.is_file():  # a device or a named pipe cannot be replaced
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    if not path.parent.is_dir():
        raise GlossatorError(f"Cannot write {path}: its folder does not exist.")
    clear_leftovers(path)
    claimed = None
    while not claimed:
        partial = partial_name(path, secrets.token_hex(4))
        claimed = claim(partial, path, os.O_EXCL)
    try:
        with claimed:
            if path.exists():
                shutil.copymode(path, partial)
            yield claimed
            put_in_place(claimed, partial, path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only when complete and is gzipped if its name says so."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with atomic_write(path) as file, ExitStack() as stack:
        if is_gzip_name(path):
            file = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", GZIP_LEVEL, file)))
        yield file
