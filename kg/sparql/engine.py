"""Running queries in worker processes, so that no query can harm the process that asked."""

import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from kg.snapshot import Snapshot
from kg.sparql import corpora
from kg.sparql.messages import Answer, FormatError, Job, Query, Reply, StoppedError, receive, send
from kg.sparql.store import as_nquads, store_folder
from workspace.errors import GlossatorError, LimitError
from workspace.folder import Workspace
from workspace.settings import Limits

RUNNING = 2
WAITING = 14

_ERRORS = {"limit": StoppedError, "format": FormatError}


class BusyError(GlossatorError):
    """Too many queries at once; the same one may succeed later."""


class Engine:
    """Thread-safe. Workers start when first needed and are kept for the next query.

    Given a workspace, queries also read the corpora that are published in it. With `in_memory`, each worker copies
    the store into its memory, which takes seconds and then answers sooner.
    """

    def __init__(self, limits: Limits, workspace: Workspace | None = None, *, in_memory: bool = False) -> None:
        self._in_memory = in_memory
        self._located: tuple[object, Path | None] = None, None
        self._workspace = workspace
        self._limits = limits
        self._idle: list[_Worker] = []
        self._admitted = threading.Semaphore(RUNNING + WAITING)
        self._running = threading.Semaphore(RUNNING)

    def ask(self, snapshot: Snapshot, query: Query) -> Answer:
        most = self._limits.sparql_query_bytes
        if len(query.text.encode()) > most:
            raise LimitError(f"The query is over {most:,} bytes (limits.sparql_query_bytes): shorten it.")
        busy = BusyError("Too many queries are running: try again shortly.")
        if not self._admitted.acquire(blocking=False):
            raise busy
        try:
            if not self._running.acquire(timeout=2 * self._limits.sparql_seconds):
                raise busy
            try:
                reply = self._run(snapshot, query)
            finally:
                self._running.release()
        finally:
            self._admitted.release()
        if reply.answer is None:
            raise _ERRORS.get(reply.fault, GlossatorError)(reply.reason)
        return reply.answer

    def close(self) -> None:
        while self._idle:
            self._idle.pop().stop()

    def _run(self, snapshot: Snapshot, query: Query) -> Reply:
        folder = self._locate(snapshot)
        worker = self._take_worker()
        try:
            reply = worker.run(snapshot, folder, query, self._limits)
        except BaseException:
            worker.stop()
            raise
        self._idle.append(worker)
        return reply

    def _locate(self, snapshot: Snapshot) -> Path | None:
        """Remembered, since finding a store may take a lock that every server on the workspace shares."""
        wanted = snapshot.id, self._workspace and corpora.stamp(self._workspace)
        found, folder = self._located
        if found != wanted or not (folder and folder.is_dir()):
            folder = corpora.store_folder(self._workspace, snapshot) if self._workspace else None
            folder = folder or (store_folder(snapshot, snapshot.base.folder) if snapshot.base.folder else None)
            self._located = wanted, folder
        return folder

    def _take_worker(self) -> "_Worker":
        with suppress(IndexError):
            while (worker := self._idle.pop()).process.poll() is not None:
                worker.stop()
            return worker
        return _Worker(self._in_memory)


class _Worker:
    def __init__(self, in_memory: bool) -> None:
        self._in_memory = in_memory
        # -P keeps the current folder off the path, where a user's `kg` or `workspace` folder would shadow ours.
        command = [sys.executable, "-P", "-m", "kg.sparql.worker"]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self._opened: object = None

    def run(self, snapshot: Snapshot, folder: Path | None, query: Query, limits: Limits) -> Reply:
        wanted = snapshot.id, folder, folder and folder.stat().st_mtime_ns  # a store may have been made again
        if self._opened == wanted:
            job = Job(query, limits)
        elif folder:
            job = Job(query, limits, folder=str(folder), in_memory=self._in_memory)
        else:
            job = Job(query, limits, nquads=as_nquads(snapshot))
        started = time.monotonic()
        try:
            send(cast(IO[bytes], self.process.stdin), job)
            reply = receive(cast(IO[bytes], self.process.stdout), Reply)
        except (EOFError, BrokenPipeError):
            raise _cause_of_death(self.process.wait(), time.monotonic() - started, limits) from None
        self._opened = None if reply.fault == "store" else wanted
        return reply

    def stop(self) -> None:
        with suppress(BrokenPipeError), self.process:
            self.process.kill()


def _cause_of_death(status: int, seconds: float, limits: Limits) -> GlossatorError:
    advice = "narrow it, or check that its patterns share variables"
    if seconds >= limits.sparql_seconds:
        return StoppedError(f"The query ran for over {limits.sparql_seconds:g} s (limits.sparql_seconds): {advice}.")
    if status == -signal.SIGABRT:
        most = limits.sparql_memory_bytes
        return StoppedError(f"The query needed over {most:,} bytes of memory (limits.sparql_memory_bytes): {advice}.")
    return GlossatorError(f"The query crashed its worker (status {status}), as very deep nesting does: simplify it.")
