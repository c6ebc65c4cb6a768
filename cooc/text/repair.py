"""Mends invalid UTF-8, and keeps the score."""

from collections import Counter

INVALID_BYTES = "invalid_bytes_repaired"


def decode_leniently(data: bytes, tally: Counter[str]) -> str:
    """Decodes UTF-8. Invalid bytes become U+FFFD, which separates tokens, and are tallied."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        tally[INVALID_BYTES] += len(data) - len(data.decode(errors="ignore").encode())
        return data.decode(errors="replace")
