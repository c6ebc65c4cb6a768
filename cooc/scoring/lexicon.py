"""What is known about each term, ready to be joined to either side of a pair."""

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from cooc.measures.columns import SPARK
from cooc.measures.formulas import strength
from cooc.store.counts import StoredCounts
from cooc.store.frames import read_frame


def lexicon(spark: SparkSession, counts: StoredCounts) -> DataFrame:
    """word, f, d, w, max (BCM's denominator) and listed. A phrase that was sought and not found has f = 0."""
    terms = read_frame(spark, counts.folder, "words")
    if counts.has("phrases"):
        terms = terms.unionByName(read_frame(spark, counts.folder, "phrases"))

    strongest = F.lit(None).cast("double")
    if counts.has("window_maxima"):
        terms = terms.join(read_frame(spark, counts.folder, "window_maxima"), "word", "left")
        best = strength(SPARK, F.col("w_xt"), F.col("w_t"), F.lit(float(counts.totals["windows"])))
        strongest = F.coalesce(best, F.lit(0.0))

    is_listed = F.lit(True)
    if counts.has("listed_words"):
        listed = read_frame(spark, counts.folder, "listed_words").withColumn("listed", F.lit(True))
        terms = terms.join(listed, "word", "left")
        is_listed = F.col("listed").isNotNull()
    return terms.select("word", "f", "d", "w", strongest.alias("max"), is_listed.alias("listed"))


def with_term_counts(pairs: DataFrame, terms: DataFrame) -> DataFrame:
    """Adds f_x, f_y, d_x and so on, which are null for a term that `terms` lacks."""
    for side in ("x", "y"):
        renamed = [F.col(name).alias(side if name == "word" else f"{name}_{side}") for name in terms.columns]
        pairs = pairs.join(terms.select(*renamed), side, "left")
    return pairs
