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
    watch = _show_bar if sys.stderr.isatty() else _show_lines
    watcher = threading.Thread(target=watch, args=(title, stage, finished), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join(2)


def _show_bar(title: str, stage: RunningStage, finished: threading.Event) -> None:
    """Shows a bar and the time left for the running stage. The stages of one step go at different rates."""
    if finished.wait(0.3):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn

    text = TextColumn("{task.description}", markup=False)
    left = TextColumn("{task.fields[left]}", markup=False)
    columns = SpinnerColumn(), text, BarColumn(24), TaskProgressColumn(), TimeElapsedColumn(), left
    started: dict[int, float] = {}
    with Progress(
        *columns, console=Console(stderr=True), transient=True, refresh_per_second=4, redirect_stdout=False
    ) as bar:
        row = bar.add_task(printable(title), total=None, left="")
        while not finished.wait(0.4):
            running = stage()
            if not running:
                continue
            share = min(running.share_done, 0.99)
            seconds = time.monotonic() - started.setdefault(running.number, time.monotonic())
            name = printable(title)
            if len(started) > 1:
                name += f", stage {len(started)}"
            bar.update(row, description=name, completed=share, total=1, left=_time_left(seconds, share))


def _time_left(seconds_so_far: float, share_done: float) -> str:
    if share_done <= 0.02 or seconds_so_far <= 1:  # too early to tell
        return ""
    seconds = seconds_so_far * (1 - share_done) / share_done
    if seconds > 100:
        return f"about {seconds / 60:.0f} min left"
    return f"about {max(1, seconds):.0f} s left"


def _show_lines(title: str, stage: RunningStage, finished: threading.Event) -> None:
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
