"""Files that Python can open itself. Tasks read these directly, which spares the text a trip through the JVM."""

import heapq
import os
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from cooc.corpus import bzip2
from cooc.corpus.compression import READ_BYTES, damaged
from cooc.corpus.parquet import read_row_groups
from cooc.corpus.source import Source
from cooc.corpus.stream import blocks_of, parse_block
from cooc.errors import CoocError
from cooc.settings import ReadSettings
from cooc.text.documents import Documents

_COST_OF_OPENING = 4096  # in bytes of text


class Piece(NamedTuple):
    source: Source
    extent: range  # row groups of a Parquet file; else bytes, which are moved on to the next record's start
    text_bytes: int


def pieces_of(source: Source, piece_bytes: int) -> list[Piece]:
    if source.format == "parquet":
        return [Piece(source, range(i, i + 1), size) for i, size in enumerate(source.layout.group_bytes)]
    if source.compression not in (None, "bzip2") or not source.can_split:
        return [Piece(source, range(source.size), source.text_bytes)]
    growth = source.text_bytes // source.size if source.size else 1
    step = max(1, piece_bytes // growth)
    extents = [range(at, min(at + step, source.size)) for at in range(0, source.size, step)]
    return [Piece(source, extent, len(extent) * growth) for extent in extents]


def share_out(pieces: list[Piece], tasks: int) -> list[list[Piece]]:
    """Gives each piece, the largest first, to the task that has least so far."""
    shares: list[list[Piece]] = [[] for _ in range(min(tasks, len(pieces)))]
    loads = [(0, task) for task in range(len(shares))]
    for piece in sorted(pieces, key=lambda piece: -piece.text_bytes):
        load, task = loads[0]
        shares[task].append(piece)
        heapq.heapreplace(loads, (load + piece.text_bytes + _COST_OF_OPENING, task))
    return shares


def read_documents(piece: Piece, settings: ReadSettings, tally: Counter[str]) -> Iterator[Documents]:
    if piece.source.format == "parquet":
        return read_row_groups(piece.source, piece.extent)
    return (parse_block(block, piece.source, settings, tally) for block in read_blocks(piece))


def read_blocks(piece: Piece) -> Iterator[bytes]:
    return blocks_of(_raw_bytes(piece), piece.source, None if _is_part_of_bzip2(piece) else piece.source.compression)


def _is_part_of_bzip2(piece: Piece) -> bool:
    return piece.source.compression == "bzip2" and len(piece.extent) < piece.source.size


def _raw_bytes(piece: Piece) -> Iterator[bytes]:
    source = piece.source
    try:
        with open(str(source.local_path), "rb") as stream:
            if os.fstat(stream.fileno()).st_size != source.size:
                raise CoocError(f"{source.name} changed while it was being counted. Run again once it is complete.")
            if _is_part_of_bzip2(piece):
                yield from _unzipped(stream, piece)
                return
            start, end = (_record_start(stream, at, source) for at in (piece.extent.start, piece.extent.stop))
            stream.seek(start)
            for at in range(start, end, READ_BYTES):
                yield stream.read(min(READ_BYTES, end - at))
    except OSError as error:
        raise CoocError(
            f"Cannot read {source.name}: {error.strerror}. Every executor must be able to read it at that path."
        ) from None


def _unzipped(stream: BinaryIO, piece: Piece) -> Iterator[bytes]:
    try:
        yield from bzip2.records_in(stream, piece.extent, piece.source.separator or b"\n")
    except (OSError, ValueError) as error:
        raise damaged(piece.source.name, error) from None


def _record_start(stream: BinaryIO, at: int, source: Source) -> int:
    """Where the first separator from `at` on ends. Neighbouring pieces agree on it, so no record is shared."""
    if at == 0 or source.separator is None:
        return at
    for window in range(at, source.size, 1 << 16):
        stream.seek(window)
        found = stream.read((1 << 16) + len(source.separator)).find(source.separator)
        if found >= 0:
            return window + found + len(source.separator)
    return source.size
