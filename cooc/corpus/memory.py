"""Documents that a notebook holds: texts, lists of tokens, or a pandas frame."""

import os
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd
import pyarrow as pa

from cooc.corpus.fields import text_of
from cooc.corpus.source import choose_text_column
from cooc.errors import CoocError, suggest

_PATH = re.compile(r"(?!http)(\S*/\S*|\S+\.(txt|csv|tsv|jsonl?|parquet|xml|vrt|conllu|gz|bz2|xz|zst))")


def paths_in(documents: Any) -> list[Any]:
    """Strings in a list are texts, unless each one exists or looks like a path."""
    if isinstance(documents, str | os.PathLike):
        return [documents]
    if not isinstance(documents, list) or not all(isinstance(entry, str | os.PathLike) for entry in documents):
        return []
    are_paths = (
        isinstance(entry, os.PathLike) or _PATH.fullmatch(entry) or os.path.exists(entry) for entry in documents
    )
    if all(are_paths):
        return documents
    for entry in documents:
        if isinstance(entry, os.PathLike) or (_PATH.fullmatch(entry) and os.path.exists(entry)):
            raise CoocError(f"{entry} is a path, and other entries are none. Give only paths, or only texts.")
    return []


def table_of(documents: Any, text_column: str | None, fields: Sequence[str]) -> pa.Table:
    """The text or the tokens, and then the fields as text."""
    frame = documents if hasattr(documents, "columns") else pd.DataFrame({"text": pd.Series(documents, dtype=object)})
    frame = frame.rename(columns=str)
    if frame.empty:
        raise CoocError("The corpus is empty: it has no documents.")
    names = list(frame.columns)
    column = choose_text_column("The DataFrame", names, names, text_column, lists=names if "text" not in names else ())
    if absent := [name for name in fields if name not in names]:
        raise CoocError(f"The DataFrame has no column {absent[0]!r} to group by. {suggest(absent[0], names)}")
    try:
        texts = pa.array(frame[column].astype(object), from_pandas=True)
        texts = texts.cast(pa.list_(pa.string()) if pa.types.is_nested(texts.type) else pa.string())
    except (pa.ArrowException, UnicodeError) as error:
        raise CoocError(f"Each document must be a string, or each a list of strings ({error}). Convert them.") from None
    values = {
        name: pa.array(
            [None if pd.isna(value) is True else text_of(value) for value in frame[name].tolist()], pa.string()
        )
        for name in fields
    }
    return pa.table({column: texts} | values)
