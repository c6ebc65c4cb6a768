"""The score table as a lazy Spark DataFrame, for a caller who goes on with it in Spark."""

from typing import cast

from pyspark.sql import DataFrame

from cooc.counts.stored import StoredCounts
from cooc.engine.runtime import Runtime
from cooc.engine.spark.engine import SparkEngine
from cooc.engine.spark.plan import SparkPartitions
from cooc.errors import CoocError
from cooc.jobs.score.batches import score_schema
from cooc.jobs.score.counted import counted_scores
from cooc.jobs.score.job import asked_for, require_scorable
from cooc.jobs.score.join import joined_scores, spelled_pairs
from cooc.jobs.score.look_up import looked_up_batches
from cooc.jobs.score.settings import ScoreSettings, settled

GivenPairs = DataFrame | list[tuple[str, str]] | None


def score_frame(runtime: Runtime, counts: StoredCounts, pairs: GivenPairs, settings: ScoreSettings) -> DataFrame:
    counts, settings = settled(counts, settings)
    engine = runtime.spark_engine
    if not (pairs is None or isinstance(pairs, list)):
        require_scorable(counts, settings, has_pairs=True)
        return joined_scores(engine, counts, _spelled_frame(engine, counts, pairs, settings), settings)

    asked = asked_for(runtime, counts, settings, pairs).tables.get("asked_pairs")
    require_scorable(counts, settings, has_pairs=asked is not None)
    if asked is None:
        batches = counted_scores(engine, counts, settings)
    elif counts.per:
        batches = looked_up_batches(engine, counts, asked, settings)
    else:
        return joined_scores(engine, counts, engine.frame_of(asked), settings)
    return cast(SparkPartitions, batches).as_frame(score_schema(counts, settings))


def _spelled_frame(engine: SparkEngine, counts: StoredCounts, pairs: DataFrame, settings: ScoreSettings) -> DataFrame:
    """Returns the distinct pairs of terms in a caller's DataFrame."""
    for name in ("benchmark", "per"):
        if getattr(settings, name):
            raise CoocError(f"A DataFrame of pairs does not go with `{name}`. Give the pairs as a list or a file.")
    spelled = spelled_pairs(engine, pairs, counts.spelling)
    if not settings.both_orders:
        return spelled
    return spelled.union(spelled.select("y", "x")).distinct()
