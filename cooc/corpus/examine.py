"""Finds out what a file is from its name and its start."""

import os
import re
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from cooc.corpus.compression import compression_of, decompressed
from cooc.corpus.encoding import as_utf8, encoding_of
from cooc.corpus.formats import FORMATS, format_named
from cooc.corpus.formats.delimited import is_table
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Source
from cooc.errors import CoocError
from cooc.store.location import Entry

_HEAD_BYTES = 1 << 16
_LONGEST_HEAD_BYTES = 4 << 20  # read only while no line has ended
_TYPICAL_COMPRESSION = 4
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
    name, uri, start = str(file.location), file.location.uri, stream.read(16)
    is_parquet = start.startswith((b"PAR1\x15", b"PAR1\x00")) or (name.endswith(".parquet") and file.size > 0)
    if is_parquet or settings.format == "parquet":
        if settings.format not in (None, "parquet"):
            raise CoocError(f"{name} is Parquet, not {settings.format}. Drop `format`, or leave the file out.")
        findings = format_named("parquet").examine(name, stream, settings)
        return _suited(Source(name, uri, "parquet", findings, sum(findings.layout.group_bytes)), settings)

    compression = compression_of(start)

    def content() -> Iterator[bytes]:
        stream.seek(0)
        return decompressed(iter(lambda: stream.read(_HEAD_BYTES), b""), compression, name)

    raw = _head_of(content())
    kind = next((kind for kind, magic in _NOT_TEXT.items() if re.match(magic, raw, re.DOTALL)), None)
    if kind or compression_of(raw):
        raise CoocError(f"{name} is {kind or 'compressed twice'}, not text. Extract its text, or leave it out.")
    encoding = encoding_of(name, raw, settings.encoding, content)
    head = b"".join(as_utf8(iter([raw]), encoding)).decode(errors="replace")
    if len(raw) < _HEAD_BYTES and not head.strip():
        return Source(name, uri, "text", Findings(), 0, compression, encoding)
    kind = settings.format or _format_of(name, head, settings.text_column)
    findings = format_named(kind).examine(name, head, settings)
    can_split = bool(findings.separator) and encoding == "utf-8" and (findings.separator in raw or b"\r" not in raw)
    text_bytes = file.size * (_TYPICAL_COMPRESSION if compression else 1)
    return _suited(Source(name, uri, kind, findings, text_bytes, compression, encoding, can_split), settings)


def _head_of(chunks: Iterator[bytes]) -> bytes:
    """64 KB, or more until a line has ended. It is the same however the file is compressed."""
    head, size = b"", _HEAD_BYTES
    for chunk in chunks:
        head += chunk
        while size <= len(head):
            if size == _LONGEST_HEAD_BYTES or re.search(b"[\n\r]", head[size - _HEAD_BYTES : size]):
                return head[:size]
            size += _HEAD_BYTES
    return head


def _format_of(name: str, head: str, text_column: str | None) -> str:
    suffix = os.path.splitext(re.sub(r"\.(gz|gzip|bz2|xz|zst|zstd)$", "", name.lower()))[1]
    by_name = (kind for kind in FORMATS if suffix in format_named(kind).suffixes)
    by_content = (kind for kind in FORMATS if format_named(kind).recognises(head))
    by_header = (kind for kind, delimiters in (("tsv", "\t"), ("csv", ",;")) if is_table(delimiters, head, text_column))
    kind = next(chain(by_name, by_content, by_header), None)
    opening = re.match(r"\s*<([?!]|\w+)", head)
    is_markup = opening and (opening[1] in "?!" or f"</{opening[1]}>" in head or head.count("</") > 3)
    if kind is None and (is_markup or suffix in (".xml", ".html", ".htm")):
        raise CoocError(
            f"{name} is XML or HTML of a kind that cooc cannot read. Extract its text, or pass `format='text'` "
            "to count the markup as words too."
        )
    return kind or "text"


def _suited(source: Source, settings: ReadSettings) -> Source:
    """Refuses the options that this file cannot honour."""
    if not format_named(source.format).is_tagged:
        for flag in ("lemma", "tags"):
            if getattr(settings, flag):
                raise CoocError(f"`{flag}` needs vertical or CoNLL-U files, and {source.name} is {source.format}.")
        if settings.tokenizer == "tagger":
            raise CoocError(
                f"{source.name} is {source.format}, which has no tagger's tokens. Pass `tokenizer='unicode'`."
            )
    if settings.tokenizer == "items" and not source.findings.has_items:
        raise CoocError(f"{source.name} holds text, not baskets or lists of tokens. Pass `tokenizer='unicode'`.")
    return source
