"""JSON Lines: an object a line. WikiExtractor's --json output is this too."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from cooc.corpus.formats.items import joined_items
from cooc.corpus.formats.wikiextractor import article_text
from cooc.corpus.records import separated_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import ITEM_COLUMNS, OTHER_TEXT_COLUMNS, Findings, Format, Reading, choose_text_column
from cooc.errors import CoocError
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

DECODER = json.JSONDecoder(strict=False)
_SAMPLE_LINES = 20


class _Layout(NamedTuple):
    key: str
    from_wikiextractor: bool


def _object_on(line: str) -> dict[str, Any] | None:
    try:
        record = DECODER.decode(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _are_items(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str | None) for item in value)


def _recognises(head: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', head))


def has_an_object_on_each_line(head: str) -> bool:
    """Tells JSON Lines from other JSON, in which no line is a whole record, or a bracket stands before the first."""
    lines = head.strip().split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    if lines[0].startswith("[") or lines[0].strip() == "{":
        return False
    for line in lines:
        if line.startswith("{") and (record := _object_on(line)) is not None:
            return len(lines) > 1 or not records_within(record, None)
    return len(lines) == 1 and _is_a_long_record(lines[0])


def _is_a_long_record(start: str) -> bool:
    """Returns whether a line that the head cuts off is one record, and not an object around many."""
    return start.startswith("{") and not re.search(r"\}\s*,\s*(\{|\"[^\"]*\"\s*:\s*\{)", start)


def records_within(value: object, text_column: str | None) -> list[Any]:
    """Returns the records that an object without a text of its own wraps, in one array or column by column."""
    if not isinstance(value, dict):
        return []
    wanted = {text_column.lower()} if text_column else {"text", *OTHER_TEXT_COLUMNS, *ITEM_COLUMNS}
    own_texts = [entry for key, entry in value.items() if key.lower() in wanted]
    if any(isinstance(text, str | None) or _are_items(text) for text in own_texts):
        return []
    if value and all(isinstance(entry, dict) for entry in value.values()):
        if not own_texts:  # by their ids
            return [{"id": key, **record} for key, record in value.items()]
        return [{key: column.get(row) for key, column in value.items()} for row in own_texts[0]]  # as from pandas
    arrays = [entry for entry in value.values() if isinstance(entry, list) and entry and isinstance(entry[0], dict)]
    if len(arrays) > 1:
        arrays = [array for array in arrays if not wanted.isdisjoint(map(str.lower, array[0]))]
    return arrays[0] if len(arrays) == 1 else []


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    lines = head.lstrip().split("\n")
    records = [record for record in map(_object_on, lines) if record is not None]
    if not records and len(lines) == 1 and lines[0].startswith("{"):  # the first record is longer than the sample
        return Findings(_Layout(settings.text_column or "text", False), b"\n")
    if not records or lines[0].strip() == "[":
        raise CoocError(f"{name} is not JSON Lines, which has one object on each line. Pass `format='json'`.")
    return findings_in(name, records, settings)._replace(separator=b"\n")


def findings_in(name: str, records: list[dict[str, Any]], settings: ReadSettings) -> Findings:
    """Finds the text's key in a file's first records."""
    keys = list(dict.fromkeys(key for record in records for key in record))
    textual, lists = [], []
    for key in keys:
        values = [record[key] for record in records if key in record]
        if any(value and _are_items(value) for value in values):
            lists.append(key)
        elif any(isinstance(value, str | None) for value in values):
            textual.append(key)
    key = choose_text_column(name, keys, textual, settings.text_column, lists)
    from_wikiextractor = "title" in keys and "curid=" in str(records[0].get("url"))
    return Findings(_Layout(key, from_wikiextractor), has_items=key in lists)


def documents_of(records: Iterable[tuple[Any, object]], layout: _Layout, reading: Reading) -> Documents:
    """Returns the records' documents. Each record comes with what a message is to show of it."""
    key, from_wikiextractor = layout
    has_items = reading.source.findings.has_items
    texts, fields = [], []
    for record, shown in records:
        if problem := _problem_with(record, key, has_items):
            reading.bad_record(problem, str(shown))
            continue
        text = record.pop(key)
        if not text:
            text = ""
        elif has_items:
            text = joined_items(text)
        elif from_wikiextractor:
            text = article_text(text, record.get("title"), reading)
        if text is not None:  # a redirect has none
            texts.append(text)
            fields.append(record)
    return reading.documents(texts, fields)


def _problem_with(record: object, key: str, has_items: bool) -> str | None:
    """Returns what is wrong with a record, if anything is."""
    if not isinstance(record, dict):
        return "not a JSON object, or nested too deeply"
    if key not in record:
        return f"no key {key!r} among {list(record)[:20]}; `text_column` names another"
    value = record[key]
    if has_items and value and not _are_items(value):
        return f"{key!r} is not a list of strings"
    if not has_items and value is not None and not isinstance(value, str):
        return f"{key!r} is not a string"
    return None


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    for text in separated_records(chunks, reading.source):
        lines = decode_leniently(text, reading.tally).split("\n")
        records = ((_object_on(line), line) for line in lines if line and not line.isspace())
        yield documents_of(records, reading.layout, reading)


JSONL = Format(
    _examine,
    _read,
    suffixes=(".jsonl", ".ndjson", ".json"),
    recognises=_recognises,
    is_table=True,
    may_hold_markup=True,
)
