"""Takes character references, HTML tags and escaped line breaks out of texts, since they are no words."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, as_bytes, offsets_of, shared_buffers_of

# These may stand within a word. Every other element separates words.
_INLINE = """a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr q rb ruby s samp small span
    strike strong sub sup time tt u var wbr"""
_OTHER = """address area article aside audio base blockquote body br button canvas caption center col colgroup dd
    details div dl dt embed fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe img
    input label legend li link main meta nav noscript o:p object ol option p param picture pre rp rt script section
    select source style summary table tbody td textarea tfoot th thead title tr ul video"""
INLINE_ELEMENTS = frozenset(_INLINE.split())
ELEMENTS = INLINE_ELEMENTS.union(_OTHER.split())
_SPACED_ELEMENTS = {"img", "s"}  # <s> more often marks a sentence than a deletion

# An attribute needs a value or a known name, or `a <b and c> d` would hold a tag.
_FLAGS = "allowfullscreen|async|autoplay|checked|controls|defer|disabled|download|hidden|itemscope|noshade|nowrap"
_ATTRIBUTE = rf"""[\w:.-]+\s*=\s*(?:\\?"[^"<]*"|\\?'[^'<]*'|[^\s<>"']+)|{_FLAGS}|readonly|required|selected"""
_TAG = rf"/?(?P<element>{'|'.join(sorted(ELEMENTS))})(?:\s+(?:{_ATTRIBUTE})){{0,100}}\s*/?>"
# Each search ends at the next opening, so that many unclosed ones take no longer than one.
_UNSEEN = (
    r"!--(?:(?!<!--).){0,100000}?-->|!doctype[^<>]*>"
    r"|(?P<code>script|style)\b[^<>]*>(?:(?!<(?P=code)).){0,100000}?</(?P=code)>"
)
# Text that has passed through several programs is often escaped twice.
_REFERENCE = (
    r"&(?:amp;){0,3}(?:(?P<name>#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,31});|(?P<bare>amp|nbsp|quot)(?![\w=]))"
)
_TEX_COMMANDS = "abla|eq?|eg|ew(?:command|line|page)|oindent|onumber|ot(?:in)?|u"
_ESCAPED_BREAK = rf"\\?(?:r\\{{1,2}})?n(?!(?:{_TEX_COMMANDS})(?![a-z]))(?:\\{{1,2}}t){{0,20}}"
# After a drive, or another backslash that escapes nothing, a backslash separates folders.
_WINDOWS_PATH = r"(?<=\b[A-Za-z]:\\)(?!(?:r\\)?n[^a-z])\S*|[A-Za-mo-qsvwyz]\S*"
_SIGNS = b"&<\\"  # all markup starts with one of these
_WINDOW_BYTES = 1 << 16  # stays in the processor's cache while each sign is looked for


class _Patterns(NamedTuple):
    reference: re.Pattern[bytes]
    tag: re.Pattern[bytes]
    backslash: re.Pattern[bytes]
    suspect: re.Pattern[bytes]  # asks nothing of what follows, since that may be the next text


@cache
def _patterns() -> _Patterns:
    """Compiles the patterns when a text first needs them. Each starts with its sign, which makes a search fast."""
    return _Patterns(
        re.compile(_REFERENCE.encode()),
        re.compile(f"<(?:{_UNSEEN}|{_TAG})".encode(), re.IGNORECASE | re.DOTALL),
        re.compile(rf"\\(?:(?P<path>{_WINDOWS_PATH})|{_ESCAPED_BREAK})".encode()),
        re.compile(rf"{_REFERENCE}|&(?:amp|nbsp|quot)|\\[rn]|(?is:<(?:!--|!doctype|script|style|{_TAG}))".encode()),
    )


def texts_without_markup(texts: pa.Array) -> pa.Array:
    """Returns the texts without their markup. Python sees only those that have some."""
    if _is_small_and_plain(texts):
        return texts
    data, offsets = shared_buffers_of(texts)
    joined = data.data
    marked = sorted(set(_marked_texts(joined, offsets)))
    if not marked:
        return texts
    sizes = np.diff(offsets)
    pieces: list[bytes | memoryview] = []
    copied_up_to = 0
    for at in marked:
        cleaned = without_markup(joined[offsets[at] : offsets[at + 1]].tobytes())
        pieces += [joined[copied_up_to : offsets[at]], cleaned]
        sizes[at] = len(cleaned)
        copied_up_to = offsets[at + 1]
    pieces.append(joined[copied_up_to:])
    rebuilt = pa.allocate_buffer(int(sizes.sum()))  # Arrow's pool has memory at hand, where a new bytes object has not
    pa.FixedSizeBufferWriter(rebuilt).writelines(pieces)
    buffers = [None, pa.py_buffer(offsets_of(sizes)), rebuilt]
    return pa.Array.from_buffers(pa.large_binary(), len(texts), buffers)


def texts_with(sign: str, texts: pa.Array) -> Array:
    """Returns the positions of the texts that hold a sign of ASCII. Arrow's own search takes many times as long."""
    data, offsets = shared_buffers_of(texts)
    return np.unique(offsets.searchsorted(np.flatnonzero(data == ord(sign)), side="right") - 1)


def _is_small_and_plain(texts: pa.Array) -> bool:
    """Returns whether a few texts have no sign of markup at all, which is quick to tell for a small file."""
    data = as_bytes(texts).buffers()[2]
    if data is None or data.size > _WINDOW_BYTES:
        return False
    joined = data.to_pybytes()
    return not any(sign in joined for sign in _SIGNS)


def _marked_texts(joined: memoryview, offsets: Array) -> Iterator[int]:
    """Yields the position of each text that may hold markup. Finding one byte is far faster than any pattern."""
    for start in range(0, len(joined), _WINDOW_BYTES):
        window = joined[start : start + _WINDOW_BYTES].tobytes()
        for sign in _SIGNS:
            at = window.find(sign)
            while at >= 0:
                if _patterns().suspect.match(joined, start + at):
                    text = int(offsets.searchsorted(start + at, side="right")) - 1
                    yield text
                    at = window.find(sign, offsets[text + 1] - start)
                else:
                    at = window.find(sign, at + 1)


def without_markup(text: bytes) -> bytes:
    """Returns one text as a reader would see it. Tags that were themselves escaped go too."""
    patterns = _patterns()
    if b"\\" in text:
        text = patterns.backslash.sub(lambda found: found[0] if found["path"] else b"\n", text)
    if b"&" in text:
        text = patterns.reference.sub(_character_for, text)
    if b"<" in text:
        text = patterns.tag.sub(_gap_for, text)
    return text


def _character_for(reference: re.Match[bytes]) -> bytes:
    from html import entities, unescape

    name = (reference["name"] or reference["bare"]).decode()
    if name.startswith("#"):
        return unescape(f"&{name};").encode()
    if character := entities.html5.get(f"{name};"):
        return character.encode()
    return f"&{name};".encode()  # as in R&D;


def _gap_for(tag: re.Match[bytes]) -> bytes:
    if not tag["element"]:
        return b" "
    element = tag["element"].decode().lower()
    if element in _SPACED_ELEMENTS:
        return b" "
    return b"" if element in INLINE_ELEMENTS else b"\n"
