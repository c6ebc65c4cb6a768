"""Documents that a notebook holds: texts, lists of tokens, or a pandas frame."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from cooc.corpus.field_names import is_needed
from cooc.corpus.fields import text_of
from cooc.corpus.source import choose_text_column
from cooc.errors import CoocError, suggest

_MOST_WORDS_IN_A_PATH = 40
_PATH = re.compile(r"(?!http)(\S*/\S*|\S+\.(txt|csv|tsv|jsonl?|parquet|xml|vrt|conllu|gz|bz2|xz|zst))")


def documents_in(documents: Any) -> Any:
    """Returns a path or a DataFrame as it is, and any other iterable as a list, which can be read twice."""
    if isinstance(documents, str) and len(documents.split()) > _MOST_WORDS_IN_A_PATH:
        raise CoocError("A single string is taken for a path. To count one text, put it in a list.")
    if documents is None or isinstance(documents, str | os.PathLike) or hasattr(type(documents), "columns"):
        return documents
    if isinstance(documents, Mapping | bytes) or not isinstance(documents, Iterable):
        raise CoocError(f"A {type(documents).__name__} is no corpus. Give paths, a list of texts, or a DataFrame.")
    return list(documents)


def paths_in(documents: Any) -> list[Any]:
    """Returns the paths, or none for texts. Strings in a list are texts, unless each exists or looks like a path."""
    if isinstance(documents, str | os.PathLike):
        return [documents]
    if not isinstance(documents, list) or not all(isinstance(entry, str | os.PathLike) for entry in documents):
        return []
    if all(isinstance(entry, os.PathLike) or _PATH.fullmatch(entry) or os.path.exists(entry) for entry in documents):
        return documents
    for entry in documents:
        if isinstance(entry, os.PathLike) or (_PATH.fullmatch(entry) and os.path.exists(entry)):
            raise CoocError(f"{entry} is a path, and other entries are none. Give only paths, or only texts.")
    return []


def table_of(documents: Any, text_column: str | None, fields: Sequence[str] | None) -> pa.Table:
    """Returns the text or the tokens, and then the fields as text. With None, every other column is a field."""
    frame = documents if hasattr(documents, "columns") else pd.DataFrame({"text": pd.Series(documents, dtype=object)})
    frame = frame.rename(columns=str)
    names = list(frame.columns)
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise CoocError(f"The DataFrame has several columns called {twice!r}. Rename or drop one.")
    may_hold_tokens = () if "text" in names else names
    column = choose_text_column("The DataFrame", names, names, text_column, may_hold_tokens)
    columns = {column: _texts_in(frame[column])}
    kept = [name for name in names if name != column] if fields is None else columns_for(fields, names, "The DataFrame")
    for name in kept:
        columns[name] = _field_values_in(frame[name])
    return pa.table(columns)


def columns_for(fields: Sequence[str], columns: Sequence[str], frame_name: str) -> tuple[str, ...]:
    """Returns the columns of a frame that hold these fields, and refuses a field that none holds."""
    for field in fields:
        if not any(is_needed(column, [field]) for column in columns):
            raise CoocError(f"{frame_name} has no column {field!r}. {suggest(field, columns)}")
    return tuple(column for column in columns if is_needed(column, fields))


def _field_values_in(column: pd.Series) -> pa.Array:
    """Returns a column as text. One of mappings becomes a map, whose keys are the paths to the nested values."""
    values = [None if pd.isna(value) is True else value for value in column.tolist()]
    if not any(isinstance(value, Mapping) for value in values):
        return pa.array(list(map(text_of, values)), pa.string())
    return pa.array([dict(_leaves_of(value)) for value in values], pa.map_(pa.string(), pa.string()))


def _leaves_of(nested: object, prefix: str = "") -> Iterator[tuple[str, str | None]]:
    if isinstance(nested, Mapping):
        for name, value in nested.items():
            if isinstance(value, Mapping):
                yield from _leaves_of(value, f"{prefix}{name}.")
            else:
                yield f"{prefix}{name}", text_of(value)


def _texts_in(column: pd.Series) -> pa.Array:
    try:
        texts = pa.array(column.astype(object), from_pandas=True)
        return texts.cast(pa.list_(pa.string()) if pa.types.is_nested(texts.type) else pa.string())
    except (pa.ArrowException, UnicodeError) as error:
        raise CoocError(f"Each document must be a string, or each a list of strings ({error}). Convert them.") from None
