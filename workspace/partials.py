"""The hidden file in which an output grows: locked while its writer lives, and cleared away if that was killed."""

import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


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
    if partial.is_file() or partial.is_dir():
        with suppress(OSError), _opened(partial) as descriptor:  # it may be another user's
            if lock(descriptor) and _still_named(descriptor, partial):
                (shutil.rmtree if partial.is_dir() else os.unlink)(partial)


@contextmanager
def partial_folder(path: Path) -> Iterator[Path]:
    """A private folder beside `path`, removed on leaving, or after a kill by the next writer of `path`."""
    clear_leftovers(path)
    partial = partial_name(path, secrets.token_hex(4))
    partial.mkdir(0o700)
    with ExitStack() as stack:
        stack.callback(shutil.rmtree, partial, ignore_errors=True)
        with suppress(OSError):  # Windows cannot open a folder
            lock(stack.enter_context(_opened(partial)))
        yield partial


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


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
