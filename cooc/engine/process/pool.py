"""Worker processes. loky starts them afresh without importing the caller's script, so that needs no guard."""

import gc
import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from importlib import import_module
from multiprocessing import resource_tracker
from typing import Any

import loky
from loky.backend.context import get_context

from cooc.errors import CoocError

_WORKER_VARIABLES = {
    # loky takes a worker that has grown for one that leaks, and would replace it between two tasks with a warning.
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18",
    # NumPy's threads for linear algebra would spin as they start, on cores that the other workers need.
    "OPENBLAS_THREAD_TIMEOUT": "16",
}
_LIBRARIES = ("numba", "pyarrow.compute", "pyarrow.parquet")


class WorkerPool:
    def __init__(self, size: int, scratch: str | None = None) -> None:
        """Prepares the workers. If the driver is killed, its workers delete the folder `scratch` and end."""
        # loky needs this helper process, and starting it would undo the signal mask of `submit`.
        resource_tracker.ensure_running()
        self._executor = loky.ProcessPoolExecutor(
            size,
            context=get_context("loky"),
            initializer=_start_worker,
            initargs=(os.getpid(), scratch),
            env=_WORKER_VARIABLES,
        )

    def submit(self, function: Callable[..., Any], arguments: Iterable[Any]) -> list[Future[Any]]:
        """Calls the function once for each argument."""
        # Workers inherit the blocked signal, so Ctrl-C reaches only the driver, which then ends them.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return [self._executor.submit(function, argument) for argument in arguments]
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def stop(self) -> None:
        self._executor.shutdown(kill_workers=True)


@contextmanager
def explaining_workers() -> Iterator[None]:
    """Turns a worker's death, or its lack of memory, into advice."""
    try:
        yield
    except (loky.BrokenProcessPool, MemoryError) as error:
        raise CoocError(
            "A worker process ran out of memory or was killed. An earlier output is unchanged. "
            "Allow 2 GB for each core: lower `cores` or free some memory, and run again."
        ) from error


def _start_worker(driver: int, scratch: str | None) -> None:
    _follow_driver(driver, scratch)
    # What imports make is never garbage, so searching it for cycles would only delay the start.
    gc.disable()
    for library in _LIBRARIES:
        import_module(library)
    gc.freeze()
    gc.enable()


def _follow_driver(driver: int, scratch: str | None) -> None:
    def end_when_orphaned() -> None:
        while os.getppid() == driver:
            time.sleep(0.2)
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=end_when_orphaned, daemon=True).start()
