"""Reads one task's range of stored pair tables as word ids."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack

import numpy as np
import pyarrow as pa

from cooc.counts.row_groups import RowGroup, WordRange
from cooc.engine.progress import TaskProgress
from cooc.kernels.alignment import Alignment
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import renumber
from cooc.kernels.row_keys import composite_keys, words_in
from cooc.kernels.rows import Entries
from cooc.kernels.vocabulary import Vocabulary
from cooc.measures.window import CollocationWindow
from cooc.store.buffers import numbers
from cooc.store.parts import Part, PartReader
from cooc.store.tables import POSITION_PAIRS, SLIDING_WINDOW_PAIRS, PairTable, span_pairs

_ALIGNED_ROWS = 1 << 21

TableEntries = tuple[PairTable, Entries]


class RangeReader:
    """Reads a task's range as ids of `words`, which are in alphabetical order.

    In place of documents, entries of windows have their count again, and entries of positions their distance.
    """

    def __init__(
        self,
        words: pa.Array,
        vocabulary: Vocabulary | None = None,
        subcorpora: Array | Mapping[str, Array] | None = None,
        keyed_by: Collection[str] = (),
        window: CollocationWindow | None = None,
    ) -> None:
        """`subcorpora` has a number for each group of a grouped table, or -1 to leave it out. A pair then has an entry
        for each of its groups. Where the files come from several counts, it has those numbers for each file's URI.

        `keyed_by` may name "distance" and "subcorpus", which then go into composite keys. Subcorpora that are not in
        the keys come as tables of their own. With a `window`, the distances that lie beyond it are left out.
        """
        self._words = words
        self._vocabulary = vocabulary or Vocabulary.of(words)
        self._subcorpora = subcorpora
        self._keyed_by = keyed_by
        self._farthest = max(window.left, window.right) if window else None

    def entries(self, task: WordRange, least_count: int = 1) -> Iterator[TableEntries]:
        """Yields the range's entries, a row group at a time. Lower counts go before any work is spent on them."""
        for _, table, entries in self._within(task, least_count):
            if len(entries.rows):
                yield table, entries

    def aligned(self, task: WordRange) -> Iterator[Alignment]:
        """Yields the range's entries a few million at a time, with all entries of a pair in the same alignment."""
        held: list[TableEntries] = []
        new_rows = 0
        for row_group, table, entries in self._within(task, least_count=1):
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

    def _within(self, task: WordRange, least_count: int) -> Iterator[tuple[RowGroup, PairTable, Entries]]:
        """Yields each row group of the range, with those of its entries that lie in the range."""
        low, high = self._first_id_from(task.low), self._first_id_from(task.high)
        for row_group, reader in _opened(list(filter(self._may_be_wanted, task.row_groups))):
            crosses_an_edge = row_group.first < task.low or row_group.last >= task.high
            for table, entries in self._read(reader, row_group, least_count):
                if crosses_an_edge:
                    words = words_in(entries.rows)
                    entries = entries.where((words >= low) & (words < high))
                yield row_group, table, entries

    def _subcorpora_in(self, part: Part) -> Array | None:
        return self._subcorpora.get(part.location.uri) if isinstance(self._subcorpora, Mapping) else self._subcorpora

    def _may_be_wanted(self, row_group: RowGroup) -> bool:
        subcorpora = self._subcorpora_in(row_group.part)
        return subcorpora is None or subcorpora[row_group.groups].max() >= 0

    def _read(self, reader: PartReader, row_group: RowGroup, least_count: int) -> Iterator[TableEntries]:
        """Yields the wanted entries of a row group, apart for each span that it holds."""
        if least_count > 1 and not reader.may_reach(row_group.number, _count_column(reader.columns), least_count):
            return
        only_span = _only_span(reader, row_group)
        names = list(reader.columns)
        if only_span is not None:
            names.remove("span")
        rows = reader.read(row_group.number, names)
        stored = {name: _numbers_in(rows[name].chunk(0)) for name in names}
        if least_count > 1 and (counts := stored[_count_column(stored)]).min() < least_count:
            frequent = np.flatnonzero(counts >= least_count)
            stored = {name: values.take(frequent) for name, values in stored.items()}
        of_group = self._subcorpora_in(row_group.part)
        subcorpora = np.int64(0) if of_group is None else of_group.take(stored["group_id"])
        entries = self._entries_of(rows, stored, subcorpora, row_group.part)

        if of_group is None or "subcorpus" in self._keyed_by:
            rows_of_subcorpus = {0: subcorpora >= 0}
        else:
            rows_of_subcorpus = {number: subcorpora == number for number in range(of_group.max() + 1)}
        for table, is_in_table in self._tables_in(stored, only_span):
            for number, is_in_subcorpus in rows_of_subcorpus.items():
                yield table._replace(subcorpus=number), entries.where(is_in_table & is_in_subcorpus)

    def _tables_in(self, stored: dict[str, Array], only_span: int | None) -> list[tuple[PairTable, Array | np.bool_]]:
        """Returns the tables that a row group has rows of, each with which of the rows are its own and are wanted."""
        if only_span is not None:
            return [(span_pairs(only_span), np.True_)]
        if "span" in stored:
            return [(span_pairs(span), stored["span"] == span) for span in np.unique(stored["span"]).tolist()]
        if "distance" not in stored:
            return [(SLIDING_WINDOW_PAIRS, np.True_)]
        return [(POSITION_PAIRS, np.True_ if self._farthest is None else np.abs(stored["distance"]) <= self._farthest)]

    def _entries_of(
        self, rows: pa.Table, stored: dict[str, Array], subcorpora: Array | np.int64, part: Part
    ) -> Entries:
        """Returns a row group as entries. `stored` has the wanted rows' numbers, and the codes of their words."""
        x, y = (self._ids(rows[side].chunk(0).dictionary, stored[side], subcorpora >= 0, part) for side in ("x", "y"))
        if self._keyed_by:
            distances = stored.get("distance", 0) if "distance" in self._keyed_by else 0
            x = composite_keys(x, distances, subcorpora if "subcorpus" in self._keyed_by else 0)
        counts = stored[_count_column(stored)]
        return Entries(x, y, counts, stored.get("d_xy", stored.get("distance", counts)))

    def _ids(self, dictionary: pa.Array, codes: Array, is_wanted: Array | np.bool_, part: Part) -> Array:
        """Returns each row's id. A word may be unknown only in the rows of groups that are left out."""
        known = self._vocabulary.find(dictionary)
        ids = renumber(codes, known)
        if known.min() < 0 and ((ids < 0) & is_wanted).any():
            raise part.damaged("it pairs words that the word table lacks, so one of the two is another count's")
        return ids

    def _first_id_from(self, word: str) -> int:
        """Returns the first id whose word is not before this one."""
        return bisect_left(self._words, word, key=lambda scalar: scalar.as_py())


def _numbers_in(column: pa.Array) -> Array:
    """Returns a column's integers, or for words their places in its dictionary."""
    return numbers(column.indices if isinstance(column, pa.DictionaryArray) else column)


def _count_column(columns: Collection[str]) -> str:
    return next(name for name in ("f_xy", "n", "w_xy") if name in columns)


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
        count = np.count_nonzero(is_before)
        if is_before[:count].all():  # as in most row groups, and then nothing need be copied
            earlier = Entries(*(field[:count] for field in entries))
            later = Entries(*(field[count:] for field in entries))
        else:
            earlier, later = entries.where(is_before), entries.where(~is_before)
        if len(earlier.rows):
            before.append((table, earlier))
        if len(later.rows):
            others.append((table, later))
    return before, others
