"""Mends invalid UTF-8, decomposed accents and characters that only affect how a word is drawn."""

import re
import unicodedata
from collections import Counter
from functools import cache

from cooc.limits import MAX_TOKEN_BYTES
from cooc.text.characters import LIGATURES, SOFT_HYPHEN, VARIATION_SELECTORS, is_mark

_SLICE_BYTES = 1 << 20
_DRAWING_ONLY = re.compile(f"[{VARIATION_SELECTORS}{LIGATURES}]")
_VOWEL_AM = {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}
_BROKEN_WORD = re.compile(f"{SOFT_HYPHEN}[ \t]*(?:\r\n?|\n)[ \t]*".encode())


def decode_leniently(data: bytes, tally: Counter[str]) -> str:
    """Decodes UTF-8. Invalid bytes become U+FFFD, which separates tokens, and are tallied."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        tally["invalid_bytes_repaired"] += len(data) - len(data.decode(errors="ignore").encode())
        return data.decode(errors="replace")


def with_broken_words_joined(data: bytes) -> bytes:
    """Removes each line break that follows a soft hyphen, since it stands inside a word."""
    return _BROKEN_WORD.sub(SOFT_HYPHEN.encode(), data)


def mended(text: str) -> str:
    """Returns the text in NFC, with ligatures spelled out and no variation selectors."""
    text = _DRAWING_ONLY.sub(_as_plain_letters, text)
    if _may_hold_overlong_token(text):
        # Ordering marks takes quadratic time, and their token is overlong with or without the rest of them.
        text = _too_many_marks().sub(r"\1", text)
    return unicodedata.normalize("NFC", text)


def normalised(data: bytes, tally: Counter[str]) -> bytes:
    """Returns a document as valid, mended UTF-8. As one str it may be four times the size, so it is done in slices."""
    data = with_broken_words_joined(data)
    slices = []
    start = 0
    while start < len(data):
        end = data.find(b" ", start + _SLICE_BYTES)
        if end < 0:
            end = len(data)
        slices.append(mended(decode_leniently(data[start:end], tally)).encode())
        start = end
    return b"".join(slices)


def with_am_composed(data: bytes) -> bytes:
    """Restores the Thai and Lao vowel AM, which NFKC takes apart. ICU's dictionaries know it only as one character."""
    for apart, whole in _VOWEL_AM.items():
        data = data.replace(apart.encode(), whole.encode())
    return data


def _as_plain_letters(found: re.Match[str]) -> str:
    """Returns a ligature's letters, and nothing for a variation selector."""
    return unicodedata.normalize("NFKC", found[0]) if found[0] in LIGATURES else ""


def _may_hold_overlong_token(text: str) -> bool:
    """Returns whether a stretch of half the longest token has no space. An overlong token covers such a stretch."""
    half = MAX_TOKEN_BYTES // 2
    return any(text.find(" ", at, at + half) < 0 for at in range(0, len(text) - half + 1, half))


@cache
def _too_many_marks() -> re.Pattern[str]:
    """Returns a pattern for more marks in a row than a token can hold. It captures enough to keep it overlong."""
    marks = "".join(filter(is_mark, map(chr, range(0x300, 0x1F000))))
    mark = f"[{marks}]"
    first_mark = f"{mark}(?<!{mark}.)"
    return re.compile(f"({first_mark}{mark}{{{MAX_TOKEN_BYTES}}}){mark}+")
