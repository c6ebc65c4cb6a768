"""What a text format provides, and the usual way of cutting its stream between records."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from cooc.corpus.source import Reading, Source
from cooc.errors import CoocError
from cooc.limits import MAX_DOCUMENT_BYTES
from cooc.settings import ReadSettings
from cooc.text.documents import Documents

BLANK_LINE = re.compile(rb"\n[ \t]*\n")


@dataclass(frozen=True)
class Format:
    """Every function sees UTF-8 with LF line ends."""

    suffixes: tuple[str, ...]
    recognises: Callable[[str], bool]  # from the start of the file
    examine: Callable[[str, str, ReadSettings], tuple[Any, bytes | None]]  # name, start -> layout, separator
    blocks: Callable[[Iterator[bytes], Source], Iterator[bytes]]  # cuts the stream into runs of whole records
    parse: Callable[[bytes, Reading], Documents]


def cut_after(chunks: Iterator[bytes], boundary: re.Pattern[bytes] | None, source: Source) -> Iterator[bytes]:
    """Ends a block at the first boundary in each chunk; with no boundary, the stream is one block."""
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
            raise too_long(source)
    block, held = b"".join(held), []
    if block:
        yield block


def cut_at_separator(chunks: Iterator[bytes], source: Source) -> Iterator[bytes]:
    return cut_after(chunks, re.compile(re.escape(source.separator or b"\n")), source)


def too_long(source: Source) -> CoocError:
    return CoocError(
        f"{source.name} has a document of more than {MAX_DOCUMENT_BYTES >> 20} MiB, which is the limit. "
        "Break it into several lines or records, or choose a smaller --document."
    )


def documents_of(texts: list[str] | list[bytes], sentence_per_line: bool = False) -> Documents:
    # Lone surrogates, which JSON can spell, pass as invalid bytes and are repaired by the tokenizer.
    encoded = [text.encode(errors="surrogatepass") if isinstance(text, str) else text for text in texts]
    return Documents(pa.array(encoded, pa.large_binary()), sentence_per_line)
