"""A piece is as much of a file as one task reads. This is the way from its bytes to its documents."""

import io
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from cooc.corpus import bzip2
from cooc.corpus.compression import READ_BYTES, damaged, decompressed
from cooc.corpus.encoding import as_utf8, refuse_other_encoding
from cooc.corpus.examine import examine
from cooc.corpus.formats import format_named
from cooc.corpus.records import separated_runs
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Reading, Source
from cooc.corpus.survey import Surveyed
from cooc.errors import CoocError
from cooc.text.documents import Documents, Fields


class FileSplit(NamedTuple):
    file: Surveyed
    text_bytes: int
    extent: range | None = None  # row groups, or bytes that are moved on to a record's start; None is the whole file


class Run(NamedTuple):
    """Whole records that another task is to parse."""

    source: Source
    text: bytes
    fields: Fields  # the file's


def splits_of(file: Surveyed, piece_bytes: int) -> list[FileSplit]:
    """Cuts an examined file, if it can be cut."""
    source, size = file.source, file.entry.size
    assert source is not None
    if source.format == "parquet":
        sizes = source.findings.layout.group_bytes
        return [FileSplit(file, text_bytes, range(at, at + 1)) for at, text_bytes in enumerate(sizes)] or [
            FileSplit(file, 0)
        ]
    growth = source.text_bytes // max(1, size)
    if source.compression not in (None, "bzip2") or not source.can_split or source.text_bytes <= piece_bytes:
        return [FileSplit(file, source.text_bytes)]
    step = max(1, piece_bytes // growth)
    extents = [range(at, min(at + step, size)) for at in range(0, size, step)]
    return [FileSplit(file, len(extent) * growth, extent) for extent in extents]


def read_split(
    piece: FileSplit, settings: ReadSettings, keeps_fields: bool | tuple[str, ...] = False, leaves_runs: bool = False
) -> Iterator[Documents | Run]:
    """With `leaves_runs`, a format whose records have a separator is left for `parse_run`."""
    entry = piece.file.entry
    try:
        with entry.location.open() as stream:
            if stream.seek(0, io.SEEK_END) != entry.size:
                raise CoocError(f"{entry.location} changed while it was being counted. Run again once it is complete.")
            stream.seek(0)
            source = piece.file.source or examine(entry, stream, settings)
            reading, read = Reading(source, settings, keeps_fields, piece.file.fields), format_named(source.format).read
            if source.format == "parquet":
                yield from read((stream, piece.extent), reading)
            elif leaves_runs and source.findings.separator:
                runs = separated_runs(_text_of(stream, piece, reading), source)
                yield from (Run(source, run, piece.file.fields) for run in runs)
            else:
                yield from read(_text_of(stream, piece, reading), reading)
            yield reading.documents([])  # so that even an empty file is heard of
    except OSError as error:
        raise CoocError(
            f"Cannot read {entry.location}: {error.strerror or error}. Every executor must be able to read it."
        ) from None


def parse_run(run: Run, settings: ReadSettings, keeps_fields: tuple[str, ...]) -> Iterator[Documents]:
    return format_named(run.source.format).read(
        iter([run.text]), Reading(run.source, settings, keeps_fields, run.fields)
    )


def _text_of(stream: BinaryIO, piece: FileSplit, reading: Reading) -> Iterator[bytes]:
    source = reading.source
    for chunk in as_utf8(_content_of(stream, piece, source), source.encoding):
        if reading.settings.encoding is None and source.encoding == "utf-8" and not chunk.isascii():
            refuse_other_encoding(source.name, chunk)
        yield chunk


def _content_of(stream: BinaryIO, piece: FileSplit, source: Source) -> Iterator[bytes]:
    size, separator = piece.file.entry.size, source.findings.separator or b"\n"
    if piece.extent and source.compression == "bzip2":
        try:
            yield from bzip2.records_in(stream, piece.extent, separator)
        except (OSError, ValueError) as error:
            raise damaged(source.name, error) from None
        return
    start, end = 0, size
    if piece.extent:
        start, end = (_record_start(stream, at, separator, size) for at in (piece.extent.start, piece.extent.stop))
    stream.seek(start)
    raw = (stream.read(min(READ_BYTES, end - at)) for at in range(start, end, READ_BYTES))
    yield from decompressed(raw, source.compression, source.name)


def _record_start(stream: BinaryIO, at: int, separator: bytes, size: int) -> int:
    """Where the first separator from `at` on ends. Neighbouring pieces agree on it, so no record is shared."""
    for window in range(at, size, 1 << 16) if at else ():
        stream.seek(window)
        found = stream.read((1 << 16) + len(separator)).find(separator)
        if found >= 0:
            return window + found + len(separator)
    return size if at else 0
