"""Mends invalid UTF-8 and decomposed accents, and keeps the score."""

import unicodedata
from collections import Counter

INVALID_BYTES = "invalid_bytes_repaired"
_SLICE_BYTES = 1 << 20


def decode_leniently(data: bytes, tally: Counter[str]) -> str:
    """Decodes UTF-8. Invalid bytes become U+FFFD, which separates tokens, and are tallied."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        tally[INVALID_BYTES] += len(data) - len(data.decode(errors="ignore").encode())
        return data.decode(errors="replace")


def normalised(data: bytes, tally: Counter[str]) -> bytes:
    """Valid UTF-8 in NFC. As one str, a huge document may be four times the size, so it is cut before spaces."""
    slices, start = [], 0
    while start < len(data):
        end = data.find(b" ", start + _SLICE_BYTES)
        end = len(data) if end < 0 else end
        slices.append(unicodedata.normalize("NFC", decode_leniently(data[start:end], tally)).encode())
        start = end
    return b"".join(slices)
