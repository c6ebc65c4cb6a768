"""What a running task knows of itself, and how far it has come.

An engine sees only whole tasks finish, and one task may take minutes. So on one machine each task also notes its own
share in a file, which the driver reads.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from cooc.kernels.compiling import announce_compiling, on_compiling

_COMPILING = "compiling"
_SMALLEST_STEP = 0.01  # each note is a file, and a task may advance many thousand times


class Notes(NamedTuple):
    """A folder that the tasks and the driver share. Progress must never fail a job, so errors are passed over."""

    folder: str

    def write(self, name: str, text: str = "") -> None:
        """Writes over an earlier note of the same length. Emptying the file first would make ext4 wait for the disk."""
        note = Path(self.folder, name)
        with suppress(OSError):
            note.touch()
            with note.open("r+") as stream:
                stream.write(text)

    def tasks_done(self, stage: int) -> float:
        """Adds up the shares that the stage's tasks have noted."""
        done = 0.0
        for note in Path(self.folder).glob(f"{stage}-*"):
            with suppress(OSError, ValueError):
                done += float(note.read_text())
        return done

    def pass_on_compiling(self) -> None:
        """Announces in this process that a task has had to compile a kernel."""
        with suppress(OSError):
            Path(self.folder, _COMPILING).unlink()
            announce_compiling()


class RunningTask(NamedTuple):
    stage: int = 0
    number: int = 0
    notes: Notes | None = None

    def note_share(self, share: float) -> None:
        if self.notes:
            self.notes.write(f"{self.stage}-{self.number}", f"{share:.4f}")

    def note_compiling(self) -> None:
        if self.notes:
            self.notes.write(_COMPILING)


class _Current(threading.local):
    task = RunningTask()  # outside any task


_current = _Current()


@contextmanager
def running(task: RunningTask) -> Iterator[None]:
    """Makes `task` the current one. An engine runs each task inside this."""
    _current.task = task
    try:
        with on_compiling(task.note_compiling):
            yield
    finally:
        _current.task = RunningTask()


def task_number() -> int:
    return _current.task.number


class TaskProgress:
    """The share of its work that one task has done."""

    def __init__(self, total: float) -> None:
        self._task = _current.task
        self._total = max(total, 1)
        self._done = 0.0
        self._noted = 0.0

    def advance(self, amount: float) -> None:
        self._done += amount
        share = min(1.0, self._done / self._total)
        if share - self._noted >= _SMALLEST_STEP:
            self._noted = share
            self._task.note_share(share)
