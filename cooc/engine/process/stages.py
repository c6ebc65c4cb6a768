"""Runs the tasks of one stage after another: in this process until one is large enough, and then on the workers."""

import pickle
import shutil
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, wait
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle

from cooc.engine.process.block_files import BlockFile, write_blocks
from cooc.engine.process.pool import WorkerPool, explaining_workers
from cooc.engine.progress import Notes, RunningTask, running
from cooc.engine.protocol import Stage, Task

_SMALL_STAGE_BYTES = 1 << 20  # so little is done sooner than a worker can start
_TASK_FILE = "task"


class TaskInput(NamedTuple):
    values: Callable[[], Iterator[Any]]
    size: int | None = None  # in bytes, where that is known


class StageRunner:
    """The temporary folder and the workers come into being when they are first needed."""

    def __init__(self, cores: int) -> None:
        self.cores = cores
        self._scratch: str | None = None
        self._pool: WorkerPool | None = None
        self._stages = 0
        self._running: tuple[Notes, int] | None = None  # with the number of tasks

    @contextmanager
    def stage_folder(self) -> Iterator[str]:
        self._scratch = self._scratch or tempfile.mkdtemp(prefix="cooc-")
        with tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True) as folder:
            yield folder

    def run(self, task: Task, inputs: list[TaskInput], folder: str) -> list[BlockFile]:
        """Returns the file of blocks that the task made of each input."""
        self._stages += 1
        notes = Notes(folder)
        calls = [(RunningTask(self._stages, number, notes), given) for number, given in enumerate(inputs)]
        self._running = notes, len(inputs)
        try:
            with explaining_workers():
                # Once workers run, they have loaded the libraries that this process would first have to import.
                if self.cores == 1 or (self._pool is None and _is_small(inputs)):
                    return [_run_task(task, folder, call) for call in calls]
                return self._run_on_workers(task, calls, notes)
        except BaseException:
            self.stop_workers()
            raise
        finally:
            self._running = None

    def running_stage(self) -> Stage | None:
        number, current = self._stages, self._running
        if current is None:
            return None
        notes, tasks = current
        return Stage(number, notes.tasks_done(number) / max(1, tasks))

    def stop_workers(self) -> None:
        if self._pool:
            self._pool.stop()
            self._pool = None

    def close(self) -> None:
        self.stop_workers()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._scratch = None

    def _run_on_workers(self, task: Task, calls: list[tuple[RunningTask, TaskInput]], notes: Notes) -> list[BlockFile]:
        # A task may capture a whole vocabulary, so it is pickled once for all its calls.
        Path(notes.folder, _TASK_FILE).write_bytes(cloudpickle.dumps(task))
        self._pool = self._pool or WorkerPool(self.cores, self._scratch)
        futures = self._pool.submit(partial(_run_stored_task, notes.folder), calls)
        unfinished = set(futures)
        while unfinished:
            finished, unfinished = wait(unfinished, timeout=0.2, return_when=FIRST_EXCEPTION)
            notes.pass_on_compiling()
            for future in finished:
                future.result()  # a failure ends the stage at once
        return [future.result() for future in futures]


def _is_small(inputs: list[TaskInput]) -> bool:
    sizes = [given.size for given in inputs if given.size is not None]
    return len(inputs) == 1 or (len(sizes) == len(inputs) and sum(sizes) < _SMALL_STAGE_BYTES)


def _run_stored_task(folder: str, call: tuple[RunningTask, TaskInput]) -> BlockFile:
    return _run_task(pickle.loads(Path(folder, _TASK_FILE).read_bytes()), folder, call)


def _run_task(task: Task, folder: str, call: tuple[RunningTask, TaskInput]) -> BlockFile:
    identity, given = call
    with running(identity):
        written = write_blocks(f"{folder}/blocks-{identity.number}", task(given.values()))
    identity.note_share(1)
    return written
