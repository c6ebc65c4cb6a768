"""Turns commas, colons and brackets into line breaks, so that they end a stretch of words as a sentence's end does."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import shared_buffers_of, strings_of
from cooc.text.documents import Documents
from cooc.text.terms import Spelling

_ASCII_MARKS = ",:;()[]{}\t"
_OTHER_MARKS = "，、：；（）［］「」『』【】،؛"
CLAUSE_MARKS = _ASCII_MARKS + _OTHER_MARKS
# These may join letters or digits, though not Chinese or Japanese ones. Every URL has one too.
_MAY_BE_IN_WORD = re.compile("(?:,|:|;|，|：|；|،)".encode() + rb"(?=[^\s\xe3-\xe9])")
_UP_TO_SPACE = re.compile(rb"\S*")


def with_clauses_on_lines(corpus: Iterator[Documents], spelling: Spelling) -> Iterator[Documents]:
    """Yields the documents with the same tokens."""
    for documents in corpus:
        if len(documents.texts):
            documents = documents._replace(texts=_broken_at_marks(documents.texts, spelling))
        yield documents


def _broken_at_marks(texts: pa.Array, spelling: Spelling) -> pa.Array:
    """Only overwrites bytes, so that each text keeps its place."""
    data, offsets = shared_buffers_of(texts)
    joined = original = data.tobytes()
    cuts_words = not spelling.on_whitespace
    if cuts_words:
        for mark in map(str.encode, _OTHER_MARKS):
            if mark[:1] in joined:
                joined = joined.replace(mark, b"\n" * len(mark))
    text = np.frombuffer(bytearray(b"." + joined + b"."), np.uint8)  # so that every mark has two neighbours
    marks = np.flatnonzero(np.isin(np.arange(256), list(_ASCII_MARKS.encode()))[text])
    before, after = text[marks - 1], text[marks + 1]
    if cuts_words:
        is_in_number = _are_digits(before) & _are_digits(after)  # 1,000 and 10:30
        is_in_address = after == ord("/")
        text[marks[~is_in_number & ~is_in_address]] = ord("\n")
    else:  # the mark is part of its token, so the space beside it takes the break
        is_opening = np.isin(text[marks], list(b"([{"))
        text[marks[text[marks] == ord("\t")]] = ord("\n")
        text[marks[~is_opening & (after == ord(" "))] + 1] = ord("\n")
        text[marks[(before == ord(" ")) & (is_opening | (after == ord(" ")))] - 1] = ord("\n")
    if spelling.has_word_boundaries:
        for start, end in _words_near_marks(original, offsets):
            text[start + 1 : end + 1] = np.frombuffer(original[start:end], np.uint8)
    return strings_of(text[1:-1], offsets).view(pa.large_binary())


def _words_near_marks(joined: bytes, offsets: np.ndarray) -> Iterator[tuple[int, int]]:
    """Yields where the words start and end that may hold a mark, as `EU:s` and a URL do."""
    spelling = Spelling(keep_case=True)
    done = 0
    for mark in _MAY_BE_IN_WORD.finditer(joined):
        at = mark.start()
        if at < done:
            continue
        document = np.searchsorted(offsets, at, "right")
        first = max(done, int(offsets[document - 1]))
        first = max(first, joined.rfind(b" ", first, at) + 1, joined.rfind(b"\n", first, at) + 1)
        rest = _UP_TO_SPACE.match(joined, at, int(offsets[document]))
        assert rest is not None
        done = rest.end()
        # An invalid byte becomes a question mark, so that the others keep their places.
        stretch = joined[first:done].decode(errors="surrogateescape").encode(errors="replace").decode()
        previous_end = 0
        for _, start, end in spelling.places(stretch):
            first += len(stretch[previous_end:start].encode())
            size = len(stretch[start:end].encode())
            yield first, first + size
            first, previous_end = first + size, end


def _are_digits(codes: np.ndarray) -> np.ndarray:
    return (codes >= ord("0")) & (codes <= ord("9"))
