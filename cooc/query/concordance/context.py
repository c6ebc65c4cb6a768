"""Cuts a hit and its context out of the text as it is written."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from cooc.counts.text.segment import Document, Segment
from cooc.query.concordance.search import Hit
from cooc.query.concordance.settings import WIDEST, ConcordanceSettings
from cooc.query.concordance.time_limit import check_time
from cooc.text.characters import ITEM_SEPARATOR

Marks = list[tuple[int, int]]  # where the second word starts and ends, in characters
_MOST_BYTES_PER_CHARACTER = 8  # tidying shortens the text too
_SPACES = re.compile(r"\s+")
_UP_TO_LAST_BREAK = re.compile(rb".*\n|.*\s", re.DOTALL)


class Context(NamedTuple):
    name: str | None  # of the document
    left: str
    node: str
    right: str
    left_marks: Marks
    right_marks: Marks


def contexts_of(segment: Segment, hits: Sequence[Hit], settings: ConcordanceSettings) -> Iterator[Context]:
    """Yields a context for each hit. They come in the order of their documents."""
    by_document = [(number, list(own)) for number, own in groupby(hits, key=lambda hit: hit.document)]
    documents = segment.documents([number for number, _ in by_document])
    for (number, own), document in zip(by_document, documents, strict=True):
        check_time()
        name = segment.names[number].as_py()
        for hit in own:
            if settings.context == "sentence":
                yield _context(name, document, hit, _sentence_around(segment, document, hit), WIDEST)
            else:
                yield _context(name, document, hit, (0, len(document.text)), settings.width)


def _sentence_around(segment: Segment, document: Document, hit: Hit) -> tuple[int, int]:
    """Returns the bytes of the hit's sentences, with the punctuation that clings to either end."""
    bounds, first_token = segment.sentence_bounds, segment.bounds[hit.document]
    first = bounds[np.searchsorted(bounds, first_token + hit.start, "right") - 1] - first_token
    after = bounds[np.searchsorted(bounds, first_token + hit.end)] - first_token
    return _cut_before(document, first), _cut_before(document, after)


def _cut_before(document: Document, token: int) -> int:
    """Returns where to cut two sentences: at a line break or the last space, so an opening quote joins the second."""
    if token == 0:
        return 0
    if token == len(document.starts):
        return len(document.text)
    found = _UP_TO_LAST_BREAK.match(document.text, document.ends[token - 1], document.starts[token])
    return found.end() if found else int(document.starts[token])


def _context(name: str | None, document: Document, hit: Hit, extent: tuple[int, int], width: int) -> Context:
    def tidy(start: int, end: int) -> str:
        text = document.text[start:end].decode(errors="ignore")  # a margin may begin within a character
        return _SPACES.sub(" ", text.replace(ITEM_SEPARATOR, ", "))

    start, end = int(document.starts[hit.start]), int(document.ends[hit.end - 1])
    margin = _MOST_BYTES_PER_CHARACTER * width
    left = _end_of(tidy(max(extent[0], start - margin), start).lstrip(), width)
    right = _start_of(tidy(end, min(extent[1], end + margin)).rstrip(), width)

    left_marks, right_marks = [], []
    for first, after in hit.partners:
        own_start, own_end = int(document.starts[first]), int(document.ends[after - 1])
        length = len(tidy(own_start, own_end))
        if own_end <= start and (at := len(left) - len(tidy(own_start, start))) >= 0:
            left_marks.append((at, at + length))
        elif own_start >= end and (at := len(tidy(end, own_end))) <= len(right):
            right_marks.append((at - length, at))
    return Context(name, left, tidy(start, end), right, left_marks, right_marks)


def _start_of(text: str, width: int) -> str:
    """Returns at most `width` characters from the start of the text, cut at a space in a script that has them."""
    space = text.rfind(" ", width // 2, width + 1)
    if len(text) > width and space >= 0:
        return text[:space]
    return text[:width]


def _end_of(text: str, width: int) -> str:
    """Returns at most `width` characters from the end of the text, cut at a space in a script that has them."""
    return _start_of(text[::-1], width)[::-1]
