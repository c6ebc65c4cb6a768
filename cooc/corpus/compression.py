"""Compressed files, recognised by their first bytes, and read whole or not at all."""

import bz2
import lzma
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

from isal import igzip_lib

from cooc.errors import CoocError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

READ_BYTES = 1 << 20
_ERRORS: tuple[Any, ...] = (OSError, igzip_lib.IsalError, lzma.LZMAError, zstd.ZstdError)
_CODECS: dict[str, tuple[bytes, Callable[[], Any]]] = {
    "gzip": (rb"\x1f\x8b", lambda: igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP)),
    "bzip2": (rb"BZh[1-9]", bz2.BZ2Decompressor),
    "xz": (rb"\xfd7zXZ\x00", lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ)),
    "zstd": (
        rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
        lambda: zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: 31}),
    ),
}


def compression_of(start: bytes) -> str | None:
    return next((name for name, (magic, _) in _CODECS.items() if re.match(magic, start)), None)


def decompressed(raw: Iterator[bytes], compression: str | None, name: str) -> Iterator[bytes]:
    """Every stream of the file. The libraries' own `open` stops without a word at padding or at a damaged header."""
    if compression is None:
        yield from raw
        return
    stream = None
    try:
        for data in raw:
            while data := data if stream else data.lstrip(b"\0"):
                stream = stream or _CODECS[compression][1]()
                yield stream.decompress(data, READ_BYTES)
                while not (stream.eof or stream.needs_input):
                    yield stream.decompress(b"", READ_BYTES)
                data, stream = (stream.unused_data, None) if stream.eof else (b"", stream)
    except _ERRORS as error:
        raise damaged(name, error) from None
    if stream:
        raise damaged(name, f"the {compression} stream has no end")


def damaged(name: str, reason: object) -> CoocError:
    return CoocError(f"{name} is truncated, damaged or unreadable ({reason}). Restore or remove the file.")
