"""Compressed files and files that are not text at all, recognised by their first bytes."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Iterator
from typing import Any

from cooc.errors import CoocError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

READ_BYTES = 1 << 20
_COMPRESSIONS = {
    "gzip": rb"\x1f\x8b",
    "bzip2": rb"BZh[1-9](1AY&SY|\x17rE8P\x90)",
    "xz": rb"\xfd7zXZ\x00",
    "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
}
_NOT_TEXT = {
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\x00{4}",
    "an SVG image": rb"(<\?xml[^>]*>\s*)?<svg\b",
    "a zip archive or an Office document": rb"PK(\x03\x04|\x05\x06)",
    "an old Office document": rb"\xd0\xcf\x11\xe0",
    "an RTF document": rb"\{\\rtf",
    "a tar archive": rb".{257}ustar[\x00 ]",
    "an archive": rb"7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18|\x1f\x9d",
    "a compressed Parquet file": rb"PAR1\x15",
}


def compression_of(start: bytes) -> str | None:
    return next((name for name, magic in _COMPRESSIONS.items() if re.match(magic, start)), None)


def refuse_other_than_text(name: str, head: bytes) -> None:
    kind = next((kind for kind, magic in _NOT_TEXT.items() if re.match(magic, head, re.DOTALL)), None)
    if kind or compression_of(head):
        raise CoocError(f"{name} is {kind or 'compressed twice'}, not text. Extract its text, or leave it out.")


def decompressed(stream: Any, compression: str | None, name: str, size: int = READ_BYTES) -> Iterator[bytes]:
    try:
        if compression == "zstd":
            stream = zstd.open(stream, options={zstd.DecompressionParameter.window_log_max: 31})
        elif compression:
            stream = {"gzip": gzip, "bzip2": bz2, "xz": lzma}[compression].open(stream)
        yield from iter(lambda: stream.read(size), b"")
    except (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise damaged(name, error) from None


def damaged(name: str, reason: object) -> CoocError:
    return CoocError(f"{name} is truncated, damaged or unreadable ({reason}). Restore or remove the file.")


class ChunkStream(io.RawIOBase):
    """A file that reads from an iterator of bytes."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = filter(None, chunks), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
