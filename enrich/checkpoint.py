"""Writing JSONL so that an interrupted run can go on where it stopped.

Two hidden files stand beside the output. One grows into it. The other is a journal: the run's key, then a line for each
batch with its checksum. Whatever cut the run short, the batches that still match their lines are kept.
"""

import hashlib
import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from enrich.batch import Done, Job, Layout, Tally
from enrich.remote import WorkerError
from ontology.version import __version__
from workspace.errors import GlossatorError
from workspace.partials import claim, clear_leftovers, lock, partial_mode, partial_name, put_in_place


def can_resume(paths: Sequence[str], output: Path) -> bool:
    """A pipe cannot be read again, and without locks two runs could not be kept apart."""
    if not paths or "-" in (*paths, str(output)) or not all(Path(path).is_file() for path in paths):
        return False
    if output.exists() and not output.is_file():
        return False
    try:
        with tempfile.TemporaryFile(dir=output.resolve().parent) as probe:
            return bool(lock(probe.fileno()))
    except OSError:
        return False


def run_key(paths: Sequence[str], layout: Layout, job: Job, snapshot: str) -> bytes:
    """Differs whenever the output could. No program can set back a file's ctime, as it can the mtime."""
    statuses = [(Path(path).resolve(), Path(path).stat()) for path in paths]
    files = [(path, each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for path, each in statuses]
    return hashlib.sha256(ascii((__version__, snapshot, job, layout, files)).encode()).hexdigest().encode()


class Checkpoint:
    """`tally` covers what is saved. A different run's work is `outdated`, but stays until a batch replaces it."""

    def __init__(self, data: BinaryIO, journal: BinaryIO, key: bytes) -> None:
        self._data, self._journal, self._heading = data, journal, key + b"\n"
        self.tally = Tally()
        self._ends: tuple[int, int] | None = (0, 0)  # where the files are cut before the next write
        heading = journal.readline()
        self.outdated = heading not in (b"", self._heading)
        if heading == self._heading:
            self._recover()

    @property
    def is_untouched(self) -> bool:
        return self._ends is not None

    def _recover(self) -> None:
        for line in self._journal:
            try:
                size, checksum, *counts = json.loads(line)
            except ValueError:
                break
            if not line.endswith(b"\n") or zlib.crc32(self._data.read(size)) != checksum:
                break
            self.tally = self.tally.plus(Tally(*counts))
            self._ends = (self._data.tell(), self._journal.tell())

    def add(self, done: Done) -> None:
        if self._ends:
            for file, end in zip((self._data, self._journal), self._ends, strict=True):
                file.truncate(file.seek(end))
            if not self._journal.tell():
                self._journal.write(self._heading)
            self._ends, self.outdated = None, False
        self._data.write(done.lines)
        self._data.flush()
        self._journal.write(json.dumps([len(done.lines), zlib.crc32(done.lines), *done.tally]).encode() + b"\n")
        self._journal.flush()
        self.tally = self.tally.plus(done.tally)


@contextmanager
def open_checkpoint(output: Path, key: bytes, job: Job, note: Callable[[str], None]) -> Iterator[Checkpoint]:
    """The output appears if the block ends well. Bad input removes the checkpoint, as mending it starts afresh."""
    path = output.resolve()
    partial, journal = partial_name(path, "resuming"), partial_name(path, "progress")
    with _claimed(partial, path) as data, _claimed(journal, path) as lines:
        clear_leftovers(path)
        checkpoint = Checkpoint(data, lines, key)
        if checkpoint.tally.posts:
            note(f"Resuming {output} after {checkpoint.tally.posts:,} posts.")
        elif checkpoint.outdated:
            note(f"Starting {output} afresh: the inputs, options, snapshot, limits or version have changed.")
        try:
            yield checkpoint
            if checkpoint.is_untouched:
                checkpoint.add(job.finish([]))  # this cuts off a torn end, and makes an empty output valid gzip
            if path.exists():
                shutil.copymode(path, partial)
            put_in_place(data, partial, path)
        except BaseException as error:
            is_bad_input = isinstance(error, GlossatorError) and not isinstance(error, WorkerError)
            if checkpoint.tally.posts and not is_bad_input:
                note(f"Stopped after {checkpoint.tally.posts:,} posts, kept in {partial}: run it again to go on.")
            elif not checkpoint.outdated:
                partial.unlink(missing_ok=True)
                journal.unlink(missing_ok=True)
            raise
        journal.unlink(missing_ok=True)


@contextmanager
def _claimed(partial: Path, path: Path) -> Iterator[BinaryIO]:
    if partial.exists() and partial.lstat().st_uid != os.geteuid():  # who could read it, or have filled it
        raise GlossatorError(f"{partial} belongs to another user: remove it, or write to another file.")
    if not (file := claim(partial, path)):
        raise GlossatorError(f"Another run is writing {path}: wait for it, or write to another file.")
    try:
        if path.exists():  # its permissions may have changed since the checkpoint was made
            partial.chmod(partial_mode(path))
        yield file
    finally:
        with suppress(OSError):  # on a full disk, closing fails as the write did
            file.close()
