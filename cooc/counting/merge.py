"""Adds up stored counts. No document lies in two of them, so every count is a plain sum."""

from collections.abc import Sequence
from functools import reduce

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from cooc.measures.columns import SPARK
from cooc.measures.formulas import strength
from cooc.store.counts import StoredCounts
from cooc.store.frames import read_frame, write_frame
from cooc.store.location import Location

_STORED_BYTES_PER_TASK = 8 << 20
# For each table: its key, and the order within a file that look-ups rely on for speed.
_LAYOUTS = {
    "words": (["word"], ["-f"]),
    "phrases": (["word"], ["-f"]),
    "span_pairs": (["x", "y", "span"], ["span", "y", "x"]),
    "window_pairs": (["x", "y"], ["y", "x"]),
}


def add_tables(spark: SparkSession, parts: Sequence[StoredCounts], folder: Location) -> None:
    for table in filter(parts[0].has, _LAYOUTS):
        key, order = _LAYOUTS[table]
        rows = reduce(DataFrame.unionByName, (read_frame(spark, part.folder, table) for part in parts))
        size = sum(entry.size for part in parts for entry in (part.folder / table).entries())
        sums = [F.sum(name).alias(name) for name in rows.columns if name not in key]
        # Ranges of the key's first column already satisfy the grouping, so this is the only shuffle.
        summed = rows.repartitionByRange(size // _STORED_BYTES_PER_TASK + 1, key[0]).groupBy(*key).agg(*sums)
        write_frame(summed.sortWithinPartitions(*map(F.expr, order)), folder / table, is_sorted=True)


def window_maxima(spark: SparkSession, folder: Location, windows: int) -> DataFrame:
    """BCM's maxima, from a window table that holds every pair."""
    pairs = read_frame(spark, folder, "window_pairs").toDF("word", "t", "w_xt")
    partners = read_frame(spark, folder, "words").select(F.col("word").alias("t"), F.col("w").alias("w_t"))
    candidate = F.struct(strength(SPARK, F.col("w_xt"), F.col("w_t"), F.lit(float(windows))), "w_xt", "w_t")
    return (
        pairs.union(pairs.select("t", "word", "w_xt"))
        .join(partners, "t", "inner")
        .groupBy("word")
        .agg(F.max(candidate).alias("best"))
        .select("word", "best.w_xt", "best.w_t")
    )
