"""Reads stored pair tables as word ids, for the jobs that go through every pair.

A row group covers a narrow range of x. So a task can take a range of x and read just its row groups, of any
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
from cooc.kernels.row_keys import labelled, words_in
from cooc.kernels.rows import Entries
from cooc.kernels.vocabulary import Vocabulary
from cooc.store.buffers import numbers
from cooc.store.parts import Part, PartReader
from cooc.store.tables import POSITION_PAIRS, WINDOW_PAIRS, PairTable, span_pairs

_TASK_ROWS, _SMALLEST_TASK_ROWS = 40_000_000, 500_000
_ALIGNED_ROWS = 1 << 21
_AFTER_ALL_WORDS = "\U0010ffff" * 1001


class RowGroup(NamedTuple):
    first: str  # its least x
    last: str
    rows: int
    part: Part
    number: int  # within its file


class WordRange(NamedTuple):
    """The pairs with low <= x < high."""

    low: str
    high: str
    row_groups: list[RowGroup]


def row_groups_of(parts: Sequence[Part], span: int | None = None) -> list[RowGroup]:
    """From the footers. With a span, only those that may hold it."""

    def of_part(part: Part) -> list[RowGroup]:
        with part.open() as reader:
            return [
                RowGroup(first, last, reader.rows_in(number), part, number)
                for number in reader.row_groups
                for first, last in [reader.bounds(number, "x") or ("", _AFTER_ALL_WORDS)]
                if reader.rows_in(number) and reader.may_hold(number, "span", span)
            ]

    with ThreadPoolExecutor(8) as pool:
        return [row_group for row_groups in pool.map(of_part, parts) for row_group in row_groups]


def word_ranges(row_groups: list[RowGroup], cores: int) -> list[WordRange]:
    """A range for each task, with about as many rows in each."""
    row_groups = sorted(row_groups, key=lambda row_group: row_group.first)
    rows_before = [0, *accumulate(row_group.rows for row_group in row_groups)]
    whole_waves = cores * math.ceil(rows_before[-1] / _TASK_ROWS / cores)
    tasks = max(1, min(whole_waves, rows_before[-1] // _SMALLEST_TASK_ROWS))
    cuts = (bisect_right(rows_before, rows_before[-1] * task / tasks) - 1 for task in range(1, tasks))
    lows = sorted({"", *(row_groups[cut].first for cut in cuts if cut)})
    ranges = [WordRange(low, high, []) for low, high in zip(lows, [*lows[1:], _AFTER_ALL_WORDS], strict=True)]
    for row_group in row_groups:
        for touched in ranges[bisect_right(lows, row_group.first) - 1 : bisect_right(lows, row_group.last)]:
            touched.row_groups.append(row_group)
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

    def entries(self, task: WordRange) -> Iterator[tuple[PairTable, Entries]]:
        """RowGroup by row_group."""
        return ((table, entries) for _, table, entries in self._within(task) if len(entries.rows))

    def aligned(self, task: WordRange) -> Iterator[Alignment]:
        """A few million rows at a time. row groups come by x, so all rows before the next one's are complete."""
        held: list[tuple[PairTable, Entries]] = []
        fresh = 0
        for row_group, table, entries in self._within(task):
            if fresh >= _ALIGNED_ROWS:
                complete, held = _split(held, self._id_from(row_group.first))
                if complete:
                    yield Alignment(complete, len(self._words))
                    fresh = 0
            if len(entries.rows):
                held.append((table, entries))
                fresh += len(entries.rows)
        if held:
            yield Alignment(held, len(self._words))

    def _within(self, task: WordRange) -> Iterator[tuple[RowGroup, PairTable, Entries]]:
        low, high = self._id_from(task.low), self._id_from(task.high)
        for row_group, reader in _opened(task.row_groups):
            for table, entries in self._tables_in(reader, row_group):
                if row_group.first < task.low or row_group.last >= task.high:
                    words = words_in(entries.rows)
                    entries = entries.where((words >= low) & (words < high))
                yield row_group, table, entries

    def _tables_in(self, reader: PartReader, row_group: RowGroup) -> Iterator[tuple[PairTable, Entries]]:
        spans = reader.bounds(row_group.number, "span") if "span" in reader.columns else None
        has_one_span = spans is not None and spans[0] == spans[1]
        rows = reader.read(row_group.number, [name for name in reader.columns if name != "span" or not has_one_span])
        x, y = (self._ids(rows[side].chunk(0), row_group) for side in "xy")
        stored = {name: numbers(rows[name].chunk(0)) for name in rows.column_names[2:]}
        counts = next(stored[name] for name in ("f_xy", "w_xy", "n") if name in stored)
        distances, groups = stored.get("distance", 0), stored.get("group_id", 0)
        if self._new_groups is not None:
            x = labelled(
                x, distances, self._new_groups[row_group.part.location.uri][groups] if "group_id" in stored else 0
            )
        entries = Entries(x, y, counts, stored.get("d_xy", stored.get("distance", counts)))
        is_chosen = np.True_ if self._chosen is None else self._chosen[groups]
        if "span" not in reader.columns:
            yield POSITION_PAIRS if "distance" in stored else WINDOW_PAIRS, entries.where(is_chosen)
        elif spans and has_one_span:
            yield span_pairs(spans[0]), entries.where(is_chosen)
        else:
            for span in np.unique(stored["span"]).tolist():
                yield span_pairs(span), entries.where(is_chosen & (stored["span"] == span))

    def _ids(self, words: pa.DictionaryArray, row_group: RowGroup) -> Array:
        known = self._vocabulary.find(words.dictionary)
        if known.min() < 0:
            raise row_group.part.damaged(
                "it pairs words that the word table lacks, so one of the two is another count's"
            )
        return renumber(numbers(words.indices), known)

    def _id_from(self, word: str) -> int:
        """The first id whose word is not before this one."""
        return bisect_left(self._words, word, key=lambda scalar: scalar.as_py())


def _opened(row_groups: list[RowGroup]) -> Iterator[tuple[RowGroup, PartReader]]:
    """A file stays open from its first row group to its last."""
    unread, progress = Counter(row_group.part.location.uri for row_group in row_groups), TaskProgress(len(row_groups))
    opened: dict[str, tuple[ExitStack, PartReader]] = {}
    for row_group in row_groups:
        uri = row_group.part.location.uri
        if uri not in opened:
            opened[uri] = (stack := ExitStack()), stack.enter_context(row_group.part.open(dictionaries=["x", "y"]))
        yield row_group, opened[uri][1]
        progress.advance(1)
        unread[uri] -= 1
        if not unread[uri]:
            opened.pop(uri)[0].close()


def _split(held: list[tuple[PairTable, Entries]], bound: int) -> tuple[list[tuple[PairTable, Entries]], ...]:
    """The entries whose row is before the bound, and the others."""
    before: list[tuple[PairTable, Entries]] = []
    after: list[tuple[PairTable, Entries]] = []
    for table, entries in held:
        is_before = words_in(entries.rows) < bound
        for side, is_on_it in ((before, is_before), (after, ~is_before)):
            if is_on_it.any():
                side.append((table, entries.where(is_on_it)))
    return before, after
