"""Turns each way to end a line into LF."""

import codecs
import re
from collections.abc import Iterator

import numpy as np

# A text with CRLF that is written again on Windows gets a second CR, which would put a blank line after each line.
DOUBLED_RETURN = b"\r\r\n"
_UNDECIDED_END = re.compile(rb"(\r\n?|\n)(\xef\xbb?)?\Z")  # the next chunk may complete a CRLF or a byte order mark


def with_single_returns(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        chunk = (held + chunk).replace(DOUBLED_RETURN, b"\r\n")
        end = max(len(chunk.rstrip(b"\r")), len(chunk) - 2)  # the next chunk may complete a line's end
        held = chunk[end:]
        yield chunk[:end]
    yield held


def with_plain_line_ends(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Turns CRLF and CR into LF, and drops the byte order marks that joined files have at line starts."""
    # The stream gets a line break in front, so that its first line is like any other. That is not passed on.
    held = b"\n"
    added_bytes = len(held)
    for chunk in chunks:
        chunk = held + chunk
        held = b""
        if undecided := _UNDECIDED_END.search(chunk, max(0, len(chunk) - 4)):
            chunk, held = chunk[: undecided.start()], undecided[0]
        if chunk:
            yield _with_plain_lines(chunk)[added_bytes:]
            added_bytes = 0
    yield _with_plain_lines(held)[added_bytes:]


def _with_plain_lines(data: bytes) -> bytes:
    # Looking for one byte is much faster than replacing several.
    if b"\r" in data:
        data = data.replace(b"\r", b"") if _has_only_crlf(data) else data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\xef" in data:
        data = data.replace(b"\n" + codecs.BOM_UTF8, b"\n")
    return data


def _has_only_crlf(data: bytes) -> bool:
    codes = np.frombuffer(data, np.uint8)
    is_lone_return = (codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))
    return not (is_lone_return.any() or data.endswith(b"\r"))
