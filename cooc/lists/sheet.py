"""A small delimited file as rows of cells, whatever its delimiter and comments."""

import csv
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from cooc.corpus.field_names import bare_names
from cooc.errors import CoocError, Notify
from cooc.lists.decoding import read_lines
from cooc.store.location import Location

SPACES = " "
_NO_DELIMITER = "\x1f"  # the reader of CSV needs one even for a single column
_DECLARED_DELIMITER = re.compile(r'"?sep=(.)"?')
_COMMENT = re.compile(r'\s*#(?!\w)|"# ')
_HASHTAG = re.compile(r"\s*#\w")
_HTML_WRAPPER = re.compile(r"\s*</?(html|body|pre)>\s*", re.IGNORECASE)
_DECIMAL_COMMA_AFTER_SPACE = re.compile(r"(?<=[^,\s])\s+-?\d+,\d+(?=\s|$)")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)


class Row(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without the empty ones at the end

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def names(self) -> list[str]:
        return bare_names(self.cells)


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]
    delimiter: str | None  # None for a single column

    def error(self, row: Row, problem: str) -> CoocError:
        shown = (self.delimiter or "").join(row.cells)[:80]
        return CoocError(f"{self.name}, line {row.line}: {problem}. The line reads {shown!r}.")

    def tell_title(self, first_row: Row, notify: Notify) -> None:
        notify(f"{self.name}: what stands above line {first_row.line} is taken as a title.")

    def without_title(self, notify: Notify) -> "Sheet":
        """Returns the sheet without the rows of one cell that stand above several columns."""
        for at, row in enumerate(self.rows):
            if len(row.cells) > 1:
                if at > 0:
                    self.tell_title(row, notify)
                return replace(self, rows=self.rows[at:])
        return self


def is_number(cell: str) -> bool:
    return number_in(cell) is not None


def number_in(cell: str) -> float | None:
    """Returns the cell's number, which may have a decimal comma. `nan` and `inf` are words."""
    cell = cell.replace("\u2212", "-")
    if not _NUMBER.fullmatch(cell):
        return None
    number = float(cell.replace(",", "."))
    return number if math.isfinite(number) else None


def read_sheet(file: Location, notify: Notify) -> Sheet:
    return sheet_of_list(str(file), read_lines(file, notify))


def sheet_of_list(name: str, lines: list[str]) -> Sheet:
    """Returns a list's rows. Refuses a line such as `#peace`, which may be a comment or an entry."""
    for number, line in enumerate(lines, 1):
        if _HASHTAG.match(line):
            raise CoocError(
                f"{name}, line {number}: {line.strip()[:60]!r} may be a comment or an entry. "
                "Put a space after the # of a comment, or quotes around an entry."
            )
    return parse_sheet(name, lines)


def parse_sheet(name: str, lines: list[str], is_list: bool = True) -> Sheet:
    """Returns the lines as rows.

    A list has comments, and an entry on each line. Any other table has none, and its cells may hold line breaks.
    """
    declared = _DECLARED_DELIMITER.fullmatch(lines[0].strip(" "))
    if declared:
        lines = ["", *lines[1:]]
    if is_list:
        lines = list(map(_without_comment, lines))
    delimiter = declared[1] if declared else _delimiter_of(lines)
    rows = list(_rows(name, lines, delimiter, is_list))
    if not rows:
        raise no_entries(name)
    empty_columns = min(map(_first_filled_column, rows))
    return Sheet(name, [Row(row.line, row.cells[empty_columns:]) for row in rows], delimiter)


def _without_comment(line: str) -> str:
    if _COMMENT.match(line) or _HTML_WRAPPER.fullmatch(line):
        return ""
    if '"' in line:  # the sign may be within the quotes
        return line
    return line.partition(" # ")[0]


def _first_filled_column(row: Row) -> int:
    return next(at for at, cell in enumerate(row.cells) if cell)


def _delimiter_of(lines: list[str]) -> str | None:
    """Returns the least ambiguous delimiter that at least half of the lines have outside quotes."""
    filled = [line for line in lines if line.strip()]
    sample = list(map(_without_quotes_or_decimal_commas, filled[:2000]))
    half = len(sample) / 2
    for delimiter in ("\t", ";", "|", ","):
        if sum(delimiter in line for line in sample) >= half:
            return delimiter
    if any("\t" in line.strip() for line in sample) and not any(" " in line for line in sample):
        return "\t"
    if sum(len(line.split()) > 1 for line in sample) >= half:
        return SPACES
    return None


def _without_quotes_or_decimal_commas(line: str) -> str:
    line = re.sub(r'"[^"]*"', "q", line).strip(" ")
    return _DECIMAL_COMMA_AFTER_SPACE.sub(" 0", line[:5000])


def _rows(name: str, lines: list[str], delimiter: str | None, is_list: bool) -> Iterator[Row]:
    """Yields the rows that hold anything."""
    if delimiter == SPACES:
        lines = [" ".join(line.split()) for line in lines]
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter or _NO_DELIMITER, skipinitialspace=True)
    while reader.line_num < len(lines):
        number = reader.line_num + 1
        try:
            cells = next(reader)
        except csv.Error:
            raise _open_quote(name, number) from None
        # A line break gets into a cell only between quotes.
        if is_list and any("\n" in cell for cell in cells):
            raise _open_quote(name, number)
        if reader.line_num == len(lines) and cells and cells[-1].endswith("\n"):
            raise _open_quote(name, number)
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def no_entries(name: str) -> CoocError:
    return CoocError(f"{name} has no entries. Put one on each line.")


def _open_quote(name: str, line: int) -> CoocError:
    return CoocError(f"{name}, line {line}: a quote is not closed on its line. Close it, or remove it.")
