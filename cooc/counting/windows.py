"""Window counts.

BCM needs, for a word x, the maximum of w(x,t) * idf(t) over *every* word t, however rare. So each chunk sends a row
for every t, with the focus words as columns. A focus word's row has only the later columns, since the earlier ones
have the same pair in their own rows. Any other row is keyed by its spelling, and summing it also gives w(t). So no
step needs the whole vocabulary in one place.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.counting.focus import Focus, PairRows
from cooc.counting.maxima import maxima_blocks
from cooc.counting.words import WordSums
from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.engine.progress import TaskProgress, task_number
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, renumber
from cooc.kernels.maxima import Maxima
from cooc.kernels.rows import PackedRows, unpack
from cooc.kernels.subjects import Subjects
from cooc.kernels.sums import RowSums
from cooc.kernels.vocabulary import Vocabulary, hashes_of
from cooc.kernels.windows import Windows
from cooc.store.draft import PartWriter

WINDOW_ROWS, PARTS = "window rows", "parts"


class _OtherRows(NamedTuple):
    words: pa.Array
    word_counts: Array
    rows: PackedRows


class WindowRows:
    """Makes the blocks. Focus words are bucketed by range, so that their pairs are stored in order."""

    def __init__(self, focus: Focus, bounds: Array) -> None:
        self._columns, self._bounds = Vocabulary.of(focus.words), bounds

    def blocks(self, chunk: Chunk, windows: Windows) -> Iterator[Block]:
        column_of = self._columns.find(chunk.words)
        counter = windows.counter(column_of, len(self._columns))
        used = np.flatnonzero(windows.word_counts).astype(np.int32)
        inside, outside = used[column_of[used] >= 0], used[column_of[used] < 0]
        by_range = np.searchsorted(self._bounds, column_of[inside], side="right") - 1
        for bucket, ids in split_by_bucket(inside, by_range):
            for rows in counter.rows(ids, later_only=True):
                yield Block(WINDOW_ROWS, bucket, rows._replace(keys=column_of[rows.keys]))
        for bucket, ids in split_by_bucket(outside, hashes_of(chunk.words)[outside] % (len(self._bounds) - 1)):
            for rows in counter.rows(ids):
                yield Block(
                    WINDOW_ROWS, bucket, _OtherRows(chunk.words.take(rows.keys), windows.word_counts[rows.keys], rows)
                )


def window_blocks(
    focus: Focus, kind: tuple[int, str], bounds: Array, tokens: float, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    rows, progress = WindowRows(focus, bounds), TaskProgress(tokens)
    for chunk in chunks:
        yield from rows.blocks(chunk, Windows(chunk, *kind))
        progress.advance(len(chunk.tokens))


def group_window_blocks(
    focus: Focus, kind: tuple[int, str], bounds: Array, tokens: float, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    """Groups have no maxima, so only the focus words need rows."""
    vocabulary, progress = Vocabulary.of(focus.words), TaskProgress(tokens)
    for chunk in chunks:
        words = renumber(chunk.tokens, vocabulary.find(chunk.words))
        subjects = Subjects.of(words, len(vocabulary), chunk.documents, focus.groups_of(chunk))
        windows = Windows(replace(chunk, tokens=subjects.tokens, words=focus.words.take(subjects.words)), *kind)
        counter = windows.counter(subjects.words, len(vocabulary))
        for bucket, (first, end) in enumerate(pairwise(bounds)):
            for rows in counter.rows(subjects.between(first, end), later_only=True):
                yield Block(WINDOW_ROWS, bucket, (None, rows._replace(keys=subjects.keys(rows.keys))))
        progress.advance(len(chunk.tokens))


def add_up_windows(
    focus: Focus, least: int, windows: int, writer: PartWriter, received: Iterator[PackedRows | _OtherRows]
) -> Iterator[Block]:
    """Sums a bucket's rows once, for both its part of the pair table and its candidates for the maxima."""
    columns, others = len(focus.words), WordSums(1)
    focus_sums, other_sums, maxima = RowSums(columns), RowSums(columns), Maxima(columns)
    for content in received:
        if isinstance(content, PackedRows):
            focus_sums.add(content)
        else:
            other_sums.add(content.rows._replace(keys=others.add(content.words, content.word_counts[:, None])))
    for rows in other_sums.drain():
        maxima.add(unpack(rows), others.sums.ravel(), windows)

    def pair_rows() -> Batches:
        table = PairRows(focus.words, "window_pairs")
        for entries in map(unpack, focus_sums.drain()):
            maxima.add_both_ways(entries, focus.windows, windows)
            yield from table.groups(focus.wanted(entries, least))

    yield Block(PARTS, 0, writer.write(task_number(), pair_rows()))
    yield from maxima_blocks(maxima)
