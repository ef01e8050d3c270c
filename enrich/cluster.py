"""Sharing a job among the workers of a Dask cluster."""

import logging
import pickle
import time
import uuid
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import msgspec

from enrich.batch import Done, Job, Work
from enrich.inputs import InputPost
from enrich.remote import WorkerError, in_order
from kg.base import Base, Contents
from kg.snapshot import Snapshot, lay_over
from ontology.version import __version__

try:
    import cloudpickle  # type: ignore[import-untyped]
    from distributed import Client, Future, KilledWorker

    from enrich import cluster_plugins
except ImportError as error:
    raise WorkerError("--scheduler needs Dask: run `pip install '.[cluster]'`.") from error

cloudpickle.register_pickle_by_value(cluster_plugins)


def on_cluster(
    batches: Iterable[list[InputPost]],
    job: Job,
    snapshot: Snapshot,
    address: str,
    wait: float,
    note: Callable[[str], None],
) -> Generator[Done, None, None]:
    """`wait` is how many seconds the scheduler may be silent, or have no workers."""
    for name in ("distributed", "distributed.client"):  # they log tracebacks of what we mend, or report in a line
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    cluster = _Cluster(address, wait, note)
    try:
        cluster.install(_ship(job, snapshot))
        yield from in_order(batches, cluster.send, cluster.receive, cluster.workers)
    finally:
        cluster.close()


def _ship(job: Job, snapshot: Snapshot) -> bytes:
    contents = msgspec.msgpack.encode(snapshot.base.contents)
    return pickle.dumps((job, snapshot.id, snapshot.base.id, contents, snapshot.decisions))


def unship(shipment: bytes) -> Work:
    job, id, base, contents, decisions = pickle.loads(shipment)
    snapshot = lay_over(Base(msgspec.msgpack.decode(contents, type=Contents), base), decisions)
    return Job.start(job, replace(snapshot, id=id))  # a pickled decision spells out its defaults, and hashes otherwise


class _Client(Client):
    def start(self, **options: Any) -> None:
        """Dask's own timeout misses a server that accepts the connection and then says nothing."""
        super().start(callback_timeout=options["timeout"] + 1, **options)  # type: ignore[no-untyped-call]

    def __del__(self) -> None:
        """Dask's would close a client that never connected, as Python exits, and so hang and print a traceback."""


class _Cluster:
    def __init__(self, address: str, wait: float, note: Callable[[str], None]) -> None:
        self._address, self._wait, self._note = address, wait, note
        self._run = f"glossator-{uuid.uuid4().hex}"
        self._numbers = count()
        self._workers, self._counted = 0, 0.0
        try:
            self._client: Any = _Client(address, timeout=wait, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, TypeError, RuntimeError, ImportError) as error:
            raise WorkerError(
                f"Cannot reach a Dask scheduler at {address} ({error}): check the address, and that it is running."
            ) from error

    def install(self, shipment: bytes) -> None:
        self._await_workers()
        versions = self._ask(
            self._client.run, cluster_plugins.installed_version, on_error="ignore", callback_timeout=self._wait
        )
        if others := set(versions.values()) - {__version__}:
            raise _mismatch(min(others))
        self._ask(self._client.register_plugin, cluster_plugins.Sweeper(self._run, self._client.id), self._run)
        self._ask(self._client.register_plugin, cluster_plugins.Run(__version__, shipment), self._run)

    def send(self, parcel: bytes) -> "Future[Any]":
        task, key = cluster_plugins.task(self._run, parcel), f"{self._run}-{next(self._numbers)}"
        future: Future[Any] = self._ask(self._client.submit, task, key=key)
        return future

    def receive(self, future: "Future[Any]") -> bytes:
        while (reply := self._ask(self._poll, future)) is None:
            self._await_workers()
        if isinstance(reply, str):
            raise _mismatch(reply)
        return bytes(reply)

    def workers(self) -> int:
        if time.monotonic() > self._counted + 1:
            self._await_workers()
        return self._workers

    def close(self) -> None:
        with suppress(OSError):  # the scheduler may be past answering
            self._client.close(timeout=2)

    def _poll(self, future: "Future[Any]") -> object:
        try:
            return future.result(self._wait)
        except TimeoutError:
            return None

    def _await_workers(self) -> None:
        deadline = time.monotonic() + self._wait
        for attempt in count():
            self._workers = len(self._ask(self._client.nthreads, callback_timeout=self._wait))
            self._counted = time.monotonic()
            if self._workers:
                return
            if self._counted > deadline:
                raise WorkerError(
                    f"The scheduler at {self._address} has no workers: start some with `dask worker`, or raise --wait."
                )
            if attempt == 0:
                self._note(f"Waiting up to {self._wait:g} s for a worker to join {self._address}.")
            time.sleep(0.2)

    def _ask(self, call: Callable[..., Any], *args: object, **options: object) -> Any:
        """Dask raises many kinds of error, a bare Exception among them."""
        try:
            return call(*args, **options)
        except KilledWorker as error:
            raise WorkerError(
                "Several workers died on one batch: see their logs, and give them more memory."
            ) from error
        except Exception as error:
            cause = f"The cluster at {self._address} stopped answering ({type(error).__name__})"
            raise WorkerError(f"{cause}: see its logs, or raise --wait.") from error


def _mismatch(version: str) -> WorkerError:
    theirs = f"Glossator {version}" if version else "no Glossator"
    return WorkerError(f"A worker of the cluster has {theirs}: install {__version__}, as here, on every worker.")
