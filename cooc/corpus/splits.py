"""A file split is as much of a file as one task reads. This is the way from its bytes to its documents."""

import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from cooc.corpus import bzip2
from cooc.corpus.compression import READ_BYTES, damaged, decompressed
from cooc.corpus.encoding import as_utf8, refuse_other_encoding
from cooc.corpus.examine import examine
from cooc.corpus.formats import format_named
from cooc.corpus.records import separated_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Reading, Source
from cooc.corpus.survey import CorpusFile
from cooc.errors import CoocError
from cooc.text.documents import Documents, Fields

_SEARCH_BYTES = 1 << 16


class FileSplit(NamedTuple):
    file: CorpusFile
    text_bytes: int
    extent: range | None = None  # row groups, or bytes that are moved on to a record's start; None is the whole file


class Records(NamedTuple):
    """Whole records that another task is to parse."""

    source: Source
    text: bytes
    fields: Fields  # the file's


def splits_of(file: CorpusFile, split_bytes: int) -> list[FileSplit]:
    """Cuts an examined file into splits of about so many bytes of text, if it can be cut."""
    source = file.source
    assert source is not None
    if source.format == "parquet":
        sizes = source.findings.layout.row_group_bytes
        if not sizes:
            return [FileSplit(file, 0)]
        return [FileSplit(file, text_bytes, range(at, at + 1)) for at, text_bytes in enumerate(sizes)]
    if source.compression not in (None, "bzip2") or not source.can_split or source.text_bytes <= split_bytes:
        return [FileSplit(file, source.text_bytes)]
    size = file.entry.size
    growth = source.text_bytes // max(1, size)
    step = max(1, split_bytes // growth)
    extents = [range(at, min(at + step, size)) for at in range(0, size, step)]
    return [FileSplit(file, len(extent) * growth, extent) for extent in extents]


def read_split(
    split: FileSplit, settings: ReadSettings, keeps_fields: bool | tuple[str, ...] = False, defers_parsing: bool = False
) -> Iterator[Documents | Records]:
    """Yields a split's documents. With `defers_parsing`, records that have a separator are left for `parse_records`."""
    file, entry = split.file, split.file.entry
    try:
        with entry.location.open() as stream:
            if stream.seek(0, io.SEEK_END) != entry.size:
                raise CoocError(f"{entry.location} changed while it was being counted. Run again once it is complete.")
            stream.seek(0)
            source = file.source or examine(entry, stream, settings)
            reading = Reading(source, settings, keeps_fields, file.fields)
            read = format_named(source.format).read
            if source.format == "parquet":
                yield from read((stream, split.extent), reading)
            elif defers_parsing and source.findings.separator:
                for text in separated_records(_text_of(stream, split, reading), source):
                    yield Records(source, text, file.fields)
            else:
                yield from read(_text_of(stream, split, reading), reading)
            yield reading.documents([])  # so that even an empty file is heard of
    except OSError as error:
        raise CoocError(
            f"Cannot read {entry.location}: {error.strerror or error}. Every executor must be able to read it."
        ) from None


def parse_records(records: Records, settings: ReadSettings, keeps_fields: tuple[str, ...]) -> Iterator[Documents]:
    """Yields the documents of records that `read_split` has left unparsed."""
    reading = Reading(records.source, settings, keeps_fields, records.fields)
    return format_named(records.source.format).read(iter([records.text]), reading)


def _text_of(stream: BinaryIO, split: FileSplit, reading: Reading) -> Iterator[bytes]:
    """Yields the split's text in UTF-8. Where no `encoding` is named, another one may show far from the start."""
    source = reading.source
    is_utf8_assumed = reading.settings.encoding is None and source.encoding == "utf-8"
    for chunk in as_utf8(_content_of(stream, split, source), source.encoding):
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
