"""The pairs that were asked for. The engine chooses how their counts are fetched; rules and formulas are the same."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.engine.protocol import Engine, Partitions
from cooc.jobs.score.look_up import looked_up_batches
from cooc.jobs.score.settings import ScoreSettings
from cooc.store.parts import Part
from cooc.store.stored import read_row_groups

if TYPE_CHECKING:
    from cooc.engine.spark.engine import SparkEngine


@dataclass(frozen=True)
class AskedPairs:
    """Either form gives the score table as record batches."""

    counts: StoredCounts
    table: list[Part]
    settings: ScoreSettings

    def by_join(self, engine: "SparkEngine") -> Partitions:
        from cooc.jobs.score.join import joined_batches

        if self.counts.per:  # the formulas' Column expressions hold one subcorpus's totals
            return self.by_look_up(engine)
        return joined_batches(engine, self.counts, self.table, self.settings)

    def by_look_up(self, engine: Engine) -> Partitions:
        return looked_up_batches(engine, self.counts, pa.concat_tables(read_row_groups(self.table)), self.settings)
