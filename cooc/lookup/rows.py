"""Finds one word's rows in a pair table, reading only the row groups whose statistics allow it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa

from cooc.store.buffers import numbers, position_of, strings_at
from cooc.store.parts import Part, PartReader

Partner = tuple[str, tuple[int, ...]]


def partners_of(table: list[Part], word: str, span: int | None, only: str | None = None) -> dict[str, tuple[int, ...]]:
    """Each partner's counts, as they follow x, y and span in the table. With `only`, just that partner's."""

    def search(part: Part) -> list[Partner]:
        with part.open(dictionaries=["x", "y"]) as reader:
            return [row for side, other in ("xy", "yx") for row in _search(reader, side, other, word, span, only)]

    with ThreadPoolExecutor(min(8, pa.cpu_count())) as pool:
        return {partner: counts for rows in pool.map(search, table) for partner, counts in rows}


def _search(
    reader: PartReader, side: str, other: str, word: str, span: int | None, only: str | None
) -> Iterator[Partner]:
    sought = {side: word, other: only, "span": span}
    for group in reader.groups:
        if not reader.rows_in(group) or not all(
            reader.may_hold(group, column, value) for column, value in sought.items()
        ):
            continue
        keys = reader.read(group, [side]).column(0).combine_chunks()
        rows = np.flatnonzero(numbers(keys.indices) == position_of(word, keys.dictionary))
        if not len(rows):
            continue
        partners, *counts = (column.chunk(0) for column in reader.read(group, [other, *reader.columns[2:]]).columns)
        if span is not None:
            rows = rows[numbers(counts.pop(0))[rows] == span]
        spelled = strings_at(partners.dictionary, numbers(partners.indices)[rows])
        for partner, *values in zip(spelled, *(numbers(column)[rows].tolist() for column in counts), strict=True):
            if only in (None, partner):
                yield partner, tuple(values)
