"""Finds out what a file is from its name and its start."""

import os
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import BinaryIO

from cooc.corpus.compression import compression_of, decompressed
from cooc.corpus.encoding import as_utf8, encoding_of, refuse_other_encoding
from cooc.corpus.formats import FORMATS, format_named
from cooc.corpus.formats.delimited import is_table
from cooc.corpus.records import LINE_END, whole_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Source
from cooc.errors import CoocError
from cooc.store.location import Entry

_HEAD_BYTES = 1 << 16
_LONGEST_HEAD_BYTES = 4 << 20  # read only while no line has ended
_TYPICAL_COMPRESSION = 4
_CHUNKS_SEARCHED = 1024  # for an element that the head lacks
_NOT_TEXT = {
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}",
    "an SVG image": rb"(<\?xml[^>]*>\s*)?<svg\b",
    "a zip archive or an Office document": rb"PK(\x03\x04|\x05\x06)",
    "an old Office document": rb"\xd0\xcf\x11\xe0",
    "an RTF document": rb"\{\\rtf",
    "a tar archive": rb".{257}ustar[\x00 ]",
    "an archive": rb"7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18|\x1f\x9d",
    "a compressed Parquet file": rb"PAR1\x15",
}


def examine(file: Entry, stream: BinaryIO, settings: ReadSettings) -> Source:
    """Returns how the file is to be read. Raises an error if it is no text, or does not fit the settings."""
    start = stream.read(16)
    is_parquet = start.startswith((b"PAR1\x15", b"PAR1\x00")) or (file.location.name.endswith(".parquet") and file.size)
    if is_parquet or settings.format == "parquet":
        return _examine_parquet(file, stream, settings)
    return _examine_text(file, stream, compression_of(start), settings)


def has_element(file: Entry, source: Source, element: str) -> bool:
    """Returns whether a vertical file opens this element within its first 64 MB or so."""
    opening = re.compile(b"<" + re.escape(element.encode(errors="replace")) + rb"[\s>]")
    with file.location.open() as stream:
        chunks = as_utf8(_content_of(stream, source.compression, source.name), source.encoding)
        return any(map(opening.search, islice(whole_records(chunks, LINE_END, source), _CHUNKS_SEARCHED)))


def _examine_parquet(file: Entry, stream: BinaryIO, settings: ReadSettings) -> Source:
    name = str(file.location)
    if settings.format not in (None, "parquet"):
        raise CoocError(f"{name} is Parquet, not {settings.format}. Drop `format`, or leave the file out.")
    findings = format_named("parquet").examine(name, stream, settings)
    source = Source(name, file.location.uri, "parquet", findings, sum(findings.layout.row_group_bytes))
    _refuse_unfit_settings(source, settings)
    return source


def _examine_text(file: Entry, stream: BinaryIO, compression: str | None, settings: ReadSettings) -> Source:
    name = str(file.location)
    content = partial(_content_of, stream, compression, name)
    raw = _head_of(content())
    is_whole_file = len(raw) < _HEAD_BYTES
    _refuse_what_is_no_text(name, raw)
    encoding = encoding_of(name, raw, settings.encoding, content)
    if settings.encoding is None and encoding == "utf-8":
        refuse_other_encoding(name, raw, is_whole_file)
    head = b"".join(as_utf8(iter([raw]), encoding)).decode(errors="replace")
    if is_whole_file and not head.strip():
        return Source(name, file.location.uri, "text", Findings(), 0, compression, encoding)

    format_name = settings.format or _format_of(name, head, settings.text_column)
    findings = format_named(format_name).examine(name, head, settings)
    can_split = False
    if findings.separator and encoding == "utf-8":
        can_split = findings.separator in raw or b"\r" not in raw  # other line ends would hide it
    text_bytes = file.size * _TYPICAL_COMPRESSION if compression else file.size
    source = Source(name, file.location.uri, format_name, findings, text_bytes, compression, encoding, can_split)
    _refuse_unfit_settings(source, settings)
    return source


def _content_of(stream: BinaryIO, compression: str | None, name: str) -> Iterator[bytes]:
    stream.seek(0)
    return decompressed(iter(partial(stream.read, _HEAD_BYTES), b""), compression, name)


def _head_of(chunks: Iterator[bytes]) -> bytes:
    """Returns the first 64 KB, or more until a line has ended. That is the same however the file is compressed."""
    head = b""
    size = _HEAD_BYTES
    for chunk in chunks:
        head += chunk
        while size <= len(head):
            if size == _LONGEST_HEAD_BYTES or re.search(b"[\n\r]", head[size - _HEAD_BYTES : size]):
                return head[:size]
            size += _HEAD_BYTES
    return head


def _refuse_what_is_no_text(name: str, head: bytes) -> None:
    for kind, magic in _NOT_TEXT.items():
        if re.match(magic, head, re.DOTALL):
            raise CoocError(f"{name} is {kind}, not text. Extract its text, or leave it out.")
    if compression_of(head):
        raise CoocError(f"{name} is compressed twice, not text. Extract its text, or leave it out.")


def _format_of(name: str, head: str, text_column: str | None) -> str:
    """Returns the format that the file's suffix tells, or else its content."""
    suffix = os.path.splitext(re.sub(r"\.(gz|gzip|bz2|xz|zst|zstd)$", "", name.lower()))[1]
    for format_name in FORMATS:
        if suffix in format_named(format_name).suffixes:
            return format_name
    for format_name in FORMATS:
        recognises = format_named(format_name).recognises
        if recognises and recognises(head):
            return format_name
    if is_table("\t", head, text_column):
        return "tsv"
    if is_table(",;", head, text_column):
        return "csv"
    if _is_markup(head) or suffix in (".xml", ".html", ".htm"):
        raise CoocError(
            f"{name} is XML or HTML of a kind that cooc cannot read. Extract its text, or pass `format='text'` "
            "to count the markup as words too."
        )
    return "text"


def _is_markup(head: str) -> bool:
    """Returns whether the text starts with a declaration, or with a tag and has closing tags too."""
    opening = re.match(r"\s*<([?!]|\w+)", head)
    if not opening:
        return False
    return opening[1] in ("?", "!") or f"</{opening[1]}>" in head or head.count("</") > 3


def _refuse_unfit_settings(source: Source, settings: ReadSettings) -> None:
    if not format_named(source.format).is_tagged:
        for name in ("tags", "lemma_column"):
            if getattr(settings, name):
                raise CoocError(f"`{name}` needs vertical or CoNLL-U files, and {source.name} is {source.format}.")
        if settings.lemma and not settings.language:
            raise CoocError(
                f"`lemma` needs vertical or CoNLL-U files, or the language of {source.name}, as in `language='en'`."
            )
        if settings.tokenizer == "tagger":
            raise CoocError(
                f"{source.name} is {source.format}, which has no tagger's tokens. Pass `tokenizer='unicode'`."
            )
    if settings.tokenizer == "items" and not source.findings.has_items:
        raise CoocError(f"{source.name} holds text, not baskets or lists of tokens. Pass `tokenizer='unicode'`.")
