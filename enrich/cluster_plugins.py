"""The code that runs on a Dask cluster.

It travels by value and imports Glossator only once the version is known to match. So a scheduler needs no Glossator,
and a worker without the right one can say so, where it would otherwise fail to start.
"""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker

if TYPE_CHECKING:
    from enrich.batch import Work


def installed_version() -> str:
    try:
        from ontology.version import __version__
    except ImportError:
        return ""
    return __version__


class Run(WorkerPlugin):
    """One run's job and snapshot. The scheduler hands it to each worker, including those that join later."""

    def __init__(self, version: str, shipment: bytes) -> None:
        self._version, self._shipment = version, shipment

    def setup(self, worker: Worker) -> None:
        self._lock = threading.Lock()
        self._work: Work | None = None

    def answer(self, parcel: bytes) -> bytes | str:
        """The batch's result, or this worker's version if it is another."""
        if (version := installed_version()) != self._version:
            return version
        from enrich.remote import answer

        with self._lock:
            return answer(self._start, parcel)

    def _start(self) -> "Work":
        if self._work is None:  # not in `setup`, which would stall the worker's heartbeat
            from enrich.cluster import unship

            self._work = unship(self._shipment)
        return self._work


def task(run: str, parcel: bytes) -> Callable[[], bytes | str]:
    """A closure, because Dask may print a task's arguments."""

    def enrich() -> bytes | str:
        plugin: Run = get_worker().plugins[run]  # type: ignore[assignment]
        return plugin.answer(parcel)

    return enrich


class Sweeper(SchedulerPlugin):
    """Takes a run off the cluster when its client has gone, even by a kill."""

    def __init__(self, run: str, client: str) -> None:
        self._run, self._client = run, client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self._run)
            if self._run in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self._run)
