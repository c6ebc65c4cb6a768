"""JSON that is not in lines: an array of records or of texts, one object, or an object around an array of records."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from cooc.corpus.formats.json_wrappers import are_items, records_within
from cooc.corpus.formats.jsonl import DECODER, documents_of, findings_in
from cooc.corpus.records import too_long
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.corpus.streams import BoundedChunks
from cooc.errors import CoocError
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_SPACE = re.compile(r"[\s\ufeff]*")  # files that were joined have byte order marks between them
_LONGEST_LITERAL = 12  # a value that is cut off, such as `-Infinity` or an escape, fails no further from the end
_BATCH_CHARACTERS = 1 << 20
_SAMPLE_RECORDS = 100


class _Malformed(Exception):
    """The text is no JSON. Nothing tells where the next record starts, so the rest cannot be read."""


class _Values:
    """The values at the top of a text, with each array or wrapper there taken apart. An array is never held whole."""

    def __init__(self, texts: Iterator[str], text_column: str | None) -> None:
        self._text_column = text_column
        self._texts = texts
        self._text = ""
        self._at = 0
        self.characters = 0  # in the values so far

    def __iter__(self) -> Iterator[Any]:
        while sign := self._next_sign():
            if sign != "[":
                value = self._value()
                yield from records_within(value, self._text_column) or [value]
                continue
            self._at += 1
            while self._next_sign() != "]":
                yield self._value()
                if self._next_sign() == ",":
                    self._at += 1
                elif self._next_sign() != "]":
                    raise self._malformed("Expecting ',' or ']'", self._at)
            self._at += 1

    def _next_sign(self) -> str:
        """Moves on to the next character that is no space, and returns it, or "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            assert space is not None
            self._at = space.end()
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut_off = error.msg.startswith("Unterminated") or error.pos > len(self._text) - _LONGEST_LITERAL
                if is_cut_off and self._read_on():
                    continue
                raise self._malformed(error.msg, error.pos) from None
            except (RecursionError, ValueError):
                raise self._malformed("Too deep a nesting or too long a number", self._at) from None
            self.characters += end - self._at
            self._at = end
            return value

    def _read_on(self) -> bool:
        """At least doubles the text that is left, so that a long value is parsed only a few times."""
        left = len(self._text) - self._at
        added = []
        size = 0
        for text in self._texts:
            added.append(text)
            size += len(text)
            if size > left:
                break
        if size:
            self._text = "".join([self._text[self._at :], *added])
            self._at = 0
        return size > 0

    def _malformed(self, problem: str, at: int) -> _Malformed:
        return _Malformed(f"{problem}, near {self._text[max(0, at - 40) : at + 40]!r}")


def _records_in(values: _Values) -> Iterator[Any]:
    for value in values:
        yield {"text": value} if isinstance(value, str | list | None) else value


def _findings_in(name: str, sample: list[Any], settings: ReadSettings) -> Findings:
    records = [record for record in sample if isinstance(record, dict)]
    if not records:
        raise CoocError(f"{name} holds neither records nor texts. Give an array of objects or of strings.")
    rows = [record["text"] for record in records if list(record) == ["text"] and isinstance(record["text"], list)]
    if len(rows) == len(records) and not any(map(are_items, rows)):
        raise CoocError(
            f"{name} has arrays that hold more than strings, such as {str(rows[0])[:60]}. Save each row as an object "
            "with the key 'text', as pandas does with orient='records', or each token as a string."
        )
    return findings_in(name, records, settings)


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    """Finds the text's key in the records that the head holds whole. If there are none, that is left to `_read`."""
    sample = []
    with suppress(_Malformed):
        for record in islice(_records_in(_Values(iter([head]), settings.text_column)), _SAMPLE_RECORDS):
            sample.append(record)
    return _findings_in(name, sample, settings) if sample else Findings()


def _decoded(chunks: Iterator[bytes], reading: Reading) -> Iterator[str]:
    """Yields the chunks as text, each cut where no character is split."""
    held = b""
    for chunk in chunks:
        chunk = held + chunk
        end = len(chunk)
        while end > max(0, len(chunk) - 4) and chunk[end - 1] >= 0x80:
            end -= 1
            if chunk[end] >= 0xC0:  # the first byte of the last character
                break
        held = chunk[end:]
        yield decode_leniently(chunk[:end], reading.tally)
    yield decode_leniently(held, reading.tally)


def _batches(chunks: Iterator[bytes], reading: Reading) -> Iterator[list[Any]]:
    bounded = BoundedChunks(chunks, too_long(reading.source, "Save it as JSON Lines, with a record on each line."))
    values = _Values(_decoded(bounded, reading), reading.settings.text_column)
    batch = []
    try:
        for record in _records_in(values):
            bounded.start_record()
            batch.append(record)
            if values.characters > _BATCH_CHARACTERS:
                yield batch
                batch = []
                values.characters = 0
    except _Malformed as error:
        raise CoocError(f"{reading.source.name} is not valid JSON ({error}). Mend or remove the file.") from None
    if batch:
        yield batch


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    layout = reading.layout
    for batch in _batches(chunks, reading):
        layout = layout or _findings_in(reading.source.name, batch, reading.settings).layout
        yield documents_of(((record, record) for record in batch), layout, reading)


JSON = Format(_examine, _read, is_table=True, may_hold_markup=True)
