"""Turns commas, colons and brackets into line breaks, so that they end a stretch of words as a sentence's end does."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from cooc.text.documents import Documents

_ASCII_MARKS = ",:;()[]{}\t"
_OTHER_MARKS = "，、：；（）［］「」『』【】،؛"
CLAUSE_MARKS = _ASCII_MARKS + _OTHER_MARKS


def with_clauses_on_lines(corpus: Iterator[Documents], cuts_words: bool) -> Iterator[Documents]:
    """Yields the documents with the same tokens. `cuts_words` says whether punctuation separates tokens."""
    for documents in corpus:
        if len(documents.texts):
            documents = documents._replace(texts=_broken_at_marks(documents.texts, cuts_words))
        yield documents


def _broken_at_marks(texts: pa.Array, cuts_words: bool) -> pa.Array:
    """Only overwrites bytes, so that each text keeps its place."""
    texts = texts.cast(pa.large_binary()).fill_null(b"")
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    joined = data[offsets[0] : offsets[-1]].to_pybytes() if data else b""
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
    buffers = [None, pa.py_buffer(offsets - offsets[0]), pa.py_buffer(text[1:-1])]
    return pa.Array.from_buffers(pa.large_binary(), len(texts), buffers)


def _are_digits(codes: np.ndarray) -> np.ndarray:
    return (codes >= ord("0")) & (codes <= ord("9"))
