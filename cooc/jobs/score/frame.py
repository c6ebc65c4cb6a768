"""The score table as a lazy Spark DataFrame, for a caller who goes on with it in Spark."""

from typing import cast

from pyspark.sql import DataFrame

from cooc.counts.stored import StoredCounts
from cooc.engine.runtime import Runtime
from cooc.engine.spark.plan import SparkPartitions
from cooc.errors import CoocError
from cooc.jobs.score.batches import score_schema
from cooc.jobs.score.counted import counted_scores
from cooc.jobs.score.job import asked_for, require_scorable
from cooc.jobs.score.join import joined_scores, spelled_pairs
from cooc.jobs.score.settings import ScoreSettings, settled

GivenPairs = DataFrame | list[tuple[str, str]] | None


def score_frame(runtime: Runtime, counts: StoredCounts, pairs: GivenPairs, settings: ScoreSettings) -> DataFrame:
    counts, settings = settled(counts, settings)
    asked = _asked_frame(runtime, counts, pairs, settings)
    require_scorable(counts, settings, has_pairs=asked is not None)
    if asked is not None:
        return joined_scores(runtime.spark_engine, counts, asked, settings)
    batches = cast(SparkPartitions, counted_scores(runtime.spark_engine, counts, settings))
    return batches.as_frame(score_schema(counts, settings))


def _asked_frame(
    runtime: Runtime, counts: StoredCounts, pairs: GivenPairs, settings: ScoreSettings
) -> DataFrame | None:
    engine = runtime.spark_engine
    if pairs is None or isinstance(pairs, list):
        asked = asked_for(runtime, counts, settings, pairs).tables
        return engine.frame_of(asked["asked_pairs"]) if asked else None
    if settings.benchmark:
        raise CoocError("Give a DataFrame of pairs or a `benchmark`, not both.")
    return spelled_pairs(engine, pairs, counts.spelling)
