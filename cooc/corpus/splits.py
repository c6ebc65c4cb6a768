"""A file split is as much of a file as one task reads. This is the way from its bytes to its documents."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa

from cooc.corpus import bzip2
from cooc.corpus.archives import ARCHIVES, members_of
from cooc.corpus.compression import READ_BYTES, damaged, decompressed
from cooc.corpus.encoding import as_utf8, refuse_other_encoding
from cooc.corpus.examine import examine, examine_member
from cooc.corpus.formats import format_named
from cooc.corpus.line_ends import with_single_returns
from cooc.corpus.records import separated_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Input, Reading, Source
from cooc.corpus.survey import CorpusFile
from cooc.errors import CoocError
from cooc.text.documents import Documents, Fields

_SEARCH_BYTES = 1 << 16
_NO_TEXTS = pa.nulls(0, pa.large_binary())


class FileSplit(NamedTuple):
    file: CorpusFile
    text_bytes: int
    extent: range | None = None  # parts, or bytes that are moved on to a record's start; None is the whole file
    content: bytes | None = None  # of the whole file, if that has been fetched

    def open(self) -> BinaryIO:
        return self.file.entry.location.open() if self.content is None else io.BytesIO(self.content)


class Records(NamedTuple):
    """Whole records that another task is to parse."""

    source: Source
    text: bytes
    fields: Fields  # the file's


def splits_of(file: CorpusFile, split_bytes: int) -> list[FileSplit]:
    """Cuts an examined file into splits of about so many bytes of text, if it can be cut."""
    source = file.source
    assert source is not None
    if source.findings.part_bytes:
        return _splits_of_parts(file, source.findings.part_bytes, split_bytes)
    if source.compression not in (None, "bzip2") or not source.can_split or source.text_bytes <= split_bytes:
        return [FileSplit(file, source.text_bytes)]
    size = file.entry.size
    growth = source.text_bytes // max(1, size)
    step = max(1, split_bytes // growth)
    extents = [range(at, min(at + step, size)) for at in range(0, size, step)]
    return [FileSplit(file, len(extent) * growth, extent) for extent in extents]


def _splits_of_parts(file: CorpusFile, part_bytes: tuple[int, ...], split_bytes: int) -> list[FileSplit]:
    """Puts neighbouring parts together while they fit into a split."""
    splits = []
    first = size = 0
    for at, own_bytes in enumerate(part_bytes):
        if at > first and size + own_bytes > split_bytes:
            splits.append(FileSplit(file, size, range(first, at)))
            first, size = at, 0
        size += own_bytes
    return [*splits, FileSplit(file, size, range(first, len(part_bytes)))]


def read_split(
    split: FileSplit, settings: ReadSettings, keeps_fields: bool | tuple[str, ...] = False, defers_parsing: bool = False
) -> Iterator[Documents | Records]:
    """Yields a split's documents. With `defers_parsing`, records that have a separator are left for `parse_records`."""
    file, entry = split.file, split.file.entry
    try:
        with split.open() as stream:
            if stream.seek(0, io.SEEK_END) != entry.size:
                raise CoocError(f"{entry.location} changed while it was being counted. Run again once it is complete.")
            stream.seek(0)
            source = file.source or examine(entry, stream, settings)
            reading = Reading(source, settings, keeps_fields, file.fields)
            if source.format in ARCHIVES:
                yield from _read_archive(stream, split, reading, defers_parsing)
            elif format_named(source.format).takes is Input.FILE:
                yield from _read_content(stream, reading, defers_parsing, split.extent)
            else:
                yield from _read_content(_content_of(stream, split, source), reading, defers_parsing)
            yield reading.documents(_NO_TEXTS)  # so that even an empty file is heard of
    except OSError as error:
        raise CoocError(
            f"Cannot read {entry.location}: {error.strerror or error}. Every executor must be able to read it."
        ) from None


def parse_records(records: Records, settings: ReadSettings, keeps_fields: tuple[str, ...]) -> Iterator[Documents]:
    """Yields the documents of records that `read_split` has left unparsed."""
    reading = Reading(records.source, settings, keeps_fields, records.fields)
    return format_named(records.source.format).read(iter([records.text]), reading)


def _read_archive(
    stream: BinaryIO, split: FileSplit, reading: Reading, defers_parsing: bool
) -> Iterator[Documents | Records]:
    """Reads each file of an archive as it would be read in a folder."""
    archive = reading.source
    for member in members_of(archive.format, stream, archive.name, archive.compression, split.extent):
        examined = examine_member(archive, member, reading.settings)
        if examined is None:
            reading.tally["bad_records_skipped"] += 1
            continue
        source, content = examined
        fields = split.file.member_fields.get(member.path)
        if fields is None:
            fields = {**split.file.fields, "file": member.path.rpartition("/")[2]}
        own_reading = Reading(source, reading.settings, reading.keeps_fields, fields, reading.tally)
        yield from _read_content(content, own_reading, defers_parsing)


def _read_content(
    content: Any, reading: Reading, defers_parsing: bool, parts: range | None = None
) -> Iterator[Documents | Records]:
    """Hands a format what it takes. `content` is the open file for a columnar format, and else decompressed chunks."""
    source = reading.source
    file_format = format_named(source.format)
    if file_format.takes is Input.FILE:
        yield from file_format.read((content, parts or range(len(source.findings.part_bytes))), reading)
    elif file_format.takes is Input.BYTES:
        yield from file_format.read(content, reading)
    elif defers_parsing and source.findings.separator:
        for text in separated_records(_text_of(content, reading), source):
            yield Records(source, text, reading.file_fields)
    else:
        yield from file_format.read(_text_of(content, reading), reading)


def _text_of(content: Iterator[bytes], reading: Reading) -> Iterator[bytes]:
    """Yields the content in UTF-8. Where no `encoding` is named, another one may show far from the start."""
    source = reading.source
    is_utf8_assumed = reading.settings.encoding is None and source.encoding == "utf-8"
    if source.doubles_returns:
        content = with_single_returns(content)
    for chunk in as_utf8(content, source.encoding):
        if is_utf8_assumed and not chunk.isascii():
            refuse_other_encoding(source.name, chunk)
        yield chunk


def _content_of(stream: BinaryIO, split: FileSplit, source: Source) -> Iterator[bytes]:
    """Yields the decompressed bytes of the split's records."""
    if split.extent and source.compression == "bzip2":
        try:
            yield from bzip2.records_in(stream, split.extent, source.separator)
        except (OSError, ValueError) as error:
            raise damaged(source.name, error) from None
        return
    size = split.file.entry.size
    start, end = 0, size
    if split.extent:
        start = _record_start(stream, split.extent.start, source.separator, size)
        end = _record_start(stream, split.extent.stop, source.separator, size)
    stream.seek(start)
    raw = (stream.read(min(READ_BYTES, end - at)) for at in range(start, end, READ_BYTES))
    yield from decompressed(raw, source.compression, source.name)


def _record_start(stream: BinaryIO, at: int, separator: bytes, size: int) -> int:
    """Returns where the first separator from `at` on ends. Neighbouring splits agree on it, so they share no record."""
    if at == 0:
        return 0
    for window in range(at, size, _SEARCH_BYTES):
        stream.seek(window)
        found = stream.read(_SEARCH_BYTES + len(separator)).find(separator)
        if found >= 0:
            return window + found + len(separator)
    return size
