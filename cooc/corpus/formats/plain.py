"""Plain text, where a document is a line, a paragraph or the file."""

import itertools
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from cooc.corpus.formats.base import BLANK_LINE, Format, cut_after, documents_of
from cooc.corpus.source import Reading, Source
from cooc.settings import ReadSettings
from cooc.text.documents import Documents

_BOUNDARIES = {"line": re.compile(b"\n"), "paragraph": BLANK_LINE, "file": None}


def doubt_about_lines(head: str, was_guessed: bool) -> str | None:
    """Why a line may not be a document here."""
    tabs = {line.strip().count("\t") for line in head.split("\n")[:-1] if line.strip()}
    if was_guessed and len(tabs) == 1 and 0 not in tabs:
        return "has columns, but all of them are counted as plain text. Pass --format tsv or vrt, or --format text."
    if _looks_hard_wrapped(head):
        return (
            "looks hard-wrapped, but each line is counted as a document. Pass --document paragraph to join the lines."
        )
    return None


def _looks_hard_wrapped(head: str) -> bool:
    """Most lines stop near one narrow margin, in mid-sentence."""
    lines = [line.rstrip() for line in head.split("\n")[:-1]]
    inner = [line for line, following in itertools.pairwise(lines) if line and following]
    if len(inner) < 5:
        return False
    margin = np.percentile([len(line) for line in inner], 90)
    broken = [line for line in inner if 0.75 * margin <= len(line) <= 1.1 * margin and line[-1] not in ".!?\"'”’"]
    return bool(35 <= margin <= 130 and len(broken) > 0.6 * len(inner))


def _examine(name: str, head: str, settings: ReadSettings) -> tuple[str, bytes | None]:
    return settings.document, b"\n" if settings.document == "line" else None


def _blocks(chunks: Iterator[bytes], source: Source) -> Iterator[bytes]:
    return cut_after(chunks, _BOUNDARIES[source.layout], source)


def _parse(block: bytes, reading: Reading) -> Documents:
    if reading.source.layout == "line":
        line_ends = np.flatnonzero(np.frombuffer(block, np.uint8)[:-1] == ord("\n")) + 1
        offsets = np.concatenate([[0], line_ends, [len(block)]])
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block)]
        return Documents(pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, buffers))
    paragraphs = [paragraph for paragraph in BLANK_LINE.split(block) if paragraph.strip()]
    if reading.settings.sentences == "auto":
        paragraphs = [paragraph.replace(b"\n", b" ") for paragraph in paragraphs]
    return documents_of(paragraphs if reading.source.layout == "paragraph" else [b"\n".join(paragraphs)])


TEXT = Format((), lambda head: False, _examine, _blocks, _parse)
