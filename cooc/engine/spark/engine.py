"""The protocol on a Spark session, whether it is a classic one or Spark Connect, and the way to and from DataFrames."""

import pickle
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from cooc.engine.blocks import Batches
from cooc.engine.protocol import Engine, PairFetch, Partitions, Stage
from cooc.engine.spark.configuration import FEW_DOCUMENTS_AT_ONCE, is_connect
from cooc.engine.spark.plan import SparkPartitions, local_notes, spark_schema
from cooc.errors import CoocError
from cooc.store.parts import Part
from cooc.store.stored import read_row_groups


class SparkEngine(Engine):
    def __init__(self, spark: SparkSession) -> None:
        self.spark = spark
        self._is_connect = is_connect(spark)

    @cached_property
    def cores(self) -> int:
        if not self._is_connect:
            return self.spark.sparkContext.defaultParallelism
        # Spark Connect does not tell, but it gives a range one partition for each core.
        (last,) = self.spark.range(1 << 16).select(F.spark_partition_id().alias("partition")).tail(1)
        return last.partition + 1

    @property
    def description(self) -> str:
        return "on Spark"

    def distribute(self, values: Sequence[Any]) -> SparkPartitions:
        pickled = [pickle.dumps(value) for value in values]  # so that a task unpacks only its own
        numbers = self.spark.range(len(values), numPartitions=len(values) or 1)
        return SparkPartitions(numbers, partial(_own_value, pickled))

    def distribute_rows(self, table: pa.Table, tasks: int) -> SparkPartitions:
        return self.batches_of(self.frame_of(table), tasks)

    def fetch(self, pairs: PairFetch) -> Partitions:
        return pairs.by_join(self)

    def running_stage(self) -> Stage | None:
        """Returns the oldest stage that is running. Spark Connect does not tell."""
        if self._is_connect:
            return None
        tracker = self.spark.sparkContext.statusTracker()
        active = tracker.getActiveStageIds()
        stage = tracker.getStageInfo(min(active)) if active else None
        if stage is None:
            return None
        done: float = stage.numCompletedTasks
        if notes := local_notes():
            notes.pass_on_compiling()
            done = max(done, notes.tasks_done(stage.stageId))
        return Stage(stage.stageId, done / max(1, stage.numTasks))

    def cancel(self) -> None:
        with suppress(Exception):  # the JVM may be dead already
            if self._is_connect:
                self.spark.interruptAll()
            else:
                self.spark.sparkContext.cancelAllJobs()
            time.sleep(0.5)

    def close(self) -> None:
        """Does nothing, since the session is ended by whoever started it."""

    def batches_of(
        self, frame: DataFrame, partitions: int | None = None, settings: Mapping[str, object] = FEW_DOCUMENTS_AT_ONCE
    ) -> SparkPartitions:
        """Returns a DataFrame's rows as record batches."""
        if partitions:
            frame = frame.repartition(partitions)
        return SparkPartitions(frame, iter, settings)

    def text_columns(self, frame: DataFrame) -> list[str]:
        return [name for name, kind in frame.dtypes if kind.startswith(("string", "binary", "char", "varchar"))]

    def token_columns(self, frame: DataFrame) -> list[str]:
        return [name for name, kind in frame.dtypes if kind == "array<string>"]

    def texts_of(
        self, frame: DataFrame, column: str, fields: Sequence[str], partitions: int | None
    ) -> tuple[Partitions, int]:
        """Returns batches that hold the text and then the fields, and the number of their partitions."""
        text, *values = map(_column, (column, *fields))
        if column not in self.token_columns(frame):
            text = text.cast("binary")
        texts = frame.select(*(value.alias(f"column{at}") for at, value in enumerate([text, *values])))
        if partitions:
            size = partitions
        elif self._is_connect:  # it does not tell
            size = self.cores
        else:
            size = texts.rdd.getNumPartitions()
        return self.batches_of(texts, partitions), size

    def plain_columns(self, frame: DataFrame) -> list[str]:
        """Returns the columns whose values Spark spells just as a partition's folder and cooc do."""
        return [name for name, kind in frame.dtypes if kind in ("string", "date", "int", "bigint", "smallint")]

    def different_values(self, frame: DataFrame, column: str, most: int) -> list[Any]:
        return [value for (value,) in frame.select(_column(column)).distinct().limit(most).collect()]

    def without_values(self, frame: DataFrame, column: str, values: Sequence[str]) -> DataFrame:
        """Returns the rows that have none of these values. Spark opens no partition that has one."""
        return frame.where(_column(column).isNull() | ~_column(column).cast("string").isin(*values))

    def digest_of(self, frame: DataFrame, columns: Sequence[str]) -> tuple[Any, ...]:
        """Returns the number of rows and the sum of their hashes, which do not depend on the rows' order."""
        row_hash = F.xxhash64(F.to_json(F.struct(*map(_column, columns))))
        return tuple(frame.agg(F.count("*"), F.sum(row_hash.cast("decimal(38, 0)"))).collect()[0])

    def table(self, name: str) -> DataFrame:
        try:
            frame = self.spark.table(name)
            _ = frame.columns  # Spark Connect looks for the table only now
        except AnalysisException as error:
            reason = str(error).partition("\n")[0].partition(". ")[0]
            raise CoocError(f"Spark cannot read the table {name}: {reason}. Check the name and the catalog.") from None
        return frame

    def input_files(self, frame: DataFrame) -> list[str]:
        return [unquote(file) for file in frame.inputFiles()]

    def frame_of(self, table: pa.Table) -> DataFrame:
        """Returns a DataFrame of a small table that the driver holds."""
        columns = [column.to_pylist() for column in table.columns]
        for at, field in enumerate(table.schema):
            if pa.types.is_map(field.type):
                columns[at] = list(map(dict, columns[at]))
        rows = list(zip(*columns, strict=True))
        return self.spark.createDataFrame(rows, spark_schema(table.schema))

    def read(self, parts: list[Part], schema: pa.Schema) -> DataFrame:
        """Reads just these files of a stored table. The driver checks their footers, and Spark their pages."""
        if not parts[0].location.is_known_to_spark:
            return self.distribute(parts).map(_batches_of_parts).as_frame(schema)
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(_check_footer, parts))
        options = {
            "__globPaths__": False,
            "ignoreCorruptFiles": False,
            "ignoreMissingFiles": False,
            "parquet.page.verify-checksum.enabled": True,
        }
        reader = self.spark.read.schema(spark_schema(schema)).options(**options)
        return reader.parquet(*(part.location.uri for part in parts))


def _column(name: str) -> Column:
    return F.col("`" + name.replace("`", "``") + "`")


def _own_value(pickled: list[bytes], batches: Batches) -> Iterator[Any]:
    return (pickle.loads(pickled[number]) for batch in batches for number in batch["id"].to_pylist())


def _batches_of_parts(parts: Iterator[Part]) -> Batches:
    return (batch for rows in read_row_groups(list(parts)) for batch in rows.to_batches())


def _check_footer(part: Part) -> None:
    with part.open():
        pass
