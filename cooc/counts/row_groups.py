"""Reads stored pair tables as word ids, for the jobs that go through every pair.

A row group covers a narrow range of x. So a task can take a range of x and read just its row groups, of any
number of spans, tables and counts. It then has every row of its pairs, and nothing needs a shuffle.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.engine.progress import TaskProgress
from cooc.engine.task_count import task_count
from cooc.kernels.alignment import Alignment
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import renumber
from cooc.kernels.row_keys import composite_keys, words_in
from cooc.kernels.rows import Entries
from cooc.kernels.vocabulary import Vocabulary
from cooc.limits import MAX_TOKEN_BYTES
from cooc.store.buffers import numbers
from cooc.store.parts import Part, PartReader
from cooc.store.tables import POSITION_PAIRS, SLIDING_WINDOW_PAIRS, PairTable, span_pairs

_TASK_ROWS = 40_000_000
_SMALLEST_TASK_ROWS = 500_000
_ALIGNED_ROWS = 1 << 21
_AFTER_ALL_WORDS = "\U0010ffff" * (MAX_TOKEN_BYTES + 1)
_FOOTER_THREADS = 8

TableEntries = tuple[PairTable, Entries]


class RowGroup(NamedTuple):
    first: str  # its least x
    last: str  # its greatest x
    rows: int
    part: Part
    number: int  # within its file


class WordRange(NamedTuple):
    """The pairs with low <= x < high, and the row groups that may hold some, in the order of their least x."""

    low: str
    high: str
    row_groups: list[RowGroup]


def row_groups_of(parts: Sequence[Part], span: int | None = None) -> list[RowGroup]:
    """Lists the row groups of a table from its footers. With a span, it lists only those that may hold it."""
    with ThreadPoolExecutor(_FOOTER_THREADS) as pool:
        return list(chain.from_iterable(pool.map(partial(_row_groups_in, span=span), parts)))


def _row_groups_in(part: Part, span: int | None) -> list[RowGroup]:
    row_groups = []
    with part.open() as reader:
        for number in reader.row_groups:
            if reader.rows_in(number) and reader.may_hold(number, "span", span):
                first, last = reader.bounds(number, "x") or ("", _AFTER_ALL_WORDS)
                row_groups.append(RowGroup(first, last, reader.rows_in(number), part, number))
    return row_groups


def word_ranges(row_groups: list[RowGroup], cores: int) -> list[WordRange]:
    """Returns a range of x for each task, with about as many rows in each."""
    row_groups = sorted(row_groups, key=lambda row_group: row_group.first)
    lows = _range_starts(row_groups, cores)
    highs = [*lows[1:], _AFTER_ALL_WORDS]
    ranges = [WordRange(low, high, []) for low, high in zip(lows, highs, strict=True)]
    for row_group in row_groups:
        first_range = bisect_right(lows, row_group.first) - 1
        end_range = bisect_right(lows, row_group.last)
        for word_range in ranges[first_range:end_range]:
            word_range.row_groups.append(row_group)
    return ranges


def _range_starts(row_groups: list[RowGroup], cores: int) -> list[str]:
    """Returns the word at which each range starts. The row groups must be in the order of their least x."""
    rows_before = [0, *accumulate(row_group.rows for row_group in row_groups)]
    total = rows_before[-1]
    tasks = task_count(total, cores, _TASK_ROWS, _SMALLEST_TASK_ROWS)
    starts = {""}
    for task in range(1, tasks):
        cut = bisect_right(rows_before, total * task / tasks) - 1
        if cut > 0:
            starts.add(row_groups[cut].first)
    return sorted(starts)


class RangeReader:
    """Reads a task's range as ids of `words`, which are in alphabetical order.

    In place of documents, entries of windows have their count again, and entries of positions their distance.
    """

    def __init__(
        self,
        words: pa.Array,
        vocabulary: Vocabulary | None = None,
        chosen: Array | None = None,
        new_groups: Mapping[str, Array] | None = None,
    ) -> None:
        """Reads of grouped tables only the `chosen` groups, so a pair may have several entries.

        A merge passes `new_groups`, which has the groups' new ids for each file. The entries then have composite
        keys, which keep distances and groups apart.
        """
        self._words = words
        self._vocabulary = vocabulary or Vocabulary.of(words)
        self._chosen = chosen
        self._new_groups = new_groups

    def entries(self, task: WordRange) -> Iterator[TableEntries]:
        """Yields the range's entries, a row group at a time."""
        for _, table, entries in self._within(task):
            if len(entries.rows):
                yield table, entries

    def aligned(self, task: WordRange) -> Iterator[Alignment]:
        """Yields the range's entries a few million at a time, with all entries of a pair in the same alignment."""
        held: list[TableEntries] = []
        new_rows = 0
        for row_group, table, entries in self._within(task):
            if new_rows >= _ALIGNED_ROWS:
                # Row groups come in the order of their least x, so no word before this one's will turn up again.
                complete, held = _split_at_word(held, self._first_id_from(row_group.first))
                if complete:
                    yield Alignment(complete, len(self._words))
                    new_rows = 0
            if len(entries.rows):
                held.append((table, entries))
                new_rows += len(entries.rows)
        if held:
            yield Alignment(held, len(self._words))

    def _within(self, task: WordRange) -> Iterator[tuple[RowGroup, PairTable, Entries]]:
        """Yields each row group of the range, with those of its entries that lie in the range."""
        low, high = self._first_id_from(task.low), self._first_id_from(task.high)
        for row_group, reader in _opened(task.row_groups):
            crosses_an_edge = row_group.first < task.low or row_group.last >= task.high
            for table, entries in self._read(reader, row_group):
                if crosses_an_edge:
                    words = words_in(entries.rows)
                    entries = entries.where((words >= low) & (words < high))
                yield row_group, table, entries

    def _read(self, reader: PartReader, row_group: RowGroup) -> Iterator[TableEntries]:
        """Yields a row group's entries in the chosen groups, apart for each span that it holds."""
        only_span = _only_span(reader, row_group)
        names = list(reader.columns)
        if only_span is not None:
            names.remove("span")
        rows = reader.read(row_group.number, names)
        stored = {name: numbers(rows[name].chunk(0)) for name in names if name not in ("x", "y")}
        entries = self._entries_of(rows, stored, row_group.part)
        is_chosen = np.True_ if self._chosen is None else self._chosen[stored.get("group_id", 0)]

        if only_span is not None:
            yield span_pairs(only_span), entries.where(is_chosen)
        elif "span" in stored:
            for span in np.unique(stored["span"]).tolist():
                yield span_pairs(span), entries.where(is_chosen & (stored["span"] == span))
        elif "distance" in stored:
            yield POSITION_PAIRS, entries.where(is_chosen)
        else:
            yield SLIDING_WINDOW_PAIRS, entries.where(is_chosen)

    def _entries_of(self, rows: pa.Table, stored: dict[str, Array], part: Part) -> Entries:
        """Returns a row group as entries. `stored` has its columns of numbers."""
        x = self._ids(rows["x"].chunk(0), part)
        y = self._ids(rows["y"].chunk(0), part)
        if self._new_groups is not None:
            groups = self._new_groups[part.location.uri][stored["group_id"]] if "group_id" in stored else 0
            x = composite_keys(x, stored.get("distance", 0), groups)
        if "f_xy" in stored:
            return Entries(x, y, stored["f_xy"], stored["d_xy"])
        if "distance" in stored:
            return Entries(x, y, stored["n"], stored["distance"])
        return Entries(x, y, stored["w_xy"], stored["w_xy"])

    def _ids(self, words: pa.DictionaryArray, part: Part) -> Array:
        known = self._vocabulary.find(words.dictionary)
        if known.min() < 0:
            raise part.damaged("it pairs words that the word table lacks, so one of the two is another count's")
        return renumber(numbers(words.indices), known)

    def _first_id_from(self, word: str) -> int:
        """Returns the first id whose word is not before this one."""
        return bisect_left(self._words, word, key=lambda scalar: scalar.as_py())


def _only_span(reader: PartReader, row_group: RowGroup) -> int | None:
    """Returns the span, if the statistics show that all rows have the same. That column then need not be read."""
    if "span" not in reader.columns:
        return None
    bounds = reader.bounds(row_group.number, "span")
    if bounds is None or bounds[0] != bounds[1]:
        return None
    return bounds[0]


def _opened(row_groups: list[RowGroup]) -> Iterator[tuple[RowGroup, PartReader]]:
    """Yields each row group with a reader of its file, which stays open from its first row group to its last."""
    progress = TaskProgress(len(row_groups))
    unread = Counter(row_group.part.location.uri for row_group in row_groups)
    readers: dict[str, PartReader] = {}
    closers: dict[str, ExitStack] = {}
    for row_group in row_groups:
        uri = row_group.part.location.uri
        if uri not in readers:
            closers[uri] = ExitStack()
            readers[uri] = closers[uri].enter_context(row_group.part.open(dictionaries=["x", "y"]))
        yield row_group, readers[uri]
        progress.advance(1)
        unread[uri] -= 1
        if unread[uri] == 0:
            del readers[uri]
            closers.pop(uri).close()


def _split_at_word(held: list[TableEntries], word_id: int) -> tuple[list[TableEntries], list[TableEntries]]:
    """Returns the entries whose x comes before the word, and the others."""
    before, others = [], []
    for table, entries in held:
        is_before = words_in(entries.rows) < word_id
        if is_before.any():
            before.append((table, entries.where(is_before)))
        if not is_before.all():
            others.append((table, entries.where(~is_before)))
    return before, others
