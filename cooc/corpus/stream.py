"""The way of a text file: bytes, decompressed, in UTF-8, cut into blocks of whole records, parsed."""

import io
from collections import Counter
from collections.abc import Iterator

from cooc.corpus.compression import READ_BYTES, ChunkStream, decompressed
from cooc.corpus.encoding import as_utf8, refuse_other_encoding
from cooc.corpus.formats import TEXT_FORMATS
from cooc.corpus.source import Reading, Source
from cooc.settings import ReadSettings
from cooc.text.documents import Documents


def blocks_of(raw: Iterator[bytes], source: Source, compression: str | None) -> Iterator[bytes]:
    """`compression` is what remains to be undone: Hadoop may have done it already."""
    chunks = decompressed(io.BufferedReader(ChunkStream(raw), READ_BYTES), compression, source.name)
    return TEXT_FORMATS[source.format].blocks(as_utf8(chunks, source.encoding), source)


def parse_block(block: bytes, source: Source, settings: ReadSettings, tally: Counter[str]) -> Documents:
    if settings.encoding is None and source.encoding == "utf-8" and not block.isascii():
        refuse_other_encoding(source.name, block)
    return TEXT_FORMATS[source.format].parse(block, Reading(source, settings, tally))
