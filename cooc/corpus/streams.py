"""Hands a stream of chunks to parsers that find the records' ends themselves."""

import io
from collections.abc import Iterator
from typing import Any

from cooc.errors import CoocError
from cooc.limits import MAX_DOCUMENT_BYTES


class BoundedChunks(Iterator[bytes]):
    """Passes chunks on, and raises an error once too many bytes have passed within one record."""

    def __init__(self, chunks: Iterator[bytes], error: CoocError, limit: int | None = None) -> None:
        self._chunks = chunks
        self._error = error
        self._limit = limit or MAX_DOCUMENT_BYTES
        self._passed = 0

    def __next__(self) -> bytes:
        if self._passed > self._limit:
            raise self._error
        chunk = next(self._chunks)
        self._passed += len(chunk)
        return chunk

    def start_record(self, allowance: int = 0) -> None:
        """Starts to count anew, after so many bytes that are known to come."""
        self._passed = -allowance


class ChunkStream(io.RawIOBase):
    """The chunks as a file that can only move forward."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")
        self._position = 0

    def tell(self) -> int:
        return self._position

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._rest:
            self._rest = memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size] = self._rest[:size]
        self._rest = self._rest[size:]
        self._position += size
        return size
