"""Finds some words' rows in a stored table of pairs, reading only the row groups whose statistics allow it."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.counts.pair_keys import pair_keys
from cooc.counts.word_rows import FEW_WORDS, Columns, concatenated
from cooc.store.buffers import Array, numbers, position_of, strings_at
from cooc.store.parts import Part, PartReader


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

    def numbers_in(self, words: pa.DictionaryArray) -> Array:
        """Returns each row's number, or -1 if its word is not sought."""
        if len(self._ordered) > FEW_WORDS:
            number_of_code = np.array([self._numbered.get(word, -1) for word in words.dictionary.to_pylist()])
        else:
            number_of_code = np.full(len(words.dictionary), -1)
            for word, number in self._numbered.items():
                if (code := position_of(word, words.dictionary)) >= 0:
                    number_of_code[code] = number
        return number_of_code[numbers(words.indices)]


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
        with ThreadPoolExecutor(min(8, pa.cpu_count())) as pool:
            found = [some for in_part in pool.map(self._search_part, table) for some in in_part]
        for rows, partners in found:
            if partners is not None:
                rows["y"] = names.numbers_of(partners)[rows["y"]]
        return concatenated([some.rows for some in found])

    def _search_part(self, part: Part) -> list[_Found]:
        """Returns the matching rows of one file. A pair is stored once, so the word may stand in either column."""
        found = []
        with part.open(dictionaries=["x", "y"]) as reader:
            for side, other in (("x", "y"), ("y", "x")):
                for row_group in reader.row_groups:
                    if self._may_be_in(reader, row_group, side, other):
                        found.append(self._search_row_group(reader, row_group, side, other))
        return found

    def _may_be_in(self, reader: PartReader, row_group: int, side: str, other: str) -> bool:
        return (
            reader.rows_in(row_group) > 0
            and self.words.may_be_in(reader, row_group, side)
            and (self.partners is None or self.partners.may_be_in(reader, row_group, other))
            and reader.may_hold(row_group, "span", self.span)
            and (self.chosen is None or bool(self.chosen[reader.group_ids(row_group)].any()))
        )

    def _search_row_group(self, reader: PartReader, row_group: int, side: str, other: str) -> _Found:
        own_words = reader.read(row_group, [side]).column(0).chunk(0)
        x = self.words.numbers_in(own_words)
        places = np.flatnonzero(x >= 0)
        if not len(places):
            return _Found({}, None)
        count_columns = reader.columns[2:]
        stored = reader.read(row_group, [other, *count_columns])
        other_words = stored[other].chunk(0)
        y = self.partners.numbers_in(other_words) if self.partners else numbers(other_words.indices)
        rows = {"x": x[places], "y": y[places]} | {
            name: numbers(stored[name].chunk(0))[places] for name in count_columns
        }

        is_wanted = self._are_wanted(rows)
        if side == "y" and "distance" in rows:
            rows["distance"] = -rows["distance"]
            is_wanted &= ~_are_same_word(own_words, other_words, places)  # such a row was found under x already
        rows = {name: values[is_wanted] for name, values in rows.items()}
        if self.partners:
            return _Found(rows, None)
        used, rows["y"] = np.unique(rows["y"], return_inverse=True)
        return _Found(rows, strings_at(other_words.dictionary, used))

    def _are_wanted(self, rows: Columns) -> Array:
        is_wanted = rows["y"] >= 0
        if self.span is not None:
            is_wanted &= rows["span"] == self.span
        if self.chosen is not None:
            is_wanted &= self.chosen[rows["group_id"]]
        if self.pairs is not None:
            keys = pair_keys(rows["x"], rows["y"])
            is_wanted &= self.pairs.take(np.searchsorted(self.pairs, keys), mode="clip") == keys
        return is_wanted


def _are_same_word(own_words: pa.DictionaryArray, other_words: pa.DictionaryArray, places: Array) -> Array:
    """Compares two columns in some rows. Each column has a dictionary of its own."""
    used, code_of_row = np.unique(numbers(own_words.indices)[places], return_inverse=True)
    own = {word: number for number, word in enumerate(strings_at(own_words.dictionary, used))}
    return SoughtWords(own).numbers_in(other_words)[places] == code_of_row
