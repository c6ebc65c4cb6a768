"""CSV and TSV with a header row. A quoted field may hold line breaks."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from cooc.corpus.compression import READ_BYTES
from cooc.corpus.formats.base import Format, cut_at_separator, documents_of, too_long
from cooc.corpus.source import OTHER_TEXT_COLUMNS, Reading, Source, choose_text_column
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.settings import ReadSettings
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently


class _Layout(NamedTuple):
    delimiter: str
    width: int
    column: int
    header: list[str]
    preamble: int  # the lines up to and including the header


def _fields(line: str, delimiter: str) -> list[str]:
    return [name.strip() for name in next(csv.reader([line[:100_000].replace("\0", "")], delimiter=delimiter), [])]


def is_table(delimiters: str, head: str, text_column: str | None = None) -> bool:
    """Without a telling file name, it takes a header of short names, with one for the text among them."""
    lines = head.split("\n", 2)
    wanted = {text_column.lower()} if text_column else {"text", *OTHER_TEXT_COLUMNS}
    for delimiter in delimiters:
        names = [name.lower() for name in _fields(lines[0], delimiter)]
        is_prose = f"{delimiter} " in lines[0] or not any(delimiter in line for line in lines[1:2])
        if len(names) > 1 and wanted & set(names) and max(map(len, names)) < 40 and not is_prose:
            return True
    return False


def _examine(delimiters: str, name: str, head: str, settings: ReadSettings) -> tuple[_Layout, None]:
    lines = head.split("\n", 20)[:20]
    headers = [
        (number, max(((d, _fields(line, d)) for d in delimiters), key=lambda split: len(split[1])))
        for number, line in enumerate(lines)
        if line.strip(delimiters + " ")
    ] or [(0, (delimiters[0], []))]
    # A title or Excel's `sep=` line may stand above a header that names the column.
    wanted = (settings.text_column or "text").lower()
    naming = (header for header in headers if wanted in map(str.lower, header[1][1]))
    has_title = len(list(filter(None, headers[0][1][1]))) == 1 or headers[0][1][1][:1] == ["sep="]
    number, (delimiter, names) = next(naming, headers[0]) if has_title else headers[0]
    column = choose_text_column(name, names, names, settings.text_column)
    return _Layout(delimiter, len(names), names.index(column), names, number + 1), None


def _records(lines: Iterable[str], layout: _Layout) -> Iterator[tuple[list[str], list[str] | None]]:
    """Each record's lines, and its fields or None if its quotes are broken.

    Many TSV files do not quote at all, so there a quote that cannot be one is just a character.
    """
    csv.field_size_limit(MAX_DOCUMENT_BYTES)
    upcoming, returned = iter(lines), deque[str]()

    def next_line() -> str | None:
        return returned.popleft() if returned else next(upcoming, None)

    def continued(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        for line in iter(next_line, None):
            taken.append(line)
            yield line

    for first in iter(next_line, None):
        taken, literal = [first], first.rstrip("\n").split(layout.delimiter)
        if not any(field.startswith('"') for field in literal):
            yield taken, literal
            continue
        try:
            fields = next(csv.reader(continued(taken), delimiter=layout.delimiter, strict=True))
        except csv.Error:
            fields = None
        is_tsv_row = layout.delimiter == "\t" and len(literal) == layout.width
        all_rows = len(taken) > 1 and all(line.count("\t") == layout.width - 1 > 0 for line in taken if line.strip())
        if fields is None or (is_tsv_row and (all_rows or len(fields) != layout.width)):
            returned.extendleft(reversed(taken[1:]))
            yield [first], literal if is_tsv_row else None
        else:
            yield taken, fields


def _blocks(chunks: Iterator[bytes], source: Source) -> Iterator[bytes]:
    """Only reading from the start tells which line breaks are quoted."""
    blocks = cut_at_separator(chunks, source)
    lines = (line for block in blocks for line in io.StringIO(block.decode(errors="surrogateescape")))
    for _ in range(source.layout.preamble):
        next(lines, None)
    held: list[str] = []
    size = 0
    for taken, _ in _records(lines, source.layout):
        held += taken
        size += sum(map(len, taken))
        if size > MAX_DOCUMENT_BYTES + READ_BYTES:
            raise too_long(source)
        if size >= READ_BYTES:
            yield "".join(held).encode(errors="surrogateescape")
            held, size = [], 0
    yield "".join(held).encode(errors="surrogateescape")


def _parse(block: bytes, reading: Reading) -> Documents:
    layout = reading.source.layout
    texts = []
    for taken, fields in _records(io.StringIO(decode_leniently(block, reading.tally)), layout):
        if fields is None:
            reading.bad_record("broken quotes", taken[0])
        elif fields == layout.header and layout.width > 1:  # of files that were joined
            reading.tally["repeated_headers_skipped"] += 1
        elif len(fields) == layout.width:
            texts.append(fields[layout.column])
        elif any(field.strip() for field in fields):
            reading.bad_record(f"{len(fields)} fields where the header has {layout.width}", taken[0])
    return documents_of(texts)


CSV = Format((".csv",), partial(is_table, ",;"), partial(_examine, ",;\t|"), _blocks, _parse)
TSV = Format((".tsv", ".tab"), partial(is_table, "\t"), partial(_examine, "\t"), _blocks, _parse)
