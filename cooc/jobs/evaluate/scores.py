"""The score table as the protocols need it: for any measure and setting, an array over a benchmark's pairs."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from cooc.kernels.arrays import Array
from cooc.measures.arrays import measure_array
from cooc.measures.catalog import FROM_POSITIONS, MEASURES, is_distance, uses_sliding_windows
from cooc.store.manifest import Manifest

DELTAS = (0.9, 0.7, 0.5, 0.3, 0.1, 0.05, 0.01)  # in the order in which ties are settled


class Setting(NamedTuple):
    measure: str
    span: int | None  # None for a measure that has none
    delta: float | None


class ScoreTable:
    def __init__(self, table: pa.Table, manifest: Manifest) -> None:
        self.totals, self._delta = manifest["totals"], manifest["delta"]
        has_spans = "span" in table.column_names  # scores of a --window have none
        self.spans: list[int | None] = manifest["settings"]["spans"] if has_spans else [None]
        # Without windows their measures are null throughout, and there is nothing to evaluate.
        self.measures = [
            name
            for name in manifest["measures"]
            if not (uses_sliding_windows(name) and table[name].null_count == len(table))
        ]
        x, y = (table[side].combine_chunks().dictionary_encode() for side in "xy")
        self._x_ids, self._y_ids = (pd.Index(side.dictionary.to_pylist(), dtype=object) for side in (x, y))
        pair_of_row, keys = pd.factorize(x.indices.to_numpy().astype(np.int64) << 32 | y.indices.to_numpy())
        self._pairs = pd.Index(keys)
        rows = np.zeros((len(self.spans), len(keys)), np.int64)
        span_of_row = np.searchsorted(np.array(self.spans), table["span"].to_numpy()) if has_spans else 0
        rows[span_of_row, pair_of_row] = np.arange(len(table))

        def by_span_and_pair(name: str) -> Array:
            return table[name].to_numpy().astype(np.float64, copy=False).take(rows)

        names = [name for name in table.column_names if name not in ("x", "y", "span")]
        with ThreadPoolExecutor(min(8, pa.cpu_count())) as pool:
            self._columns = dict(zip(names, pool.map(by_span_and_pair, names), strict=True))

    def find(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """The handle by which the other methods take these pairs."""
        x = self._x_ids.get_indexer(pd.Index([x for x, _ in pairs], dtype=object))
        y = self._y_ids.get_indexer(pd.Index([y for _, y in pairs], dtype=object))
        found = self._pairs.get_indexer(x.astype(np.int64) << 32 | y)
        assert (found >= 0).all(), "the score job scores every pair of the benchmarks that it saves"
        return found

    def settings(self, measure: str, with_delta_grid: bool = False) -> list[Setting]:
        spans: Sequence[int | None] = (
            [None] if uses_sliding_windows(measure) or measure in FROM_POSITIONS else self.spans
        )
        has_delta = measure in MEASURES and MEASURES[measure].has_delta
        deltas = (DELTAS if with_delta_grid else [self._delta]) if has_delta else [None]
        return [Setting(measure, span, delta) for span in spans for delta in deltas]

    def column(self, name: str, span: int | None, pairs: Array) -> Array:
        """As doubles, with NaN for null."""
        return self._columns[name][self.spans.index(span) if span else 0].take(pairs)

    def scores(self, setting: Setting, pairs: Array) -> Array:
        """Higher is closer. Another δ than the score job's is worked out from the counts, by the same formula."""
        name, span, delta = setting
        if delta is None or delta == self._delta:
            values = self.column(name, span, pairs)
        else:
            counts = {key: self.column(key, span, pairs) for key in MEASURES[name].inputs[:3]}
            values = measure_array(name, counts | self.totals, delta)
        return -values if is_distance(name) else values

    def never_met(self, setting: Setting, pairs: Array) -> Array:
        if setting.measure not in MEASURES:  # context similarity needs no meeting
            return np.zeros(len(pairs), np.bool_)
        return (
            self.column("n_xy" if "n_xy" in self._columns else MEASURES[setting.measure].inputs[0], setting.span, pairs)
            == 0
        )
