"""Reads stored pair tables as word ids, for the jobs that go through every pair.

A row group, or tile, covers a narrow range of x. So a task can take a range of x and read just its tiles, of any
number of spans, tables and counts. It then has every row of its pairs, and nothing needs a shuffle.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.engine.progress import TaskProgress
from cooc.kernels.alignment import Alignment
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import renumber
from cooc.kernels.rows import Entries
from cooc.kernels.vocabulary import Vocabulary
from cooc.store.buffers import numbers
from cooc.store.parts import Part, PartReader

Layer = int | None  # a span, or None for the windows
_TASK_ROWS, _SMALLEST_TASK_ROWS = 40_000_000, 500_000
_ALIGNED_ROWS = 1 << 21
_AFTER_ALL_WORDS = "\U0010ffff" * 1001


class Tile(NamedTuple):
    first: str  # its least x
    last: str
    rows: int
    part: Part
    group: int


class WordRange(NamedTuple):
    """The pairs with low <= x < high."""

    low: str
    high: str
    tiles: list[Tile]


def tiles_of(parts: Sequence[Part], span: int | None = None) -> list[Tile]:
    """From the footers, in the order of x. With a span, only those that may hold it."""

    def of_part(part: Part) -> list[Tile]:
        with part.open() as reader:
            return [
                Tile(first, last, reader.rows_in(group), part, group)
                for group in reader.groups
                for first, last in [reader.bounds(group, "x") or ("", _AFTER_ALL_WORDS)]
                if reader.rows_in(group) and reader.may_hold(group, "span", span)
            ]

    with ThreadPoolExecutor(8) as pool:
        return sorted((tile for tiles in pool.map(of_part, parts) for tile in tiles), key=lambda tile: tile.first)


def word_ranges(tiles: list[Tile], cores: int) -> list[WordRange]:
    """A range for each task, with about as many rows in each."""
    rows_before = [0, *accumulate(tile.rows for tile in tiles)]
    whole_waves = cores * math.ceil(rows_before[-1] / _TASK_ROWS / cores)
    tasks = max(1, min(whole_waves, rows_before[-1] // _SMALLEST_TASK_ROWS))
    cuts = (bisect_right(rows_before, rows_before[-1] * task / tasks) - 1 for task in range(1, tasks))
    lows = sorted({"", *(tiles[cut].first for cut in cuts if cut)})
    ranges = [WordRange(low, high, []) for low, high in zip(lows, [*lows[1:], _AFTER_ALL_WORDS], strict=True)]
    for tile in tiles:
        for touched in ranges[bisect_right(lows, tile.first) - 1 : bisect_right(lows, tile.last)]:
            touched.tiles.append(tile)
    return ranges


def read_tiles(tiles: list[Tile], vocabulary: Vocabulary) -> Iterator[tuple[Tile, Layer, Entries]]:
    """Each tile's rows, with its words as ids in the vocabulary. Window counts stand for the documents too."""
    unread, progress = Counter(tile.part.location.uri for tile in tiles), TaskProgress(len(tiles))
    opened: dict[str, tuple[ExitStack, PartReader]] = {}
    for tile in tiles:
        uri = tile.part.location.uri
        if uri not in opened:
            opened[uri] = (stack := ExitStack()), stack.enter_context(tile.part.open(dictionaries=["x", "y"]))
        for layer, entries in _layers_of(opened[uri][1], tile, vocabulary):
            yield tile, layer, entries
        progress.advance(1)
        unread[uri] -= 1
        if not unread[uri]:
            opened.pop(uri)[0].close()


def _layers_of(reader: PartReader, tile: Tile, vocabulary: Vocabulary) -> Iterator[tuple[Layer, Entries]]:
    has_spans = "span" in reader.columns
    bounds = reader.bounds(tile.group, "span") if has_spans else (None, None)
    is_mixed = bounds is None or bounds[0] != bounds[1]
    names = ["x", "y", *(["f_xy", "d_xy"] if has_spans else ["w_xy"]), *["span"] * is_mixed]
    x, y, *counts = (column.chunk(0) for column in reader.read(tile.group, names).columns)
    ids = [vocabulary.find(side.dictionary) for side in (x, y)]
    if min(known.min() for known in ids) < 0:
        raise tile.part.damaged("it pairs words that the word table lacks, so one of the two is another count's")
    rows, columns = (renumber(numbers(side.indices), known) for side, known in zip((x, y), ids, strict=True))
    entries = Entries(rows, columns, numbers(counts[0]), numbers(counts[has_spans]))
    if bounds and not is_mixed:
        yield bounds[0], entries
    else:
        spans = numbers(counts[-1])
        yield from ((span, entries.where(spans == span)) for span in np.unique(spans).tolist())


class RangeReader:
    """Reads a task's range. `words` are in alphabetical order."""

    def __init__(self, words: pa.Array, vocabulary: Vocabulary | None = None) -> None:
        self._words, self._vocabulary = words, vocabulary or Vocabulary.of(words)

    def entries(self, task: WordRange) -> Iterator[tuple[Layer, Entries]]:
        """Tile by tile."""
        return ((layer, entries) for _, layer, entries in self._within(task) if len(entries.rows))

    def aligned(self, task: WordRange) -> Iterator[Alignment]:
        """A few million rows at a time. Tiles come by x, so all rows before the next one's are complete."""
        held: list[tuple[Layer, Entries]] = []
        fresh = 0
        for tile, layer, entries in self._within(task):
            if fresh >= _ALIGNED_ROWS:
                complete, held = _split(held, self._id_from(tile.first))
                if complete:
                    yield Alignment(complete, len(self._words))
                    fresh = 0
            if len(entries.rows):
                held.append((layer, entries))
                fresh += len(entries.rows)
        if held:
            yield Alignment(held, len(self._words))

    def _within(self, task: WordRange) -> Iterator[tuple[Tile, Layer, Entries]]:
        low, high = self._id_from(task.low), self._id_from(task.high)
        for tile, layer, entries in read_tiles(task.tiles, self._vocabulary):
            if tile.first < task.low or tile.last >= task.high:
                entries = entries.where((entries.rows >= low) & (entries.rows < high))
            yield tile, layer, entries

    def _id_from(self, word: str) -> int:
        """The first id whose word is not before this one."""
        return bisect_left(self._words, word, key=lambda scalar: scalar.as_py())


def _split(held: list[tuple[Layer, Entries]], bound: int) -> tuple[list[tuple[Layer, Entries]], ...]:
    """The entries whose row is before the bound, and the others."""
    before: list[tuple[Layer, Entries]] = []
    after: list[tuple[Layer, Entries]] = []
    for layer, entries in held:
        is_before: Array = entries.rows < bound
        for side, is_on_it in ((before, is_before), (after, ~is_before)):
            if is_on_it.any():
                side.append((layer, entries.where(is_on_it)))
    return before, after
