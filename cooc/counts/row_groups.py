"""Shares the row groups of stored pair tables out among tasks, for the jobs that go through every pair.

A row group covers a narrow range of x. So a task can take a range of x and read just its row groups, of any
number of spans, tables and counts. It then has every row of its pairs, and nothing needs a shuffle.
"""

from bisect import bisect_right
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import accumulate, chain
from typing import NamedTuple

from cooc.engine.task_count import task_count
from cooc.limits import MAX_TOKEN_BYTES
from cooc.store.parts import Part

_TASK_ROWS = 40_000_000
_SMALLEST_TASK_ROWS = 500_000
_AFTER_ALL_WORDS = "\U0010ffff" * (MAX_TOKEN_BYTES + 1)
_FOOTER_THREADS = 8


class RowGroup(NamedTuple):
    first: str  # its least x
    last: str  # its greatest x
    rows: int
    part: Part
    number: int  # within its file
    groups: slice  # the ids among which its rows' groups lie


class WordRange(NamedTuple):
    """The pairs with low <= x < high, and the row groups that may hold some, in the order of their least x."""

    low: str
    high: str
    row_groups: list[RowGroup]


def row_groups_of(parts: Sequence[Part], span: int | None = None) -> list[RowGroup]:
    """Lists the row groups of a table from its footers. With a span, it lists only those that may hold it."""
    with ThreadPoolExecutor(_FOOTER_THREADS) as pool:
        return list(chain.from_iterable(pool.map(partial(_row_groups_in, span=span), parts)))


def _row_groups_in(part: Part, span: int | None) -> list[RowGroup]:
    row_groups = []
    with part.open() as reader:
        for number in reader.row_groups:
            if reader.rows_in(number) and reader.may_hold(number, "span", span):
                first, last = reader.bounds(number, "x") or ("", _AFTER_ALL_WORDS)
                row_groups.append(RowGroup(first, last, reader.rows_in(number), part, number, reader.group_ids(number)))
    return row_groups


def word_ranges(row_groups: list[RowGroup], cores: int) -> list[WordRange]:
    """Returns a range of x for each task, with about as many rows in each."""
    row_groups = sorted(row_groups, key=lambda row_group: row_group.first)
    lows = _range_starts(row_groups, cores)
    highs = [*lows[1:], _AFTER_ALL_WORDS]
    ranges = [WordRange(low, high, []) for low, high in zip(lows, highs, strict=True)]
    for row_group in row_groups:
        first_range = bisect_right(lows, row_group.first) - 1
        end_range = bisect_right(lows, row_group.last)
        for word_range in ranges[first_range:end_range]:
            word_range.row_groups.append(row_group)
    return ranges


def _range_starts(row_groups: list[RowGroup], cores: int) -> list[str]:
    """Returns the word at which each range starts. The row groups must be in the order of their least x."""
    rows_before = [0, *accumulate(row_group.rows for row_group in row_groups)]
    total = rows_before[-1]
    tasks = task_count(total, cores, _TASK_ROWS, _SMALLEST_TASK_ROWS)
    starts = {""}
    for task in range(1, tasks):
        cut = bisect_right(rows_before, total * task / tasks) - 1
        if cut > 0:
            starts.add(row_groups[cut].first)
    return sorted(starts)
