"""A plan on one machine. Its files exist only within a `with` block, so each is deleted as soon as it has been used."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from cooc.engine.process.block_files import BlockFile, Places, bytes_in, read_contents
from cooc.engine.process.stages import StageRunner, TaskInput
from cooc.engine.protocol import Blocks, Partitions, Task, chained


@dataclass(frozen=True)
class ProcessPartitions(Partitions):
    runner: StageRunner
    inputs: Callable[[], AbstractContextManager[list[TaskInput]]]
    task: Task = iter

    def map(self, task: Task) -> "ProcessPartitions":
        return replace(self, task=partial(chained, self.task, task))

    def send(self, task: Task) -> "ProcessBlocks":
        @contextmanager
        def files() -> Iterator[list[BlockFile]]:
            with self.runner.stage_folder() as folder:
                with self.inputs() as inputs:
                    written = self.runner.run(self.map(task).task, inputs, folder)
                yield written

        return ProcessBlocks(self.runner, files)


@dataclass(frozen=True)
class ProcessBlocks(Blocks):
    runner: StageRunner
    files: Callable[[], AbstractContextManager[list[BlockFile]]]

    def of_kind(self, kind: str) -> "ProcessBlocks":
        @contextmanager
        def files() -> Iterator[list[BlockFile]]:
            with self.files() as written:
                yield [file.of_kind(kind) for file in written]

        return ProcessBlocks(self.runner, files)

    def union(self, other: "ProcessBlocks") -> "ProcessBlocks":
        @contextmanager
        def files() -> Iterator[list[BlockFile]]:
            with self.files() as own, other.files() as others:
                yield [*own, *others]

        return ProcessBlocks(self.runner, files)

    def in_place(self) -> ProcessPartitions:
        @contextmanager
        def inputs() -> Iterator[list[TaskInput]]:
            with self.files() as written:
                yield [_input_from([file.places()]) for file in written]

        return ProcessPartitions(self.runner, inputs)

    def shuffle(self, tasks: int) -> ProcessPartitions:
        """Tells each task where the blocks of its buckets lie on disk, so that no block has to move."""

        @contextmanager
        def inputs() -> Iterator[list[TaskInput]]:
            with self.files() as written:
                received: list[list[Places]] = [[] for _ in range(tasks)]
                for file in written:
                    for task, places in file.places().by_task(tasks):
                        received[task].append(places)
                yield list(map(_input_from, received))

        return ProcessPartitions(self.runner, inputs)

    def collect(self) -> list[Any]:
        with self.files() as written:
            return list(read_contents([file.places() for file in written]))

    @contextmanager
    def persisted(self) -> Iterator["ProcessBlocks"]:
        with self.files() as written:
            yield ProcessBlocks(self.runner, lambda: nullcontext(written))


def _input_from(sources: list[Places]) -> TaskInput:
    return TaskInput(partial(read_contents, sources), bytes_in(sources))
