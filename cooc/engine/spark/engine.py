"""All that cooc asks of a Spark session, whether it is a classic one or Spark Connect."""

import os
import pickle
import re
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from cooc.engine.blocks import Batches
from cooc.engine.spark.tasks import Partitions, spark_schema
from cooc.errors import CoocError
from cooc.store.parts import Part
from cooc.store.stored import row_groups

ROWS_IN_A_BATCH = "spark.sql.execution.arrow.maxRecordsPerBatch"
FEW_BLOCKS_AT_ONCE = {ROWS_IN_A_BATCH: 4}  # Spark 3.5 bounds a batch by its rows alone
_LOCK = threading.Lock()
_WISHES: dict[tuple[int, str], list[Any]] = {}  # by session and setting: the caller's value, then each job's


class Engine:
    ROWS_IN_A_BATCH = ROWS_IN_A_BATCH

    def __init__(self, spark: SparkSession) -> None:
        self.spark = spark
        self.is_connect = type(spark).__module__.startswith("pyspark.sql.connect")

    @cached_property
    def cores(self) -> int:
        if not self.is_connect:
            return self.spark.sparkContext.defaultParallelism
        return self.spark.range(1 << 16).select(F.spark_partition_id()).tail(1)[0][0] + 1

    def distribute(self, values: Sequence[Any]) -> Partitions:
        """A partition for each value."""
        pickled = [pickle.dumps(value) for value in values]  # so that a task unpacks only its own
        return Partitions(self.spark.range(len(values), numPartitions=len(values) or 1), partial(_own_value, pickled))

    def batches_of(self, frame: DataFrame, partitions: int | None = None) -> Partitions:
        """A DataFrame's rows as record batches."""
        return Partitions(frame.repartition(partitions) if partitions else frame, iter)

    def is_frame(self, value: object) -> bool:
        return type(value).__module__.startswith("pyspark.sql") and hasattr(value, "mapInArrow")

    def text_columns(self, frame: DataFrame) -> list[str]:
        return [name for name, kind in frame.dtypes if kind.startswith(("string", "binary", "char", "varchar"))]

    def token_columns(self, frame: DataFrame) -> list[str]:
        return [name for name, kind in frame.dtypes if kind == "array<string>"]

    def texts_of(
        self, frame: DataFrame, column: str, fields: Sequence[str], partitions: int | None
    ) -> tuple[Partitions, int]:
        """Batches of the text and then the fields, and the number of partitions, which Spark Connect does not tell."""
        text, *values = (F.col("`" + name.replace("`", "``") + "`") for name in (column, *fields))
        text = text if column in self.token_columns(frame) else text.cast("binary")
        texts = frame.select(*(value.alias(f"column{at}") for at, value in enumerate([text, *values])))
        size = partitions or (self.cores if self.is_connect else texts.rdd.getNumPartitions())
        return self.batches_of(texts, partitions), size

    def input_files(self, frame: DataFrame) -> list[str]:
        return [unquote(file) for file in frame.inputFiles()]

    def frame_of(self, table: pa.Table) -> DataFrame:
        """A small table of the driver's."""
        rows = list(zip(*(column.to_pylist() for column in table.columns), strict=True))
        return self.spark.createDataFrame(rows, spark_schema(table.schema))

    def read(self, parts: list[Part], schema: pa.Schema) -> DataFrame:
        """Just these files of a stored table. The driver checks their footers, and Spark their pages."""
        if not parts[0].location.is_known_to_spark:
            return self.distribute(parts).as_frame(_batches_of_parts, schema)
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

    def cancel_jobs(self) -> None:
        """Stops the running tasks, which would otherwise go on writing into a draft that is being deleted."""
        with suppress(Exception):  # the JVM may be dead already
            if self.is_connect:
                self.spark.interruptAll()
            else:
                self.spark.sparkContext.cancelAllJobs()
            time.sleep(0.5)

    def require_keeping(self) -> None:
        """Serverless platforms refuse to persist. That is better learnt before the corpus has been read."""
        try:
            if self.is_connect:
                self.spark.range(1).persist().unpersist()
        except PySparkException:
            raise CoocError(
                "This Spark session cannot persist a DataFrame, which this job needs between its passes. "
                "Run it on a cluster that can; cooc.score and the look-ups work here."
            ) from None

    @contextmanager
    def configured(self, settings: Mapping[str, object]) -> Iterator[None]:
        """Changes session settings for a while. The last of several jobs to end puts the caller's values back."""
        wishes = {key: [str(value)] for key, value in settings.items()}  # lists, to be told apart by identity
        with _LOCK:
            for key, wish in wishes.items():
                if (id(self.spark), key) not in _WISHES:
                    _WISHES[id(self.spark), key] = [[self._setting(key)]]
                _WISHES[id(self.spark), key].append(wish)
                self._set(key, wish[0])
        try:
            yield
        finally:
            with _LOCK:
                for key, wish in wishes.items():
                    others = [other for other in _WISHES.pop((id(self.spark), key)) if other is not wish]
                    if len(others) > 1:
                        _WISHES[id(self.spark), key] = others
                    self._set(key, others[-1][0])

    def _setting(self, key: str) -> str | None:
        with suppress(PySparkException):
            return self.spark.conf.get(key, None)
        return None

    def _set(self, key: str, value: str | None) -> None:
        with suppress(PySparkException):  # serverless platforms lock their settings; these only save time or memory
            if value is None:
                self.spark.conf.unset(key)
            else:
                self.spark.conf.set(key, value)

    @contextmanager
    def with_this_python(self) -> Iterator[None]:
        """Local Spark takes whichever python3 is on the PATH, which in an inactive environment lacks cooc."""
        context = None if self.is_connect else self.spark.sparkContext
        if (
            context is None
            or "PYSPARK_PYTHON" in os.environ
            or not re.fullmatch(r"local(\[.*\])?", str(context.master))
        ):
            yield
            return
        with _LOCK:
            held = _WISHES.setdefault((id(context), "python"), [context.pythonExec])
            held.append(sys.executable)
            context.pythonExec = held[-1]
        try:
            yield
        finally:
            with _LOCK:
                held.pop()
                context.pythonExec = held[-1]
                if len(held) == 1:
                    del _WISHES[id(context), "python"]


def _own_value(pickled: list[bytes], batches: Batches) -> Iterator[Any]:
    return (pickle.loads(pickled[number]) for batch in batches for number in batch["id"].to_pylist())


def _batches_of_parts(parts: Iterator[Part]) -> Batches:
    return (batch for rows in row_groups(list(parts)) for batch in rows.to_batches())


def _check_footer(part: Part) -> None:
    with part.open():
        pass
