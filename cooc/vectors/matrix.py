"""Stored pair counts as numbers in memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
from scipy import sparse

from cooc.counts.pairs import Pairs, pairs_in, ranges_of
from cooc.counts.range_reader import RangeReader
from cooc.counts.row_groups import WordRange
from cooc.counts.stored import StoredCounts
from cooc.counts.vocabulary import alphabetical
from cooc.errors import CoocError
from cooc.kernels.arrays import Array

T = TypeVar("T")
_THREADS = min(4, os.cpu_count() or 1)
_ROWS_PER_RANGE = 8_000_000


class RankedWords:
    """The paired terms, the most frequent first. This is the order of a matrix's rows."""

    def __init__(self, counts: StoredCounts) -> None:
        terms = alphabetical([*counts.terms("words", counts.settings.min_count), *counts.terms("phrases", 1)])
        frequencies = terms["f"].to_numpy()
        spelled = terms["word"].combine_chunks()
        order = np.argsort(-frequencies, kind="stable")
        if not frequencies.any():
            raise CoocError(f"{counts.folder} pairs no words. Count with a lower `min_count`.")
        present = order[: np.count_nonzero(frequencies)]
        self.words: pa.Array = spelled.take(present)
        self.frequencies: Array = frequencies[present]
        self.ranks: Array = np.argsort(order).astype(np.int32)  # by a word's place in the alphabet
        self._counts = counts
        self._reader = RangeReader(spelled, subcorpora=counts.subcorpora.of_group, window=counts.window)

    def map(self, span: int | None, function: Callable[[Pairs], T]) -> Iterator[T]:
        """Yields the function's result for each batch of the pairs of `pair_table(span)`, working on a few threads.

        The pairs' word ids are alphabetical; `ranks` turns them into rows.
        """
        counts = self._counts
        table = counts.pair_table(span)
        # Format 1 does not say how many rows a part has, but a row takes about four bytes.
        rows = sum(part.rows or part.size // 4 for part in counts.parts[table.name])
        ranges = ranges_of(counts, [table.name], rows // _ROWS_PER_RANGE + 1, table.span)

        def of_range(words: WordRange) -> list[T]:
            return list(map(function, pairs_in(words, counts, self._reader, [table])))

        with ThreadPoolExecutor(_THREADS) as pool:
            running: deque[Future[list[T]]] = deque()  # only a few ranges ahead, since results can be large
            for words in ranges:
                running.append(pool.submit(of_range, words))
                if len(running) > _THREADS:
                    yield from running.popleft().result()
            for future in running:
                yield from future.result()


def sparse_matrix(
    entries: Iterable[tuple[Array, Array, Array]], shape: tuple[int, int], dtype: Any
) -> sparse.csr_array:
    """Returns a matrix from batches of rows, columns and values. There may be no batch at all."""
    parts = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, dtype))]
    parts += [(rows, columns, values.astype(dtype, copy=False)) for rows, columns, values in entries]
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    del parts
    return sparse.csr_array((values, (rows, columns)), shape=shape)
