"""JSON Lines: an object a line. WikiExtractor's --json output is this too."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cooc.corpus.formats.baskets import joined_items
from cooc.corpus.formats.wikiextractor import article_text
from cooc.corpus.records import separated_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading, choose_text_column
from cooc.errors import CoocError
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_DECODER = json.JSONDecoder(strict=False)


class _Layout(NamedTuple):
    key: str
    from_wikiextractor: bool


def _object_on(line: str) -> dict[str, Any] | None:
    try:
        record = _DECODER.decode(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _are_items(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str | None) for item in value)


def _recognises(head: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', head))


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    lines = head.lstrip().split("\n")
    records = [record for record in map(_object_on, lines) if record is not None]
    if not records and len(lines) == 1 and lines[0].startswith("{"):  # the first record is longer than the sample
        return Findings(_Layout(settings.text_column or "text", False), b"\n")
    if not records or lines[0].strip() == "[":
        raise CoocError(
            f"{name} is not JSON Lines, which has one object on each line. "
            "Convert a JSON array with jq -c '.[]', or choose another `format`."
        )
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
    return Findings(_Layout(key, from_wikiextractor), b"\n", has_items=key in lists)


def _parse(lines: bytes, reading: Reading) -> Documents:
    key, from_wikiextractor = reading.layout
    has_items = reading.source.findings.has_items
    texts, fields = [], []
    for line in decode_leniently(lines, reading.tally).split("\n"):
        if not line or line.isspace():
            continue
        record = _object_on(line)
        if problem := _problem_with(record, key, has_items):
            reading.bad_record(problem, line)
            continue
        assert record is not None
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


def _problem_with(record: dict[str, Any] | None, key: str, has_items: bool) -> str | None:
    """Returns what is wrong with a record, if anything is."""
    if record is None:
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
    for lines in separated_records(chunks, reading.source):
        yield _parse(lines, reading)


JSONL = Format(_examine, _read, suffixes=(".jsonl", ".ndjson", ".json"), recognises=_recognises, is_table=True)
