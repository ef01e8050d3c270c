"""Sharing the linking among several processes, with results in input order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from enrich.enricher import Enricher, batches
from enrich.inputs import InputPost
from ontology.posts import Post
from workspace.errors import GlossatorError
from workspace.folder import Workspace

_enricher: Enricher


def enrich_in_workers(
    posts: Iterable[InputPost], workers: int, workspace: Workspace, snapshot: str, langs: tuple[str, ...], all: bool
) -> Iterator[Post]:
    pending: deque[Future[list[Post]]] = deque()
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (workspace, snapshot, langs, all))
    try:
        for batch in batches(posts):
            pending.append(pool.submit(_work, batch))
            if len(pending) > 2 * workers:  # so that a slow reader of the output holds the input back
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool as error:
        raise GlossatorError("A worker process died, perhaps for lack of memory: try fewer --workers.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(workspace: Workspace, snapshot: str, langs: tuple[str, ...], all: bool) -> None:
    global _enricher
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    _enricher = Enricher(workspace, lang=langs, all=all, snapshot=snapshot)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(batch: list[InputPost]) -> list[Post]:
    return _enricher.enrich_batch(batch)
