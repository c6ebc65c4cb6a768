"""Context similarity as score columns. One task for each span holds the matrix, so the driver need not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from cooc.measures.catalog import CONTEXT_MEASURES
from cooc.settings import ScoreSettings
from cooc.store.counts import StoredCounts
from cooc.store.frames import Batches, read_frame
from cooc.store.location import LocalPath, Location


def context_scores(counts: StoredCounts, asked: DataFrame, settings: ScoreSettings) -> DataFrame:
    """x, y, span and the context measures, for those asked pairs whose words both have a vector."""
    from cooc.context.matrix import paired_vocabulary  # deferred, with SciPy: most runs never get here

    words = paired_vocabulary(counts)["word"].chunk(0)
    names = tuple(name for name in settings.measures if name in CONTEXT_MEASURES)
    schema = ", ".join(["x string, y string, span long", *(f"{name} double" for name in names)])
    local_table = counts.folder / "span_pairs" if isinstance(counts.folder, LocalPath) else None
    frames = []
    for span in counts.settings.spans:
        rows = asked.select("x", "y", F.lit(None).cast("long").alias("f_xy"))
        if local_table is None:
            stored = read_frame(asked.sparkSession, counts.folder, "span_pairs").where(F.col("span") == span)
            rows = rows.union(stored.select("x", "y", "f_xy"))
        frames.append(rows.repartition(1).mapInArrow(_Task(words, names, span, settings, local_table), schema))
    return reduce(DataFrame.union, frames)


@dataclass(frozen=True)
class _Task:
    """Rows without a count are the pairs to score. The counts come as rows too, unless Python can read them."""

    words: pa.Array
    names: tuple[str, ...]
    span: int
    settings: ScoreSettings
    local_table: Location | None

    def __call__(self, batches: Batches) -> Batches:
        from cooc.context.matrix import numbered, stored_runs
        from cooc.context.vectors import ContextSpace, cosines

        asked: list[pa.RecordBatch] = []

        def counted() -> Iterator[pa.RecordBatch | pa.Table]:
            for batch in batches:
                asked.append(batch.filter(batch["f_xy"].is_null()))
                if batch["f_xy"].null_count < len(batch):
                    yield batch.drop_null()
            if self.local_table:
                yield from stored_runs(self.local_table, "f_xy", self.span)

        space = ContextSpace(numbered(counted(), self.words), len(self.words), self.settings)
        if not asked:
            return
        pairs = pa.Table.from_batches(asked).combine_chunks()
        ids = np.stack([pc.index_in(pairs[side], self.words).fill_null(-1).to_numpy() for side in "xy"])
        have_vectors = (ids >= 0).all(axis=0)
        if have_vectors.any():
            needed, rows = np.unique(ids[:, have_vectors], return_inverse=True)
            scores = {name: cosines(space.vectors(name, needed), *rows.reshape(2, -1)) for name in self.names}
            known = {side: pairs[side].filter(have_vectors) for side in "xy"}
            yield from pa.table(known | {"span": np.full(have_vectors.sum(), self.span)} | scores).to_batches()
