"""What a plan is built from: partitions that tasks work on, and the blocks that they send.

A task is a plain function of an iterator of values. It runs inside `mapInArrow`, and whatever it captures is its
shared state: PySpark broadcasts a large closure by itself.
"""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from cooc.engine.blocks import SCHEMA, Batches, Block, as_rows, contents_of, keys_by_partition
from cooc.engine.progress import task_number
from cooc.store.draft import Draft, PartWriter
from cooc.store.tables import SCHEMAS

Task = Callable[[Iterator[Any]], Iterator[Any]]
_TYPES = {
    "string": "string",
    "int64": "long",
    "int32": "int",
    "double": "double",
    "binary": "binary",
    "bool": "boolean",
    "list<item: string>": "array<string>",
}


def spark_schema(schema: pa.Schema) -> str:
    return ", ".join(f"`{field.name.replace('`', '``')}` {_TYPES[str(field.type)]}" for field in schema)


@dataclass(frozen=True)
class Partitions:
    """A DataFrame, and the function that turns one partition of it into values."""

    frame: DataFrame
    values: Task

    def map(self, task: Task) -> "Partitions":
        """Runs in the same Python call as what follows. Two chained calls would send every value through the JVM."""
        return Partitions(self.frame, partial(_chained, self.values, task))

    def send(self, task: Task) -> "Blocks":
        """The blocks that the task makes of each partition."""
        return Blocks(self.frame.mapInArrow(self.map(task).map(as_rows).values, spark_schema(SCHEMA)))

    def as_frame(self, task: Task, schema: pa.Schema) -> DataFrame:
        """The record batches that the task makes of each partition."""
        return self.frame.mapInArrow(self.map(task).map(partial(_as_plain, schema)).values, spark_schema(schema))

    def write(self, task: Task, draft: Draft, table: str, schema: pa.Schema | None = None) -> None:
        """Stores the row groups that the task makes. Spark's own writer would cost more than counting them did."""
        written = self.map(task).send(partial(_write_part, draft.writer(table))).collect()
        draft.adopt(table, written, schema or SCHEMAS[table])


@dataclass(frozen=True)
class Blocks:
    frame: DataFrame

    def of_kind(self, *kinds: str) -> "Blocks":
        return Blocks(self.frame.where(F.col("kind").isin(*kinds)))

    def union(self, other: "Blocks") -> "Blocks":
        return Blocks(self.frame.union(other.frame))

    def in_place(self) -> Partitions:
        """The blocks' contents, in the partitions that sent them."""
        return Partitions(self.frame, contents_of)

    def shuffle(self, tasks: int) -> Partitions:
        """Brings the contents of bucket b to task b mod `tasks`."""
        keys = ", ".join(map(str, keys_by_partition(tasks)))
        return Partitions(
            self.frame.repartition(tasks, F.expr(f"element_at(array({keys}), bucket % {tasks} + 1)")), contents_of
        )

    def collect(self) -> list[Any]:
        """Brings the contents to the driver, so they must be small."""
        return [pickle.loads(row.payload) for row in self.frame.select("payload").collect()]

    @contextmanager
    def kept(self) -> Iterator["Blocks"]:
        """Keeps the blocks on the executors' disks, so that their tasks run once however often they are used."""
        self.frame.persist(StorageLevel.DISK_ONLY)
        try:
            yield self
        finally:
            self.frame.unpersist()


def _chained(first: Task, second: Task, values: Iterator[Any]) -> Iterator[Any]:
    return second(first(values))


def _as_plain(schema: pa.Schema, batches: Batches) -> Batches:
    """Spark takes no dictionary arrays, and casts nothing."""
    return (batch.cast(schema) for batch in batches)


def _write_part(writer: PartWriter, row_groups: Batches) -> Iterator[Block]:
    yield Block("part", 0, writer.write(task_number(), row_groups))
