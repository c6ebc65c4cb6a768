"""The words whose pairs are counted, numbered alphabetically, and which of their pairs are wanted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array
from cooc.kernels.layout import WordEncoder, tiles
from cooc.kernels.rows import Entries
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS


@dataclass(frozen=True)
class Focus:
    """A pair is stored once, with x before y in the order of `words`, which is that of their UTF-8 bytes."""

    words: pa.Array
    pairs: Array | None = None  # the listed scope: its pairs of ids, in order
    is_listed: Array | None = None  # the --words scope: which words were listed
    windows: Array = field(default_factory=lambda: np.empty(0, np.int64))  # w of each word, once it is known

    @classmethod
    def of_pairs(cls, pairs: Sequence[tuple[str, str]]) -> "Focus":
        terms = sorted({term for pair in pairs for term in pair if term})
        ids = {term: index for index, term in enumerate(terms)}
        distinct = {(min(ids[x], ids[y]), max(ids[x], ids[y])) for x, y in pairs if x and y and x != y}
        return cls(pa.array(terms, pa.large_string()), np.array(sorted(distinct), np.int64).reshape(-1, 2))

    def wanted(self, entries: Entries, least: int) -> Entries:
        """Of pairs with x before y, those that the scope covers and that were seen often enough."""
        if self.is_listed is not None:
            entries = entries.where(self.is_listed[entries.rows] | self.is_listed[entries.columns])
        elif self.pairs is not None:
            keys = self.pairs[:, 0] << 32 | self.pairs[:, 1]
            places = _places_of(keys, entries.rows.astype(np.int64) << 32 | entries.columns)
            entries = Entries(*(column[places] for column in entries))
        return entries.where(entries.counts >= least) if least > 1 else entries

    def once_each(self, entries: Entries) -> Entries:
        """Listed words have whole rows, which hold a pair of two of them twice, and half of all pairs y first."""
        if self.is_listed is None:
            return entries
        rows, columns, *_ = entries = entries.where((entries.rows < entries.columns) | ~self.is_listed[entries.columns])
        return entries._replace(rows=np.minimum(rows, columns), columns=np.maximum(rows, columns))


def _places_of(sought: Array, ascending: Array) -> Array:
    places = np.searchsorted(ascending, sought)
    inside = places < len(ascending)
    return places[inside][ascending[places[inside]] == sought[inside]]


class PairRows:
    """Spells entries out as row groups of a pair table.

    A run of entries covers a narrow range of x. Cut by ranges of y, each of its row groups covers a narrow range
    of both, so Parquet's statistics lead a reader to one word's partners in either column.
    """

    def __init__(self, words: pa.Array, table: str) -> None:
        self._encoder, self._words = WordEncoder(words), len(words)
        encoded = pa.dictionary(pa.int32(), pa.string())
        self._schema = pa.schema([f.with_type(encoded) if f.type == pa.string() else f for f in SCHEMAS[table]])

    def groups(self, entries: Entries, span: int | None = None) -> Iterator[pa.RecordBatch]:
        for x, y, counts, documents in tiles(entries, self._words, ROW_GROUP_ROWS):
            numbers = [counts] if span is None else [np.full(len(x), span), counts, documents]
            yield pa.record_batch([self._encoder.encode(x), self._encoder.encode(y), *numbers], schema=self._schema)
