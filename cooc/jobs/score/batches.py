"""The score table, made of arrays."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import pyarrow as pa

from cooc.counts.rules import STATUSES, ScoreRows, count_columns
from cooc.counts.stored import StoredCounts
from cooc.jobs.score.settings import ScoreSettings
from cooc.store.buffers import Array, column_of, column_of_strings
from cooc.store.tables import SCORE_ROW_GROUP_ROWS

_TYPES = {int: pa.int64(), float: pa.float64()}
_STATUSES = column_of_strings(STATUSES)


def score_schema(counts: StoredCounts, settings: ScoreSettings) -> pa.Schema:
    columns = {"x": pa.string(), "y": pa.string()}
    if not counts.window:
        columns["span"] = pa.int64()
    columns["status"] = pa.string()
    columns |= {name: _TYPES[kind] for name, kind in count_columns(counts.window).items()}
    columns |= dict.fromkeys(settings.measures, pa.float64())
    if settings.by:
        columns["rank"] = pa.int64()
    fields = counts.subcorpora.columns_beside([*columns, "rank"])
    return pa.schema(dict.fromkeys(fields, pa.string()) | columns)


def with_field_columns(scores: pa.RecordBatch, counts: StoredCounts, subcorpora: Array | None) -> pa.RecordBatch:
    """Returns the rows with a first column for each field of `per`. `subcorpora` has each row's number."""
    for at, name in enumerate(counts.subcorpora.columns_beside([*scores.schema.names, "rank"])):
        values = pa.array([values[at] for values in counts.subcorpora.values], pa.string())
        scores = scores.add_column(at, name, values.dictionary_encode().take(subcorpora))
    return scores


def score_batch(
    x: pa.Array,
    y: pa.Array,
    span: int | None,
    rows: ScoreRows,
    settings: ScoreSettings,
    context: Mapping[str, Array] | None = None,
) -> pa.RecordBatch:
    """Returns rows of the score table. `context` has the context measures, which are no formula of these rows."""
    size = len(x)
    columns = {"x": x, "y": y}
    if not rows.window:
        columns["span"] = column_of(np.full(size, span, np.int64)) if span else pa.nulls(size, pa.int64())
    status = np.broadcast_to(rows.status(), size).astype(np.int8)
    columns["status"] = pa.DictionaryArray.from_arrays(column_of(status), _STATUSES, safe=False)
    for name, kind in count_columns(rows.window).items():
        columns[name] = _column(rows[name], size, kind)
    for name in settings.measures:
        values = context[name] if context and name in context else rows.measure(name, settings.delta)
        columns[name] = _column(values, size, float)
    return pa.record_batch(columns)


def ranks_by_word(words: Array) -> Array:
    """Numbers the rows of each word from 1. The word ids are sorted."""
    first_rows = np.flatnonzero(np.diff(words, prepend=-1))
    return np.arange(len(words)) - np.repeat(first_rows, np.diff(first_rows, append=len(words))) + 1


def _column(values: Array, size: int, kind: type) -> pa.Array:
    """Returns the values with null in place of NaN."""
    is_null = np.isnan(values)
    nulls = np.count_nonzero(is_null)
    if nulls == np.size(values):
        return _nulls(max(size, SCORE_ROW_GROUP_ROWS), _TYPES[kind]).slice(0, size)
    with np.errstate(invalid="ignore"):
        return column_of(values.astype(kind, copy=False), is_null if nulls else None)


_nulls = lru_cache(maxsize=2)(pa.nulls)  # many a column is null throughout, and making it anew would clear its memory
