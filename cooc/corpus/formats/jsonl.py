"""JSON Lines: an object a line. WikiExtractor's --json output is this too."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cooc.corpus.formats.baskets import joined_items
from cooc.corpus.formats.wikiextractor import article_text
from cooc.corpus.records import separated_runs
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
    textual = [key for key in keys if any(isinstance(record.get(key, 0), str | None) for record in records)]
    lists = [key for key in keys if any(record.get(key) and _are_items(record[key]) for record in records)]
    key = choose_text_column(name, keys, [key for key in textual if key not in lists], settings.text_column, lists)
    return Findings(_Layout(key, "curid=" in str(records[0].get("url")) and "title" in keys), b"\n", None, key in lists)


def _parse(run: bytes, reading: Reading) -> Documents:
    key, from_wikiextractor = reading.layout
    texts, fields = [], []
    for line in decode_leniently(run, reading.tally).split("\n"):
        if not line or line.isspace():
            continue
        record = _object_on(line)
        if record is None:
            reading.bad_record("not a JSON object, or nested too deeply", line)
        elif key not in record:
            reading.bad_record(f"no key {key!r} among {list(record)[:20]}; `text_column` names another", line)
        elif reading.source.findings.has_items:
            if _are_items(items := record.pop(key) or []):
                texts.append(joined_items(items))
                fields.append(record)
            else:
                reading.bad_record(f"{key!r} is not a list of strings", line)
        elif not isinstance(text := record.pop(key), str | None):
            reading.bad_record(f"{key!r} is not a string", line)
        elif (
            not (text and from_wikiextractor) or (text := article_text(text, record.get("title"), reading)) is not None
        ):
            texts.append(text or "")
            fields.append(record)
    return reading.documents(texts, fields)


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    return (_parse(run, reading) for run in separated_runs(chunks, reading.source))


JSONL = Format((".jsonl", ".ndjson", ".json"), _recognises, _examine, _read, is_table=True)
