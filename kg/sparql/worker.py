"""The worker process: jobs arrive on standard input and replies leave on standard output.

It stops a query by dying, which is the only way to stop Oxigraph; the engine works out why and starts another.
"""

import faulthandler
import os
import queue
import sys
import threading

from pyoxigraph import RdfFormat, Store

from kg.sparql.evaluation import evaluate
from kg.sparql.messages import Fault, FormatError, Job, Reply, StoppedError, receive, send
from workspace.errors import GlossatorError
from workspace.memory import limit_memory

_FAULTS: dict[type, Fault] = {StoppedError: "limit", FormatError: "format"}


def main() -> None:
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    store = Store()
    while True:
        job = jobs.get()
        try:
            if job.folder or job.nquads:
                store = Store()  # never two in memory at once
                store = _open(job)
            send(sys.stdout.buffer, _answer(store, job))
        except MemoryError:
            os.abort()  # as Oxigraph does
        except (OSError, RuntimeError) as error:
            reason = f"The triple store cannot be read ({error!s:.200}): run `glossator kg build`."
            send(sys.stdout.buffer, Reply(fault="store", reason=reason))


def _listen(jobs: "queue.SimpleQueue[Job]") -> None:
    """The pipe closes when the parent ends, however it ends, and then so does any query."""
    try:
        while True:
            jobs.put(receive(sys.stdin.buffer, Job))
    finally:
        os._exit(0)


def _open(job: Job) -> Store:
    limit_memory(None)
    store = Store()
    if job.folder and job.in_memory:
        store.bulk_extend(Store.read_only(job.folder))
    elif job.folder:
        store = Store.read_only(job.folder)
    else:
        store.load(job.nquads, RdfFormat.N_QUADS, lenient=True)
    limit_memory(job.limits.sparql_memory_bytes)
    return store


def _answer(store: Store, job: Job) -> Reply:
    # This timer needs no interpreter lock, so it fires whatever the query is doing.
    faulthandler.dump_traceback_later(job.limits.sparql_seconds, exit=True)
    try:
        return Reply(evaluate(store, job.query, job.limits.sparql_rows))
    except GlossatorError as error:
        return Reply(fault=_FAULTS.get(type(error), "query"), reason=str(error))
    except RuntimeError as error:  # such as a function that Oxigraph does not have
        return Reply(reason=f"The query cannot be answered: {error!s:.200}.")
    finally:
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
