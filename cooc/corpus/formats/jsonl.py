"""JSON Lines: an object a line. WikiExtractor's --json output is this too."""

import json
import re
from typing import Any, NamedTuple

from cooc.corpus.formats.base import Format, cut_at_separator, documents_of
from cooc.corpus.formats.wikiextractor import without_leftovers
from cooc.corpus.source import Reading, choose_text_column
from cooc.errors import CoocError
from cooc.settings import ReadSettings
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_DECODER = json.JSONDecoder(strict=False)


class _Layout(NamedTuple):
    key: str
    from_wikiextractor: bool


def _object_on(line: str) -> dict[str, Any] | None:
    try:
        record = _DECODER.decode(line.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _recognises(head: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:', head))


def _examine(name: str, head: str, settings: ReadSettings) -> tuple[_Layout, bytes]:
    lines = head.lstrip().split("\n")
    records = [record for record in map(_object_on, lines) if record is not None]
    if not records and len(lines) == 1 and lines[0].startswith("{"):  # the first record is longer than the sample
        return _Layout(settings.text_column or "text", False), b"\n"
    if not records or lines[0].strip() == "[":
        raise CoocError(
            f"{name} is not JSON Lines, which has one object on each line. "
            "Convert a JSON array with jq -c '.[]', or choose another --format."
        )
    keys = list(dict.fromkeys(key for record in records for key in record))
    textual = [key for key in keys if any(isinstance(record.get(key, 0), str | None) for record in records)]
    key = choose_text_column(name, keys, textual, settings.text_column)
    return _Layout(key, "curid=" in str(records[0].get("url")) and "title" in keys), b"\n"


def _parse(block: bytes, reading: Reading) -> Documents:
    key, from_wikiextractor = reading.source.layout
    texts = []
    for line in decode_leniently(block, reading.tally).split("\n"):
        if not line or line.isspace():
            continue
        record = _object_on(line)
        if record is None:
            reading.bad_record("not a JSON object", line)
        elif key not in record:
            reading.bad_record(f"no key {key!r} among {list(record)[:20]}; --text-column names another", line)
        elif isinstance(text := record[key], str | None):
            texts.append(without_leftovers(text) if text and from_wikiextractor else text or "")
        else:
            reading.bad_record(f"{key!r} is not a string", line)
    return documents_of(texts)


JSONL = Format((".jsonl", ".ndjson", ".json"), _recognises, _examine, cut_at_separator, _parse)
