"""The score table as the protocols need it: for any measure and setting, an array over a benchmark's pairs."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from cooc.counts.pair_keys import pair_keys
from cooc.kernels.arrays import Array
from cooc.measures.arrays import measure_array
from cooc.measures.catalog import FROM_POSITIONS, MEASURES, is_distance, uses_sliding_windows
from cooc.store.manifest import Manifest
from cooc.store.parts import READING_THREADS

DELTAS = (0.9, 0.7, 0.5, 0.3, 0.1, 0.05, 0.01)  # in the order in which ties are settled


class Setting(NamedTuple):
    measure: str
    span: int | None  # None for a measure that has none
    delta: float | None


class ScoreTable:
    """Holds each column as a matrix with a row for each span and a column for each pair."""

    def __init__(self, table: pa.Table, manifest: Manifest) -> None:
        self.totals = manifest["totals"]
        self._delta = manifest["delta"]
        self.measures = [name for name in manifest["measures"] if not _lacks_its_windows(table, name)]
        self.spans, span_of_row = _spans_of(table)

        x = table["x"].combine_chunks().dictionary_encode()
        y = table["y"].combine_chunks().dictionary_encode()
        self._x_ids = pd.Index(x.dictionary.to_pylist(), dtype=object)
        self._y_ids = pd.Index(y.dictionary.to_pylist(), dtype=object)
        pair_of_row, keys = pd.factorize(pair_keys(x.indices.to_numpy(), y.indices.to_numpy()))
        self._pairs = pd.Index(keys)
        rows = np.zeros((len(self.spans), len(keys)), np.int64)
        rows[span_of_row, pair_of_row] = np.arange(len(table))

        def by_span_and_pair(name: str) -> Array:
            return table[name].to_numpy().astype(np.float64, copy=False).take(rows)

        names = [name for name in table.column_names if name not in ("x", "y", "span")]
        with ThreadPoolExecutor(READING_THREADS) as pool:
            self._columns = dict(zip(names, pool.map(by_span_and_pair, names), strict=True))

    def find(self, pairs: Sequence[tuple[str, str]]) -> Array:
        """Returns the numbers by which the other methods know these pairs."""
        x = self._x_ids.get_indexer(pd.Index([x for x, _ in pairs], dtype=object))
        y = self._y_ids.get_indexer(pd.Index([y for _, y in pairs], dtype=object))
        found = self._pairs.get_indexer(pair_keys(x, y))
        assert (found >= 0).all(), "the score job scores every pair of the benchmarks that it saves"
        return found

    def settings(self, measure: str, with_delta_grid: bool = False) -> list[Setting]:
        """Returns the settings at which a measure is evaluated."""
        spans = self.spans
        if uses_sliding_windows(measure) or measure in FROM_POSITIONS:
            spans = [None]
        deltas: Sequence[float | None] = [None]
        if measure in MEASURES and MEASURES[measure].has_delta:
            deltas = DELTAS if with_delta_grid else [self._delta]
        return [Setting(measure, span, delta) for span in spans for delta in deltas]

    def column(self, name: str, span: int | None, pairs: Array) -> Array:
        """Returns a column's values for these pairs as doubles, with NaN for null."""
        row = 0 if span is None else self.spans.index(span)  # what has no span is the same in every row
        return self._columns[name][row].take(pairs)

    def scores(self, setting: Setting, pairs: Array) -> Array:
        """Returns scores in which higher is closer. Another δ than the score job's is worked out from the counts."""
        name, span, delta = setting
        if delta is None or delta == self._delta:
            values = self.column(name, span, pairs)
        else:
            pair_counts = MEASURES[name].inputs[:3]  # the last input is a total
            counts = {key: self.column(key, span, pairs) for key in pair_counts}
            values = measure_array(name, counts | self.totals, delta)
        return -values if is_distance(name) else values

    def never_met(self, setting: Setting, pairs: Array) -> Array:
        """Returns whether the count behind the measure is 0 for each pair."""
        if setting.measure not in MEASURES:  # context similarity needs no meeting
            return np.zeros(len(pairs), np.bool_)
        joint = "n_xy" if "n_xy" in self._columns else MEASURES[setting.measure].inputs[0]
        return self.column(joint, setting.span, pairs) == 0


def _lacks_its_windows(table: pa.Table, measure: str) -> bool:
    """Returns whether a measure of the sliding windows is null throughout, so that there is nothing to evaluate."""
    return uses_sliding_windows(measure) and table[measure].null_count == len(table)


def _spans_of(table: pa.Table) -> tuple[list[int | None], Array]:
    """Returns the table's spans in ascending order, and the index of each row's span among them.

    Scores of a collocation window have no such column, and in those of baskets it is null. Their one span is None.
    """
    if "span" not in table.column_names or table["span"].null_count == len(table):
        return [None], np.zeros(len(table), np.int64)
    spans = sorted(table["span"].unique().to_pylist())
    return spans, np.searchsorted(spans, table["span"].to_numpy())
