"""Reads a segment of kept text, and of that only what a question needs. It starts no compiler."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.counts.text.tables import SegmentParts, SegmentTables
from cooc.counts.text.token_bounds import token_bounds
from cooc.errors import CoocError
from cooc.kernels.cutting import cut_documents
from cooc.store.buffers import Array, numbers, values_and_offsets
from cooc.store.parts import Part, PartReader
from cooc.store.tables import TEXT_TABLES
from cooc.text.annotation import PART_SEPARATOR

_HOW_TO_GET = {
    "lemma": "Plain text gets them from `lemma=True` with a `language`. A tagged file gives its own if `tokenizer` is "
    "'tagger', and `lemma_column` says where a vertical file has them.",
    "tag": "They come from tagged files, such as CoNLL-U, if `tokenizer` is 'tagger', and `tag_column` says where a "
    "vertical file has them.",
}


class _InMemory:
    """A table that is read as a file of one row group is."""

    row_groups = range(1)

    def __init__(self, rows: pa.Table) -> None:
        self._rows = rows

    def open(self, dictionaries: Sequence[str] = ()) -> AbstractContextManager["_InMemory"]:
        rows = self._rows
        for name in dictionaries:
            rows = rows.set_column(rows.schema.get_field_index(name), name, rows[name].dictionary_encode())
        return nullcontext(_InMemory(rows))

    def rows_in(self, row_group: int) -> int:
        return len(self._rows)

    def read(self, row_group: int, columns: list[str]) -> pa.Table:
        return self._rows.select(columns).combine_chunks()

    def read_all(self, columns: list[str]) -> pa.Table:
        return self.read(0, columns)

    def bounds(self, row_group: int, column: str) -> None:
        return None


class IndexTest(Protocol):
    """Chooses rows of the index by one of its columns."""

    @property
    def column(self) -> str: ...

    @property
    def values(self) -> frozenset[str] | None:
        """All that it takes, if they can be listed."""

    def rows_among(self, column: pa.Array) -> Array: ...


class Postings(NamedTuple):
    """Some rows of the index, with the positions of one row after those of another."""

    values: pa.Array  # the column that chose them
    rows: Array  # indexes into `values`
    frequencies: Array
    positions: Array


class Document(NamedTuple):
    text: bytes
    starts: Array  # of each token
    ends: Array


class Segment:
    def __init__(self, documents: Part | _InMemory, content: Part | _InMemory, index: Part | _InMemory) -> None:
        self._documents, self._content, self._index = documents, content, index

    @classmethod
    def in_memory(cls, tables: SegmentTables) -> "Segment":
        return cls(*map(_InMemory, tables))

    @cached_property
    def bounds(self) -> Array:
        """The position at which each document starts, and at last the number of tokens."""
        return _bounds_of(numbers(self._column("tokens")))

    @property
    def size(self) -> int:
        return int(self.bounds[-1])

    @cached_property
    def sentence_bounds(self) -> Array:
        return _bounds_of(numbers(self._column("sentence_lengths").flatten()))

    @property
    def groups(self) -> Array:
        return numbers(self._column("group_id"))

    @property
    def numbers(self) -> Array:
        """Each document's number in its file."""
        return numbers(self._column("document"))

    @cached_property
    def sources(self) -> tuple[list[str], Array]:
        """The different files, and for each document an index into them."""
        sources = self._column("source")
        return sources.dictionary.to_pylist(), numbers(sources.indices)

    @cached_property
    def names(self) -> pa.Array:
        return self._column("name")

    def cut_bounds(self, max_tokens: int | None) -> Array:
        """Returns the documents' bounds after cutting every `max_tokens` tokens, as a count does."""
        return cut_documents(self.bounds, max_tokens)

    def postings(self, test: IndexTest) -> Iterator[Postings]:
        with self._index.open() as reader:
            for row_group in _row_groups_for(reader, test):
                values = reader.read(row_group, [test.column]).column(0).chunk(0)
                if values.null_count:
                    raise self._lacks(test.column)
                rows = test.rows_among(values)
                if len(rows):
                    lists = reader.read(row_group, ["positions"]).column(0).chunk(0)
                    yield Postings(values, rows, *_taken(lists, rows))

    def positions(self, test: IndexTest) -> Array:
        """Returns where the tokens stand that pass the test, in ascending order."""
        found = list(self.postings(test))
        positions = np.concatenate([np.empty(0, np.int32), *(some.positions for some in found)])
        if sum(len(some.rows) for some in found) > 1:
            positions.sort()
        return positions

    @cached_property
    def tokens(self) -> Array:
        """For each position, its row of the index."""
        invert = _remembered_tokens if isinstance(self._index, Part) else _tokens_of
        return invert(self._index, self.size)

    def spellings(self, column: str) -> pa.Array:
        """Returns a whole column of the index, which `tokens` points into."""
        read = _remembered_column if isinstance(self._index, Part) else _column_of
        return read(self._index, column)

    def has(self, attribute: str) -> bool:
        """Returns whether every token has a lemma, or a tag."""
        return not self.spellings(attribute).null_count

    def values_of(self, attribute: str) -> set[str]:
        """Returns the different lemmas or tags."""
        if not self.has(attribute):
            raise self._lacks(attribute)
        values = self.spellings(attribute).unique()
        return {part for value in values.to_pylist() for part in value.split(PART_SEPARATOR)}

    def documents(self, wanted: Sequence[int]) -> Iterator[Document]:
        """Yields the text of these documents, which come in ascending order."""
        with self._content.open() as reader:
            firsts = [0, *accumulate(map(reader.rows_in, reader.row_groups))]
            row_group, rows = -1, None
            for document in wanted:
                if rows is None or document >= firsts[row_group + 1]:
                    row_group = bisect_right(firsts, document) - 1
                    rows = reader.read(row_group, ["text", "irregular_starts", "irregular_ends"])
                text, starts, ends = (column[document - firsts[row_group]] for column in rows.columns)
                data = text.as_buffer().to_pybytes()
                yield Document(data, *token_bounds(data, numbers(starts.values), numbers(ends.values)))

    def _lacks(self, attribute: str) -> CoocError:
        """Returns the error that names a file without the attribute. To pass over such a file would lose hits."""
        is_missing = self.spellings(attribute).is_null().to_numpy(zero_copy_only=False)
        document = np.searchsorted(self.bounds, np.argmax(is_missing[self.tokens]), "right") - 1
        sources, source_of = self.sources
        return CoocError(f"The text of {sources[source_of[document]]} has no {attribute}s. {_HOW_TO_GET[attribute]}")

    def _column(self, name: str) -> pa.Array:
        if name in self._usual_columns.column_names:
            return self._usual_columns[name].chunk(0)
        return _column_of(self._documents, name)

    @cached_property
    def _usual_columns(self) -> pa.Table:
        with self._documents.open(dictionaries=["source"]) as reader:
            return reader.read_all(["source", "document", "group_id", "tokens"]).combine_chunks()


def segment_parts(counts: StoredCounts) -> list[SegmentParts]:
    files = zip(*(counts.parts[table] for table in TEXT_TABLES), strict=True)
    return [SegmentParts(*parts) for parts in files if parts[0].rows]


def _bounds_of(lengths: Array) -> Array:
    bounds = np.zeros(len(lengths) + 1, np.int32)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def _row_groups_for(reader: PartReader | _InMemory, test: IndexTest) -> Sequence[int]:
    """Returns the row groups that may pass the test. The index is sorted by word, so words are found by bisection."""
    if test.column != "word" or test.values is None or len(test.values) > len(reader.row_groups):
        return reader.row_groups

    def bounds(row_group: int) -> tuple[str, str]:
        if found := reader.bounds(row_group, "word"):
            return found
        raise LookupError

    found: set[int] = set()
    try:
        for word in test.values:
            first = bisect_left(reader.row_groups, word, key=lambda row_group: bounds(row_group)[1])
            after = bisect_right(reader.row_groups, word, first, key=lambda row_group: bounds(row_group)[0])
            found.update(range(first, after))
    except LookupError:  # Parquet keeps no statistics of a very long word
        return reader.row_groups
    return sorted(found)


def _taken(lists: pa.ListArray, rows: Array) -> tuple[Array, Array]:
    """Returns the lengths of these rows' lists, and all their values."""
    values, offsets = values_and_offsets(lists)
    lengths = np.diff(offsets)
    if rows[-1] - rows[0] == len(rows) - 1:
        return lengths[rows], values[offsets[rows[0]] : offsets[rows[-1] + 1]]
    is_taken = np.zeros(len(lengths), np.bool_)
    is_taken[rows] = True
    return lengths[rows], values[offsets[0] : offsets[-1]][np.repeat(is_taken, lengths)]


def _column_of(table: Part | _InMemory, name: str) -> pa.Array:
    with table.open() as reader:
        return reader.read_all([name]).column(0).combine_chunks()


def _tokens_of(index: Part | _InMemory, size: int) -> Array:
    """Turns the index back into the sequence of tokens, which would take as much space again to store."""
    tokens = np.empty(size, np.int32)
    first = 0
    with index.open() as reader:
        for row_group in reader.row_groups:
            positions, offsets = values_and_offsets(reader.read(row_group, ["positions"]).column(0).chunk(0))
            rows = np.arange(first, first + len(offsets) - 1, dtype=np.int32)
            tokens[positions] = np.repeat(rows, np.diff(offsets))
            first += len(rows)
    return tokens


# For a process that asks many questions. A part's check stands for its content, so an entry cannot go stale.
_remembered_tokens = lru_cache(maxsize=10)(_tokens_of)
_remembered_column = lru_cache(maxsize=20)(_column_of)
