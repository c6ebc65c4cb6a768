"""The score job's plan."""

from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from cooc.measures.catalog import CONTEXT_MEASURES, MAXIMA, MEASURES, is_distance
from cooc.measures.columns import measure_column
from cooc.scoring.lexicon import lexicon, with_term_counts
from cooc.scoring.pairs import PAIR_COLUMNS, asked_pairs, counted_pairs, in_both_orders
from cooc.scoring.similarity import context_scores
from cooc.scoring.status import COUNT_COLUMNS, with_status
from cooc.settings import ScoreSettings
from cooc.store.counts import StoredCounts

_BROADCAST_WORDS = 1_000_000


def score(spark: SparkSession, counts: StoredCounts, asked: DataFrame | None, settings: ScoreSettings) -> DataFrame:
    """Scores the distinct pairs of terms in `asked`, or with None every counted pair."""
    terms = lexicon(spark, counts)
    if asked is None:
        terms = terms.where(F.col("f") >= counts.settings.min_count)
        if counts.manifest["paired_words"] <= _BROADCAST_WORDS:
            terms = F.broadcast(terms)
        pairs = _oriented(counted_pairs(spark, counts), terms, counts, both_ways=settings.by is not None)
    else:
        terms = terms.join(asked.select(F.explode(F.array("x", "y")).alias("word")), "word", "left_semi")
        pairs = asked_pairs(counts, asked)

    def with_counts(rows: DataFrame) -> DataFrame:
        return with_status(with_term_counts(rows, terms), counts.settings)

    inputs = _inputs(counts)
    if settings.by and settings.top_k:
        pairs = _best_partners(with_counts(pairs), settings.by, inputs, settings)
    rows = with_counts(pairs)
    if asked is not None and set(settings.measures) & set(CONTEXT_MEASURES):
        rows = rows.join(context_scores(counts, asked, settings), ["x", "y", "span"], "left")
    measures = [
        measure_column(name, inputs, settings.delta) if name in MEASURES else name for name in settings.measures
    ]
    scores = rows.select("x", "y", "span", "status", *COUNT_COLUMNS, *measures)
    return scores.withColumn("rank", _rank(F.col(settings.by), settings.by)) if settings.by else scores


def _inputs(counts: StoredCounts) -> dict[str, Column]:
    totals = {name: F.lit(counts.totals[name]) for name in ("tokens", "documents", "windows")}
    return {name: F.col(name) for name in (*COUNT_COLUMNS, *MAXIMA)} | totals


def _oriented(pairs: DataFrame, terms: DataFrame, counts: StoredCounts, both_ways: bool) -> DataFrame:
    """With --words, x is a listed word: only those have all their partners counted."""
    if counts.settings.scope != "words":
        return in_both_orders(pairs) if both_ways else pairs
    rows = with_term_counts(in_both_orders(pairs), terms).where("listed_x")
    is_first_of_two = ~F.col("listed_y") | (F.col("x") < F.col("y"))
    return (rows if both_ways else rows.where(is_first_of_two)).select(*PAIR_COLUMNS)


def _rank(value: Column, measure: str) -> Column:
    best_first = value.asc() if is_distance(measure) else value.desc()
    return F.row_number().over(Window.partitionBy("x", "span").orderBy(best_first, "y")).cast("long")


def _best_partners(rows: DataFrame, by: str, inputs: dict[str, Column], settings: ScoreSettings) -> DataFrame:
    """Ranks narrow rows by the one measure. The others are worked out later, for the few rows that remain."""
    have_met = F.col(MEASURES[by].inputs[0]) > 0
    narrow = rows.where(have_met).select(*PAIR_COLUMNS, measure_column(by, inputs, settings.delta))
    ranked = narrow.withColumn("rank", _rank(F.col(by), by))
    return ranked.where(F.col("rank") <= F.lit(settings.top_k)).select(*PAIR_COLUMNS)
