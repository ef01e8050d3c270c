"""Finding and reading input, and writing files that appear whole or not at all."""

import gzip
import io
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, cast

from workspace.errors import GlossatorError
from workspace.packing import Gunzipped

GZIP_LEVEL = 4


def format_suffix(path: Path | None) -> str:
    """The extension that names a file's format: `.csv` for `Posts.CSV.gz`, and nothing for no file."""
    return Path(path.name.lower().removesuffix(".gz")).suffix if path else ""


def is_gzip_name(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def identity(path: Path) -> object:
    """Two names may be one file, as where letter case is ignored."""
    return (path.stat().st_dev, path.stat().st_ino) if path.is_file() else path.resolve()


def expand(names: Iterable[str], leave_out: Path | None = None) -> list[str]:
    """The names, with each glob replaced by its files. What this process prints is never among them."""
    printed = _printed_to()
    unwanted = printed | {identity(leave_out)} if leave_out else printed
    paths: list[str] = []
    for name in names:
        if is_glob(name):
            if not (found := [path for path in matches(name) if identity(Path(path)) not in unwanted]):
                raise GlossatorError(f"No input file matches {name}: check the pattern and the current folder.")
            paths += found
        elif name != "-" and identity(Path(name)) in printed:
            raise GlossatorError(f"{name} is both an input and where the output goes: write to another file.")
        else:
            paths.append(name)
    return paths


def is_glob(name: str) -> bool:
    return any(sign in name for sign in "*?[") and not os.path.lexists(name)


def matches(pattern: str) -> list[str]:
    """The files that a glob finds, sorted, and each once however many links lead to it."""
    import glob

    whole = Path(os.path.expanduser(pattern))  # noqa: PTH111  Path's own raises for an unknown user
    root = next((folder for folder in whole.parents if folder.is_dir()), Path())  # a real name is no pattern
    names = glob.glob(str(whole.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207  it skips hidden files
    found: dict[object, str] = {}
    for name in sorted(names):
        if (path := root / name).is_file() and path.suffix != ".partial":
            found.setdefault(identity(path), str(path))
    return list(found.values())


def _printed_to() -> set[object]:
    found: set[object] = set()
    for descriptor in (1, 2):
        with suppress(OSError):  # it may be closed
            status = os.fstat(descriptor)
            found.add((status.st_dev, status.st_ino))
    return found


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


def partial_name(path: Path, tag: str) -> Path:
    """A hidden name beside `path`. A tag has eight characters."""
    name = os.fsencode(path.name)
    stem = path.name if len(name) <= 200 else f"{path.name[:40]}{zlib.crc32(name):08x}"
    return path.with_name(f".{stem}.{tag}.partial")


def partial_mode(path: Path) -> int:
    return path.stat().st_mode & 0o666 | 0o600 if path.exists() else 0o666


def claim(partial: Path, path: Path, flags: int = 0) -> BinaryIO | None:
    """Open and lock a partial file, from the first no more readable than `path`. None if another process has it."""
    mode, flags = partial_mode(path), flags | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0)
    with ExitStack() as stack:
        file = stack.enter_context(open(partial, "r+b", opener=lambda name, usual: os.open(name, usual | flags, mode)))
        if lock(file.fileno()) is False or not _still_named(file.fileno(), partial):
            return None
        stack.pop_all()
    return file


def put_in_place(file: BinaryIO, partial: Path, path: Path) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "win32":  # it cannot rename an open file; elsewhere the lock must outlast the name
        file.close()
    partial.replace(path)


def clear_leftovers(path: Path) -> None:
    """Remove the partial files that killed writers of `path` left. A living writer has its own locked."""
    model = partial_name(path, "0" * 8).name
    start = model.removesuffix("00000000.partial")
    with suppress(OSError):  # a folder may be open to writing only
        for name in os.listdir(path.parent):  # noqa: PTH208  a Path for each file of a large folder is slow
            if len(name) == len(model) and name.startswith(start) and name.endswith(".partial"):
                _remove_if_free(path.with_name(name))


def _remove_if_free(partial: Path) -> None:
    if partial.is_file():
        with suppress(OSError), partial.open("r+b") as file:  # it may be another user's
            if lock(file.fileno()) and _still_named(file.fileno(), partial):
                partial.unlink()


def lock(descriptor: int) -> bool | None:
    """Hold a file until it is closed or the process dies. False if another has it; None where there are no locks."""
    try:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except (ImportError, OSError):
        return None
    return True


def _still_named(descriptor: int, path: Path) -> bool:
    """Between opening a file and locking it, another process may have removed or renamed it."""
    try:
        return os.path.samestat(os.fstat(descriptor), path.lstat())
    except FileNotFoundError:
        return False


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
