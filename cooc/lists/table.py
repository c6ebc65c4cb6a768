"""Tells a sheet's title and header from its entries."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from cooc.errors import CoocError, Notify
from cooc.lists.sheet import SPACES, Row, Sheet, is_number

_MISSING = {"", "na", "nan", "null", "none"}
_SCORE_NAMES = {"score", "gold", "rating", "similarity", "fsg"}
_MOST_TITLE_ROWS = 10
_HEADER_WITHIN_ROWS = 4

HeaderTest = Callable[[list[str]], bool]  # whether these are the usual names of one kind of list


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header: list[str]  # lowered, and with only letters and digits left; empty if there is none
    rows: list[Row]

    @property
    def width(self) -> int:
        return _usual_width(self.rows)

    def is_numeric(self, column: int) -> bool:
        return _is_numeric(self.rows, column)

    def column(self, column: int) -> list[str]:
        return [row.cell(column) for row in self.rows]


def _usual_width(rows: list[Row]) -> int:
    """Returns the number of cells that most rows have, or of equally common ones the first."""
    ((width, _),) = Counter(len(row.cells) for row in rows).most_common(1)
    return width


def _is_numeric(rows: list[Row], column: int) -> bool:
    """Returns whether at least half of the first rows have a number in the column."""
    sample = rows[:200]
    return bool(sample) and sum(is_number(row.cell(column)) for row in sample) >= len(sample) / 2


def table_of(sheet: Sheet, is_header: HeaderTest, notify: Notify) -> Table:
    """Returns the sheet's header and entries, without any title above them."""
    rows = sheet.rows
    width = _usual_width(rows[::-1])  # from the end, where there is no title
    title_rows = 0
    while title_rows < min(len(rows) - 1, _MOST_TITLE_ROWS) and _may_be_title(rows[title_rows], width, sheet):
        title_rows += 1

    header_at = _header_position(rows, title_rows, is_header)
    if header_at is None:
        start = title_rows if _is_set_apart(rows[:title_rows], rows[title_rows:]) else 0
        body = rows[start:]
    else:
        start = header_at
        _refuse_entries_above(sheet, header_at, title_rows)
        body = [row for row in rows[header_at + 1 :] if row.cells != rows[header_at].cells]
    if start:
        sheet.tell_title(rows[start], notify)
    if width > 2 and _is_numeric(body, 0):  # a spreadsheet's row numbers often run on below its entries
        body = [row for row in body if len(row.cells) > 1 or not row.cells[0].isdecimal()]
    if not body:
        raise CoocError(f"{sheet.name} has a header and no entries. Put one on each line below it.")

    header = [] if header_at is None else rows[header_at].names
    if header and all(len(row.cells) == len(header) + 1 and row.cells[0].isdecimal() for row in body):
        header.insert(0, "")  # R leaves the column of row names unnamed
    return Table(sheet, header, body)


def _may_be_title(row: Row, width: int, sheet: Sheet) -> bool:
    """Returns whether a row is a few words of running text. A lone word may be a pair that lost its other half."""
    if sheet.delimiter == SPACES:
        return len(row.cells) > width and not is_number(row.cells[-1])
    filled = list(filter(None, row.cells))
    return width > 1 and len(filled) == 1 and len(filled[0].split()) > 1


def _is_set_apart(title: list[Row], entries: list[Row]) -> bool:
    """Returns whether a title cannot be a mistyped entry: an empty line follows it, or it lacks the others' score."""
    if not title:
        return False
    if entries[0].line > title[-1].line + 1:
        return True
    return _is_numeric(entries, len(entries[0].cells) - 1)


def _header_position(rows: list[Row], title_rows: int, is_header: HeaderTest) -> int | None:
    """Returns which row is the header: one with the usual names, or with text above a column of numbers."""
    for at in range(title_rows + 1):
        if is_header(rows[at].names):
            return at
    for at in range(title_rows + 1, min(len(rows), _HEADER_WITHIN_ROWS)):
        if is_header(rows[at].names) and _has_names_that_are_no_words(rows[at]):
            return at
    first, *below = rows[title_rows:]
    if below and (_heads_scores(first, below) or _is_from_pandas(first, below) or _heads_row_numbers(first, below)):
        return title_rows
    return None


def _has_names_that_are_no_words(row: Row) -> bool:
    """Returns whether a row has a name such as `word1`. Below the first row, `x` or `cue` is likelier an entry."""
    is_numbered = any(re.fullmatch(r"\D{3,}1", name) for name in row.names)
    return is_numbered or not _SCORE_NAMES.isdisjoint(row.names[2:])


def _heads_scores(row: Row, below: list[Row]) -> bool:
    for column, name in enumerate(row.names[2:], start=2):
        if name not in _MISSING and not is_number(row.cells[column]) and _is_numeric(below, column):
            return True
    return False


def _is_from_pandas(row: Row, below: list[Row]) -> bool:
    """Returns whether the row numbers the columns from 0, above words."""
    return row.cells == list(map(str, range(len(row.cells)))) and not _is_numeric(below, 1)


def _heads_row_numbers(row: Row, below: list[Row]) -> bool:
    return len(row.cells) > 2 and row.names[0] in ("", "id") and all(other.cells[0].isdecimal() for other in below)


def _refuse_entries_above(sheet: Sheet, header_at: int, title_rows: int) -> None:
    header = sheet.rows[header_at]
    for at, row in enumerate(sheet.rows[:header_at]):
        has_score = is_number(row.cell(2))
        is_as_wide = at >= title_rows and len(row.cells) == len(header.cells)
        if has_score or is_as_wide:
            raise sheet.error(header, "this looks like a header, but entries stand above it; move it to the top")
