"""Shows that long work is going on: a bar with the time left in a terminal, and a line now and then in a log."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cooc.cli.terminal import tell
from cooc.engine.protocol import Stage
from cooc.text.output import printable

RunningStage = Callable[[], Stage | None]
_QUIET_SECONDS, _LOG_SECONDS = 2, 30


@contextmanager
def showing_progress(title: str, stage: RunningStage) -> Iterator[None]:
    finished = threading.Event()
    watcher = threading.Thread(
        target=_bar if sys.stderr.isatty() else _lines, args=(title, stage, finished), daemon=True
    )
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join(2)


def _bar(title: str, stage: RunningStage, finished: threading.Event) -> None:
    """A step may have several stages, which go at different rates. So the bar and the time left are a stage's."""
    if finished.wait(0.3):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn

    text, left = (TextColumn(field, markup=False) for field in ("{task.description}", "{task.fields[left]}"))
    columns = SpinnerColumn(), text, BarColumn(24), TaskProgressColumn(), TimeElapsedColumn(), left
    started: dict[int, float] = {}
    with Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4, redirect_stdout=False
    ) as bar:
        row = bar.add_task(printable(title), total=None, left="")
        while not finished.wait(0.4):
            if running := stage():
                number, share = running.number, min(running.share_done, 0.99)
                seconds = time.monotonic() - started.setdefault(number, time.monotonic())
                left_now = _time_left(seconds * (1 - share) / share) if share > 0.02 and seconds > 1 else ""
                name = printable(title) + f", stage {len(started)}" * (len(started) > 1)
                bar.update(row, description=name, completed=share, total=1, left=left_now)


def _time_left(seconds: float) -> str:
    return f"about {seconds / 60:.0f} min left" if seconds > 100 else f"about {max(1, seconds):.0f} s left"


def _lines(title: str, stage: RunningStage, finished: threading.Event) -> None:
    if finished.wait(_QUIET_SECONDS):
        return
    started = time.monotonic() - _QUIET_SECONDS
    tell(f"{title} ...")
    last_line = time.monotonic()
    while not finished.wait(_QUIET_SECONDS):
        running = stage()  # asked often, since this is also how Spark's tasks tell that they are compiling
        if time.monotonic() - last_line >= _LOG_SECONDS:
            last_line = time.monotonic()
            share = f"{running.share_done:.0%} of a stage, " if running else ""
            tell(f"{title} ... {share}{last_line - started:.0f} s")
