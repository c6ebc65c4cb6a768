"""CSV and TSV with a header row. A quoted cell may hold line breaks, and doubled or (as from Spark) escaped quotes."""

import csv
import io
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from cooc.corpus.records import LINE_END, runs_of, too_long
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import OTHER_TEXT_COLUMNS, Findings, Format, Reading, choose_text_column
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_QUOTINGS: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"})


class _Layout(NamedTuple):
    delimiter: str
    header: list[str]
    column: int
    preamble: int  # the lines up to and including the header


def _names(line: str, delimiter: str) -> list[str]:
    return [name.strip() for name in next(csv.reader([line[:100_000].replace("\0", "")], delimiter=delimiter), [])]


def is_table(delimiters: str, head: str, text_column: str | None = None) -> bool:
    """Without a telling file name, it takes a header of short names, with one for the text among them."""
    lines = head.split("\n", 2)
    wanted = {text_column.lower()} if text_column else {"text", *OTHER_TEXT_COLUMNS}
    for delimiter in delimiters:
        names = [name.lower() for name in _names(lines[0], delimiter)]
        is_prose = f"{delimiter} " in lines[0] or not any(delimiter in line for line in lines[1:2])
        if len(names) > 1 and wanted & set(names) and max(map(len, names)) < 40 and not is_prose:
            return True
    return False


def _examine(delimiters: str, name: str, head: str, settings: ReadSettings) -> Findings:
    """The header is the first line that names the text's column. What stands above it is a title."""
    candidates = []
    for number, line in enumerate(head.split("\n", 20)[:20], 1):
        delimiter = max(delimiters, key=lambda delimiter: len(_names(line, delimiter)))
        if any(names := _names(line, delimiter)):
            candidates.append((number, delimiter, names))
    wanted = {settings.text_column.lower()} if settings.text_column else {"text", *OTHER_TEXT_COLUMNS}
    naming = [candidate for candidate in candidates if wanted & set(map(str.lower, candidate[2]))]
    if naming and not settings.text_column and len(list(filter(None, candidates[0][2]))) >= len(naming[0][2]) > 1:
        naming = []  # the first line is a whole row, so a cell below it that reads "text" is data
    number, delimiter, names = [*naming, *candidates, (1, delimiters[0], [])][0]
    column = names.index(choose_text_column(name, names, names, settings.text_column))
    doubt = "has lines above its header, which are taken as a title." if naming and naming[0] != candidates[0] else None
    return Findings(_Layout(delimiter, names, column, number), None, doubt)


def _rows_follow(lines: io.StringIO, width: int, is_last: bool) -> bool:
    """Whether every line that an open quote would swallow is a row itself. Fifty of them settle it."""
    for number, line in enumerate(filter(str.strip, lines), 1):
        if line.count("\t") != width - 1:
            return False
        if number == 50 or '"' in line.replace('""', ""):
            return True
    return is_last


def _next_record(lines: io.StringIO, layout: _Layout, is_last: bool) -> list[str] | None:
    """The cells of the record that starts here; None if its quotes are broken. Raises EOFError if it may go on."""
    start, width, first = lines.tell(), len(layout.header), lines.readline()
    literal = first.rstrip("\n").split(layout.delimiter)
    if not first.startswith('"') and f'{layout.delimiter}"' not in first:
        return literal
    # Many TSV files do not quote at all, so there a line that is a row as it stands is taken so, unless quoting fits.
    is_tsv_row, second = layout.delimiter == "\t" and len(literal) == width, lines.tell()
    ends_here = is_tsv_row and width > 1 and _rows_follow(lines, width, is_last)
    misfit, is_open = None, False
    for quoting in _QUOTINGS:
        lines.seek(start)
        try:
            cells = next(
                csv.reader([first] if ends_here else lines, delimiter=layout.delimiter, strict=True, **quoting)
            )
        except csv.Error as error:
            is_open = is_open or (str(error) == "unexpected end of data" and not ends_here)
            continue
        if len(cells) == width and not (is_open and not is_last):
            lines.seek(second if ends_here else lines.tell())
            return cells
        misfit = misfit or (cells, lines.tell())
    if is_open and not is_last:
        raise EOFError
    taken, end = (literal, second) if is_tsv_row else misfit or (None, second)
    lines.seek(end)
    return taken


def _parse(text: str, reading: Reading, is_last: bool) -> tuple[Documents, str]:
    """The whole records' documents, and the text of a record that is still open."""
    layout, lines, rows, start = reading.layout, io.StringIO(text), [], 0
    while start < len(text):
        try:
            cells = _next_record(lines, layout, is_last)
        except EOFError:
            break
        if cells is None:
            reading.bad_record("broken quotes", text[start : start + 80].partition("\n")[0])
        elif cells == layout.header and len(cells) > 1:  # of files that were joined
            reading.tally["repeated_headers_skipped"] += 1
        elif len(cells) == len(layout.header):
            rows.append(cells)
        elif any(cell.strip() for cell in cells):
            problem = f"{len(cells)} fields where the header has {len(layout.header)}"
            reading.bad_record(problem, text[start : start + 80].partition("\n")[0])
        start = lines.tell()
    texts, names = (
        [cells.pop(layout.column) for cells in rows],
        [*layout.header[: layout.column], *layout.header[layout.column + 1 :]],
    )
    fields = [dict(zip(names, cells, strict=True)) for cells in rows] if reading.keeps_fields else None
    return reading.documents(texts, fields), text[start:]


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    """Only reading from the start tells which line breaks are quoted. An open cell is tried again when it may end."""
    csv.field_size_limit(2 * MAX_DOCUMENT_BYTES)
    runs, preamble = runs_of(chunks, LINE_END, reading.source), reading.layout.preamble
    first = b""
    while first.count(b"\n") < preamble and (run := next(runs, None)):
        first += run
    held: list[str] = []
    size = tried = 0
    may_end = True
    for run in chain(first.split(b"\n", preamble)[preamble:], runs):
        held.append(decode_leniently(run, reading.tally))
        size += len(run)
        may_end = may_end or b'"' in run.replace(b'""', b"") or b'\\""' in run
        if may_end and (size > 2 * tried or size > MAX_DOCUMENT_BYTES):
            documents, rest = _parse("".join(held), reading, is_last=False)
            held, size, tried, may_end = [rest], len(rest), len(rest), not rest or reading.layout.delimiter == "\t"
            yield documents
        if size > MAX_DOCUMENT_BYTES:
            raise too_long(reading.source, "Break it into several rows, or close its quote if that was left open.")
    yield _parse("".join(held), reading, is_last=True)[0]


CSV = Format((".csv",), partial(is_table, ",;"), partial(_examine, ",;\t|"), _read, is_table=True)
TSV = Format((".tsv", ".tab"), partial(is_table, "\t"), partial(_examine, "\t"), _read, is_table=True)
