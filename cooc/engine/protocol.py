"""All that a job asks of an engine. A job builds a plan of these, and never learns which engine runs it.

    engine.distribute(values).send(task).shuffle(tasks).write(task, draft, "table")

A task is a plain function from an iterator of values to another, and whatever it captures is its shared state.
A plan is lazy: its tasks run when it is written or collected.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import pyarrow as pa

from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import task_number
from cooc.store.draft import Draft, PartWriter
from cooc.store.parts import Part
from cooc.store.tables import SCHEMAS

if TYPE_CHECKING:
    from cooc.engine.spark.engine import SparkEngine

Task = Callable[[Iterator[Any]], Iterator[Any]]


class Partitions(ABC):
    """Values, shared out among tasks."""

    @abstractmethod
    def map(self, task: Task) -> "Partitions":
        """Returns the values that the task makes of each partition. It runs in one call with whatever follows it."""

    @abstractmethod
    def send(self, task: Task) -> "Blocks":
        """Returns the blocks that the task makes of each partition."""

    def write(
        self, task: Task, draft: Draft, table: str, schema: pa.Schema | None = None, beside: Sequence[Part] = ()
    ) -> None:
        """Stores the row groups that the task makes. Spark's own writer would cost more than counting them did.

        `beside` has further files of the table, which its writer has made already.
        """
        written = self.map(task).send(partial(_write_part, draft.writer(table))).collect()
        draft.adopt(table, [*beside, *written], schema or SCHEMAS[table])


class Blocks(ABC):
    """What tasks have sent. The tasks run again each time it is used, unless it is kept."""

    @abstractmethod
    def of_kind(self, kind: str) -> "Blocks": ...

    @abstractmethod
    def union(self, other: Any) -> "Blocks":
        """Returns these blocks and others of the same engine."""

    @abstractmethod
    def in_place(self) -> Partitions:
        """Returns the blocks' contents, in the partitions that sent them."""

    @abstractmethod
    def shuffle(self, tasks: int) -> Partitions:
        """Brings the contents of bucket b to task b mod `tasks`."""

    @abstractmethod
    def collect(self) -> list[Any]:
        """Brings the contents to the driver, so they must be small."""

    @abstractmethod
    def persisted(self) -> AbstractContextManager["Blocks"]:
        """Keeps the blocks on disk, so that their tasks run once however often they are used."""


class PairFetch(Protocol):
    """Fetching the counts of given pairs, which is the one step with a form for each engine."""

    def by_join(self, engine: "SparkEngine") -> Partitions: ...

    def by_look_up(self, engine: "Engine") -> Partitions: ...


class Stage(NamedTuple):
    """The tasks that are running side by side."""

    number: int
    share_done: float


class Engine(ABC):
    @property
    @abstractmethod
    def cores(self) -> int:
        """How many tasks can run at once."""

    @property
    @abstractmethod
    def description(self) -> str:
        """Ends a sentence of a job's summary, as `on Spark` does."""

    @abstractmethod
    def distribute(self, values: Sequence[Any]) -> Partitions:
        """Returns a partition for each value."""

    @abstractmethod
    def distribute_rows(self, table: pa.Table, tasks: int) -> Partitions:
        """Returns the rows of a table that the driver holds, as record batches."""

    @abstractmethod
    def fetch(self, pairs: PairFetch) -> Partitions:
        """Takes the form of that step which suits this engine."""

    @abstractmethod
    def running_stage(self) -> Stage | None:
        """Returns the stage that is running, if any. Another thread may ask this at any time."""

    @abstractmethod
    def cancel(self) -> None:
        """Stops the running tasks, which would otherwise go on writing into a draft that is being deleted."""

    @abstractmethod
    def close(self) -> None:
        """Gives back what the engine itself has started."""


def chained(first: Task, second: Task, values: Iterator[Any]) -> Iterator[Any]:
    return second(first(values))


def _write_part(writer: PartWriter, row_groups: Batches) -> Iterator[Block]:
    yield Block("part", 0, writer.write(task_number(), row_groups))
