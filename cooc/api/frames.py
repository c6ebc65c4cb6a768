"""Answers as pandas frames."""

import re
from typing import Any

import pandas as pd

from cooc.query.answer import Answer

# Only a number's usual spelling, so that a code such as 007 or a version such as 1.10 stays text.
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_FRACTION = re.compile(r"-?(0|[1-9][0-9]{0,7})\.[0-9]{0,6}[1-9]")


def frame_of(answer: Answer) -> pd.DataFrame:
    frame = pd.DataFrame(answer.rows, columns=answer.columns)
    for field in answer.field_columns:
        frame[field] = _as_numbers_if_possible(frame[field])
    frame.attrs = attrs_of(answer)
    return frame


def attrs_of(answer: Answer) -> dict[str, Any]:
    """Returns what an answer is about. `about` says it in a sentence or two."""
    return {"about": " ".join([answer.headline, *answer.remarks]), **answer.about}


def _as_numbers_if_possible(values: pd.Series) -> pd.Series:
    """Converts a field's values, which are stored as text, so that a year equals the year in the caller's frame."""
    known = values.dropna()
    if known.empty:
        return values
    if all(_WHOLE_NUMBER.fullmatch(value) for value in known):
        return values.astype("int64" if len(known) == len(values) else "Int64")
    if all(_WHOLE_NUMBER.fullmatch(value) or _FRACTION.fullmatch(value) for value in known):
        return values.astype("float64")
    return values
