"""CSV and TSV, with a document in each row.

Arrow's parser cannot serve: it lets a quote that is never closed swallow the following rows, and takes one kind of
escape for a whole file.
"""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.corpus.encoding import as_valid_utf8
from cooc.corpus.formats.delimited_layout import Layout, examine, is_table
from cooc.corpus.formats.gutenberg import notice_for, without_licence
from cooc.corpus.markup import texts_with
from cooc.corpus.records import LINE_END, too_long, whole_records
from cooc.corpus.source import Format, Reading
from cooc.kernels.arrays import Array
from cooc.kernels.delimited import Cut, cut_records
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.text.documents import Documents

_ODD_RUN_OF_QUOTES = re.compile(rb'"(?<!"")(?:"")*(?!")')


def _parse(lines: bytes, reading: Reading, is_last: bool) -> tuple[Documents, bytes]:
    """Returns the documents of the whole records, and the text of a record that is still open."""
    layout: Layout = reading.layout
    cut = cut_records(lines, layout.delimiter, len(layout.header), is_last)
    is_row = np.diff(cut.first_cells) == len(layout.header)
    for record in np.flatnonzero(~is_row).tolist():
        _report_unless_blank(lines, cut, record, reading)
    rows = _without_headers(cut.cells, cut.first_cells[:-1][is_row], reading)
    return _documents_of(cut.cells, rows, reading), lines[cut.starts[-1] :]


def _report_unless_blank(lines: bytes, cut: Cut, record: int, reading: Reading) -> None:
    start = cut.starts[record]
    first_line = lines[start : start + 80].partition(b"\n")[0]
    if not first_line:
        return
    cells = cut.cells[cut.first_cells[record] : cut.first_cells[record + 1]].to_pylist()
    if not cells:
        reading.bad_record("broken quotes", first_line)
    elif any(cell.decode().strip() for cell in cells):
        reading.bad_record(f"{len(cells)} fields where the header has {len(reading.layout.header)}", first_line)


def _without_headers(cells: pa.Array, rows: Array, reading: Reading) -> Array:
    """Returns the rows, each as its first cell, apart from the headers of files that were joined."""
    header: list[str] = reading.layout.header
    if len(header) == 1:
        return rows
    headers = rows
    for column, name in enumerate(header):
        is_name = pc.equal(cells.take(headers + column), pa.scalar(name.encode()))
        headers = headers[is_name.to_numpy(zero_copy_only=False)]
        if not len(headers):
            return rows
    reading.tally["repeated_headers_skipped"] += len(headers)
    return np.setdiff1d(rows, headers)


def _documents_of(cells: pa.Array, rows: Array, reading: Reading) -> Documents:
    layout: Layout = reading.layout
    texts = cells.take(rows + layout.column)
    if not reading.settings.keep_markup:
        texts = _without_licences(texts)
    if not reading.keeps_fields:
        return reading.documents(texts)
    columns = {name: at for at, name in enumerate(layout.header) if at != layout.column}
    values = [cells.take(rows + at).cast(pa.string()).to_numpy(zero_copy_only=False) for at in columns.values()]
    return reading.documents(texts, [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)])


def _without_licences(texts: pa.Array) -> pa.Array | list[str]:
    """Cuts Project Gutenberg's books to their own text. Python sees only the texts that have a star."""
    starred = texts_with("*", texts)
    if not any(notice_for(text.decode()) for text in texts.take(starred).to_pylist()):
        return texts
    return [without_licence(text.decode()) for text in texts.to_pylist()]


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
    held: list[bytes] = []
    held_size = 0
    size_at_last_try = 0
    may_end = True
    for lines in _below_header(chunks, reading):
        held.append(as_valid_utf8(lines, reading.tally))
        held_size += len(lines)
        may_end = may_end or _may_close_a_quote(lines)
        if may_end and (held_size > 2 * size_at_last_try or held_size > MAX_DOCUMENT_BYTES):
            documents, open_record = _parse(b"".join(held), reading, is_last=False)
            held = [open_record]
            held_size = size_at_last_try = len(open_record)
            may_end = not open_record or reading.layout.delimiter == "\t"  # a TSV file's quote may be mere text
            yield documents
        if held_size > MAX_DOCUMENT_BYTES:
            raise too_long(reading.source, "Break it into several rows, or close its quote if that was left open.")
    documents, _ = _parse(b"".join(held), reading, is_last=True)
    yield documents


def _may_close_a_quote(text: bytes) -> bool:
    return bool(_ODD_RUN_OF_QUOTES.search(text)) or b'\\""' in text


def _format(delimiters: str, suffixes: tuple[str, ...], usual_delimiters: str) -> Format:
    recognises = partial(is_table, usual_delimiters)
    return Format(partial(examine, delimiters), _read, suffixes, recognises, is_table=True, may_hold_markup=True)


CSV = _format(",;\t|", (".csv",), ",;")
TSV = _format("\t", (".tsv", ".tab"), "\t")
