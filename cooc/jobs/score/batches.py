"""Pairs of word ids as rows of the score table."""

import numpy as np
import pyarrow as pa

from cooc.counts.lexicon import Lexicon
from cooc.counts.rules import STATUSES, count_columns
from cooc.jobs.score.settings import ScoreSettings
from cooc.kernels.arrays import Array
from cooc.kernels.layout import WordEncoder


def score_schema(settings: ScoreSettings) -> pa.Schema:
    text, whole = pa.string(), pa.int64()
    columns = {"x": text, "y": text} | ({} if settings.reach else {"span": whole}) | {"status": text}
    columns |= {name: whole if kind is int else pa.float64() for name, kind in count_columns(settings.reach).items()}
    return pa.schema(
        columns | dict.fromkeys(settings.measures, pa.float64()) | ({"rank": whole} if settings.by else {})
    )


class ScoreBatches:
    def __init__(self, lexicon: Lexicon, settings: ScoreSettings) -> None:
        self._lexicon, self._settings = lexicon, settings
        self._encoder, self._statuses = WordEncoder(lexicon.words), pa.array(STATUSES)

    def of(self, span: int, x: Array, y: Array, pair_counts: dict[str, Array]) -> pa.RecordBatch:
        rows, size, settings = self._lexicon.rows(x, y, pair_counts), len(x), self._settings
        status = np.broadcast_to(rows.status(), size).astype(np.int8)
        columns = {"x": self._encoder.encode(x), "y": self._encoder.encode(y)}
        if not settings.reach:
            columns["span"] = np.full(size, span)
        columns["status"] = pa.DictionaryArray.from_arrays(status, self._statuses, safe=False)
        for name, kind in count_columns(settings.reach).items():
            columns[name] = _column(rows[name], size, pa.int64() if kind is int else pa.float64())
        for name in settings.measures:
            columns[name] = _column(rows.measure(name, settings.delta), size, pa.float64())
        return pa.record_batch(columns)


def _column(values: Array, size: int, kind: pa.DataType) -> pa.Array:
    """NaN becomes null."""
    is_null = np.isnan(values)
    if is_null.all():
        return pa.nulls(size, kind)
    with np.errstate(invalid="ignore"):
        return pa.array(values.astype(kind.to_pandas_dtype(), copy=False), mask=is_null if is_null.any() else None)
