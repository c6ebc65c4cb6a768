"""The words whose pairs are counted, numbered alphabetically, and which of their pairs are wanted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from cooc.counts.pair_keys import pair_keys
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.layout import RowGroupSplitter, WordEncoder
from cooc.kernels.row_keys import are_composite, composite_keys, distances_in, groups_in, words_in
from cooc.kernels.rows import Entries
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS


@dataclass(frozen=True)
class PairedVocabulary:
    """A pair is stored once, with x before y in the order of `words`, which is that of their UTF-8 bytes.

    With neither `pairs` nor `is_listed`, all pairs are wanted.
    """

    words: pa.Array
    pairs: Array | None = None  # where pairs are listed: their ids, in ascending order
    is_listed: Array | None = None  # where words are listed: whether each word is one of them
    group_ids: Mapping[Any, int] | None = None  # in a pass that counts groups: the id for each group's field values

    @classmethod
    def of_pairs(cls, pairs: Sequence[tuple[str, str]]) -> "PairedVocabulary":
        """Numbers the terms of listed pairs. An empty term is left out, and so is the pair of a term with itself."""
        terms = sorted({term for pair in pairs for term in pair if term})
        ids = {term: index for index, term in enumerate(terms)}
        distinct = set()
        for x, y in pairs:
            if x and y and x != y:
                distinct.add((min(ids[x], ids[y]), max(ids[x], ids[y])))
        return cls(pa.array(terms, pa.large_string()), np.array(sorted(distinct), np.int64).reshape(-1, 2))

    @property
    def group_count(self) -> int:
        """How many groups this pass counts apart. Without groups, the corpus is the only one."""
        return len(self.group_ids) if self.group_ids else 1

    def groups_of(self, chunk: Chunk) -> Array | None:
        """Returns the id of each document's group, or None if this pass counts no groups."""
        if self.group_ids is None:
            return None
        ids = np.array([self.group_ids.get(values, -1) for values in chunk.group_values], np.int32)
        return ids[chunk.groups]

    def wanted(self, entries: Entries, min_pair_count: int) -> Entries:
        """Returns the entries that the scope covers and that were seen often enough. x must not come after y."""
        if self.is_listed is not None:
            entries = entries.where(self.is_listed[words_in(entries.rows)] | self.is_listed[entries.columns])
        elif self.pairs is not None:
            entries = _of_listed_pairs(entries, pair_keys(*self.pairs.T))
        if min_pair_count > 1:
            entries = entries.where(entries.counts >= min_pair_count)
        return entries

    def once_each(self, entries: Entries) -> Entries:
        """Returns the entries with each pair once, and with x before y.

        Only the rows of listed words need this. They hold the earlier words as well as the later ones, so a pair of
        two listed words stands in both of their rows.
        """
        if self.is_listed is None:
            return entries
        is_repeat = (words_in(entries.rows) > entries.columns) & self.is_listed[entries.columns]
        entries = entries.where(~is_repeat)
        words = words_in(entries.rows)
        x = np.minimum(words, entries.columns)
        y = np.maximum(words, entries.columns)
        if are_composite(entries.rows):
            signs = np.where(x == words, 1, -1)  # a distance is measured from x
            x = composite_keys(x, signs * distances_in(entries.rows), groups_in(entries.rows))
        return entries._replace(rows=x, columns=y)


def _of_listed_pairs(entries: Entries, listed_keys: Array) -> Entries:
    """Returns the entries of the listed pairs, and any that positions have for a word with itself."""
    words = words_in(entries.rows)
    keys = pair_keys(words, entries.columns)
    if are_composite(entries.rows):  # a pair then has an entry for each distance and group, in no order of pairs
        return entries.where(is_among(keys, listed_keys) | (words == entries.columns))
    places, _ = matches(listed_keys, keys)  # the listed pairs are the fewer, so it is they that are searched for
    return Entries(*(field[places] for field in entries))


def matches(sought: Array, ascending: Array) -> tuple[Array, Array]:
    """Finds the keys that both arrays hold. Returns their places in `ascending`, and their places in `sought`."""
    places = np.searchsorted(ascending, sought)
    inside = np.flatnonzero(places < len(ascending))
    found = inside[ascending[places[inside]] == sought[inside]]
    return places[found], found


def is_among(keys: Array, ascending: Array) -> Array:
    """Returns for each key whether `ascending` holds it."""
    _, found = matches(keys, ascending)
    are_found = np.zeros(len(keys), np.bool_)
    are_found[found] = True
    return are_found


class PairTableEncoder:
    """Spells entries out as row groups of a pair table.

    The entries of one call cover a narrow range of x. They are cut by ranges of y, so each row group covers a narrow
    range of both, and Parquet's statistics lead a reader to one word's partners in either column.
    """

    def __init__(self, words: pa.Array, table: str) -> None:
        self._encoder = WordEncoder(words)
        self._splitter = RowGroupSplitter(len(words), ROW_GROUP_ROWS)
        encoded = pa.dictionary(pa.int32(), pa.string())
        x, y, *numbers = SCHEMAS[table]
        self._schema = pa.schema([x.with_type(encoded), y.with_type(encoded), *numbers])

    def row_groups(self, entries: Entries, span: int | None = None) -> Iterator[pa.RecordBatch]:
        """Yields the entries as row groups. Only the span tables need `span`."""
        for row_group in self._splitter.split(entries):
            columns = [self._column(name, row_group, span) for name in self._schema.names]
            yield pa.record_batch(columns, schema=self._schema)

    def _column(self, name: str, entries: Entries, span: int | None) -> pa.Array | Array:
        match name:
            case "x":
                return self._encoder.encode(words_in(entries.rows))
            case "y":
                return self._encoder.encode(entries.columns)
            case "span":
                return np.full(len(entries.rows), span)
            case "distance":
                return distances_in(entries.rows)
            case "group_id":
                return groups_in(entries.rows)
            case "d_xy":
                return entries.documents
            case _:  # f_xy, w_xy or n
                return entries.counts
