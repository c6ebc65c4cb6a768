"""Blocks: how values travel between tasks, as a few large ones instead of billions of small ones."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

Batches = Iterator[pa.RecordBatch]
UNSHUFFLED = -1  # the bucket of blocks that stay in their partition


class Block(NamedTuple):
    kind: str
    bucket: int  # a shuffle brings the blocks of one bucket to one task
    content: Any


def split_by_bucket(items: Any, buckets: Any) -> Iterator[tuple[int, Any]]:
    """Yields each bucket that is used, with its items."""
    order = np.argsort(buckets.astype(np.uint16), kind="stable")  # a radix sort, for keys this small
    used, firsts = np.unique(buckets[order], return_index=True)
    return zip(used.tolist(), np.split(items[order], firsts[1:]), strict=False)
