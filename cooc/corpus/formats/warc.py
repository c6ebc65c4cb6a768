"""WARC, and Common Crawl's WET: each record of text or HTML is a document, with its address as a field."""

import io
import re
from collections.abc import Iterator
from typing import Any

from cooc.corpus.compression import READ_BYTES, damaged
from cooc.corpus.encoding import page_as_utf8
from cooc.corpus.formats.html_pages import page_of
from cooc.corpus.markup import without_markup
from cooc.corpus.records import too_long
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Input, Reading
from cooc.corpus.streams import BoundedChunks, ChunkStream
from cooc.errors import CoocError
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.text.documents import Documents, Fields
from cooc.text.repair import decode_leniently

_FIELDS = {"url": "WARC-Target-URI", "date": "WARC-Date", "language": "WARC-Identified-Content-Language"}
_WITH_CONTENT = ("conversion", "response", "resource")
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_CHARSET = re.compile(r"""charset=["']?([\w.:-]+)""", re.IGNORECASE)
_LONGEST_HEADER = 4 * READ_BYTES


def _records(chunks: Iterator[bytes], reading: Reading) -> Iterator[Any]:
    """Yields the records. The library's own iterator only warns of a wrong length, and misses a cut-off end."""
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.recordloader import ArcWarcRecordLoader

    name = reading.source.name
    bounded = BoundedChunks(chunks, damaged(name, "a record's header has no end"), _LONGEST_HEADER)
    stream = io.BufferedReader(ChunkStream(bounded), 1 << 16)
    loader = ArcWarcRecordLoader(verify_http=False)
    for line in stream:
        if line.isspace():
            continue
        try:
            record = loader.parse_record_stream(stream, line, known_format="warc")
        except (ArchiveLoadFailed, EOFError):
            raise damaged(name, f"no record starts at {line[:40]!r}, so a Content-Length is wrong") from None
        if not record.rec_headers.get_header("Content-Length", "").isdecimal():
            raise damaged(name, "a record has no Content-Length")
        bounded.start_record(allowance=record.length)
        yield record
        while record.raw_stream.read(READ_BYTES):
            pass
        if record.raw_stream.limit or stream.readline(2).strip():
            raise damaged(name, "a record is not as long as its Content-Length says")
        bounded.start_record()


def _content_type(record: Any) -> str:
    """Returns the type of what a record holds, or "" if that is no page."""
    if record.rec_type not in _WITH_CONTENT:
        return ""
    if not record.http_headers:
        return record.content_type or "text/plain"
    if not record.http_headers.get_statuscode().startswith("2"):  # a redirect, or a message about an error
        return ""
    return record.http_headers.get_header("Content-Type", "")


def _content_of(record: Any, reading: Reading) -> bytes:
    content = bytearray()
    stream = record.content_stream()
    while chunk := stream.read(READ_BYTES):
        content += chunk
        if len(content) > MAX_DOCUMENT_BYTES:
            raise too_long(reading.source, "Remove that record.")
    return bytes(content)


def _document_of(record: Any, content_type: str, reading: Reading) -> tuple[str | bytes, Fields] | None:
    """Returns a record's text and fields, or None if it has been tallied as bad."""
    fields = {name: value for name, header in _FIELDS.items() if (value := record.rec_headers.get_header(header))}
    content = _content_of(record, reading)
    if record.rec_type != "conversion":  # those are in UTF-8
        charset = _CHARSET.search(content_type)
        try:
            content = page_as_utf8(content, charset[1] if charset else None, reading.settings.encoding)
        except CoocError as error:
            reading.bad_record(str(error).rstrip("."), fields.get("url", ""))
            return None
    if content_type.lower().startswith(_HTML_TYPES):
        text, own_fields = page_of([decode_leniently(content, reading.tally)])
        return text, {**own_fields, **fields}
    return content if reading.settings.keep_markup else without_markup(content), fields


def _examine(name: str, head: bytes, settings: ReadSettings) -> Findings:
    return Findings()


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    texts, fields = [], []
    size = 0
    for record in _records(chunks, reading):
        content_type = _content_type(record)
        if not content_type.lower().startswith(("text/plain", *_HTML_TYPES)):
            if record.rec_type in _WITH_CONTENT:
                reading.tally["non_text_records_skipped"] += 1
        elif document := _document_of(record, content_type, reading):
            texts.append(document[0])
            fields.append(document[1])
            size += len(document[0]) + 1
        if size > READ_BYTES:
            yield reading.documents(texts, fields)
            texts, fields = [], []
            size = 0
    yield reading.documents(texts, fields)


WARC = Format(_examine, _read, takes=Input.BYTES)
