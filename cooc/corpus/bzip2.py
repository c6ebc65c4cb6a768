"""Reads part of a bzip2 file, so that one dump can be split across tasks.

bzip2 compresses blocks independently, and starts each with a 48-bit mark at any bit offset. Hadoop
splits by the same marks, but the version in Spark 3.5 can hand a record to two tasks.
"""

import bz2
import re
from collections.abc import Iterator
from typing import BinaryIO

_BLOCK_MARK, _END_MARK = 0x314159265359, 0x177245385090
_MARK_BITS, _CHECKSUM_BITS = 48, 32
_WINDOW_BYTES = 1 << 20


def records_in(stream: BinaryIO, extent: range, separator: bytes) -> Iterator[bytes]:
    """The text of the blocks that start within `extent`, with both ends moved on to the end of a separator."""
    text, has_started = b"", extent.start == 0
    own: int | None = None  # how much of `text` lies before the next task's first block, once that is reached
    for offset, block in _blocks(stream, extent.start):
        if own is None and offset >= extent.stop:
            own = len(text)
        text += block
        first = 0 if has_started else text.find(separator)
        last = -1 if own is None else text.find(separator, own)
        if first < 0:
            continue
        if not has_started and first == last:
            return
        start, has_started = 0 if has_started else first + len(separator), True
        if last >= 0:
            yield text[start : last + len(separator)]
            return
        keep_from = max(start, len(text) - len(separator))  # a separator may straddle two blocks
        yield text[start:keep_from]
        text, own = text[keep_from:], None if own is None else max(0, own - keep_from)
    if has_started:
        yield text


def _blocks(stream: BinaryIO, start: int) -> Iterator[tuple[int, bytes]]:
    """Each block from the byte `start` on, with its offset. Wrapped as a file of its own, it can be decompressed."""
    opened, stream_start = None, 0 if start == 0 else None
    for bit, mark in _marks(stream, start):
        if stream_start is not None:
            _require(stream, stream_start, bit, rb"\0*BZh[1-9]")
        if opened is not None:
            stream.seek(opened // 8)
            size, stored = bit - opened, stream.read(-(-bit // 8) - opened // 8)
            block = int.from_bytes(stored, "big") >> (-bit % 8) & (1 << size) - 1
            checksum = block >> max(0, size - _MARK_BITS - _CHECKSUM_BITS) & (1 << _CHECKSUM_BITS) - 1
            wrapped = ((block << _MARK_BITS | _END_MARK) << _CHECKSUM_BITS | checksum) << (-size % 8)
            yield opened // 8, bz2.decompress(b"BZh9" + wrapped.to_bytes(-(-size // 8) + 10, "big"))
        opened = bit if mark == _BLOCK_MARK else None
        stream_start = -(-(bit + _MARK_BITS + _CHECKSUM_BITS) // 8) if mark == _END_MARK else None
    if opened is not None:
        raise ValueError("the bzip2 stream has no end")
    if stream_start is not None:
        _require(stream, stream_start, 8 * stream.seek(0, 2), rb"\0*")


def _require(stream: BinaryIO, start: int, end_bit: int, pattern: bytes) -> None:
    """Between two streams stands only a header. Anything else is a block whose mark is damaged."""
    stream.seek(start)
    if end_bit % 8 or end_bit < 8 * start or not re.fullmatch(pattern, stream.read(min(end_bit // 8 - start, 1 << 16))):
        raise ValueError("a bzip2 stream has no valid start or end")


def _marks(stream: BinaryIO, start: int) -> Iterator[tuple[int, int]]:
    """The bit offset of each mark. At any shift, a mark fills five whole bytes, which can be searched for."""
    while True:
        stream.seek(start)
        window = stream.read(_WINDOW_BYTES + 7)
        if not window:
            return
        found = []
        for mark in (_BLOCK_MARK, _END_MARK):
            for shift in range(8):
                middle = (mark << (8 - shift)).to_bytes(7, "big")[1:6]
                at = window.find(middle, 1)
                while 0 < at <= _WINDOW_BYTES:
                    if int.from_bytes(window[at - 1 : at + 6], "big") >> (8 - shift) & (1 << _MARK_BITS) - 1 == mark:
                        found.append((8 * (start + at - 1) + shift, mark))
                    at = window.find(middle, at + 1)
        yield from sorted(found)
        start += _WINDOW_BYTES
