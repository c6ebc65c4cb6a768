"""Blocks as the rows of a DataFrame."""

import pickle
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from cooc.engine.blocks import UNSHUFFLED, Batches, Block

SCHEMA = pa.schema({"kind": pa.string(), "bucket": pa.int32(), "is_last": pa.bool_(), "payload": pa.binary()})
_ROW_BYTES = 4 << 20


def as_rows(blocks: Iterable[Block]) -> Batches:
    """Yields a row for each block. An unshuffled one keeps its order, and goes as several to spare the JVM's heap."""
    for kind, bucket, content in blocks:
        payload = pickle.dumps(content, protocol=5)
        step = _ROW_BYTES if bucket == UNSHUFFLED else len(payload)
        for at in range(0, len(payload), step):
            row = [[kind], [bucket], [at + step >= len(payload)], [payload[at : at + step]]]
            yield pa.record_batch(row, schema=SCHEMA)


def contents_of(batches: Batches) -> Iterator[Any]:
    """Puts the rows of each block together again."""
    payload = bytearray()
    for batch in batches:
        for is_last, part in zip(batch["is_last"].to_pylist(), batch["payload"], strict=True):
            payload += part.as_buffer()
            if is_last:
                content = pickle.loads(payload)
                payload = bytearray()  # frees the bytes before the content is used
                yield content


def keys_by_partition(partitions: int) -> Any:
    """Returns for each partition a key that Spark hashes to it.

    Plain bucket numbers would collide, leaving a third of the partitions empty and others with several buckets.
    """
    candidates = np.arange(partitions * 40, dtype=np.uint32)
    reached, first = np.unique(_spark_hash(candidates) % partitions, return_index=True)
    keys = np.zeros(partitions, np.int64)
    keys[reached] = candidates[first]
    return keys


def _spark_hash(numbers: Any) -> Any:
    """Returns Murmur3 of a 32-bit integer with Spark's seed. Only the balance depends on it, never a count."""

    def rotate(value: Any, bits: int) -> Any:
        return value << np.uint32(bits) | value >> np.uint32(32 - bits)

    mixed = rotate(numbers * np.uint32(0xCC9E2D51), 15) * np.uint32(0x1B873593)
    state = (rotate(mixed ^ np.uint32(42), 13) * np.uint32(5) + np.uint32(0xE6546B64)) ^ np.uint32(4)
    for bits, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1)):
        state = (state ^ state >> np.uint32(bits)) * np.uint32(factor)
    return state.view(np.int32)
