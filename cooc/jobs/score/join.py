"""Scores given pairs on Spark: a join, with the rules and the formulas as Column expressions."""

from collections.abc import Iterator
from functools import partial, reduce

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from cooc.counts.rules import STATUSES, ScoreRows, count_columns, measure_of, ranking_of, strongest
from cooc.counts.stored import StoredCounts
from cooc.engine.blocks import Batches
from cooc.engine.protocol import Partitions
from cooc.engine.spark.configuration import ROWS_IN_A_BATCH
from cooc.engine.spark.engine import SparkEngine
from cooc.errors import CoocError
from cooc.jobs.score.context import context_columns
from cooc.jobs.score.settings import ScoreSettings
from cooc.measures.catalog import FROM_POSITIONS, MEASURES
from cooc.measures.columns import SPARK
from cooc.measures.window import CollocationWindow
from cooc.store.buffers import Array
from cooc.store.parts import Part
from cooc.store.tables import PAIR_TABLES, ROW_GROUP_ROWS, SCHEMAS, grouped
from cooc.text.terms import Spelling

_KEY = ["first", "second"]
_ROWS_PER_TASK = 200_000
_SPARK_SETTINGS = {
    ROWS_IN_A_BATCH: ROW_GROUP_ROWS,
    # All measures in one generated method are too long for the JVM to compile, and would be interpreted.
    "spark.sql.codegen.hugeMethodLimit": 8000,
    # Spark 4 would otherwise run the context tasks of all spans one after another.
    "spark.sql.unionOutputPartitioning": False,
}


def joined_batches(engine: SparkEngine, counts: StoredCounts, asked: list[Part], settings: ScoreSettings) -> Partitions:
    """Returns the scores of the pairs in the stored table `asked`, as record batches."""
    pairs = engine.read(asked, SCHEMAS["asked_pairs"])
    rows = sum(part.rows or 0 for part in asked) * max(1, len(counts.spans))
    if rows > _ROWS_PER_TASK:  # a short file grows a hundredfold, which Spark cannot foresee
        tasks_per_core = rows // (4 * _ROWS_PER_TASK * engine.cores) + 1
        pairs = pairs.repartition(engine.cores * tasks_per_core)
    return engine.batches_of(joined_scores(engine, counts, pairs, settings), settings=_SPARK_SETTINGS)


def spelled_pairs(engine: SparkEngine, pairs: DataFrame, spelling: Spelling) -> DataFrame:
    """Returns the distinct pairs of terms in a caller's DataFrame."""
    if not {"x", "y"} <= set(pairs.columns):
        raise CoocError(f"The pairs need columns x and y, and have {', '.join(pairs.columns)}. Rename two.")
    entries = pairs.select(F.col("x").cast("string"), F.col("y").cast("string"))
    return engine.batches_of(entries).map(partial(_spelled, spelling)).as_frame(SCHEMAS["asked_pairs"]).distinct()


def _spelled(spelling: Spelling, batches: Batches) -> Batches:
    for batch in batches:
        terms = {side: [spelling.term(entry or "") for entry in batch[side].to_pylist()] for side in "xy"}
        yield pa.record_batch(terms, schema=SCHEMAS["asked_pairs"])


def joined_scores(engine: SparkEngine, counts: StoredCounts, asked: DataFrame, settings: ScoreSettings) -> DataFrame:
    """Returns a row for each span and each of the distinct pairs in `asked`."""
    rows = _settled(_with_stored_counts(engine, counts, asked), counts, settings)
    for scores in _context_scores(engine, counts, asked, settings):
        rows = rows.join(scores, [name for name in scores.columns if name in rows.columns], "left")
    columns: list[Column | str] = ["x", "y", *_span_of(counts), "status", *count_columns(counts.window)]
    for name in settings.measures:
        if name in MEASURES:
            columns.append(measure_of(SPARK, counts.window, name, F.col, settings.delta).alias(name))
        else:
            columns.append(name)
    if not settings.by:
        return rows.select(*columns)
    best_first = ranking_of(SPARK, counts.window, settings.by, F.col, settings.delta).desc()
    rank = F.row_number().over(Window.partitionBy("x", *_span_of(counts)).orderBy(best_first, "y")).cast("long")
    return rows.select(*columns, rank.alias("rank")).where(F.col("rank") <= F.lit(settings.top_k))


def _span_of(counts: StoredCounts) -> list[str]:
    return [] if counts.window else ["span"]


def _read(engine: SparkEngine, counts: StoredCounts, table: str) -> DataFrame:
    """Reads a table. In a view of some groups, a counted table has a row for each group."""
    is_grouped = counts.chosen is not None and grouped(table) in SCHEMAS
    return engine.read(counts.parts[table], SCHEMAS[grouped(table) if is_grouped else table])


def _is_chosen(chosen: Array) -> Column:
    return F.expr(f"group_id IN ({', '.join(map(str, np.flatnonzero(chosen)))})")


def _with_stored_counts(engine: SparkEngine, counts: StoredCounts, asked: DataFrame) -> DataFrame:
    """Joins what the tables hold, under the names that `ScoreRows` asks for."""
    keyed = asked.select("x", "y", F.least("x", "y").alias("first"), F.greatest("x", "y").alias("second"))

    def of_pairs(table: str) -> DataFrame:
        rows = _read(engine, counts, table).withColumnsRenamed({"x": "first", "y": "second"})
        # An outer join cannot broadcast its short side, so a large table is thinned out first.
        if not counts.scope.knows_its_pairs:
            rows = rows.join(keyed.select(*_KEY), _KEY, "left_semi")
        if counts.chosen is None or table not in PAIR_TABLES:
            return rows
        keys = [name for name in rows.columns if name in (*_KEY, "span", "distance")]
        sums = [F.sum(name).alias(name) for name in rows.columns if name not in (*keys, "group_id")]
        return rows.where(_is_chosen(counts.chosen)).groupBy(*keys).agg(*sums)

    if counts.window:
        positions = keyed.join(of_pairs("position_pairs"), _KEY)
        rows = keyed.join(_within_window(positions, counts.window), ["x", "y"], "left")
    else:
        rows = keyed.join(of_pairs("window_pairs"), _KEY, "left")
    if counts.has("listed_pairs"):
        rows = rows.join(of_pairs("listed_pairs").withColumn("pair_is_listed", F.lit(True)), _KEY, "left")
    terms = _terms(engine, counts, asked)
    for side in "xy":
        renamed = [F.col(name).alias(side if name == "word" else f"{name}_{side}") for name in terms.columns]
        rows = rows.join(terms.select(*renamed), side, "left")
    if counts.window:
        return rows
    if not counts.spans:
        return rows.withColumn("span", F.lit(None).cast("long"))
    each_span = F.explode(F.array(*(F.lit(span).cast("long") for span in counts.spans)))
    return rows.withColumn("span", each_span).join(of_pairs("span_pairs"), [*_KEY, "span"], "left")


def _within_window(positions: DataFrame, window: CollocationWindow) -> DataFrame:
    """Returns x, y, n_left and n_right. Distances are stored from the first word's point of view."""
    from_x = F.when(F.col("x") == F.col("first"), F.col("distance")).otherwise(-F.col("distance"))

    def weighted_sum(side: str) -> Column:
        weights = window.weights(side).tolist()
        by_distance = F.expr(f"array({', '.join(f'{weight!r}D' for weight in weights)})")
        weight = by_distance[F.pmod(from_x, F.lit(len(weights)))]  # negative distances index it from the end
        return F.sum(F.col("n") * weight).alias(f"n_{side}")

    return positions.groupBy("x", "y").agg(weighted_sum("left"), weighted_sum("right"))


def _terms(engine: SparkEngine, counts: StoredCounts, asked: DataFrame) -> DataFrame:
    """Returns word, f, d, w, corpus, max and listed, for the terms that were asked for."""
    table = partial(_read, engine, counts)
    terms = table("words")
    if counts.has("phrases"):
        terms = terms.unionByName(table("phrases"))
    terms = terms.join(asked.select(F.explode(F.array("x", "y")).alias("word")), "word", "left_semi")
    if counts.chosen is not None:
        sums = (F.sum(F.col(name) * _is_chosen(counts.chosen).cast("long")).alias(name) for name in "fdw")
        terms = terms.groupBy("word", "f_corpus").agg(*sums)
    if counts.has("window_maxima"):
        terms = terms.join(table("window_maxima"), "word", "left")
    listed = []
    if counts.has("listed_words"):
        terms = terms.join(table("listed_words").withColumn("listed", F.lit(True)), "word", "left")
        listed.append("listed")
    in_corpus = F.col("f" if counts.chosen is None else "f_corpus").alias("corpus")
    maximum = strongest(SPARK, counts, F.col("w_xt"), F.col("w_t")).alias("max")
    return terms.select("word", "f", "d", "w", in_corpus, maximum, *listed)


def _settled(stored: DataFrame, counts: StoredCounts, settings: ScoreSettings) -> DataFrame:
    """Applies the rules, which gives the status and the measures' inputs."""
    conditions = {f"phrase_{side}": F.col(side).contains(counts.spelling.separator) for side in "xy"}
    conditions["same_word"] = F.col("x") == F.col("y")
    rows = ScoreRows(SPARK, counts, lambda name: conditions[name] if name in conditions else F.col(name))
    if settings.drops_rows:
        stored = stored.where(rows.are_frequent(settings.by, settings.min_pair_count or 1))
    status = F.array(*map(F.lit, STATUSES))[rows.status()].alias("status")
    kinds = count_columns(counts.window)
    numbers = [rows[name].cast("long" if kind is int else "double").alias(name) for name, kind in kinds.items()]
    other_inputs = [rows[name].alias(name) for name in (*counts.totals, "max_x", "max_y", "same_word")]
    return stored.select("x", "y", *_span_of(counts), status, *numbers, *other_inputs)


def _context_scores(
    engine: SparkEngine, counts: StoredCounts, asked: DataFrame, settings: ScoreSettings
) -> Iterator[DataFrame]:
    """Yields x, y, any span, and context measures. A task for each span holds the matrix, so the driver need not."""
    pairs = engine.batches_of(asked, partitions=1)

    def scores_at(span: int | None, names: list[str]) -> DataFrame:
        keys = {"x": pa.string(), "y": pa.string()}
        if span:
            keys["span"] = pa.int64()
        schema = pa.schema(keys | dict.fromkeys(names, pa.float64()))
        return pairs.map(partial(_context_batches, counts, span, names, settings)).as_frame(schema)

    if by_span := [name for name in settings.context_measures if name not in FROM_POSITIONS]:
        yield reduce(lambda one, other: one.union(other), [scores_at(span, by_span) for span in counts.spans or [None]])
    if without_span := [name for name in settings.context_measures if name in FROM_POSITIONS]:
        yield scores_at(None, without_span)


def _context_batches(
    counts: StoredCounts, span: int | None, names: list[str], settings: ScoreSettings, batches: Batches
) -> Batches:
    """Leaves out the pairs with a word that has no vector, which the join then makes null."""
    if not (asked := list(batches)):
        return
    pairs = pa.Table.from_batches(asked)
    scores = context_columns(counts, pairs["x"].to_pylist(), pairs["y"].to_pylist(), span, names, settings)
    keys = {"x": pairs["x"], "y": pairs["y"]}
    if span:
        keys["span"] = np.full(len(pairs), span)
    yield from pa.table(keys | scores).filter(~np.isnan(scores[names[0]])).to_batches()
