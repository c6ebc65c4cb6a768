"""Finds out from the start of a CSV or TSV file which delimiter it has, where its header is, and the text's column."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from cooc.corpus.formats.tag_layout import refuse_tagged_texts
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import OTHER_TEXT_COLUMNS, Findings, choose_text_column
from cooc.errors import CoocError

_USUAL_NAMES = {"id", "label", "class", "category", "title", "author", "sentence", "review", "message", "tweet", "post"}
_HEADER_WITHIN_LINES = 20
_SAMPLE_ROWS = 50


class Layout(NamedTuple):
    delimiter: str
    header: list[str]  # the columns' names, or else their numbers
    lines_above: int  # the first row, with the header if there is one
    column: int


class _Line(NamedTuple):
    """One of the first lines, read as if it were the header."""

    number: int
    delimiter: str
    names: list[str]

    @property
    def filled(self) -> int:
        return sum(map(bool, self.names))


def _names(line: str, delimiter: str) -> list[str]:
    (cells,) = csv.reader([line[:100_000].replace("\0", "")], delimiter=delimiter)
    return [cell.strip() for cell in cells]


def _names_the_text(names: list[str], text_column: str | None) -> bool:
    wanted = {text_column.lower()} if text_column else {"text", *OTHER_TEXT_COLUMNS}
    return any(name.lower() in wanted for name in names)


def is_table(delimiters: str, head: str, text_column: str | None = None) -> bool:
    """Returns whether a file starts with a header of short names, with one for the text among them."""
    first, _, rest = head.partition("\n")
    second = rest.partition("\n")[0]
    for delimiter in delimiters:
        if text_column and text_column.isdecimal() and delimiter in first:
            return True
        if f"{delimiter} " in first or delimiter not in second:  # as in prose
            continue
        names = _names(first, delimiter)
        if len(names) > 1 and _names_the_text(names, text_column) and max(map(len, names)) < 40:
            return True
    return False


def examine(delimiters: str, name: str, head: str, settings: ReadSettings) -> Findings:
    findings = _find_columns(delimiters, name, head, settings)
    layout: Layout = findings.layout
    lines = head.split("\n", layout.lines_above + _SAMPLE_ROWS)[layout.lines_above :][:_SAMPLE_ROWS]
    rows = (_names(line, layout.delimiter) for line in lines)
    refuse_tagged_texts(name, (row[layout.column] for row in rows if len(row) == len(layout.header)), settings)
    return findings


def _find_columns(delimiters: str, name: str, head: str, settings: ReadSettings) -> Findings:
    """Takes the first line that names the text's column as the header. Narrower lines above it are a title."""
    lines = list(_first_lines(head, delimiters))
    if lines and _is_column_number(settings.text_column, lines[0].names):
        return _examine_numbered(name, head, delimiters, int(settings.text_column or 0))
    naming = [line for line in lines if _names_the_text(line.names, settings.text_column)]
    if naming:
        header = naming[0]
    elif lines:
        header = lines[0]
    else:
        header = _Line(1, delimiters[0], [])
    above = [line for line in lines if line.number < header.number]
    if wide := [line for line in above if line.filled >= len(header.names)]:
        raise CoocError(
            f"Line {header.number} of {name} may be its header, but so may line {wide[0].number}, which has "
            f"{', '.join(repr(column[:60]) for column in wide[0].names)}. Choose one of those with `text_column`, "
            "or remove the lines above the header."
        )
    column = header.names.index(choose_text_column(name, header.names, header.names, settings.text_column))
    notice = "has a title above its header, which is not counted." if above else None
    return Findings(Layout(header.delimiter, header.names, header.number, column), notice=notice)


def _is_column_number(text_column: str | None, first_row: list[str]) -> bool:
    """Returns whether `text_column` is a number, and not a name such as 2020 or one that pandas has made up."""
    if not text_column or not text_column.isdecimal():
        return False
    names = list(filter(None, first_row))
    is_from_pandas = names == list(map(str, range(len(names))))
    return not (text_column in first_row and (is_from_pandas or int(text_column) > len(first_row)))


def _examine_numbered(name: str, head: str, delimiters: str, number: int) -> Findings:
    """Counts the first row too, unless it plainly names the columns."""
    # The text may hold more commas than there are columns, so the delimiter is the one that gives most rows one width.
    readings = [list(_first_lines(head, delimiter)) for delimiter in delimiters]
    first, *below = max(readings, key=_evenness)
    width = len(first.names)
    if not 1 <= number <= width:
        raise CoocError(f"{name} has no column {number}: its first row has {width}. `text_column` counts from 1.")
    if _is_header(name, first.names, [line.names for line in below if len(line.names) == width], number - 1):
        notice = f"has a header, and its column {number} is {first.names[number - 1][:60]!r}."
        return Findings(Layout(first.delimiter, first.names, first.number, number - 1), notice=notice)
    numbers = [str(at + 1) for at in range(width)]
    return Findings(Layout(first.delimiter, numbers, first.number - 1, number - 1))


def _evenness(lines: list[_Line]) -> tuple[int, bool]:
    if not lines or len(lines[0].names) < 2:
        return 0, bool(lines)
    return sum(len(line.names) == len(lines[0].names) for line in lines), lines[0].delimiter == "\t"


def _is_header(name: str, first: list[str], below: list[list[str]], column: int) -> bool:
    """Returns whether a row has a usual name for the text, or only names where the others have numbers or prose."""
    if _names_the_text([first[column]], None):
        return True
    if not below or any(cell[:1].isdigit() or len(cell.split()) > 3 for cell in first):
        return False
    if any(cell and cell == row[at] for row in below if row != first for at, cell in enumerate(first)):
        return False  # as a label that comes again
    heads_numbers = any(all(row[at][:1].isdigit() for row in below) for at in range(len(first)))
    heads_prose = first[column].isidentifier() and len(below) > 1 and all(" " in row[column] for row in below)
    if heads_prose and not heads_numbers and _USUAL_NAMES.isdisjoint(map(str.lower, first)):
        raise CoocError(
            f"The first row of {name} may be a header or a short text. If it is a header, pass "
            f"`text_column='{first[column]}'`. Otherwise put one above it that calls column {column + 1} 'text'."
        )
    return heads_numbers or heads_prose


def _first_lines(head: str, delimiters: str) -> Iterator[_Line]:
    """Yields the first lines that hold anything, each cut at the delimiter that gives it most cells."""
    for number, text in enumerate(head.split("\n", _HEADER_WITHIN_LINES)[:_HEADER_WITHIN_LINES], 1):
        readings = [_Line(number, delimiter, _names(text, delimiter)) for delimiter in delimiters]
        line = max(readings, key=lambda reading: len(reading.names))
        is_hint_for_excel = number == 1 and text.strip('"')[:-1] == "sep="
        if line.filled and not is_hint_for_excel:
            yield line
