"""The window tables: counting the kept chunks, and adding up the rows that `cooc.scan.windows` makes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from cooc.counts.paired import PairedVocabulary, PairRows
from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import TaskProgress, task_number
from cooc.jobs.count.maxima import maxima_blocks
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, renumber
from cooc.kernels.maxima import Maxima
from cooc.kernels.row_keys import RowKeys
from cooc.kernels.rows import PackedRows, unpack
from cooc.kernels.sums import RowSums
from cooc.kernels.vocabulary import Vocabulary
from cooc.kernels.windows import Windows
from cooc.scan.windows import WINDOW_ROWS, OtherRows, WindowRows
from cooc.scan.words import WordSums
from cooc.store.draft import PartWriter

PARTS = "parts"


def window_blocks(
    paired: PairedVocabulary, kind: tuple[int, str], bounds: Array, tokens: float, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    rows, progress = WindowRows(paired, bounds), TaskProgress(tokens)
    for chunk in chunks:
        yield from rows.blocks(chunk, Windows(chunk, *kind))
        progress.advance(len(chunk.tokens))


def group_window_blocks(
    paired: PairedVocabulary, kind: tuple[int, str], bounds: Array, tokens: float, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    """Groups have no maxima, so only the paired words need rows."""
    vocabulary, progress = Vocabulary.of(paired.words), TaskProgress(tokens)
    for chunk in chunks:
        words = renumber(chunk.tokens, vocabulary.find(chunk.words))
        subjects = RowKeys.of(words, len(vocabulary), chunk.documents, paired.groups_of(chunk))
        windows = Windows(replace(chunk, tokens=subjects.tokens, words=paired.words.take(subjects.words)), *kind)
        counter = windows.counter(subjects.words, len(vocabulary))
        for bucket, (first, end) in enumerate(pairwise(bounds)):
            for rows in counter.rows(subjects.between(first, end), later_only=True):
                yield Block(WINDOW_ROWS, bucket, (None, rows._replace(keys=subjects.keys(rows.keys))))
        progress.advance(len(chunk.tokens))


def add_up_windows(
    paired: PairedVocabulary, least: int, windows: int, writer: PartWriter, received: Iterator[PackedRows | OtherRows]
) -> Iterator[Block]:
    """Sums a bucket's rows once, for both its part of the pair table and its candidates for the maxima."""
    columns, others = len(paired.words), WordSums(1)
    focus_sums, other_sums, maxima = RowSums(columns), RowSums(columns), Maxima(columns)
    for content in received:
        if isinstance(content, PackedRows):
            focus_sums.add(content)
        else:
            other_sums.add(content.rows._replace(keys=others.add(content.words, content.word_counts[:, None])))
    for rows in other_sums.drain():
        maxima.add(unpack(rows), others.sums.ravel(), windows)

    def pair_rows() -> Batches:
        table = PairRows(paired.words, "window_pairs")
        for entries in map(unpack, focus_sums.drain()):
            maxima.add_both_ways(entries, paired.windows, windows)
            yield from table.groups(paired.wanted(entries, least))

    yield Block(PARTS, 0, writer.write(task_number(), pair_rows()))
    yield from maxima_blocks(maxima)
