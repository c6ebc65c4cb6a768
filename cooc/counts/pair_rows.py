"""Finds some words' rows in a stored table of pairs, reading only the row groups whose statistics allow it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.counts.pair_keys import pair_keys
from cooc.counts.word_rows import FEW_WORDS, Columns, concatenated
from cooc.store.buffers import Array, numbers, positions_of, strings_at
from cooc.store.parts import READING_THREADS, Part, PartReader

_OTHER_SIDE = {"x": "y", "y": "x"}


class WordNumbers(dict[str, int]):
    """Numbers the words of one look-up as they turn up."""

    def numbers_of(self, words: Iterable[str]) -> Array:
        return np.array([self.setdefault(word, len(self)) for word in words], np.int64)


class SoughtWords:
    """Words, each with the number under which its rows are wanted. Several may share a number."""

    def __init__(self, numbered: Mapping[str, int]) -> None:
        self._numbered = numbered
        self._ordered = sorted(numbered)

    def may_be_in(self, reader: PartReader, row_group: int, column: str) -> bool:
        bounds = reader.bounds(row_group, column)
        if bounds is None:
            return True
        first = bisect_left(self._ordered, bounds[0])
        return first < len(self._ordered) and self._ordered[first] <= bounds[1]

    def numbers_in(self, dictionary: pa.Array, bounds: tuple[str, str] | None = None) -> Array:
        """Returns each word's number, or -1 if it is not sought. `bounds` are the least and the greatest of them."""
        first, end = 0, len(self._ordered)
        if bounds:
            first, end = bisect_left(self._ordered, bounds[0]), bisect_right(self._ordered, bounds[1])
        if end - first > FEW_WORDS:
            return np.array([self._numbered.get(word, -1) for word in dictionary.to_pylist()], np.int64)
        found = np.full(len(dictionary), -1)
        for word in self._ordered[first:end]:
            found[positions_of(word, dictionary)] = self._numbered[word]
        return found


class _RowGroup:
    """Reads each column when it is first needed, and once for both sides of the pairs."""

    def __init__(self, reader: PartReader, number: int) -> None:
        self._reader, self._number = reader, number
        self._columns: dict[str, pa.Array] = {}
        self._numbers: dict[tuple[SoughtWords, str], Array] = {}
        self.count_columns = reader.columns[2:]

    def read(self, names: list[str]) -> list[pa.Array]:
        """Reads those that are new in one call, since threads lose time at each return to Python."""
        if unread := [name for name in names if name not in self._columns]:
            rows = self._reader.read(self._number, unread)
            self._columns |= {name: rows[name].chunk(0) for name in unread}
        return [self._columns[name] for name in names]

    def numbers_of(self, words: SoughtWords, side: str) -> Array:
        """Returns the number of each word in that column's dictionary, or -1."""
        if (words, side) not in self._numbers:
            (column,) = self.read([side])
            self._numbers[words, side] = words.numbers_in(column.dictionary, self._reader.bounds(self._number, side))
        return self._numbers[words, side]


class _Found(NamedTuple):
    rows: Columns
    partners: list[str] | None  # the words that the column y indexes, unless it holds their numbers already


@dataclass(frozen=True)
class PairSearch:
    """Finds the rows that hold one of `words`. Each other field narrows them down."""

    words: SoughtWords
    partners: SoughtWords | None = None
    pairs: Array | None = None  # with `partners`: the keys of the wanted pairs, in ascending order
    span: int | None = None
    chosen: Array | None = None  # for each group

    def rows_in(self, table: list[Part], names: WordNumbers) -> Columns:
        """Returns the rows with the sought word as x, and distances from its side. x and y are numbers of `names`."""
        with ThreadPoolExecutor(READING_THREADS) as pool:
            # A word has most work in the last file that holds it, where it stands as x. So that should start first.
            last_to_first = list(pool.map(self._search_part, reversed(table)))
        found = [some for in_part in reversed(last_to_first) for some in in_part]
        for rows, partners in found:
            if partners is not None:
                rows["y"] = names.numbers_of(partners)[rows["y"]]
        return concatenated([some.rows for some in found])

    def _search_part(self, part: Part) -> list[_Found]:
        """Returns the matching rows of one file. A pair is stored once, so the word may stand in either column."""
        found = []
        with part.open(dictionaries=["x", "y"]) as reader:
            for row_group in reader.row_groups:
                if sides := [side for side in _OTHER_SIDE if self._may_be_in(reader, row_group, side)]:
                    stored = _RowGroup(reader, row_group)
                    found += [self._search_row_group(stored, side, may_be_x="x" in sides) for side in sides]
        return found

    def _may_be_in(self, reader: PartReader, row_group: int, side: str) -> bool:
        return (
            self.words.may_be_in(reader, row_group, side)
            and (self.partners is None or self.partners.may_be_in(reader, row_group, _OTHER_SIDE[side]))
            and reader.rows_in(row_group) > 0
            and reader.may_hold(row_group, "span", self.span)
            and (self.chosen is None or bool(self.chosen[reader.group_ids(row_group)].any()))
        )

    def _search_row_group(self, stored: _RowGroup, side: str, may_be_x: bool) -> _Found:
        """Reads the other columns only if a word stands on that side."""
        other_side = _OTHER_SIDE[side]
        (own_words,) = stored.read([side])
        number_of_code = stored.numbers_of(self.words, side)
        places = _places_of(number_of_code >= 0, numbers(own_words.indices))
        if not len(places):
            return _Found({}, None)
        other_words, *counts = stored.read([other_side, *stored.count_columns])
        y = numbers(other_words.indices)[places]
        if self.partners:
            y = stored.numbers_of(self.partners, other_side)[y]
            places, y = places[y >= 0], y[y >= 0]
        rows = {"x": number_of_code[numbers(own_words.indices)[places]], "y": y}
        rows |= {name: numbers(column)[places] for name, column in zip(stored.count_columns, counts, strict=True)}

        is_wanted = self._are_wanted(rows)
        if side == "y" and "distance" in rows:
            rows["distance"] = -rows["distance"]
            if may_be_x:  # a word with itself was found under x already
                is_wanted &= ~_are_same_word(own_words, other_words, places)
        rows = {name: values[is_wanted] for name, values in rows.items()}
        if self.partners:
            return _Found(rows, None)
        used, rows["y"] = np.unique(rows["y"], return_inverse=True)
        return _Found(rows, strings_at(other_words.dictionary, used))

    def _are_wanted(self, rows: Columns) -> Array:
        is_wanted = np.ones(len(rows["y"]), np.bool_)
        if self.span is not None:
            is_wanted &= rows["span"] == self.span
        if self.chosen is not None:
            is_wanted &= self.chosen[rows["group_id"]]
        if self.pairs is not None:
            keys = pair_keys(rows["x"], rows["y"])
            is_wanted &= self.pairs.take(np.searchsorted(self.pairs, keys), mode="clip") == keys
        return is_wanted


def _places_of(is_sought: Array, codes: Array) -> Array:
    """Returns the rows with a sought word. Most row groups have just one, and to compare is quicker than to look up."""
    sought = np.flatnonzero(is_sought)
    if len(sought) == 1:
        return np.flatnonzero(codes == int(sought[0]))
    return np.flatnonzero(is_sought.take(codes))


def _are_same_word(own_words: pa.DictionaryArray, other_words: pa.DictionaryArray, places: Array) -> Array:
    """Compares two columns in some rows. Each column has a dictionary of its own."""
    used, code_of_row = np.unique(numbers(own_words.indices)[places], return_inverse=True)
    own = {word: number for number, word in enumerate(strings_at(own_words.dictionary, used))}
    return SoughtWords(own).numbers_in(other_words.dictionary)[numbers(other_words.indices)[places]] == code_of_row
