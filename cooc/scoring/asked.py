"""Scores pairs that were asked for: a Spark join, with the rules and the formulas as Column expressions."""

from functools import partial

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from cooc.counting.stored import StoredCounts
from cooc.engine.blocks import Batches
from cooc.engine.engine import Engine
from cooc.errors import CoocError
from cooc.measures.catalog import MEASURES, is_distance
from cooc.measures.columns import SPARK, measure_column
from cooc.scoring.context import context_scores
from cooc.scoring.rules import COUNT_COLUMNS, STATUSES, ScoreRows, strongest
from cooc.scoring.settings import ScoreSettings
from cooc.store.tables import SCHEMAS
from cooc.text.terms import Spelling

_KEY = ["first", "second"]


def spelled_pairs(engine: Engine, pairs: DataFrame, spelling: Spelling) -> DataFrame:
    """The distinct pairs of terms in a caller's DataFrame."""
    if not {"x", "y"} <= set(pairs.columns):
        raise CoocError(f"The pairs need columns x and y, and have {', '.join(pairs.columns)}. Rename two.")
    entries = pairs.select(F.col("x").cast("string"), F.col("y").cast("string"))
    return engine.batches_of(entries).as_frame(partial(_spelled, spelling), SCHEMAS["asked_pairs"]).distinct()


def _spelled(spelling: Spelling, batches: Batches) -> Batches:
    for batch in batches:
        terms = {side: [spelling.term(entry or "") for entry in batch[side].to_pylist()] for side in "xy"}
        yield pa.record_batch(terms, schema=SCHEMAS["asked_pairs"])


def asked_scores(engine: Engine, counts: StoredCounts, asked: DataFrame, settings: ScoreSettings) -> DataFrame:
    """A row for each span and each of the distinct pairs in `asked`, in whichever order they name their terms."""
    rows = _settled(_with_stored_counts(engine, counts, asked), counts, settings)
    if settings.context_measures:
        rows = rows.join(context_scores(engine, counts, asked, settings), ["x", "y", "span"], "left")
    inputs = {name: F.col(name) for name in rows.columns} | {name: F.lit(n) for name, n in counts.totals.items()}
    measures = [
        measure_column(name, inputs, settings.delta) if name in MEASURES else name for name in settings.measures
    ]
    scores = rows.select("x", "y", "span", "status", *COUNT_COLUMNS, *measures)
    if not settings.by:
        return scores
    best_first = F.col(settings.by).asc() if is_distance(settings.by) else F.col(settings.by).desc()
    rank = F.row_number().over(Window.partitionBy("x", "span").orderBy(best_first, "y")).cast("long")
    return scores.withColumn("rank", rank).where(F.col("rank") <= F.lit(settings.top_k))


def _with_stored_counts(engine: Engine, counts: StoredCounts, asked: DataFrame) -> DataFrame:
    """Joins what the tables hold, under the names that `ScoreRows` asks for."""
    keyed = asked.select("x", "y", F.least("x", "y").alias("first"), F.greatest("x", "y").alias("second"))

    def of_pairs(table: str) -> DataFrame:
        rows = engine.read(counts.parts[table], SCHEMAS[table]).withColumnsRenamed({"x": "first", "y": "second"})
        # An outer join cannot broadcast its short side, so a large table is thinned out first.
        return rows if counts.scope.knows_its_pairs else rows.join(keyed.select(*_KEY), _KEY, "left_semi")

    rows = keyed.join(of_pairs("window_pairs"), _KEY, "left")
    if counts.has("listed_pairs"):
        rows = rows.join(of_pairs("listed_pairs").withColumn("pair_is_listed", F.lit(True)), _KEY, "left")
    terms = _terms(engine, counts, asked)
    for side in "xy":
        renamed = [F.col(name).alias(side if name == "word" else f"{name}_{side}") for name in terms.columns]
        rows = rows.join(terms.select(*renamed), side, "left")
    each_span = F.explode(F.array(*(F.lit(span).cast("long") for span in counts.settings.spans)))
    return rows.withColumn("span", each_span).join(of_pairs("span_pairs"), [*_KEY, "span"], "left")


def _terms(engine: Engine, counts: StoredCounts, asked: DataFrame) -> DataFrame:
    """word, f, d, w, max and listed, for the terms that were asked for."""

    def table(name: str) -> DataFrame:
        return engine.read(counts.parts[name], SCHEMAS[name])

    terms = table("words").unionByName(table("phrases")) if counts.has("phrases") else table("words")
    terms = terms.join(asked.select(F.explode(F.array("x", "y")).alias("word")), "word", "left_semi")
    if counts.has("window_maxima"):
        terms = terms.join(table("window_maxima"), "word", "left")
    listed = []
    if counts.has("listed_words"):
        terms, listed = terms.join(table("listed_words").withColumn("listed", F.lit(True)), "word", "left"), ["listed"]
    return terms.select(
        "word", "f", "d", "w", strongest(SPARK, counts, F.col("w_xt"), F.col("w_t")).alias("max"), *listed
    )


def _settled(stored: DataFrame, counts: StoredCounts, settings: ScoreSettings) -> DataFrame:
    """Applies the rules, which gives the status and the measures' inputs."""
    conditions: dict[str, Column] = {f"phrase_{side}": F.col(side).contains(" ") for side in "xy"}
    conditions["same_word"] = F.col("x") == F.col("y")
    rows = ScoreRows(SPARK, counts, lambda name: conditions[name] if name in conditions else F.col(name))
    if settings.drops_rows:
        stored = stored.where(rows.are_frequent(settings.by, settings.min_pair_count or 1))
    status = F.array(*map(F.lit, STATUSES))[rows.status()].alias("status")
    whole_numbers = [rows[name].cast("long").alias(name) for name in COUNT_COLUMNS]
    return stored.select(
        "x", "y", "span", status, *whole_numbers, "max_x", "max_y", rows["same_word"].alias("same_word")
    )
