"""What a pool and a cluster share: batches and results as bytes, and results in the order of their batches."""

import pickle
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from enrich.batch import Done, Work
from enrich.inputs import InputPost
from workspace.errors import GlossatorError

Ticket = TypeVar("Ticket")

_AHEAD = 4  # batches under way for each worker


class WorkerError(GlossatorError):
    """The fault lies with the workers and not with the input, so what has been done is worth keeping."""


def in_order(
    batches: Iterable[list[InputPost]],
    send: Callable[[bytes], Ticket],
    receive: Callable[[Ticket], bytes],
    workers: Callable[[], int],
) -> Iterator[Done]:
    """Only a few batches are under way at once, so a slow worker or reader holds the input back."""
    pending: deque[Ticket] = deque()
    for batch in batches:
        pending.append(send(_pack(batch)))
        while len(pending) >= _AHEAD * workers():
            yield _unpack(receive(pending.popleft()))
    while pending:
        yield _unpack(receive(pending.popleft()))


def answer(start: Callable[[], Work], parcel: bytes) -> bytes:
    """The worker's side. It never raises, since an exception may quote a post and would be logged."""
    try:
        return _dumps(start()(list(map(InputPost, *pickle.loads(parcel)))))
    except GlossatorError as error:
        return _dumps(str(error))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}"
        return _dumps(f"A worker failed with {cause}: run the command in one process to see why.")


def _pack(batch: list[InputPost]) -> bytes:
    """By column, as lists of plain values pickle many times faster than objects."""
    ids, texts = [post.id for post in batch], [post.text for post in batch]
    return _dumps((ids, texts, [post.meta for post in batch], [post.error for post in batch]))


def _unpack(reply: bytes) -> Done:
    done: Done | str = pickle.loads(reply)
    if isinstance(done, str):
        raise WorkerError(done)
    return done


def _dumps(value: object) -> bytes:
    try:
        return pickle.dumps(value, 5)
    except RecursionError:  # a level of nesting in `meta` costs pickle twice what it cost the JSON reader
        sys.setrecursionlimit(3 * (usual := sys.getrecursionlimit()))
        try:
            return pickle.dumps(value, 5)
        finally:
            sys.setrecursionlimit(usual)
