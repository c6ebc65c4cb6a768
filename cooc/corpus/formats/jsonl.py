"""JSON Lines: an object a line. WikiExtractor's --json output is this too."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from cooc.corpus.field_names import ABSENT, FieldName
from cooc.corpus.formats.gutenberg import notice_for, without_licence
from cooc.corpus.formats.items import joined_items
from cooc.corpus.formats.json_wrappers import are_items, arrays_of_records, records_within
from cooc.corpus.formats.tag_layout import refuse_tagged_texts
from cooc.corpus.formats.wikiextractor import article_text
from cooc.corpus.records import separated_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import OTHER_TEXT_COLUMNS, Findings, Format, Reading, choose_text_column
from cooc.errors import CoocError
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

DECODER = json.JSONDecoder(strict=False)
_SAMPLE_LINES = 20
_DEEPEST_TEXT = 3  # objects within a record


class _Layout(NamedTuple):
    key: str
    from_wikiextractor: bool
    is_nested: bool = False  # the key is a path, such as content.rendered


def _object_on(line: str) -> dict[str, Any] | None:
    try:
        record = DECODER.decode(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _recognises(head: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', head))


def has_an_object_on_each_line(head: str, text_column: str | None) -> bool:
    """Tells JSON Lines from other JSON, in which no line is a whole record, or a bracket stands before the first."""
    lines = head.strip().split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    if lines[0].startswith("[") or lines[0].strip() == "{":
        return False
    for line in lines:
        if line.startswith("{") and (record := _object_on(line)) is not None:
            return len(lines) > 1 or not records_within(record, text_column)
    return len(lines) == 1 and _is_a_long_record(lines[0])


def _is_a_long_record(start: str) -> bool:
    """Returns whether a line that the head cuts off is one record, and not an object around many."""
    if re.match(r'\{\s*"[^"]*"\s*:\s*\[', start):  # it may be a column
        return False
    return start.startswith("{") and not re.search(r"\}\s*,\s*(\{|\"[^\"]*\"\s*:\s*\{)", start)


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
    flat_records = list(map(_flattened, records))
    keys = list(dict.fromkeys(key for record in flat_records for key in record))
    textual, lists = [], []
    for key in keys:
        values = [record[key] for record in flat_records if key in record]
        if any(value and are_items(value) for value in values):
            lists.append(key)
        elif any(isinstance(value, str | None) for value in values):
            textual.append(key)
    try:
        key = choose_text_column(name, keys, textual, settings.text_column, lists)
    except CoocError as error:
        if len(records) > 1 or settings.text_column:
            raise
        raise CoocError(f"{error} If this one object holds several documents, save them as an array.") from None
    if len(records) == 1 and not settings.text_column:
        _refuse_wrapper(name, records[0], key)
    texts = [record[key] for record in flat_records if isinstance(record.get(key), str)]
    refuse_tagged_texts(name, texts, settings)
    notice = None if settings.keep_markup else next(filter(None, map(notice_for, texts)), None)
    from_wikiextractor = "title" in keys and "curid=" in str(records[0].get("url"))
    is_nested = not any(key in record for record in records)
    return Findings(_Layout(key, from_wikiextractor, is_nested), notice=notice, has_items=key in lists)


def _flattened(record: dict[str, Any], depth: int = _DEEPEST_TEXT) -> dict[str, Any]:
    """Returns the record with each nested value under its path."""
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict) and depth:
            flat.update({f"{key}.{inner}": entry for inner, entry in _flattened(value, depth - 1).items()})
        else:
            flat[key] = value
    return flat


def _refuse_wrapper(name: str, record: dict[str, Any], key: str) -> None:
    """Refuses an object whose text may only describe the records in it, which have theirs under another key."""
    for outer, array in arrays_of_records(record).items():
        for inner in ("text", *sorted(OTHER_TEXT_COLUMNS)):
            if key.lower() not in ("text", inner) and isinstance(array[0].get(inner), str):
                raise CoocError(
                    f"{name} has a text of its own, and texts in {outer!r}. "
                    f"Pass `text_column='{inner}'` for those, or `text_column='{key}'` for its own."
                )


def documents_of(records: Iterable[tuple[Any, object]], layout: _Layout, reading: Reading) -> Documents:
    """Returns the records' documents. Each record comes with what a message is to show of it."""
    key, from_wikiextractor, is_nested = layout
    has_items = reading.source.findings.has_items
    texts, fields = [], []
    for record, shown in records:
        if is_nested and isinstance(record, dict) and (nested := FieldName(key).raw_value_in(record)) is not ABSENT:
            record[key] = nested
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
        elif "*" in text and not reading.settings.keep_markup:
            text = without_licence(text)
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
    if has_items and value and not are_items(value):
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
