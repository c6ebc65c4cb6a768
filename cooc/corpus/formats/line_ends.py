"""A text with CRLF that is written again on Windows gets a second CR, which would put a blank line after each line."""

from collections.abc import Iterator

DOUBLED_RETURN = b"\r\r\n"


def with_single_returns(chunks: Iterator[bytes]) -> Iterator[bytes]:
    held = b""
    for chunk in chunks:
        chunk = (held + chunk).replace(DOUBLED_RETURN, b"\r\n")
        end = max(len(chunk.rstrip(b"\r")), len(chunk) - 2)  # the next chunk may complete a line's end
        held = chunk[end:]
        yield chunk[:end]
    yield held
