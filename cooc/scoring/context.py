"""Context similarity as score columns. One task for each span holds the matrix, so the driver need not."""

from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from cooc.counting.stored import StoredCounts
from cooc.engine.blocks import Batches
from cooc.engine.engine import Engine
from cooc.scoring.settings import ScoreSettings

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def context_scores(engine: Engine, counts: StoredCounts, asked: "DataFrame", settings: ScoreSettings) -> "DataFrame":
    """x, y, span and the context measures, for those asked pairs whose words both have a vector."""
    columns = {"x": pa.string(), "y": pa.string(), "span": pa.int64()}
    schema = pa.schema(columns | dict.fromkeys(settings.context_measures, pa.float64()))
    pairs = engine.batches_of(asked, partitions=1)
    frames = [pairs.as_frame(partial(_cosines_at, counts, span, settings), schema) for span in counts.settings.spans]
    return reduce(lambda one, other: one.union(other), frames)


def _cosines_at(counts: StoredCounts, span: int, settings: ScoreSettings, batches: Batches) -> Batches:
    from cooc.vectors.space import ContextSpace, cosines  # deferred, with SciPy: most runs never get here

    if not (asked := list(batches)):
        return
    pairs, space = pa.Table.from_batches(asked).combine_chunks(), ContextSpace(counts, span, settings)
    ids = np.stack([space.vocabulary.find(pairs[side].chunk(0)) for side in "xy"])
    have_vectors = (ids >= 0).all(axis=0)
    if have_vectors.any():
        needed, rows = np.unique(ids[:, have_vectors], return_inverse=True)
        scores = {
            name: cosines(space.vectors(name, needed), *rows.reshape(2, -1)) for name in settings.context_measures
        }
        known = {side: pairs[side].filter(have_vectors) for side in "xy"}
        yield from pa.table(known | {"span": np.full(have_vectors.sum(), span)} | scores).to_batches()
