"""Finds the records within a JSON object that is no record itself."""

import re
from typing import Any

from cooc.corpus.field_names import ABSENT, FieldName
from cooc.corpus.source import ITEM_COLUMNS, OTHER_TEXT_COLUMNS

_FILE_NAME_OR_NUMBER = re.compile(r".+\.(txt|md|html?|xml|pdf|docx?)|\d+", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"[\s\u3002]")
_LONGEST_MEAN_ITEM = 3  # words


def are_items(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str | None) for item in value)


def arrays_of_records(value: dict[str, Any]) -> dict[str, list[Any]]:
    return {key: entry for key, entry in value.items() if _starts_with(entry, dict)}


def _starts_with(value: object, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], kind)


def records_within(value: object, text_column: str | None) -> list[Any]:
    """Returns the records that an object without a text of its own wraps: in arrays, by name or by column."""
    if not isinstance(value, dict) or not value:
        return []
    wanted = {text_column.lower()} if text_column else {"text", *OTHER_TEXT_COLUMNS, *ITEM_COLUMNS}
    own_texts = {key: entry for key, entry in value.items() if key.lower() in wanted}
    for key in own_texts:
        if _is_column(value, key):
            return _rows_of_columns(value, len(value[key]))
    if any(isinstance(text, str | None) or are_items(text) for text in own_texts.values()):
        return []
    if text_column and not own_texts and FieldName(text_column).raw_value_in(value) is not ABSENT:
        return []  # its own text is nested
    if are_items(value.get("columns")) and _starts_with(value.get("data"), list):  # pandas' orient="split"
        names, data = value["columns"], value["data"]
        if all(isinstance(row, list) and len(row) == len(names) for row in data):
            return [dict(zip(map(str, names), row, strict=True)) for row in data]
    if all(isinstance(entry, dict) for entry in value.values()):
        if not own_texts:  # by their ids
            return [{"id": key, **record} for key, record in value.items()]
        rows = next(iter(own_texts.values()))
        return [{key: column.get(row) for key, column in value.items()} for row in rows]  # as from pandas
    if all(isinstance(text, str | None) and _FILE_NAME_OR_NUMBER.fullmatch(key) for key, text in value.items()):
        return [{"id": key, "text": text} for key, text in value.items()]
    return _records_in_arrays(arrays_of_records(value), wanted)


def _is_column(value: dict[str, Any], key: str) -> bool:
    """Returns whether a list holds an entry for each of several documents, and not the tokens of one."""
    entries = value[key]
    has_only_lists = all(isinstance(other, list) for other in value.values())
    if _starts_with(entries, list):
        return has_only_lists
    if key.lower() in ITEM_COLUMNS or not are_items(entries):
        return False
    gaps = sum(len(_BETWEEN_WORDS.findall(entry.strip())) for entry in entries if entry)
    return gaps > 0 and (has_only_lists or gaps >= _LONGEST_MEAN_ITEM * len(entries))


def _rows_of_columns(value: dict[str, Any], rows: int) -> list[Any]:
    """Returns a record for each row. What is no column belongs to them all."""
    columns = {key: entry for key, entry in value.items() if isinstance(entry, list) and len(entry) == rows}
    return [{**value, **{key: column[row] for key, column in columns.items()}} for row in range(rows)]


def _records_in_arrays(arrays: dict[str, list[Any]], wanted: set[str]) -> list[Any]:
    """Returns the records of the arrays that have texts. Where several have, the field `part` tells them apart."""
    if len({frozenset(array[0]) for array in arrays.values()}) > 1:
        outer_keys = wanted | {key.partition(".")[0] for key in wanted}
        arrays = {key: array for key, array in arrays.items() if not outer_keys.isdisjoint(map(str.lower, array[0]))}
    if len(arrays) == 1:
        return next(iter(arrays.values()))
    return [{"part": key, **row} if isinstance(row, dict) else row for key, array in arrays.items() for row in array]
