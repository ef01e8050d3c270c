"""Sharing a job among several processes of this machine.

Each worker has a pipe of its own, which closes when either side dies. ProcessPoolExecutor shares one among all, and
waits for ever if a worker is killed in the middle of a long result.
"""

import functools
import gc
import multiprocessing
import signal
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue

from enrich.batch import Done, Job, Work
from enrich.inputs import InputPost
from enrich.remote import WorkerError, answer, in_order
from kg.snapshot import open_snapshot
from workspace.folder import Workspace


def in_workers(
    batches: Iterable[list[InputPost]], job: Job, workspace: Workspace, snapshot: str, workers: int
) -> Generator[Done, None, None]:
    processes: list[BaseProcess] = []
    idle: SimpleQueue[Connection] = SimpleQueue()
    threads = ThreadPoolExecutor(workers)

    def send(parcel: bytes) -> Future[bytes]:
        if len(processes) < workers:
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                processes.append(_spawn(theirs, job, workspace, snapshot))
            idle.put(ours)
        return threads.submit(ask, parcel)

    def ask(parcel: bytes) -> bytes:
        pipe = idle.get()
        try:
            pipe.send_bytes(parcel)
            return pipe.recv_bytes()
        except (EOFError, OSError) as error:
            raise WorkerError("A worker process died, perhaps for lack of memory: try fewer --workers.") from error
        finally:
            idle.put(pipe)

    try:
        yield from in_order(batches, send, Future.result, lambda: workers)
    finally:
        for process in processes:
            process.kill()  # it holds nothing that needs saving
        threads.shutdown(cancel_futures=True)
        for process in processes:
            process.join()


def _spawn(pipe: Connection, job: Job, workspace: Workspace, snapshot: str) -> BaseProcess:
    arguments = (pipe, job, workspace, snapshot, gc.get_threshold()[0])
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=arguments, daemon=True)
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # inherited, so that Ctrl-C is ours alone from the start
    try:
        process.start()
    finally:
        signal.signal(signal.SIGINT, usual)
    return process


def _serve(pipe: Connection, job: Job, workspace: Workspace, snapshot: str, gc_threshold: int) -> None:
    gc.set_threshold(gc_threshold)

    @functools.cache
    def start() -> Work:
        return job.start_for_good(open_snapshot(workspace, snapshot))

    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            pipe.send_bytes(answer(start, pipe.recv_bytes()))
