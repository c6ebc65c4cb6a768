"""The stored tables as Spark sees them: reading them as DataFrames, and writing them from tasks."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark import TaskContext
from pyspark.sql import DataFrame, SparkSession

from cooc.errors import CoocError
from cooc.store.location import LocalPath, Location
from cooc.store.tables import SCHEMAS, write_table

Batches = Iterator[pa.RecordBatch]
RowGroups = Callable[[Batches], Batches]
_SPARK_ROW_GROUP_BYTES = 1 << 20


def spark_schema(schema: pa.Schema) -> str:
    names = {pa.string(): "string", pa.int64(): "long", pa.int32(): "int", pa.binary(): "binary", pa.bool_(): "boolean"}
    return ", ".join(f"{field.name} {names[field.type]}" for field in schema)


def read_frame(spark: SparkSession, output: Location, table: str) -> DataFrame:
    reader = spark.read.schema(spark_schema(SCHEMAS[table])) if table in SCHEMAS else spark.read
    return reader.option("ignoreCorruptFiles", False).parquet((output / table).pattern)


def write_frame(frame: DataFrame, folder: Location, is_sorted: bool = False) -> None:
    """Small row groups let a reader skip most of a sorted table."""
    options = {f"parquet.enable.dictionary#{name}": "false" for name, kind in frame.dtypes if kind == "double"}
    if is_sorted:
        options["parquet.block.size"] = str(_SPARK_ROW_GROUP_BYTES)
    frame.write.options(**options).parquet(folder.uri, compression="zstd")


def write_from_tasks(frame: DataFrame, row_groups: RowGroups, output: Location, table: str) -> None:
    """Stores the batches that `row_groups` makes of each partition.

    Passing rows to the JVM's Parquet writer costs several times as much as counting them. So where
    Python can reach the file system, each task attempt writes a file of its own, and only those that
    Spark reports as successful are moved into the table.
    """
    folder, schema = output / table, SCHEMAS[table]
    if not isinstance(output, LocalPath):
        rows = frame.mapInArrow(partial(_as_plain, row_groups, schema), spark_schema(schema))
        write_frame(rows, folder, is_sorted=True)
        return
    attempts = output / f".{table}-attempts"
    attempts.make_folder()
    folder.make_folder()
    written = frame.mapInArrow(partial(_write_attempt, row_groups, attempts.path), "name string").collect()
    for (name,) in written:
        if not (attempts / name).rename(folder / f"{name.partition('.')[0]}.parquet"):
            raise CoocError(_not_shared(attempts.path))
    attempts.delete()
    if not written:
        write_table(folder, schema.empty_table())


def _as_plain(row_groups: RowGroups, schema: pa.Schema, batches: Batches) -> Batches:
    return (group.cast(schema) for group in row_groups(batches))


def _write_attempt(row_groups: RowGroups, folder: str, batches: Batches) -> Batches:
    if not os.path.isdir(folder):
        raise CoocError(_not_shared(folder))
    task = TaskContext.get()
    name = f"part-{task.partitionId() if task else 0:05d}.{uuid.uuid4().hex}"
    writer = None
    for group in row_groups(batches):
        writer = writer or _parquet_writer(os.path.join(folder, name), group.schema)
        writer.write_batch(group)
    if writer:
        writer.close()
        yield pa.record_batch({"name": [name]})


def _parquet_writer(path: str, schema: pa.Schema) -> pq.ParquetWriter:
    return pq.ParquetWriter(
        path,
        schema,
        compression="zstd",
        use_dictionary=[field.name for field in schema if pa.types.is_dictionary(field.type)],
        column_encoding={field.name: "DELTA_BINARY_PACKED" for field in schema if field.type == pa.int64()},
        store_schema=False,  # readers then see plain strings, not dictionaries
        write_batch_size=1 << 16,
        write_page_checksum=True,
    )


def _not_shared(folder: str) -> str:
    return f"The executors cannot see {folder}. Give --out a shared file system, such as hdfs:// or s3a://."


@contextmanager
def configured(spark: SparkSession, settings: dict[str, object]) -> Iterator[None]:
    """Changes session settings for a while. The session is the caller's, so they are put back."""
    before = {key: spark.conf.get(key, None) for key in settings}
    try:
        for key, value in settings.items():
            spark.conf.set(key, str(value))
        yield
    finally:
        for key, earlier in before.items():
            if earlier is None:
                spark.conf.unset(key)
            else:
                spark.conf.set(key, earlier)
