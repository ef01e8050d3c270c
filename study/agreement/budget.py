"""Limits on time and size, so that one request cannot hold a server. Outside `budget` there are none."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from workspace.errors import LimitError
from workspace.settings import Limits

_FIX = "ask for less at once, or run `glossator study agreement`, which has no such limit"


@dataclass
class _Budget:
    limits: Limits
    started: float
    cells: int = 0


_BUDGET: ContextVar[_Budget | None] = ContextVar("budget", default=None)


@contextmanager
def budget(limits: Limits) -> Iterator[None]:
    token = _BUDGET.set(_Budget(limits, time.thread_time()))
    try:
        yield
    finally:
        _BUDGET.reset(token)


def spend(cells: int = 0) -> None:
    """Call it in every long loop, and before making `cells` numbers."""
    if not (own := _BUDGET.get()):
        return
    own.cells += cells
    if own.cells > (most := own.limits.agreement_cells):
        raise LimitError(f"The analysis needs over {most:,} numbers (limits.agreement_cells): {_FIX}.")
    if time.thread_time() - own.started > (seconds := own.limits.agreement_seconds):
        raise LimitError(f"The analysis took over {seconds:g} seconds (limits.agreement_seconds): {_FIX}.")
