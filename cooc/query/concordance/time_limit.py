"""Lets a front end that serves several requests stop a search that takes too long."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from cooc.errors import CoocError

_deadline: ContextVar[float] = ContextVar("deadline", default=float("inf"))


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    token = _deadline.set(time.monotonic() + seconds)
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    if time.monotonic() > _deadline.get():
        raise CoocError("The search was stopped, since it took too long. Narrow the query, or ask it in a terminal.")
