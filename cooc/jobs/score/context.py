"""Context similarity as score columns. One task for each span holds the matrix, so the driver need not."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.engine.blocks import Batches
from cooc.engine.spark.engine import Engine
from cooc.jobs.score.settings import ScoreSettings
from cooc.measures.catalog import FROM_POSITIONS

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def context_scores(
    engine: Engine, counts: StoredCounts, asked: "DataFrame", settings: ScoreSettings
) -> Iterator["DataFrame"]:
    """x, y, any span, and context measures, for those asked pairs whose words both have a vector."""
    pairs = engine.batches_of(asked, partitions=1)
    by_span = [name for name in settings.context_measures if name not in FROM_POSITIONS]
    others = [name for name in settings.context_measures if name in FROM_POSITIONS]
    for names, spans in ((by_span, counts.settings.spans), (others, (None,))):
        if names:
            columns = {"x": pa.string(), "y": pa.string()} | ({"span": pa.int64()} if names is by_span else {})
            schema = pa.schema(columns | dict.fromkeys(names, pa.float64()))
            frames = [pairs.as_frame(partial(_scores_at, counts, span, names, settings), schema) for span in spans]
            yield reduce(lambda one, other: one.union(other), frames)


def _scores_at(
    counts: StoredCounts, span: int | None, names: list[str], settings: ScoreSettings, batches: Batches
) -> Batches:
    from cooc.vectors.kept import vectors_of  # deferred: most runs never get here

    if not (asked := list(batches)):
        return
    pairs = pa.Table.from_batches(asked)
    x, y = (pairs[side].to_pylist() for side in "xy")
    scores = {name: vectors_of(counts, name, span, settings, needed={*x, *y}).scores(x, y) for name in names}
    columns = {"x": pairs["x"], "y": pairs["y"]} | ({"span": np.full(len(x), span)} if span else {})
    yield from pa.table(columns | scores).filter(~np.isnan(scores[names[0]])).to_batches()
