"""Finds some words' rows in a stored table of words."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa

from cooc.store.buffers import Array, numbers, position_of
from cooc.store.parts import Part

FEW_WORDS = 3  # so few are found sooner in a dictionary's bytes than by making a string of each of its words
Columns = dict[str, Array]  # some rows; with no row there is no column either


@dataclass(frozen=True)
class _RowGroup:
    dictionary: pa.Array  # of the row group's words
    words: Array  # each row's code
    counts: Columns

    def codes_of(self, words: Collection[str]) -> dict[str, int]:
        """Returns the code of each of these words that the row group has."""
        if len(words) > FEW_WORDS:
            return {word: self._codes[word] for word in self._codes.keys() & words}
        return {word: code for word in words if (code := position_of(word, self.dictionary)) >= 0}

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {word: code for code, word in enumerate(self.dictionary.to_pylist())}


def word_rows(table: list[Part], words: Mapping[str, int]) -> Columns:
    """Returns the words' rows, with each word's number in the column `word`, and NaN for null.

    Frequent words come first in each file, so it reads all first row groups, then all second ones, and so on.
    """
    missing, unfinished = set(words), list(table)
    found = []
    number = 0
    while missing and unfinished:
        for part in list(unfinished):
            row_group = _remembered_row_group(part, number) if part.check else _read_row_group(part, number)
            if row_group is None:
                unfinished.remove(part)
            elif held := row_group.codes_of(missing):
                missing.difference_update(held)
                found.append(_rows_in(row_group, held, words))
        number += 1
    return concatenated(found)


def concatenated(tables: list[Columns]) -> Columns:
    filled = [columns for columns in tables if any(map(len, columns.values()))]
    if not filled:
        return {}
    return {name: np.concatenate([columns[name] for columns in filled]) for name in filled[0]}


def _rows_in(row_group: _RowGroup, held: Mapping[str, int], words: Mapping[str, int]) -> Columns:
    number_of_code = np.full(len(row_group.dictionary), -1)
    number_of_code[list(held.values())] = [words[word] for word in held]
    numbered = number_of_code[row_group.words]
    places = np.flatnonzero(numbered >= 0)
    return {name: values[places] for name, values in ({"word": numbered} | row_group.counts).items()}


def _read_row_group(part: Part, number: int) -> _RowGroup | None:
    with part.open(dictionaries=["word"]) as reader:
        if number not in reader.row_groups or not reader.rows_in(number):
            return None
        rows = reader.read(number)
    counts = {}
    for name in rows.column_names[1:]:
        column = rows[name].chunk(0)
        counts[name] = np.full(len(column), np.nan) if column.null_count else numbers(column)
    words = rows["word"].chunk(0)
    return _RowGroup(words.dictionary, numbers(words.indices), counts)


# For a process that asks many questions. A part's check stands for its content, so an entry cannot go stale.
_remembered_row_group = lru_cache(maxsize=32)(_read_row_group)
