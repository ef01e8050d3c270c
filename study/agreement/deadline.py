"""A limit on processor time, so that one request cannot hold a server."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from workspace.errors import LimitError

_DEADLINE: ContextVar[tuple[float, str] | None] = ContextVar("deadline", default=None)


@contextmanager
def time_limit(seconds: float, refusal: str) -> Iterator[None]:
    token = _DEADLINE.set((time.thread_time() + seconds, refusal))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def check_time() -> None:
    """Called between steps of the long loops."""
    if (deadline := _DEADLINE.get()) and time.thread_time() > deadline[0]:
        raise LimitError(deadline[1])
