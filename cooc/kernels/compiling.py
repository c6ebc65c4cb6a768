"""Lets a front end say that kernels are being compiled, without importing the compiler."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

COMPILING = "Compiling the kernels that this needs, which happens only once"
_listeners: list[Callable[[], None]] = []


@contextmanager
def on_compiling(listener: Callable[[], None]) -> Iterator[None]:
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


def announce_compiling() -> None:
    for listener in list(_listeners):
        listener()
