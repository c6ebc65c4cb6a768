"""The words whose pairs are counted, numbered alphabetically, and which of their pairs are wanted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.layout import RowGroupSplitter, WordEncoder
from cooc.kernels.row_keys import distances_in, groups_in, labelled, words_in
from cooc.kernels.rows import Entries
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS

_LABELS = {"distance": distances_in, "group_id": groups_in}


@dataclass(frozen=True)
class PairedVocabulary:
    """A pair is stored once, with x before y in the order of `words`, which is that of their UTF-8 bytes."""

    words: pa.Array
    pairs: Array | None = None  # the listed scope: its pairs of ids, in order
    is_listed: Array | None = None  # the --words scope: which words were listed
    windows: Array = field(default_factory=lambda: np.empty(0, np.int64))  # w of each word, once it is known
    groups: Mapping[Any, int] | None = None  # in a pass that counts groups: the number for each label

    @classmethod
    def of_pairs(cls, pairs: Sequence[tuple[str, str]]) -> "PairedVocabulary":
        terms = sorted({term for pair in pairs for term in pair if term})
        ids = {term: index for index, term in enumerate(terms)}
        distinct = {(min(ids[x], ids[y]), max(ids[x], ids[y])) for x, y in pairs if x and y and x != y}
        return cls(pa.array(terms, pa.large_string()), np.array(sorted(distinct), np.int64).reshape(-1, 2))

    def groups_of(self, chunk: Chunk) -> Array | None:
        """The number of each document's group."""
        if self.groups is None:
            return None
        return np.array([self.groups.get(label, -1) for label in chunk.labels], np.int32)[chunk.groups]

    def wanted(self, entries: Entries, least: int) -> Entries:
        """Of pairs with x before y, those that the scope covers and that were seen often enough."""
        words = words_in(entries.rows)
        if self.is_listed is not None:
            entries = entries.where(self.is_listed[words] | self.is_listed[entries.columns])
        elif self.pairs is not None and words is not entries.rows:  # a pair may have several entries
            is_listed = is_among(pair_keys(words, entries.columns), pair_keys(*self.pairs.T))
            entries = entries.where(is_listed | (words == entries.columns))
        elif self.pairs is not None:
            places, _ = matches(pair_keys(*self.pairs.T), pair_keys(words, entries.columns))
            entries = Entries(*(column[places] for column in entries))
        return entries.where(entries.counts >= least) if least > 1 else entries

    def once_each(self, entries: Entries) -> Entries:
        """Listed words have whole rows, which hold a pair of two of them twice, and half of all pairs y first."""
        if self.is_listed is None:
            return entries
        entries = entries.where((words_in(entries.rows) <= entries.columns) | ~self.is_listed[entries.columns])
        keys, words, partners = entries.rows, words_in(entries.rows), entries.columns
        x, y = np.minimum(words, partners), np.maximum(words, partners)
        if keys is not words:
            x = labelled(x, np.where(x == words, 1, -1) * distances_in(keys), groups_in(keys))
        return entries._replace(rows=x, columns=y)


def pair_keys(x: Array, y: Array) -> Array:
    return x.astype(np.int64) << 32 | y


def matches(sought: Array, ascending: Array) -> tuple[Array, Array]:
    """The places in `ascending` of those keys that it holds, and their places in `sought`."""
    places = np.searchsorted(ascending, sought)
    inside = np.flatnonzero(places < len(ascending))
    found = inside[ascending[places[inside]] == sought[inside]]
    return places[found], found


def is_among(keys: Array, ascending: Array) -> Array:
    are_found = np.zeros(len(keys), np.bool_)
    are_found[matches(keys, ascending)[1]] = True
    return are_found


class PairRows:
    """Spells entries out as row groups of a pair table.

    A run of entries covers a narrow range of x. Cut by ranges of y, each of its row groups covers a narrow range
    of both, so Parquet's statistics lead a reader to one word's partners in either column.
    """

    def __init__(self, words: pa.Array, table: str) -> None:
        self._encoder, self._splitter = WordEncoder(words), RowGroupSplitter(len(words), ROW_GROUP_ROWS)
        encoded = pa.dictionary(pa.int32(), pa.string())
        self._schema = pa.schema([f.with_type(encoded) if f.type == pa.string() else f for f in SCHEMAS[table]])

    def groups(self, entries: Entries, span: int | None = None) -> Iterator[pa.RecordBatch]:
        for keys, y, counts, documents in self._splitter.split(entries):
            columns = {"x": self._encoder.encode(words_in(keys)), "y": self._encoder.encode(y), "d_xy": documents}
            columns |= dict.fromkeys(("f_xy", "w_xy", "n"), counts)
            names = self._schema.names
            columns |= {name: read(keys) for name, read in _LABELS.items() if name in names}
            if "span" in names:
                columns["span"] = np.full(len(y), span)
            yield pa.record_batch([columns[name] for name in names], schema=self._schema)
