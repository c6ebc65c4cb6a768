"""Reads part of a bzip2 file, so that one dump can be split across tasks.

bzip2 compresses blocks independently, and starts each with a 48-bit mark at any bit offset. Hadoop
splits by the same marks, but the version in Spark 3.5 can hand a record to two tasks.
"""

import bz2
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

_BLOCK_MARK = 0x314159265359
_END_MARK = 0x177245385090
_MARK_BITS = 48
_CHECKSUM_BITS = 32  # follow each mark
_MARK_SPAN_BYTES = 7  # the most that a mark touches
_WINDOW_BYTES = 1 << 20
_LONGEST_GAP_BYTES = 1 << 16


def records_in(stream: BinaryIO, extent: range, separator: bytes) -> Iterator[bytes]:
    """Yields the text of the blocks that start within `extent`, with both ends moved on to the end of a separator."""
    text = b""
    has_started = extent.start == 0
    own_bytes: int | None = None  # how much of `text` lies before the next task's first block, once that is reached
    for offset, block in _blocks(stream, extent.start):
        if own_bytes is None and offset >= extent.stop:
            own_bytes = len(text)
        text += block
        last_separator = -1 if own_bytes is None else text.find(separator, own_bytes)
        start = 0
        if not has_started:
            first_separator = text.find(separator)
            if first_separator < 0:
                continue
            if first_separator == last_separator:  # no record starts within the extent
                return
            start = first_separator + len(separator)
            has_started = True
        if last_separator >= 0:
            yield text[start : last_separator + len(separator)]
            return
        keep_from = max(start, len(text) - len(separator))  # a separator may straddle two blocks
        yield text[start:keep_from]
        text = text[keep_from:]
        if own_bytes is not None:
            own_bytes = max(0, own_bytes - keep_from)
    if has_started:
        yield text


def _blocks(stream: BinaryIO, start: int) -> Iterator[tuple[int, bytes]]:
    """Yields the offset and the text of each block from the byte `start` on."""
    block_bit = None  # where the block that is open starts
    gap_start = 0 if start == 0 else None  # the byte after the last stream's end, while no other has begun
    for bit, mark in _marks(stream, start):
        if gap_start is not None:
            _require_gap(stream, gap_start, bit, rb"\0*BZh[1-9]")
        if block_bit is not None:
            yield block_bit // 8, _decompressed_block(stream, block_bit, bit)
        if mark == _BLOCK_MARK:
            block_bit = bit
            gap_start = None
        else:
            block_bit = None
            gap_start = _bytes_for(bit + _MARK_BITS + _CHECKSUM_BITS)
    if block_bit is not None:
        raise ValueError("the bzip2 stream has no end")
    if gap_start is not None:
        _require_gap(stream, gap_start, 8 * stream.seek(0, io.SEEK_END), rb"\0*")


def _decompressed_block(stream: BinaryIO, start_bit: int, end_bit: int) -> bytes:
    """Wraps a block as a file of its own, whose checksum is the block's, and decompresses that."""
    stream.seek(start_bit // 8)
    stored = stream.read(_bytes_for(end_bit) - start_bit // 8)
    block_bits = end_bit - start_bit
    block = _lowest(int.from_bytes(stored, "big") >> _padding_after(end_bit), block_bits)
    end_bits = _MARK_BITS + _CHECKSUM_BITS
    checksum = _lowest(block >> max(0, block_bits - end_bits), _CHECKSUM_BITS)
    end = (_END_MARK << _CHECKSUM_BITS) | checksum
    wrapped = ((block << end_bits) | end) << _padding_after(block_bits)
    return bz2.decompress(b"BZh9" + wrapped.to_bytes(_bytes_for(block_bits + end_bits), "big"))


def _require_gap(stream: BinaryIO, start: int, end_bit: int, pattern: bytes) -> None:
    """Refuses anything but the pattern between two streams: it would be a block whose mark is damaged."""
    if end_bit % 8 == 0 and end_bit // 8 >= start:
        stream.seek(start)
        if re.fullmatch(pattern, stream.read(min(end_bit // 8 - start, _LONGEST_GAP_BYTES))):
            return
    raise ValueError("a bzip2 stream has no valid start or end")


def _marks(stream: BinaryIO, start: int) -> Iterator[tuple[int, int]]:
    """Yields the bit offset of each mark from the byte `start` on, and which mark it is."""
    size = stream.seek(0, io.SEEK_END)
    for window_start in range(start, size, _WINDOW_BYTES):
        stream.seek(window_start)
        window = stream.read(_WINDOW_BYTES + _MARK_SPAN_BYTES)
        found = [(bit, mark) for mark in (_BLOCK_MARK, _END_MARK) for bit in _offsets_of(mark, window)]
        for bit, mark in sorted(found):
            yield 8 * window_start + bit, mark


def _offsets_of(mark: int, window: bytes) -> Iterator[int]:
    """Yields the bit offsets of a mark. At any shift it fills five whole bytes, which can be searched for."""
    for shift in range(8):
        bits_after = 8 - shift
        middle = (mark << bits_after).to_bytes(_MARK_SPAN_BYTES, "big")[1:-1]
        at = window.find(middle, 1)
        while 0 < at <= _WINDOW_BYTES:
            first = at - 1
            touched = int.from_bytes(window[first : first + _MARK_SPAN_BYTES], "big")
            if _lowest(touched >> bits_after, _MARK_BITS) == mark:
                yield 8 * first + shift
            at = window.find(middle, at + 1)


def _lowest(number: int, bits: int) -> int:
    return number & ((1 << bits) - 1)


def _bytes_for(bits: int) -> int:
    return (bits + 7) // 8


def _padding_after(bits: int) -> int:
    """Returns the number of bits that fill up the last byte."""
    return -bits % 8
