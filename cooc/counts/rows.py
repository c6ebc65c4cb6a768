"""Finds some words' rows in the stored tables, reading only the row groups whose statistics allow it."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.store.buffers import Array, numbers, position_of, strings_at
from cooc.store.parts import Part, PartReader

Columns = dict[str, Array]


class Names(dict[str, int]):
    """Numbers the words and the nodes of one question as they turn up."""

    def numbers_of(self, names: Sequence[str]) -> Array:
        return np.array([self.setdefault(name, len(self)) for name in names], np.int64)


class _Sought:
    """Words, each with the number under which its rows are wanted."""

    def __init__(self, numbered: Mapping[str, int]) -> None:
        self._numbered, self._ordered = numbered, sorted(numbered)

    def may_be_in(self, reader: PartReader, group: int, column: str) -> bool:
        bounds = reader.bounds(group, column)
        first = bisect_left(self._ordered, bounds[0]) if bounds else 0
        return first < len(self._ordered) and (not bounds or self._ordered[first] <= bounds[1])

    def numbers_in(self, words: pa.DictionaryArray) -> Array:
        """For each row its word's number, or -1."""
        if len(self._ordered) > 3:
            return np.array([self._numbered.get(word, -1) for word in words.dictionary.to_pylist()])[
                numbers(words.indices)
            ]
        known = np.full(len(words.dictionary) + 1, -1)  # the last is for words that are absent
        for word, number in self._numbered.items():
            known[position_of(word, words.dictionary)] = number
        return known[numbers(words.indices)]


class _Hits(NamedTuple):
    columns: Columns
    spelled: list[str] | None  # what y indexes, unless it has its numbers already


def pair_rows(
    table: list[Part],
    nodes: Mapping[str, int],
    span: int | None,
    names: Names,
    only: Mapping[str, int] | None = None,
    chosen: Array | None = None,
    pairs: Array | None = None,
) -> Columns:
    """The rows that hold a word of `nodes`, with that as x and distances from its side. x and y are numbers.

    With `only`, just those partners' rows; with `chosen`, just those groups'. `pairs` narrows `only` down
    to the pairs whose `x << 32 | y` it holds, in ascending order. The result is empty if there is no row.
    """
    sought, partners = _Sought(nodes), None if only is None else _Sought(only)

    def search(part: Part) -> list[_Hits]:
        with part.open(dictionaries=["x", "y"]) as reader:
            groups = [
                group for group in reader.row_groups if reader.rows_in(group) and reader.may_hold(group, "span", span)
            ]
            return [
                hits
                for side, other in ("xy", "yx")
                for group in groups
                if sought.may_be_in(reader, group, side) and (not partners or partners.may_be_in(reader, group, other))
                for hits in _hits_in(reader, group, side, other, sought, partners, span, chosen, pairs)
            ]

    with ThreadPoolExecutor(min(8, pa.cpu_count())) as pool:
        found = [hits for of_part in pool.map(search, table) for hits in of_part]
    return _joined(
        [rows if spelled is None else rows | {"y": names.numbers_of(spelled)[rows["y"]]} for rows, spelled in found]
    )


def _hits_in(
    reader: PartReader,
    group: int,
    side: str,
    other: str,
    sought: _Sought,
    only: _Sought | None,
    span: int | None,
    chosen: Array | None,
    pairs: Array | None,
) -> Iterator[_Hits]:
    own = reader.read(group, [side]).column(0).chunk(0)
    x = sought.numbers_in(own)
    rows = np.flatnonzero(x >= 0)
    if not len(rows):
        return
    partners, *rest = (column.chunk(0) for column in reader.read(group, [other, *reader.columns[2:]]).columns)
    columns = {name: numbers(column)[rows] for name, column in zip(reader.columns[2:], rest, strict=True)}
    columns |= {"x": x[rows], "y": (only.numbers_in(partners) if only else numbers(partners.indices))[rows]}
    is_wanted = columns["y"] >= 0
    if span is not None:
        is_wanted &= columns.pop("span") == span
    if chosen is not None:
        is_wanted &= chosen[columns["group_id"]]
    if pairs is not None:
        keys = columns["x"] << 32 | columns["y"]
        is_wanted &= pairs.take(np.searchsorted(pairs, keys), mode="clip") == keys
    if side == "y" and "distance" in columns:
        columns["distance"] = -columns["distance"]
        is_wanted &= ~_are_alike(own, partners, rows)  # a word with itself was found as x already
    columns = {name: values[is_wanted] for name, values in columns.items()}
    if only:
        yield _Hits(columns, None)
    else:
        used, columns["y"] = np.unique(columns["y"], return_inverse=True)
        yield _Hits(columns, strings_at(partners.dictionary, used))


def _are_alike(own: pa.DictionaryArray, partners: pa.DictionaryArray, rows: Array) -> Array:
    used, places = np.unique(numbers(own.indices)[rows], return_inverse=True)
    as_partners = {word: code for code, word in enumerate(partners.dictionary.to_pylist())}
    codes = np.array([as_partners.get(word, -1) for word in strings_at(own.dictionary, used)])
    return codes[places] == numbers(partners.indices)[rows]


def word_rows(table: list[Part], words: Mapping[str, int]) -> Columns:
    """The words' rows, with each word's number as `word` and NaN for null. Frequent words come first in the files."""
    missing, parts, found = set(words), list(table), []
    for group in count():
        for part in list(parts if missing else ()):
            rows = (_remembered_word_group if part.check else _word_group)(part, group)
            if rows is None:
                parts.remove(part)
            elif hits := list(rows.codes.keys() & missing):
                missing.difference_update(hits)
                known = np.full(len(rows.codes), -1)
                known[list(map(rows.codes.__getitem__, hits))] = list(map(words.__getitem__, hits))
                places = np.flatnonzero(known[rows.words] >= 0)
                found.append({"word": known[rows.words[places]]} | {name: n[places] for name, n in rows.counts.items()})
        if not (missing and parts):
            break
    return _joined(found)


class _WordGroup(NamedTuple):
    codes: dict[str, int]
    words: Array  # each row's code
    counts: Columns


def _word_group(part: Part, group: int) -> _WordGroup | None:
    with part.open(dictionaries=["word"]) as reader:
        if group not in reader.row_groups or not reader.rows_in(group):
            return None
        spelled, *counts = (column.chunk(0) for column in reader.read(group).columns)
    values = [np.full(len(column), np.nan) if column.null_count else numbers(column) for column in counts]
    codes = dict(zip(spelled.dictionary.to_pylist(), count()))
    return _WordGroup(codes, numbers(spelled.indices), dict(zip(reader.columns[1:], values, strict=True)))


# For a process that asks many questions. A part's check stands for its content, so an entry cannot go stale.
_remembered_word_group = lru_cache(maxsize=32)(_word_group)


def _joined(found: list[Columns]) -> Columns:
    found = [columns for columns in found if columns and len(next(iter(columns.values())))]
    return {name: np.concatenate([columns[name] for columns in found]) for name in (found[0] if found else ())}


def by_selection(rows: Columns, selections: Sequence[Array | None]) -> list[Columns]:
    """The rows of each selection of groups. No two selections share a group."""
    if not rows or selections[0] is None:
        return [rows] * len(selections)
    numbered = np.full(len(selections[0]), -1, np.int16)
    for number, chosen in enumerate(selections):
        numbered[chosen] = number
    own = numbered[rows["group_id"]]
    order = np.argsort(own, kind="stable")
    places = np.split(order, np.searchsorted(own[order], np.arange(len(selections))))[1:]
    return [{name: values[some] for name, values in rows.items()} for some in places]
