"""Mends invalid UTF-8, decomposed accents and characters that only affect how a word is drawn."""

import re
import unicodedata
from collections import Counter
from functools import cache

from cooc.limits import MAX_TOKEN_BYTES
from cooc.text.characters import LIGATURES, SOFT_HYPHEN, VARIATION_SELECTORS, is_mark

_SLICE_BYTES = 1 << 20
_DRAWING_ONLY = re.compile(f"[{VARIATION_SELECTORS}{LIGATURES}]")
_BROKEN_WORD = re.compile(f"{SOFT_HYPHEN}[ \t]*(?:\r\n?|\n)[ \t]*".encode())


def decode_leniently(data: bytes, tally: Counter[str]) -> str:
    """Decodes UTF-8. Invalid bytes become U+FFFD, which separates tokens, and are tallied."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        tally["invalid_bytes_repaired"] += len(data) - len(data.decode(errors="ignore").encode())
        return data.decode(errors="replace")


def with_broken_words_joined(data: bytes) -> bytes:
    """A soft hyphen at the end of a line stands inside a word."""
    return _BROKEN_WORD.sub(SOFT_HYPHEN.encode(), data)


def mended(text: str) -> str:
    """In NFC, with ligatures spelt out and no variation selectors."""
    text = _DRAWING_ONLY.sub(lambda found: unicodedata.normalize("NFKC", found[0]) * found[0].isalpha(), text)
    half = MAX_TOKEN_BYTES // 2
    if any(text.find(" ", at, at + half) < 0 for at in range(0, len(text) - half + 1, half)):
        # Ordering marks takes quadratic time, and their token is overlong with or without the rest of them.
        text = _long_run_of_marks().sub(r"\1", text)
    return unicodedata.normalize("NFC", text)


def normalised(data: bytes, tally: Counter[str]) -> bytes:
    """A document as valid, mended UTF-8. As one str it may be four times the size, so it is cut before spaces."""
    data, slices, start = with_broken_words_joined(data), [], 0
    while start < len(data):
        end = data.find(b" ", start + _SLICE_BYTES)
        end = len(data) if end < 0 else end
        slices.append(mended(decode_leniently(data[start:end], tally)).encode())
        start = end
    return b"".join(slices)


@cache
def _long_run_of_marks() -> re.Pattern[str]:
    mark = f"[{''.join(filter(is_mark, map(chr, range(0x300, 0x1F000))))}]"
    return re.compile(f"({mark}(?<!{mark}.){mark}{{{MAX_TOKEN_BYTES}}}){mark}+")
