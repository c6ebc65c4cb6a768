"""The score table, made of arrays."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from cooc.counts.rules import STATUSES, ScoreRows, count_columns
from cooc.jobs.score.settings import ScoreSettings
from cooc.store.buffers import Array


def score_schema(settings: ScoreSettings) -> pa.Schema:
    text, whole = pa.string(), pa.int64()
    columns = {"x": text, "y": text} | ({} if settings.collocation_window else {"span": whole}) | {"status": text}
    columns |= {
        name: whole if kind is int else pa.float64()
        for name, kind in count_columns(settings.collocation_window).items()
    }
    return pa.schema(
        columns | dict.fromkeys(settings.measures, pa.float64()) | ({"rank": whole} if settings.by else {})
    )


def score_batch(
    x: pa.Array,
    y: pa.Array,
    span: int | None,
    rows: ScoreRows,
    settings: ScoreSettings,
    context: Mapping[str, Array] | None = None,
) -> pa.RecordBatch:
    """`context` has the columns of any context measures, which are no formula of these rows."""
    size = len(x)
    columns = {"x": x, "y": y}
    if not settings.collocation_window:
        columns["span"] = np.full(size, span)
    status = np.broadcast_to(rows.status(), size).astype(np.int8)
    columns["status"] = pa.DictionaryArray.from_arrays(status, pa.array(STATUSES), safe=False)
    for name, kind in count_columns(settings.collocation_window).items():
        columns[name] = _column(rows[name], size, pa.int64() if kind is int else pa.float64())
    for name in settings.measures:
        values = context[name] if context and name in context else rows.measure(name, settings.delta)
        columns[name] = _column(values, size, pa.float64())
    return pa.record_batch(columns)


def _column(values: Array, size: int, kind: pa.DataType) -> pa.Array:
    """NaN becomes null."""
    is_null = np.isnan(values)
    if is_null.all():
        return pa.nulls(size, kind)
    with np.errstate(invalid="ignore"):
        return pa.array(values.astype(kind.to_pandas_dtype(), copy=False), mask=is_null if is_null.any() else None)
