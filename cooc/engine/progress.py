"""How far the running job has come. Spark counts whole tasks, so on one machine tasks also note their own share."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

NOTES_VARIABLE = "COOC_PROGRESS"  # names the folder for those notes, where someone is watching


def _task() -> Any:
    from pyspark import TaskContext  # deferred: the readers also run without Spark

    return TaskContext.get()


def task_number() -> int:
    return task.partitionId() if (task := _task()) else 0


class TaskProgress:
    """The share of its work that one task has done."""

    def __init__(self, total: float) -> None:
        self._total, self._done = max(total, 1), 0.0
        task = _task() if NOTES_VARIABLE in os.environ else None
        self._note = task and Path(os.environ[NOTES_VARIABLE], f"{task.stageId()}-{task.partitionId()}")

    def advance(self, amount: float) -> None:
        self._done += amount
        if self._note:
            with suppress(OSError):
                self._note.write_text(str(min(1.0, self._done / self._total)))


def running_stage(spark: Any) -> tuple[int, float] | None:
    """The oldest stage that is running, and the share of it that is done."""
    tracker = spark.sparkContext.statusTracker()
    stage = next(filter(None, map(tracker.getStageInfo, sorted(tracker.getActiveStageIds()))), None)
    if stage is None:
        return None
    noted = 0.0
    for note in Path(os.environ.get(NOTES_VARIABLE, os.devnull)).glob(f"{stage.stageId}-*"):
        with suppress(OSError, ValueError):
            noted += float(note.read_text())
    return stage.stageId, max(noted, stage.numCompletedTasks) / max(1, stage.numTasks)
