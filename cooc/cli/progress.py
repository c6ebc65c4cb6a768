"""Shows that long work is going on: a live bar in a terminal, and a line now and then in a log."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cooc.cli.terminal import tell
from cooc.text.output import printable

TaskCounts = Callable[[], tuple[int, int]]  # done and total; (0, 0) when unknown
_QUIET_SECONDS, _LOG_SECONDS = 2, 30


@contextmanager
def showing_progress(title: str, tasks: TaskCounts) -> Iterator[None]:
    finished = threading.Event()
    watcher = threading.Thread(
        target=_bar if sys.stderr.isatty() else _lines, args=(title, tasks, finished), daemon=True
    )
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join(2)


def _bar(title: str, tasks: TaskCounts, finished: threading.Event) -> None:
    if finished.wait(0.3):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    text, count = (TextColumn(field, markup=False) for field in ("{task.description}", "{task.fields[count]}"))
    columns = SpinnerColumn(), text, BarColumn(24), count, TimeElapsedColumn()
    with Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4, redirect_stdout=False
    ) as bar:
        row = bar.add_task(printable(title), total=None, count="")
        while not finished.wait(0.4):
            done, total = tasks()
            if done < total:
                bar.update(row, completed=done, total=total, count=f"{done}/{total} tasks")


def _lines(title: str, tasks: TaskCounts, finished: threading.Event) -> None:
    if finished.wait(_QUIET_SECONDS):
        return
    started = time.monotonic() - _QUIET_SECONDS
    tell(f"{title} ...")
    while not finished.wait(_LOG_SECONDS):
        done, total = tasks()
        tell(f"{title} ... {f'{done}/{total} tasks, ' if total else ''}{time.monotonic() - started:.0f} s")
