"""Cuts CSV and TSV into records and cells, and takes the quotes off the cells.

A quoted cell may hold line breaks, and doubled or (as from Spark) escaped quotes. Which of these it has, if any, is
decided for each record by the number of cells that it should have.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import TEXT_PADDING, Array, padded
from cooc.kernels.copying import append
from cooc.kernels.jit import kernel, step
from cooc.kernels.masks import next_of

_QUOTE, _BACKSLASH, _TAB, _NEWLINE, _SPACE = b'"\\\t\n '
_DOUBLED, _ESCAPED, _UNQUOTED = 0, 1, 2  # the ways to read quotes
# These stand in the place of a position.
_OPEN = -1  # the text ends within a cell
_BROKEN = -2  # something follows a cell's closing quote
_CONVINCING_ROWS = 50


class Cut(NamedTuple):
    """Each kind of bound ends with where a further record would start."""

    cells: pa.Array  # of all the records
    first_cells: Array  # of each record. One whose quotes are broken has none
    starts: Array  # where each record starts in the text


def cut_records(lines: bytes, delimiter: str, width: int, is_last: bool) -> Cut:
    """Returns the records of some whole lines, up to one whose quote the following lines may close."""
    out = np.empty(len(lines) + TEXT_PADDING, np.uint8)
    offsets, first_cells, starts = (np.empty(len(lines) + 2, np.int32) for _ in range(3))
    records = _cut_records(padded(lines), len(lines), ord(delimiter), width, is_last, out, offsets, first_cells, starts)
    cells = pa.Array.from_buffers(pa.binary(), first_cells[records], [None, pa.py_buffer(offsets), pa.py_buffer(out)])
    return Cut(cells, first_cells[: records + 1], starts[: records + 1])


@step
def _copy_quoted(text: Array, at: int, end: int, escape: int, out: Array, size: int) -> tuple[int, int]:
    """Appends a cell from after its opening quote. Returns the place after the closing one or _OPEN, and the size."""
    while True:
        sign = next_of(text, at, end, _QUOTE, _QUOTE, escape)
        size = append(text, at, sign, out, size)
        if sign < end and text[sign] == _QUOTE and (sign + 1 == end or text[sign + 1] != _QUOTE):
            return sign + 1, size
        if sign + 1 >= end:
            return _OPEN, size
        out[size] = text[sign + 1]
        at, size = sign + 2, size + 1


@step
def _copy_bare(text: Array, at: int, end: int, delimiter: int, escape: int, out: Array, size: int) -> tuple[int, int]:
    """Appends a cell without quotes. Returns where it ends or _OPEN, and the size."""
    while True:
        sign = next_of(text, at, end, delimiter, _NEWLINE, escape)
        size = append(text, at, sign, out, size)
        if sign == end or text[sign] == delimiter or text[sign] == _NEWLINE:
            return sign, size
        if sign + 1 == end or (sign + 2 == end and text[sign + 1] == _NEWLINE):
            return _OPEN, size
        out[size] = text[sign + 1]
        at, size = sign + 2, size + 1


@step
def _copy_record(
    text: Array, at: int, end: int, delimiter: int, quoting: int, out: Array, offsets: Array, first_cell: int
) -> tuple[int, int]:
    """Writes a record's cells from `first_cell` on. Returns where it ends, or _OPEN or _BROKEN, and its width."""
    cell, size = first_cell, np.int64(offsets[first_cell])
    while True:
        if quoting != _UNQUOTED and at < end and text[at] == _QUOTE:
            at, size = _copy_quoted(text, at + 1, end, _BACKSLASH if quoting == _ESCAPED else _QUOTE, out, size)
        else:
            at, size = _copy_bare(text, at, end, delimiter, _BACKSLASH if quoting == _ESCAPED else _NEWLINE, out, size)
        if at == _OPEN:
            return _OPEN, 0
        cell += 1
        offsets[cell] = size
        if at == end or text[at] == _NEWLINE:
            return min(at + 1, end), cell - first_cell
        if text[at] != delimiter:
            return _BROKEN, 0
        at += 1


@step
def _survey_line(text: Array, start: int, end: int, delimiter: int) -> tuple[int, int, bool, bool]:
    """Returns a line's end, its width if quotes are mere text, whether one opens a cell, and whether one is single."""
    width = 1
    opens_cell = has_single_quote = False
    at = next_of(text, start, end, delimiter, _NEWLINE, _QUOTE)
    while at < end and text[at] != _NEWLINE:
        if text[at] == delimiter:
            width += 1
        else:
            opens_cell |= at == start or text[at - 1] == delimiter
            if text[at + 1] == _QUOTE:
                at += 1
            else:
                has_single_quote = True
        at = next_of(text, at + 1, end, delimiter, _NEWLINE, _QUOTE)
    return min(at + 1, end), width, opens_cell, has_single_quote


@step
def _is_blank(text: Array, at: int, end: int) -> bool:
    while at < end and text[at] <= _SPACE:
        at += 1
    return at == end


@step
def _rows_follow(text: Array, at: int, end: int, width: int, is_last: bool) -> bool:
    """Returns whether every line that an open quote would swallow is a row of a TSV file itself."""
    rows = 0
    while at < end:
        line_end, own_width, _, may_close = _survey_line(text, at, end, _TAB)
        if not _is_blank(text, at, line_end):
            if own_width != width:
                return False
            rows += 1
            if rows == _CONVINCING_ROWS or may_close:
                return True
        at = line_end
    return is_last


@step
def _next_record(
    text: Array, at: int, end: int, delimiter: int, width: int, is_last: bool, out: Array, offsets: Array, cell: int
) -> tuple[int, int]:
    """Writes one record's cells from `cell` on. Returns where it ends or _OPEN, and how many cells it has.

    Of the ways to read quotes, the first that gives `width` cells is taken, or else the first that gives any.
    """
    line_end, unquoted_width, has_quoted_cell, _ = _survey_line(text, at, end, delimiter)
    # Many TSV files do not quote at all, so there a line that is a row as it stands is taken so, unless quoting fits.
    is_tsv_row = delimiter == _TAB and unquoted_width == width
    chosen = _UNQUOTED
    if has_quoted_cell:
        if is_tsv_row and width > 1 and _rows_follow(text, line_end, end, width, is_last):
            end, is_last = line_end, True
        for quoting in range(_DOUBLED, _ESCAPED + 1):
            after, cells = _copy_record(text, at, end, delimiter, quoting, out, offsets, cell)
            if cells == width or (after == _OPEN and not is_last):
                return after, cells
            if cells and chosen == _UNQUOTED and not is_tsv_row:
                chosen = quoting
        if chosen == _UNQUOTED and not is_tsv_row:
            return line_end, 0
    return _copy_record(text, at, end, delimiter, chosen, out, offsets, cell)


@kernel
def _cut_records(
    text: Array,
    end: int,
    delimiter: int,
    width: int,
    is_last: bool,
    out: Array,
    offsets: Array,
    first_cells: Array,
    starts: Array,
) -> int:
    """Fills in the cells, with their `offsets` in `out`, and the records' bounds. Returns the number of records."""
    at = records = cell = 0
    offsets[0] = first_cells[0] = starts[0] = 0
    while at < end:
        at, cells = _next_record(text, at, end, delimiter, width, is_last, out, offsets, cell)
        if at == _OPEN:
            break
        records, cell = records + 1, cell + cells
        first_cells[records], starts[records] = cell, at
    return records
