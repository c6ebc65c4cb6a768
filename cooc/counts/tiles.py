"""Reads stored pair tables as word ids, for the jobs that go through every pair.

A row group, or tile, covers a narrow range of x. So a task can take a range of x and read just its tiles, of any
number of spans, tables and counts. It then has every row of its pairs, and nothing needs a shuffle.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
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
from cooc.kernels.subjects import labelled, words_in
from cooc.kernels.vocabulary import Vocabulary
from cooc.store.buffers import numbers
from cooc.store.parts import Part, PartReader

Layer = int | None  # a span, POSITIONS, or None for the windows
POSITIONS = 0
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
    """From the footers. With a span, only those that may hold it."""

    def of_part(part: Part) -> list[Tile]:
        with part.open() as reader:
            return [
                Tile(first, last, reader.rows_in(group), part, group)
                for group in reader.groups
                for first, last in [reader.bounds(group, "x") or ("", _AFTER_ALL_WORDS)]
                if reader.rows_in(group) and reader.may_hold(group, "span", span)
            ]

    with ThreadPoolExecutor(8) as pool:
        return [tile for tiles in pool.map(of_part, parts) for tile in tiles]


def word_ranges(tiles: list[Tile], cores: int) -> list[WordRange]:
    """A range for each task, with about as many rows in each."""
    tiles = sorted(tiles, key=lambda tile: tile.first)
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


class RangeReader:
    """Reads a task's range as ids of `words`, which are in alphabetical order.

    Entries of windows have their count in place of documents, and entries of positions their distance.
    """

    def __init__(
        self,
        words: pa.Array,
        vocabulary: Vocabulary | None = None,
        chosen: Array | None = None,
        new_groups: Mapping[str, Array] | None = None,
    ) -> None:
        """Of grouped tables it reads the `chosen` groups, so a pair may have several entries.

        For a merge, `new_groups` has the groups' new numbers for each file, and the keys are labelled.
        """
        self._words, self._vocabulary = words, vocabulary or Vocabulary.of(words)
        self._chosen, self._new_groups = chosen, new_groups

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
        for tile, reader in _opened(task.tiles):
            for layer, entries in self._layers_of(reader, tile):
                if tile.first < task.low or tile.last >= task.high:
                    words = words_in(entries.rows)
                    entries = entries.where((words >= low) & (words < high))
                yield tile, layer, entries

    def _layers_of(self, reader: PartReader, tile: Tile) -> Iterator[tuple[Layer, Entries]]:
        layer = POSITIONS if "distance" in reader.columns else None
        bounds = reader.bounds(tile.group, "span") if "span" in reader.columns else (layer, layer)
        is_mixed = bounds is None or bounds[0] != bounds[1]
        rows = reader.read(tile.group, [name for name in reader.columns if name != "span" or is_mixed])
        x, y = (self._ids(rows[side].chunk(0), tile) for side in "xy")
        stored = {name: numbers(rows[name].chunk(0)) for name in rows.column_names[2:]}
        counts = next(stored[name] for name in ("f_xy", "w_xy", "n") if name in stored)
        distances, groups = stored.get("distance", 0), stored.get("group_id", 0)
        if self._new_groups is not None:
            x = labelled(x, distances, self._new_groups[tile.part.location.uri][groups] if "group_id" in stored else 0)
        entries = Entries(x, y, counts, stored.get("d_xy", stored.get("distance", counts)))
        is_chosen = np.True_ if self._chosen is None else self._chosen[groups]
        if bounds and not is_mixed:
            yield bounds[0], entries.where(is_chosen)
        else:
            spans = stored["span"]
            yield from ((span, entries.where(is_chosen & (spans == span))) for span in np.unique(spans).tolist())

    def _ids(self, words: pa.DictionaryArray, tile: Tile) -> Array:
        known = self._vocabulary.find(words.dictionary)
        if known.min() < 0:
            raise tile.part.damaged("it pairs words that the word table lacks, so one of the two is another count's")
        return renumber(numbers(words.indices), known)

    def _id_from(self, word: str) -> int:
        """The first id whose word is not before this one."""
        return bisect_left(self._words, word, key=lambda scalar: scalar.as_py())


def _opened(tiles: list[Tile]) -> Iterator[tuple[Tile, PartReader]]:
    """A file stays open from its first tile to its last."""
    unread, progress = Counter(tile.part.location.uri for tile in tiles), TaskProgress(len(tiles))
    opened: dict[str, tuple[ExitStack, PartReader]] = {}
    for tile in tiles:
        uri = tile.part.location.uri
        if uri not in opened:
            opened[uri] = (stack := ExitStack()), stack.enter_context(tile.part.open(dictionaries=["x", "y"]))
        yield tile, opened[uri][1]
        progress.advance(1)
        unread[uri] -= 1
        if not unread[uri]:
            opened.pop(uri)[0].close()


def _split(held: list[tuple[Layer, Entries]], bound: int) -> tuple[list[tuple[Layer, Entries]], ...]:
    """The entries whose row is before the bound, and the others."""
    before: list[tuple[Layer, Entries]] = []
    after: list[tuple[Layer, Entries]] = []
    for layer, entries in held:
        is_before = words_in(entries.rows) < bound
        for side, is_on_it in ((before, is_before), (after, ~is_before)):
            if is_on_it.any():
                side.append((layer, entries.where(is_on_it)))
    return before, after
