"""Scores given pairs in process: their rows are looked up as a question's are, and the formulas work on arrays."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa

from cooc.counts.rows import Columns, Names, pair_rows
from cooc.counts.rules import ScoreRows
from cooc.counts.stored import StoredCounts
from cooc.counts.terms import Terms
from cooc.engine.blocks import Batches
from cooc.engine.protocol import Engine, Partitions
from cooc.jobs.score.batches import score_batch
from cooc.jobs.score.context import context_columns
from cooc.jobs.score.settings import ScoreSettings
from cooc.measures.catalog import FROM_POSITIONS, is_distance
from cooc.store.buffers import Array
from cooc.store.parts import Part
from cooc.store.stored import read_row_groups
from cooc.store.tables import ROW_GROUP_ROWS

_PAIRS_PER_TASK = 100_000


def looked_up_batches(engine: Engine, counts: StoredCounts, asked: list[Part], settings: ScoreSettings) -> Partitions:
    """Each task takes a range of x, and so reads few row groups and has all partners of its words."""
    pairs = pa.concat_tables(read_row_groups(asked)).sort_by([("x", "ascending"), ("y", "ascending")])
    tasks = 1 if settings.context_measures else math.ceil(len(pairs) / _PAIRS_PER_TASK)  # one holds the vectors
    x = pairs["x"].combine_chunks().dictionary_encode().indices.to_numpy()
    starts = np.unique(np.searchsorted(x, x[np.arange(tasks) * len(x) // tasks])).tolist()
    shares = [pairs.take(np.arange(start, end)) for start, end in pairwise([*starts, len(x)])]
    return engine.distribute(shares).map(partial(_score_share, counts, settings))


def _score_share(counts: StoredCounts, settings: ScoreSettings, shares: Iterator[pa.Table]) -> Batches:
    pairs = next(shares)
    look_up = _LookUp(counts, pairs["x"].to_pylist(), pairs["y"].to_pylist())
    by_span = [name for name in settings.context_measures if name not in FROM_POSITIONS]
    without_span = [name for name in settings.context_measures if name in FROM_POSITIONS]
    context = context_columns(counts, *look_up.words, None, without_span, settings)
    for span in [None] if counts.window else counts.settings.spans:
        rows = look_up.rows_at(span)
        context |= context_columns(counts, *look_up.words, span, by_span, settings)
        scores = score_batch(pairs["x"].combine_chunks(), pairs["y"].combine_chunks(), span, rows, settings, context)
        if settings.drops_rows:
            scores = _without_dropped_rows(scores, look_up.x, rows, settings)
        yield from (scores.slice(first, ROW_GROUP_ROWS) for first in range(0, len(scores), ROW_GROUP_ROWS))


class _LookUp:
    """The stored counts of some distinct pairs."""

    def __init__(self, counts: StoredCounts, x: list[str], y: list[str]) -> None:
        self._counts, self._names, self.words = counts, Names(), (x, y)
        self.x, self._y = self._names.numbers_of(x), self._names.numbers_of(y)
        self._numbered = [{word: self._names[word] for word in side} for side in (x, y)]
        self._order = np.argsort(self.x << 32 | self._y)
        self._keys = (self.x << 32 | self._y)[self._order]
        tables = ["position_pairs"] if counts.window else ["span_pairs", "window_pairs"]
        self._stored = {table: self._fetch(table) for table in tables}
        members = {number: [word] for word, number in self._numbered[0].items()}
        self._terms = Terms([counts], self._names, np.unique(self._y), members)

    def rows_at(self, span: int | None) -> ScoreRows:
        """`span` is None in a view with a window."""
        pair_counts: Columns = {}
        for rows in filter(None, self._stored.values()):
            is_used = rows["span"] == span if "span" in rows else slice(None)
            places = rows["place"][is_used]
            is_stored = np.bincount(places, minlength=len(self.x)) > 0
            for name, amounts in self._counts.amounts_in(rows).items():
                pair_counts[name] = np.where(is_stored, np.bincount(places, amounts[is_used], len(self.x)), np.nan)
        return self._terms.score_rows(self._counts, 0, self.x, self._y, pair_counts)

    def _fetch(self, table: str) -> Columns:
        """Each row also gets the `place` of its pair."""
        x, y = self._numbered
        rows = pair_rows(self._counts.parts[table], x, None, self._names, y, self._counts.chosen, self._keys)
        if rows:
            rows["place"] = self._order[np.searchsorted(self._keys, rows["x"] << 32 | rows["y"])]
        return rows


def _without_dropped_rows(scores: pa.RecordBatch, x: Array, rows: ScoreRows, settings: ScoreSettings) -> pa.RecordBatch:
    """Applies the least count, and then keeps each word's best. The pairs are in alphabetical order."""
    kept = np.flatnonzero(rows.are_frequent(settings.by, settings.min_pair_count or 1))
    if not (settings.by and settings.top_k):
        return scores.take(kept)
    values = rows.measure(settings.by, settings.delta)[kept]
    kept = kept[np.lexsort((values if is_distance(settings.by) else -values, x[kept]))]
    ranks = np.arange(1, len(kept) + 1) - np.searchsorted(x[kept], x[kept])
    is_best = ranks <= settings.top_k
    return scores.take(kept[is_best]).append_column("rank", pa.array(ranks[is_best]))
