"""Cuts a stream of text where its records end."""

import re
from collections.abc import Iterator

from cooc.corpus.source import Source
from cooc.errors import CoocError
from cooc.limits import MAX_DOCUMENT_BYTES

LINE_END = re.compile(b"\n")
BLANK_LINE = re.compile(rb"\n[ \t]*\n")


def whole_records(chunks: Iterator[bytes], boundary: re.Pattern[bytes] | None, source: Source) -> Iterator[bytes]:
    """Yields the stream again, cut at the first boundary in each chunk. With no boundary, it is one record."""
    held: list[bytes] = []
    held_bytes = 0
    for chunk in chunks:
        if boundary and held and (found := boundary.search(chunk)):
            yield b"".join([*held, chunk[: found.end()]])
            held = []
            held_bytes = 0
            chunk = chunk[found.end() :]
        held.append(chunk)
        held_bytes += len(chunk)
        if held_bytes > MAX_DOCUMENT_BYTES + 2 * len(chunk):
            raise too_long(source, "Break it into several lines or records, or choose a smaller `document`.")
    rest = b"".join(held)
    held.clear()  # or a large record would be in memory twice while it is parsed
    if rest:
        yield rest


def separated_records(chunks: Iterator[bytes], source: Source) -> Iterator[bytes]:
    """Yields the stream again, cut after the separator of the file's format."""
    return whole_records(chunks, re.compile(re.escape(source.separator)), source)


def too_long(source: Source, way_out: str) -> CoocError:
    limit = f"{MAX_DOCUMENT_BYTES >> 20} MiB"
    return CoocError(f"{source.name} has a document of more than {limit}, which is the limit. {way_out}")
