"""Between Python's values and cooc's: keywords on the way in, and pandas frames on the way out."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import pandas as pd

from cooc.corpus.fields import text_of
from cooc.counts.conditions import condition_for
from cooc.errors import CoocError
from cooc.query.answer import Answer
from cooc.settings.options import Settings
from cooc.store.environment import PathLike

S = TypeVar("S", bound=Settings)
Names = str | Sequence[str]
Window = int | Sequence[int]  # 5, or the places to the left and to the right
Conditions = str | Sequence[str] | Mapping[str, Any]  # "year=1990..", or {"year": (1990, None)}
Pairs = PathLike | Iterable[tuple[str, str]]


def settings_among(keywords: Mapping[str, Any], kind: type[S], **changes: Any) -> S:
    """Returns the settings of that kind from a function's `locals()`, whose keywords bear the same names."""
    return kind.of({name: value for name, value in keywords.items() if name in kind.options()} | changes)


def conditions_of(where: Conditions | None) -> tuple[str, ...]:
    """Returns conditions as the command line has them. In a mapping, a tuple is a range and a list a choice."""
    if where is None:
        return ()
    if isinstance(where, str):
        return (where,)
    if not isinstance(where, Mapping):
        return tuple(where)
    return tuple(_condition(field, value) for field, value in where.items())


def _condition(field: str, value: Any) -> str:
    if isinstance(value, tuple):
        if len(value) != 2 or value == (None, None):
            raise CoocError(f"A tuple is a range, as in {field}=(1990, None). For several values, give a list.")
        low, high = ("" if end is None else text_of(end) for end in value)
        return f"{field}={low}..{high}"
    is_several = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    values = list(value) if is_several else [value]
    if not values:
        raise CoocError(f"The list of values for {field} is empty. Give at least one.")
    return condition_for(field, *map(text_of, values))


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def checked_pairs(pairs: Any) -> list[tuple[str, str]]:
    checked = []
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2 or not all(isinstance(entry, str) for entry in pair):
            raise CoocError(f"Each pair must be two strings, such as ('tiger', 'cat'), not {pair!r}.")
        checked.append((pair[0], pair[1]))
    if not checked:
        raise CoocError("The list of pairs is empty. Give at least one.")
    return checked


def frame_of(answer: Answer) -> pd.DataFrame:
    frame = pd.DataFrame(answer.rows, columns=answer.columns)
    frame.attrs = attrs_of(answer)
    return frame


def attrs_of(answer: Answer) -> dict[str, Any]:
    """Returns what an answer is about. `about` says it in a sentence or two."""
    return {"about": " ".join([answer.headline, *answer.remarks]), **answer.about}
