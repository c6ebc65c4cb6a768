"""Turns the values of Python's keywords into what the settings take, and refuses those that do not fit."""

import csv
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from cooc.api.runtime import scratch_path
from cooc.corpus.fields import text_of
from cooc.counts.conditions import condition_for, ordinal
from cooc.errors import CoocError
from cooc.settings.options import Settings
from cooc.store.environment import PathLike

S = TypeVar("S", bound=Settings)
Names = str | Sequence[str]
Window = int | Sequence[int]  # 5, or the places to the left and to the right
Conditions = str | Sequence[str] | Mapping[str, Any]  # "year=1990..", or {"year": (1990, None)}
Pairs: TypeAlias = PathLike | Iterable[tuple[str, str]] | pd.DataFrame
Entries = PathLike | Iterable[str]  # a list's file, or its words or phrases


def settings_among(keywords: Mapping[str, Any], kind: type[S], **changes: Any) -> S:
    """Returns the settings of that kind from a function's `locals()`, whose keywords bear the same names."""
    return kind.of({name: value for name, value in keywords.items() if name in kind.options()} | changes)


def conditions_of(where: Conditions | None) -> tuple[str, ...]:
    """Returns conditions as the command line has them. In a mapping, a tuple is a range and a list a choice."""
    if where is None:
        return ()
    if isinstance(where, str):
        return (where,)
    if isinstance(where, Mapping):
        return tuple(_condition(field, value) for field, value in where.items())
    if not isinstance(where, Sequence) or not all(isinstance(condition, str) for condition in where):
        raise CoocError("Groups are chosen by their fields, as in {'year': (1990, None)} or 'year=1990..'.")
    return tuple(where)


def _condition(field: str, value: Any) -> str:
    if isinstance(value, tuple):
        if len(value) != 2 or value == (None, None):
            raise CoocError(f"A tuple is a range, as in {field}=(1990, None). For several values, give a list.")
        low, high = (_text_of_value(end) or "" for end in value)
        if not all(ordinal(end) for end in (low, high) if end):
            raise CoocError(
                f"A tuple is a range of numbers or dates. For these values, give the list {list(value)!r}; "
                f"for a range of text, '{field}={low}..{high}'."
            )
        return f"{field}={low}..{high}"
    if isinstance(value, range) and value.step == 1 and value:
        return f"{field}={value[0]}..{value[-1]}"
    is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    values = list(value) if is_several else [value]
    if not values:
        raise CoocError(f"The list of values for {field} is empty. Give at least one.")
    return condition_for(field, *map(_text_of_value, values))


def _text_of_value(value: Any) -> str | None:
    if pd.isna(value) is True:
        return None
    return text_of(bool(value) if isinstance(value, np.bool_) else value)


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def checked_pairs(pairs: Any) -> list[tuple[str, str]]:
    if isinstance(pairs, pd.DataFrame):
        if not {"x", "y"} <= set(pairs.columns):
            raise CoocError("A frame of pairs needs the columns x and y. Rename two.")
        pairs = pairs[["x", "y"]].to_numpy().tolist()
    checked = []
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2 or not all(isinstance(entry, str) for entry in pair):
            raise CoocError(f"Each pair must be two strings, such as ('tiger', 'cat'), not {pair!r}.")
        checked.append((pair[0], pair[1]))
    if not checked:
        raise CoocError("The list of pairs is empty. Give at least one.")
    return checked


def checked_words(name: str, words: Any) -> list[str]:
    """Returns the entries of a list that the keyword `name` was given."""
    if isinstance(words, pd.DataFrame) or not isinstance(words, Iterable):
        raise CoocError(f"`{name}` takes a file's path, a list or one column of a frame, not a {type(words).__name__}.")
    entries = list(words)
    if not entries:
        raise CoocError(f"The list of `{name}` is empty. Give at least one.")
    require_text(name, *entries)
    return entries


def list_file(name: str, entries: Entries | None) -> PathLike | None:
    """Returns the path of a list. Entries in memory are written to a temporary file, and read like any other list."""
    if entries is None or isinstance(entries, str | os.PathLike):
        return entries
    rows = [("rank", "word"), *enumerate(checked_words(name, entries), 1)]
    file = scratch_path(f"{name}.csv")
    with open(file.path, "w", encoding="utf-8", errors="replace", newline="") as stream:
        csv.writer(stream, quoting=csv.QUOTE_ALL).writerows(rows)
    return file.uri


def texts_among(name: str, value: object) -> list[str]:
    """Returns one text, or those of a list, as a list."""
    texts: list[Any] = list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    for text in texts:
        require_text(name, text)
    return texts


def require_text(name: str, *words: object) -> None:
    for word in words:
        if not isinstance(word, str):
            raise CoocError(f"`{name}` has {word!r:.60} where a word should be. Give each word as one string.")


def require_paths(name: str, *paths: object) -> None:
    for path in paths:
        if not is_path(path):
            raise CoocError(f"`{name}` takes a path, not a {type(path).__name__}.")
