"""Brings every file to UTF-8 with LF line ends, or says which `encoding` it needs."""

import codecs
import re
from collections.abc import Callable, Iterator

from cooc.errors import CoocError

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Invalid bytes (escaped) that a legacy encoding would use for a letter or an apostrophe within a word.
_LEGACY_LETTER = re.compile(r"(?<=[A-Za-z\udc80-\udcfd])[\udc81-\udcfd]|[\udcc0-\udcfd](?=[A-Za-z\udc80-\udcfd])")
_CUT_CHARACTER_BYTES = 6  # a chunk may start and end within a character of UTF-8
_CONTROLS = bytes([*range(9), *range(14, 27)])
_USUAL = ["cp1252", "cp1251", "cp1250", "cp1254", "cp1253", "cp1255", "cp1256", "koi8_r", "gb18030", "big5", "cp932"]
_UNDECIDED_END = re.compile(rb"(\r\n?|\n)(\xef\xbb?)?\Z")  # the next chunk may complete a CRLF or a byte order mark

# What another encoding cannot decode becomes invalid UTF-8, to be repaired and tallied with the rest.
codecs.register_error("cooc-invalid", lambda error: ("\udcff" * (error.end - error.start), error.end))


def marked_encoding(data: bytes) -> str | None:
    """Returns the encoding that a byte order mark at the start stands for."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    return None


def encoding_of(name: str, head: bytes, declared: str | None, content: Callable[[], Iterator[bytes]]) -> str:
    """Returns a file's encoding: its byte order mark's, or else the declared one, unless it is evidently UTF-8."""
    if marked := marked_encoding(head):
        return marked
    # In UTF-16, every other byte of most text looks like a control character.
    even_controls = _count_controls(head[::2])
    odd_controls = _count_controls(head[1::2])
    byte_order = "le" if odd_controls >= even_controls else "be"
    if declared and declared.startswith(("utf-16", "utf-32")):
        return _wide_encoding(head, declared, byte_order)
    if abs(even_controls - odd_controls) > max(len(head) // 5, 2):
        raise CoocError(f"{name} looks like UTF-16 without a byte order mark. Pass `encoding='utf-16-{byte_order}'`.")
    if even_controls + odd_controls > max(len(head) // 25, 8):
        raise CoocError(f"{name} holds binary data, not text. Extract its text, or leave it out.")
    if declared is None or declared.startswith("utf-8") or _is_utf8(content()):
        return "utf-8"
    return declared


def _count_controls(data: bytes) -> int:
    return len(data) - len(data.translate(None, _CONTROLS))


def _wide_encoding(head: bytes, declared: str, byte_order: str) -> str:
    """Returns the encoding of a file without a byte order mark where UTF-16 or UTF-32 is declared."""
    if b"\n" in head and b"\0" not in head:  # their line breaks hold a zero byte
        return "utf-8"
    if declared.endswith(("le", "be")):
        return declared
    return f"{declared}-{byte_order}"


def _is_utf8(chunks: Iterator[bytes]) -> bool:
    """Returns whether the bytes are valid UTF-8 throughout, and not mere ASCII."""
    is_ascii = True
    try:
        for text in codecs.iterdecode(chunks, "utf-8"):
            if not text.isascii():
                is_ascii = False
    except UnicodeDecodeError:
        return False
    return not is_ascii


def refuse_other_encoding(name: str, data: bytes, is_whole_file: bool = False) -> None:
    """Refuses invalid bytes that sit in words and outnumber the valid non-ASCII characters. Stray bytes pass."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        suspects = len(_LEGACY_LETTER.findall(data.decode(errors="surrogateescape")))
        valid = data.decode(errors="ignore")
        non_ascii = len(valid) - len(valid.encode("ascii", "ignore"))
        tolerated = 0 if is_whole_file else _CUT_CHARACTER_BYTES
        if suspects > max(tolerated, non_ascii):
            start = max(0, error.start - 200)
            likely = _likely_encoding(data[start : start + (1 << 16)])
            raise CoocError(
                f"{name} is not UTF-8. It looks like {likely}: pass `encoding='{likely}'` "
                "(or `encoding='utf-8'` to have the invalid bytes repaired)."
            ) from None


def _likely_encoding(data: bytes) -> str:
    """Returns the encoding that a message suggests. Of equally good ones, it is the one that most people have."""
    from charset_normalizer import from_bytes  # deferred: few jobs get here

    whole_words = b" ".join(data.split(b" ")[1:-1])
    matches = from_bytes(whole_words if whole_words else data, cp_isolation=_USUAL)
    best = {name for match in matches if match.chaos <= matches[0].chaos for name in match.could_be_from_charset}
    if not best or "cp1252" in best:
        return "cp1252"
    return matches[0].encoding


def as_utf8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """Transcodes, turns CRLF and CR into LF, and drops the byte order marks that joined files have at line starts."""
    if encoding != "utf-8":
        chunks = (text.encode(errors="surrogateescape") for text in codecs.iterdecode(chunks, encoding, "cooc-invalid"))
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
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\xef" in data:
        data = data.replace(b"\n" + codecs.BOM_UTF8, b"\n")
    return data
