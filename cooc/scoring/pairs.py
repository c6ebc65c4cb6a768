"""The rows to score, with their pair counts as stored: x, y, span, f_xy, d_xy, w_xy and in_scope."""

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from cooc.store.counts import StoredCounts
from cooc.store.frames import read_frame

PAIR_COLUMNS = ("x", "y", "span", "f_xy", "d_xy", "w_xy", "in_scope")
_KEY = ["first", "second"]


def _each_span(counts: StoredCounts) -> Column:
    return F.explode(F.array(*(F.lit(span).cast("long") for span in counts.settings.spans)))


def asked_pairs(counts: StoredCounts, asked: DataFrame) -> DataFrame:
    """A row for each span and each of the distinct pairs in `asked`, in whichever order they name their terms."""
    keyed = asked.select("x", "y", F.least("x", "y").alias("first"), F.greatest("x", "y").alias("second"))

    def stored(table: str) -> DataFrame:
        # An outer join cannot broadcast its short side, so the large table is thinned out first.
        rows = read_frame(asked.sparkSession, counts.folder, table).withColumnsRenamed({"x": "first", "y": "second"})
        return rows.join(keyed.select(*_KEY), _KEY, "left_semi")

    if counts.has("listed_pairs"):
        scoped = keyed.join(stored("listed_pairs").withColumn("in_scope", F.lit(True)), _KEY, "left")
    else:
        scoped = keyed.withColumn("in_scope", F.lit(True))
    return (
        scoped.join(stored("window_pairs"), _KEY, "left")
        .withColumn("span", _each_span(counts))
        .join(stored("span_pairs"), [*_KEY, "span"], "left")
        .select(*PAIR_COLUMNS)
    )


def counted_pairs(spark: SparkSession, counts: StoredCounts) -> DataFrame:
    """A row for each span and each pair that any table holds."""
    rows = read_frame(spark, counts.folder, "span_pairs")
    if len(counts.settings.spans) == 1 and not counts.settings.sentence_window:
        rows = rows.withColumn("w_xy", F.lit(None).cast("long"))  # the usual case, which needs no shuffle
    else:
        met = (
            rows.select("x", "y").distinct().join(read_frame(spark, counts.folder, "window_pairs"), ["x", "y"], "full")
        )
        rows = met.withColumn("span", _each_span(counts)).join(rows, ["x", "y", "span"], "left")
    return rows.withColumn("in_scope", F.lit(True)).select(*PAIR_COLUMNS)


def in_both_orders(pairs: DataFrame) -> DataFrame:
    orders = F.array(F.struct("x", "y"), F.struct(F.col("y").alias("x"), F.col("x").alias("y")))
    return pairs.select(F.inline(orders), *PAIR_COLUMNS[2:])
