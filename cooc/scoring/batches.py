"""Pairs of word ids as rows of the score table."""

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array
from cooc.kernels.layout import WordEncoder
from cooc.scoring.lexicon import Lexicon
from cooc.scoring.rules import COUNT_COLUMNS, STATUSES
from cooc.scoring.settings import ScoreSettings


class ScoreBatches:
    def __init__(self, lexicon: Lexicon, settings: ScoreSettings) -> None:
        self._lexicon, self._settings = lexicon, settings
        self._encoder, self._statuses = WordEncoder(lexicon.words), pa.array(STATUSES)

    def of(self, span: int, x: Array, y: Array, pair_counts: dict[str, Array]) -> pa.RecordBatch:
        rows, size = self._lexicon.rows(x, y, pair_counts), len(x)
        status = np.broadcast_to(rows.status(), size).astype(np.int8)
        return pa.record_batch(
            {
                "x": self._encoder.encode(x),
                "y": self._encoder.encode(y),
                "span": np.full(size, span),
                "status": pa.DictionaryArray.from_arrays(status, self._statuses, safe=False),
                **{name: _column(rows[name], size, pa.int64()) for name in COUNT_COLUMNS},
                **{
                    name: _column(rows.measure(name, self._settings.delta), size, pa.float64())
                    for name in self._settings.measures
                },
            }
        )


def _column(values: Array, size: int, kind: pa.DataType) -> pa.Array:
    """NaN becomes null."""
    is_null = np.isnan(values)
    if is_null.all():
        return pa.nulls(size, kind)
    with np.errstate(invalid="ignore"):
        return pa.array(values.astype(kind.to_pandas_dtype(), copy=False), mask=is_null if is_null.any() else None)
