"""The records of GloVe's cooccurrence.bin."""

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel

_RECORD = np.dtype([("x", "<i4"), ("y", "<i4"), ("value", "<f8")])


def glove_records(x: Array, y: Array, values: Array, numbers: Array) -> memoryview:
    """Returns a record for each pair of word ids. `numbers` has the number under which GloVe knows each word."""
    records = np.empty(len(x), _RECORD)
    _fill(x, y, values, numbers, records)
    return records.view(np.uint8).data


@kernel
def _fill(x: Array, y: Array, values: Array, numbers: Array, records: Array) -> None:
    for i in range(len(records)):
        record = records[i]
        record["x"], record["y"], record["value"] = numbers[np.uint32(x[i])], numbers[np.uint32(y[i])], values[i]
