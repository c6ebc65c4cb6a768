"""Compressed files, recognised by their first bytes, and read whole or not at all."""

import bz2
import lzma
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, BinaryIO

from isal import igzip_lib

from cooc.corpus.signatures import Signatures
from cooc.errors import CoocError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

READ_BYTES = 1 << 20
_ERRORS: tuple[Any, ...] = (OSError, igzip_lib.IsalError, lzma.LZMAError, zstd.ZstdError)
_MAGIC = Signatures(
    {
        "gzip": rb"\x1f\x8b",
        "bzip2": rb"BZh[1-9]",
        "xz": rb"\xfd7zXZ\x00",
        "zstd": rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",
    }
)
_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "gzip": lambda: igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP),
    "bzip2": bz2.BZ2Decompressor,
    "xz": lambda: lzma.LZMADecompressor(lzma.FORMAT_XZ),
    "zstd": lambda: zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: 31}),
}


def compression_of(start: bytes) -> str | None:
    """Returns the name of the compression whose files start with these bytes."""
    return _MAGIC.kind_of(start)


def content_of(stream: BinaryIO, compression: str | None, name: str, read_bytes: int = READ_BYTES) -> Iterator[bytes]:
    """Yields a whole file's decompressed bytes."""
    stream.seek(0)
    return decompressed(iter(partial(stream.read, read_bytes), b""), compression, name)


def decompressed(raw: Iterator[bytes], compression: str | None, name: str) -> Iterator[bytes]:
    """Yields the content of every stream. The libraries' own `open` stops in silence at padding or a damaged header."""
    if compression is None:
        yield from raw
        return
    decompressor = None  # of the stream that is open
    try:
        for data in raw:
            while data:
                if decompressor is None:
                    data = data.lstrip(b"\0")  # padding between streams
                    if not data:
                        break
                    decompressor = _DECOMPRESSORS[compression]()
                yield decompressor.decompress(data, READ_BYTES)
                while not (decompressor.eof or decompressor.needs_input):
                    yield decompressor.decompress(b"", READ_BYTES)
                if not decompressor.eof:
                    break
                data = decompressor.unused_data
                decompressor = None
    except _ERRORS as error:
        raise damaged(name, error) from None
    if decompressor is not None:
        raise damaged(name, f"the {compression} stream has no end")


def damaged(name: str, reason: object) -> CoocError:
    return CoocError(f"{name} is truncated, damaged or unreadable ({reason}). Restore or remove the file.")
