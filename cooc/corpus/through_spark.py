"""Files that only the JVM can reach: Spark's sources deliver their bytes, and Python does the rest.

Spark's text source passes bytes on untouched. Its rows, joined by their separator again, are the file.
"""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyspark
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from cooc.corpus.compression import compression_of
from cooc.corpus.source import Source
from cooc.corpus.stream import blocks_of
from cooc.corpus.survey import Surveyed
from cooc.store.frames import Batches
from cooc.store.hadoop import HadoopPath
from cooc.store.location import Location

# Hadoop picks a codec by a file's name. These two are safe in every version, and the rest are not.
_HADOOP_DECOMPRESSES = {".gz": "gzip", ".bz2": "bzip2"}
_CODEC_SUFFIXES = {*_HADOOP_DECOMPRESSES, ".zst", ".zstd", ".gzip", ".lz4", ".snappy", ".deflate", ".lzo"}
_SPARK = tuple(map(int, pyspark.__version__.split(".")[:2]))
if _SPARK >= (4, 3):  # earlier ones may need native Hadoop
    _HADOOP_DECOMPRESSES[".zst"] = "zstd"


def _suffix(file: Surveyed) -> str:
    return os.path.splitext(file.location.name)[1]


def hadoop_decompresses(file: Surveyed) -> bool:
    return _HADOOP_DECOMPRESSES.get(_suffix(file), "") == file.source.compression


def spark_can_split(file: Surveyed) -> bool:
    """Before Spark 4, Hadoop can hand a record of a split bzip2 file to two tasks."""
    is_safe_bzip2 = _SPARK >= (4, 0) and _suffix(file) == ".bz2" and hadoop_decompresses(file)
    return file.source.can_split and (is_safe_bzip2 or not file.source.compression)


def has_awkward_name(file: Surveyed) -> bool:
    """Spark would skip the file in silence, fail on its name, or choose a wrong codec by it."""
    misleads = _suffix(file).lower() in _CODEC_SUFFIXES and not hadoop_decompresses(file)
    name = file.location.name
    has_colon = ":" in file.location.uri.split("/", 3)[-1]
    return name.startswith(("_", ".")) or name.endswith("._COPYING_") or has_colon or misleads


def under_plain_name(spark: SparkSession, file: Surveyed, copy: Location) -> Surveyed:
    assert isinstance(file.location, HadoopPath)
    file.location.copy_to(copy, spark)
    return file._replace(location=copy)


def parquet_texts(spark: SparkSession, files: Sequence[Surveyed], column: str) -> DataFrame:
    quoted = "`" + column.replace("`", "``") + "`"
    reader = spark.read.schema(f"{quoted} binary").options(ignoreCorruptFiles=False, ignoreMissingFiles=False)
    return reader.parquet(*(file.location.pattern for file in files)).toDF("text")


def raw_records(spark: SparkSession, files: Sequence[Surveyed], separator: bytes) -> DataFrame:
    reader = spark.read.options(ignoreCorruptFiles=False, ignoreMissingFiles=False)
    records = reader.text([file.location.pattern for file in files], lineSep=separator.decode())
    return records.select(
        F.input_file_name().alias("file"),
        F.expr("input_file_block_start()").alias("start"),
        F.col("value").cast("binary").alias("record"),
    )


def whole_file_records(spark: SparkSession, files: Sequence[Surveyed], tasks: int) -> DataFrame:
    """Like `raw_records`, but no file is split. Split sizes belong to a session, hence a session of its own."""
    unsplit = spark.newSession()
    sizes = [file.source.size for file in files]
    unsplit.conf.set("spark.sql.files.maxPartitionBytes", max(max(sizes) + 1, sum(sizes) // tasks))
    unsplit.conf.set("spark.sql.files.openCostInBytes", 1)
    unsplit.conf.set("spark.sql.files.minPartitionNum", 1)
    records = raw_records(unsplit, files, b"\n")
    return spark.createDataFrame([], records.schema).limit(0).union(records)


def sources_by_path(files: Sequence[Surveyed]) -> dict[str, Source]:
    return {_key(file.location.uri): file.source for file in files}


def _key(uri: str) -> str:
    return uri.partition(":")[2].lstrip("/")


def blocks_from_records(
    sources: dict[str, Source], separator: bytes | None, batches: Batches
) -> Iterator[tuple[Source, bytes]]:
    """`separator` is the one the files were split on, or None for whole files."""
    for (file, _), runs in groupby(_runs(batches, separator or b"\n"), key=lambda run: run[0]):
        source = sources[_key(unquote(file))]
        rest = (data for _, data in runs)
        first = next(rest)
        raw: Iterator[bytes] = chain([first], rest)
        # Whether the JVM has decompressed a file shows in the bytes.
        remaining = source.compression and compression_of(first)
        if separator is None and remaining == source.compression:
            raw = _first_bytes(raw, source.size)  # a last line without its separator was given one
        for block in blocks_of(raw, source, remaining):
            yield source, block


def _runs(batches: Batches, separator: bytes) -> Iterator[tuple[tuple[str, int], bytes]]:
    """The bytes of each run of rows that come from one split of one file."""
    for batch in batches:
        files, starts = batch["file"], batch["start"].to_numpy()
        changes = (np.diff(pc.dictionary_encode(files).indices.to_numpy()) != 0) | (np.diff(starts) != 0)
        bounds = [0, *(np.flatnonzero(changes) + 1), len(batch)] if len(batch) else []
        for first, end in pairwise(bounds):
            records = batch["record"][first:end].cast(pa.binary())
            joined = pc.binary_join(pa.ListArray.from_arrays([0, len(records)], records), separator)[0].as_py()
            yield (files[first].as_py(), int(starts[first])), joined + separator


def _first_bytes(chunks: Iterator[bytes], size: int) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk[:size]
        size -= len(chunk)
