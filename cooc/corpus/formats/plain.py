"""Plain text, where a document is a line, a paragraph or the file."""

import io
from array import array
from collections.abc import Iterator
from itertools import accumulate

import pyarrow as pa

from cooc.corpus.formats.gutenberg import book_text, notice_for
from cooc.corpus.formats.shapes import has_columns, has_token_lines, refuse_hard_wrapped, rows_of
from cooc.corpus.records import BLANK_LINE, LINE_END, whole_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.errors import CoocError
from cooc.text.documents import Documents
from cooc.text.repair import with_broken_words_joined

_BOOK = "book"  # the layout of a file from Project Gutenberg
_BOUNDARIES = {"line": LINE_END, "paragraph": BLANK_LINE, "file": None}


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    """Refuses a file that the defaults would misread. What the user has named is not questioned."""
    book_notice = notice_for(head)
    if book_notice:
        head = b"".join(book_text(iter([head.encode()]))).decode()
    lines = head.split("\n")
    if len(lines) > 2:
        lines.pop()  # the head may end within it
    rows = rows_of(lines)
    if settings.format is None and has_columns(rows):
        raise CoocError(
            f"{name} has columns, which would all be counted as words. For a token on each line, separate them by tabs "
            "and pass `format='vrt'`. For a table, pass `format='tsv'` and the name or number of its `text_column`. "
            "To count everything, pass `format='text'`."
        )
    if not settings.names_document:
        if settings.format is None and has_token_lines(rows):
            raise CoocError(
                f"{name} has a token on each line, and each line would be a document. "
                "Pass `format='vrt'` to read it as running text, or `document='line'` if you mean that."
            )
        refuse_hard_wrapped(name, lines)
    if book_notice:
        return Findings(_BOOK, notice=book_notice)
    return Findings(separator=b"\n" if settings.document == "line" else None)


def _lines(text: bytes) -> pa.Array:
    """Returns the lines as an array that shares the text's memory."""
    offsets = array("q", accumulate(map(len, io.BytesIO(text)), initial=0))  # NumPy is slow to start for a small file
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(text)])


def _paragraphs(text: bytes, settings: ReadSettings) -> list[bytes]:
    """Returns the paragraphs. Within one, a line break is a space, unless it is to end a sentence."""
    paragraphs = [paragraph for paragraph in BLANK_LINE.split(text) if paragraph.strip()]
    if settings.sentences == "line":
        return paragraphs
    return [with_broken_words_joined(paragraph).replace(b"\n", b" ") for paragraph in paragraphs]


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    settings = reading.settings
    if reading.layout == _BOOK:
        chunks = book_text(whole_records(chunks, BLANK_LINE, reading.source))
    for text in whole_records(chunks, _BOUNDARIES[settings.document], reading.source):
        if settings.document == "line":
            yield reading.documents(_lines(text))
        elif settings.document == "paragraph":
            yield reading.documents(_paragraphs(text, settings))
        else:
            yield reading.documents([b" \n\n".join(_paragraphs(text, settings))])


TEXT = Format(_examine, _read, may_hold_markup=True)
