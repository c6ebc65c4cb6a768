"""Cuts a stream of text into runs of whole records."""

import re
from collections.abc import Iterator

from cooc.corpus.source import Source
from cooc.errors import CoocError
from cooc.limits import MAX_DOCUMENT_BYTES

LINE_END, BLANK_LINE = re.compile(b"\n"), re.compile(rb"\n[ \t]*\n")


def runs_of(chunks: Iterator[bytes], boundary: re.Pattern[bytes] | None, source: Source) -> Iterator[bytes]:
    """Ends a run at the first boundary in each chunk; with no boundary, the stream is one run."""
    held: list[bytes] = []
    size = 0
    for chunk in chunks:
        found = boundary.search(chunk) if boundary and held else None
        if found:
            yield b"".join([*held, chunk[: found.end()]])
            held, size, chunk = [], 0, chunk[found.end() :]
        held.append(chunk)
        size += len(chunk)
        if size > MAX_DOCUMENT_BYTES + 2 * len(chunk):
            raise too_long(source, "Break it into several lines or records, or choose a smaller `document`.")
    run, held = b"".join(held), []
    if run:
        yield run


def separated_runs(chunks: Iterator[bytes], source: Source) -> Iterator[bytes]:
    return runs_of(chunks, re.compile(re.escape(source.findings.separator or b"\n")), source)


def too_long(source: Source, way_out: str) -> CoocError:
    limit = f"{MAX_DOCUMENT_BYTES >> 20} MiB"
    return CoocError(f"{source.name} has a document of more than {limit}, which is the limit. {way_out}")
