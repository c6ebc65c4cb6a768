"""The protocol on this machine's cores, with no JVM."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from cooc.engine.machine import usable_cores
from cooc.engine.process.plan import ProcessPartitions
from cooc.engine.process.stages import StageRunner, TaskInput
from cooc.engine.protocol import Engine, PairFetch, Partitions, Stage


class ProcessEngine(Engine):
    def __init__(self, cores: int | None = None) -> None:
        self._runner = StageRunner(cores or usable_cores())

    @property
    def cores(self) -> int:
        return self._runner.cores

    @property
    def description(self) -> str:
        return "in process"

    def distribute(self, values: Sequence[Any]) -> Partitions:
        return self._partitions_of([TaskInput(partial(iter, [value])) for value in values])

    def distribute_rows(self, table: pa.Table, tasks: int) -> Partitions:
        # Each share is a copy, since pickling a slice would send the whole table.
        shares = [table.take(rows) for rows in np.array_split(np.arange(len(table)), tasks)]
        return self._partitions_of([TaskInput(partial(iter, share.to_batches())) for share in shares])

    def fetch(self, pairs: PairFetch) -> Partitions:
        return pairs.by_look_up(self)

    def running_stage(self) -> Stage | None:
        return self._runner.running_stage()

    def cancel(self) -> None:
        self._runner.stop_workers()

    def close(self) -> None:
        self._runner.close()

    def _partitions_of(self, inputs: list[TaskInput]) -> Partitions:
        return ProcessPartitions(self._runner, lambda: nullcontext(inputs))
