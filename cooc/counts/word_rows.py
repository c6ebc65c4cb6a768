"""Finds some words' rows in a stored table of words."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cooc.store.buffers import Array, numbers
from cooc.store.parts import Part

Columns = dict[str, Array]  # some rows; with no row there is no column either


class _RowGroup(NamedTuple):
    codes: dict[str, int]  # the row group's dictionary of words
    words: Array  # each row's code
    counts: Columns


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
            elif held := list(row_group.codes.keys() & missing):
                missing.difference_update(held)
                found.append(_rows_in(row_group, held, words))
        number += 1
    return concatenated(found)


def concatenated(tables: list[Columns]) -> Columns:
    filled = [columns for columns in tables if any(map(len, columns.values()))]
    if not filled:
        return {}
    return {name: np.concatenate([columns[name] for columns in filled]) for name in filled[0]}


def taken(rows: Columns, places: Array) -> Columns:
    return concatenated([{name: values[places] for name, values in rows.items()}])


def _rows_in(row_group: _RowGroup, held: list[str], words: Mapping[str, int]) -> Columns:
    number_of_code = np.full(len(row_group.codes), -1)
    number_of_code[[row_group.codes[word] for word in held]] = [words[word] for word in held]
    numbered = number_of_code[row_group.words]
    return taken({"word": numbered} | row_group.counts, numbered >= 0)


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
    codes = {word: code for code, word in enumerate(words.dictionary.to_pylist())}
    return _RowGroup(codes, numbers(words.indices), counts)


# For a process that asks many questions. A part's check stands for its content, so an entry cannot go stale.
_remembered_row_group = lru_cache(maxsize=32)(_read_row_group)
