"""CSV and TSV. A quoted cell may hold line breaks, and doubled or (as from Spark) escaped quotes.

Arrow's parser cannot serve: it lets a quote that is never closed swallow the following rows, and takes one kind of
escape for a whole file.
"""

import csv
import io
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from cooc.corpus.formats.gutenberg import without_licence
from cooc.corpus.formats.tag_layout import refuse_tagged_texts
from cooc.corpus.records import LINE_END, too_long, whole_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import OTHER_TEXT_COLUMNS, Findings, Format, Reading, choose_text_column
from cooc.errors import CoocError
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_QUOTINGS: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"})
_USUAL_NAMES = {"id", "label", "class", "category", "title", "author", "sentence", "review", "message", "tweet", "post"}
_HEADER_WITHIN_LINES = 20
_CONVINCING_ROWS = 50


class _Layout(NamedTuple):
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


class _OpenQuote(Exception):
    """The text ends within a quoted cell, which may go on in the text that follows."""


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


def _examine(delimiters: str, name: str, head: str, settings: ReadSettings) -> Findings:
    findings = _find_columns(delimiters, name, head, settings)
    layout: _Layout = findings.layout
    lines = head.split("\n", layout.lines_above + _CONVINCING_ROWS)[layout.lines_above :][:_CONVINCING_ROWS]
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
    return Findings(_Layout(header.delimiter, header.names, header.number, column), notice=notice)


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
        return Findings(_Layout(first.delimiter, first.names, first.number, number - 1), notice=notice)
    numbers = [str(at + 1) for at in range(width)]
    return Findings(_Layout(first.delimiter, numbers, first.number - 1, number - 1))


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


def _rows_follow(lines: io.StringIO, width: int, is_last: bool) -> bool:
    """Returns whether every line that an open quote would swallow is a row of a TSV file itself."""
    for number, line in enumerate(filter(str.strip, lines), 1):
        if line.count("\t") != width - 1:
            return False
        if number == _CONVINCING_ROWS or '"' in line.replace('""', ""):
            return True
    return is_last


def _next_record(lines: io.StringIO, layout: _Layout, is_last: bool) -> list[str] | None:
    """Reads one record, and returns its cells, or None if its quotes are broken.

    Of the ways to read quotes, the first that gives as many cells as the header has is taken.
    """
    start = lines.tell()
    first_line = lines.readline()
    unquoted = first_line.rstrip("\n").split(layout.delimiter)
    if not first_line.startswith('"') and f'{layout.delimiter}"' not in first_line:
        return unquoted
    width = len(layout.header)
    first_line_end = lines.tell()
    # Many TSV files do not quote at all, so there a line that is a row as it stands is taken so, unless quoting fits.
    is_tsv_row = layout.delimiter == "\t" and len(unquoted) == width
    is_one_line = is_tsv_row and width > 1 and _rows_follow(lines, width, is_last)
    misfit, misfit_end = None, first_line_end  # the first reading with another number of cells
    for quoting in _QUOTINGS:
        lines.seek(start)
        reader = csv.reader([first_line] if is_one_line else lines, delimiter=layout.delimiter, strict=True, **quoting)
        try:
            cells = next(reader)
        except csv.Error as error:
            if str(error) == "unexpected end of data" and not is_one_line and not is_last:
                raise _OpenQuote from None
            continue
        if len(cells) == width:
            if is_one_line:
                lines.seek(first_line_end)
            return cells
        if misfit is None:
            misfit, misfit_end = cells, lines.tell()
    if is_tsv_row:
        lines.seek(first_line_end)
        return unquoted
    lines.seek(misfit_end)
    return misfit


def _parse(text: str, reading: Reading, is_last: bool) -> tuple[Documents, str]:
    """Returns the documents of the whole records, and the text of a record that is still open."""
    layout: _Layout = reading.layout
    lines = io.StringIO(text)
    rows = []
    start = 0
    while start < len(text):
        try:
            cells = _next_record(lines, layout, is_last)
        except _OpenQuote:
            break
        if cells is None:
            reading.bad_record("broken quotes", _line_at(text, start))
        elif cells == layout.header and len(cells) > 1:  # of files that were joined
            reading.tally["repeated_headers_skipped"] += 1
        elif len(cells) == len(layout.header):
            rows.append(cells)
        elif any(cell.strip() for cell in cells):
            reading.bad_record(f"{len(cells)} fields where the header has {len(layout.header)}", _line_at(text, start))
        start = lines.tell()
    return _documents_of(rows, reading), text[start:]


def _line_at(text: str, start: int) -> str:
    return text[start : start + 80].partition("\n")[0]


def _documents_of(rows: list[list[str]], reading: Reading) -> Documents:
    layout: _Layout = reading.layout
    texts = [cells.pop(layout.column) for cells in rows]
    if not reading.settings.keep_markup:
        texts = [without_licence(text) if "*" in text else text for text in texts]
    if not reading.keeps_fields:
        return reading.documents(texts)
    names = [name for at, name in enumerate(layout.header) if at != layout.column]
    return reading.documents(texts, [dict(zip(names, cells, strict=True)) for cells in rows])


def _below_header(chunks: Iterator[bytes], reading: Reading) -> Iterator[bytes]:
    """Yields the file's text from the line after the header on, in whole lines."""
    to_skip = reading.layout.lines_above
    for lines in whole_records(chunks, LINE_END, reading.source):
        if to_skip:
            *skipped, lines = lines.split(b"\n", to_skip)
            to_skip -= len(skipped)
        if not to_skip:
            yield lines


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    """Parses from the start, since nothing else tells which line breaks are quoted.

    A record that is left open is parsed again once a quote may have closed it, and its text has doubled.
    """
    csv.field_size_limit(2 * MAX_DOCUMENT_BYTES)
    held: list[str] = []
    held_size = 0
    size_at_last_try = 0
    may_end = True
    for lines in _below_header(chunks, reading):
        held.append(decode_leniently(lines, reading.tally))
        held_size += len(lines)
        may_end = may_end or _may_close_a_quote(lines)
        if may_end and (held_size > 2 * size_at_last_try or held_size > MAX_DOCUMENT_BYTES):
            documents, open_record = _parse("".join(held), reading, is_last=False)
            held = [open_record]
            held_size = size_at_last_try = len(open_record)
            may_end = not open_record or reading.layout.delimiter == "\t"  # a TSV file's quote may be mere text
            yield documents
        if held_size > MAX_DOCUMENT_BYTES:
            raise too_long(reading.source, "Break it into several rows, or close its quote if that was left open.")
    documents, _ = _parse("".join(held), reading, is_last=True)
    yield documents


def _may_close_a_quote(text: bytes) -> bool:
    return b'"' in text.replace(b'""', b"") or b'\\""' in text


def _format(delimiters: str, suffixes: tuple[str, ...], usual_delimiters: str) -> Format:
    recognises = partial(is_table, usual_delimiters)
    return Format(partial(_examine, delimiters), _read, suffixes, recognises, is_table=True, may_hold_markup=True)


CSV = _format(",;\t|", (".csv",), ",;")
TSV = _format("\t", (".tsv", ".tab"), "\t")
