"""Scores given pairs in process: their rows are looked up as a question's are, and the formulas work on arrays."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa

from cooc.counts.look_up import PairKeys, PairLookUp
from cooc.counts.pair_keys import pair_keys
from cooc.counts.pair_rows import PairSearch, SoughtWords, WordNumbers
from cooc.counts.rules import ScoreRows
from cooc.counts.stored import StoredCounts
from cooc.counts.word_rows import Columns
from cooc.engine.blocks import Batches
from cooc.engine.protocol import Engine, Partitions
from cooc.jobs.score.batches import ranks_by_word, score_batch, with_field_columns
from cooc.jobs.score.context import context_columns
from cooc.jobs.score.settings import ScoreSettings
from cooc.measures.catalog import FROM_POSITIONS
from cooc.store.buffers import Array
from cooc.store.tables import ROW_GROUP_ROWS

_PAIRS_PER_TASK = 100_000


def looked_up_batches(engine: Engine, counts: StoredCounts, asked: pa.Table, settings: ScoreSettings) -> Partitions:
    """Returns the scores of the pairs in `asked`, as record batches.

    Each task takes a range of x, and so reads few row groups and has all partners of its words.
    """
    pairs = asked.sort_by([("x", "ascending"), ("y", "ascending")])
    rows = len(pairs) * max(1, len(counts.subcorpora.values))
    tasks = 1 if settings.context_measures else math.ceil(rows / _PAIRS_PER_TASK)  # one holds the vectors
    x = pairs["x"].combine_chunks().dictionary_encode().indices.to_numpy()
    first_words = x[np.arange(tasks) * len(x) // tasks]
    starts = np.unique(np.searchsorted(x, first_words)).tolist()
    shares = [pairs.take(np.arange(start, end)) for start, end in pairwise([*starts, len(x)])]
    return engine.distribute(shares).map(partial(_score_share, counts, settings))


def _score_share(counts: StoredCounts, settings: ScoreSettings, shares: Iterator[pa.Table]) -> Batches:
    pairs = next(shares)
    x, y = pairs["x"].to_pylist(), pairs["y"].to_pylist()
    stored = _StoredPairs(counts, x, y)
    spelled = pairs.take(np.tile(np.arange(len(pairs)), len(counts.subcorpora.values)))
    by_span = [name for name in settings.context_measures if name not in FROM_POSITIONS]
    without_span = [name for name in settings.context_measures if name in FROM_POSITIONS]
    context = context_columns(counts, x, y, None, without_span, settings)
    for span in counts.spans or [None]:
        rows = stored.rows_at(span)
        context |= context_columns(counts, x, y, span, by_span, settings)
        scores = score_batch(
            spelled["x"].combine_chunks(), spelled["y"].combine_chunks(), span, rows, settings, context
        )
        scores = with_field_columns(scores, counts, stored.keys.subcorpus)
        if settings.drops_rows:
            scores = _without_dropped_rows(scores, pair_keys(stored.keys.subcorpus, stored.keys.x), rows, settings)
        yield from (scores.slice(first, ROW_GROUP_ROWS) for first in range(0, len(scores), ROW_GROUP_ROWS))


class _StoredPairs:
    """The stored counts of some distinct pairs, in each of the view's subcorpora."""

    def __init__(self, counts: StoredCounts, x: list[str], y: list[str]) -> None:
        self._counts = counts
        subcorpora = counts.subcorpora
        names = WordNumbers()
        x_numbers, y_numbers = names.numbers_of(x), names.numbers_of(y)
        times = len(subcorpora.values)
        self.keys = PairKeys(np.repeat(np.arange(times), len(x)), np.tile(x_numbers, times), np.tile(y_numbers, times))
        self._look_up = PairLookUp(counts, subcorpora, names, self.keys)

        packed = pair_keys(x_numbers, y_numbers)
        order = np.argsort(packed)
        words, partners = (SoughtWords({word: names[word] for word in side}) for side in (x, y))
        search = PairSearch(words, partners, packed[order], chosen=counts.chosen)
        self._tables: list[Columns] = []
        for table in counts.pair_tables:
            if rows := search.rows_in(counts.parts[table], names):
                rows["pair"] = order[np.searchsorted(packed[order], pair_keys(rows["x"], rows["y"]))]
                rows["pair"] += subcorpora.of_rows(rows) * len(x)
                self._tables.append(rows)

    def rows_at(self, span: int | None) -> ScoreRows:
        """Adds up each pair's rows: those of its groups, and of its distances. `span` is None in a view without any."""
        size = len(self.keys.x)
        pair_counts: Columns = {}
        for rows in self._tables:
            is_used = rows["span"] == span if "span" in rows else slice(None)
            pairs = rows["pair"][is_used]
            is_stored = np.bincount(pairs, minlength=size) > 0
            for name, amounts in self._counts.amounts_in(rows).items():
                pair_counts[name] = np.where(is_stored, np.bincount(pairs, amounts[is_used], size), np.nan)
        return self._look_up.score_rows(pair_counts)


def _without_dropped_rows(scores: pa.RecordBatch, x: Array, rows: ScoreRows, settings: ScoreSettings) -> pa.RecordBatch:
    """Applies the least count, and then keeps each word's best. `x` tells words and subcorpora apart, in order."""
    kept = np.flatnonzero(rows.are_frequent(settings.by, settings.min_pair_count or 1))
    if not (settings.by and settings.top_k):
        return scores.take(kept)
    values = rows.ranking(settings.by, settings.delta)[kept]
    kept = kept[np.lexsort((-values, x[kept]))]
    ranks = ranks_by_word(x[kept])
    is_best = ranks <= settings.top_k
    return scores.take(kept[is_best]).append_column("rank", pa.array(ranks[is_best]))
