"""A plan as DataFrames. A task runs inside `mapInArrow`, and PySpark broadcasts a large closure by itself."""

import os
import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark import StorageLevel, TaskContext
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from cooc.engine.blocks import Batches
from cooc.engine.progress import Notes, RunningTask, running
from cooc.engine.protocol import Blocks, Partitions, Task, chained
from cooc.engine.spark.configuration import FEW_BLOCKS_AT_ONCE, configured, with_this_python
from cooc.engine.spark.rows import SCHEMA, as_rows, contents_of, keys_by_partition
from cooc.errors import CoocError

NOTES_VARIABLE = "COOC_PROGRESS"  # names the folder for the tasks' notes, where cooc has started local Spark
_TYPES = {
    "string": "string",
    "int64": "long",
    "int32": "int",
    "double": "double",
    "binary": "binary",
    "bool": "boolean",
    "list<item: string>": "array<string>",
    "map<string, string>": "map<string, string>",
}


def spark_schema(schema: pa.Schema) -> str:
    return ", ".join(f"`{field.name.replace('`', '``')}` {_TYPES[str(field.type)]}" for field in schema)


@dataclass(frozen=True)
class SparkPartitions(Partitions):
    """A DataFrame, and the function that turns one partition of it into values."""

    frame: DataFrame
    values: Task
    settings: Mapping[str, object] = field(default_factory=FEW_BLOCKS_AT_ONCE.copy)  # in force while it is read

    def map(self, task: Task) -> "SparkPartitions":
        """Chains the task in Python, since two `mapInArrow` calls would send every value through the JVM."""
        return replace(self, values=partial(chained, self.values, task))

    def send(self, task: Task) -> "SparkBlocks":
        return SparkBlocks(self.map(task).map(as_rows)._in_arrow(SCHEMA), self.settings)

    def as_frame(self, schema: pa.Schema) -> DataFrame:
        """Returns values that are record batches as a lazy DataFrame."""
        return self.map(partial(_as_plain, schema))._in_arrow(schema)

    def _in_arrow(self, schema: pa.Schema) -> DataFrame:
        with with_this_python(self.frame.sparkSession):
            return self.frame.mapInArrow(partial(_run_task, self.values), spark_schema(schema))


@dataclass(frozen=True)
class SparkBlocks(Blocks):
    frame: DataFrame
    settings: Mapping[str, object]

    def of_kind(self, kind: str) -> "SparkBlocks":
        return replace(self, frame=self.frame.where(F.col("kind") == kind))

    def union(self, other: "SparkBlocks") -> "SparkBlocks":
        return replace(self, frame=self.frame.union(other.frame))

    def in_place(self) -> SparkPartitions:
        return SparkPartitions(self.frame, contents_of)

    def shuffle(self, tasks: int) -> SparkPartitions:
        keys = ", ".join(map(str, keys_by_partition(tasks)))
        key_of_bucket = F.expr(f"element_at(array({keys}), bucket % {tasks} + 1)")
        return SparkPartitions(self.frame.repartition(tasks, key_of_bucket), contents_of)

    def collect(self) -> list[Any]:
        with configured(self.frame.sparkSession, self.settings):
            return [pickle.loads(row.payload) for row in self.frame.select("payload").collect()]

    @contextmanager
    def persisted(self) -> Iterator["SparkBlocks"]:
        try:
            with configured(self.frame.sparkSession, self.settings):  # Spark plans it now, and runs it later
                self.frame.persist(StorageLevel.DISK_ONLY)
        except PySparkException as error:  # as on serverless platforms
            raise CoocError(
                "This Spark session cannot persist a DataFrame, which this job needs between its passes. "
                "Run it on a cluster that can; cooc.score and the look-ups work here."
            ) from error
        try:
            yield self
        finally:
            self.frame.unpersist()


def local_notes() -> Notes | None:
    return Notes(os.environ[NOTES_VARIABLE]) if NOTES_VARIABLE in os.environ else None


def _run_task(task: Task, batches: Batches) -> Batches:
    context = TaskContext.get()
    assert context is not None
    with running(RunningTask(context.stageId(), context.partitionId(), local_notes())):
        yield from task(batches)


def _as_plain(schema: pa.Schema, batches: Batches) -> Batches:
    """Casts the batches to the schema, since Spark takes no dictionary arrays and casts nothing."""
    return (batch.cast(schema) for batch in batches)
