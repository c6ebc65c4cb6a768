"""Plain text, where a document is a line, a paragraph or the file."""

import itertools
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from cooc.corpus.records import BLANK_LINE, LINE_END, runs_of
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.text.documents import Documents
from cooc.text.repair import with_broken_words_joined

_BOUNDARIES = {"line": LINE_END, "paragraph": BLANK_LINE, "file": None}


def _doubt_about_lines(head: str, was_guessed: bool) -> str | None:
    """Why a line may not be a document here."""
    tabs = {line.strip().count("\t") for line in head.split("\n")[:-1] if line.strip()}
    if was_guessed and len(tabs) == 1 and 0 not in tabs:
        return "has columns, but all of them are counted as plain text. Pass `format='tsv'` or vrt, or `format='text'`."
    if _looks_hard_wrapped(head):
        return (
            "looks hard-wrapped, but each line is counted as a document. Pass `document='paragraph'` to join the lines."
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


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    if settings.document != "line":
        return Findings()
    return Findings(None, b"\n", _doubt_about_lines(head, was_guessed=settings.format is None))


def _lines(run: bytes) -> pa.Array:
    line_ends = np.flatnonzero(np.frombuffer(run, np.uint8)[:-1] == ord("\n")) + 1
    offsets = np.concatenate([[0], line_ends, [len(run)]])
    return pa.Array.from_buffers(pa.large_binary(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(run)])


def _paragraphs(run: bytes, settings: ReadSettings) -> list[bytes]:
    paragraphs = [paragraph for paragraph in BLANK_LINE.split(run) if paragraph.strip()]
    if settings.sentences == "auto":
        paragraphs = [with_broken_words_joined(paragraph).replace(b"\n", b" ") for paragraph in paragraphs]
    return paragraphs if settings.document == "paragraph" else [b" \n\n".join(paragraphs)]


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    settings = reading.settings
    for run in runs_of(chunks, _BOUNDARIES[settings.document], reading.source):
        yield reading.documents(_lines(run) if settings.document == "line" else _paragraphs(run, settings))


TEXT = Format((), lambda head: False, _examine, _read)
