"""Brings every file to UTF-8 with LF line ends, or says which --encoding it needs."""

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
_CONTROLS = bytes([*range(9), *range(14, 27)])
_USUAL = ["cp1252", "cp1251", "cp1250", "cp1254", "cp1253", "cp1255", "cp1256", "koi8_r", "gb18030", "big5", "cp932"]
_UNDECIDED_END = re.compile(rb"(\r\n?|\n)(\xef\xbb?)?\Z")  # the next chunk may complete a CRLF or a byte order mark

# What another encoding cannot decode becomes invalid UTF-8, to be repaired and tallied with the rest.
codecs.register_error("cooc-invalid", lambda error: ("\udcff" * (error.end - error.start), error.end))


def marked_encoding(data: bytes) -> str | None:
    return next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), None)


def encoding_of(name: str, head: bytes, declared: str | None, whole: Callable[[], Iterator[bytes]]) -> str:
    """A byte order mark decides. Else it is --encoding, unless the whole file is evidently UTF-8."""
    if marked := marked_encoding(head):
        return marked
    even, odd = (len(half) - len(half.translate(None, _CONTROLS)) for half in (head[::2], head[1::2]))
    byte_order = "le" if odd >= even else "be"
    if declared and declared.startswith(("utf-16", "utf-32")):
        is_narrow = b"\n" in head and b"\0" not in head  # their line breaks hold a zero byte
        return "utf-8" if is_narrow else declared if declared[-1] == "e" else f"{declared}-{byte_order}"
    if abs(even - odd) > max(len(head) // 5, 2):
        raise CoocError(f"{name} looks like UTF-16 without a byte order mark. Pass `encoding='utf-16-{byte_order}'`.")
    if even + odd > max(len(head) // 25, 8):
        raise CoocError(f"{name} holds binary data, not text. Extract its text, or leave it out.")
    if declared is None:
        refuse_other_encoding(name, head)
    return "utf-8" if not declared or declared.startswith("utf-8") or _is_utf8(whole()) else declared


def _is_utf8(chunks: Iterator[bytes]) -> bool:
    """Valid throughout, and not mere ASCII."""
    try:
        return sum(not text.isascii() for text in codecs.iterdecode(chunks, "utf-8")) > 0
    except UnicodeDecodeError:
        return False


def refuse_other_encoding(name: str, data: bytes) -> None:
    """Stray bytes pass. Many invalid bytes that sit in words, and outnumber valid non-ASCII text, do not."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        suspects = _LEGACY_LETTER.findall(data.decode(errors="surrogateescape"))
        valid = data.decode(errors="ignore")
        non_ascii = len(valid) - len(valid.encode("ascii", "ignore"))
        if len(suspects) >= max(3, len(data) // 5000) and len(suspects) > non_ascii:
            likely = _likely_encoding(data[max(0, error.start - 200) :][: 1 << 16])
            raise CoocError(
                f"{name} is not UTF-8. It looks like {likely}: pass `encoding='{likely}'` "
                "(or `encoding='utf-8'` to have the invalid bytes repaired)."
            ) from None


def _likely_encoding(data: bytes) -> str:
    """Only for the message. Of equally good ones, the first that people usually have."""
    from charset_normalizer import from_bytes  # deferred: few runs get here

    matches = from_bytes(b" ".join(data.split(b" ")[1:-1]) or data, cp_isolation=_USUAL)
    best = {name for match in matches if match.chaos <= matches[0].chaos for name in match.could_be_from_charset}
    return "cp1252" if "cp1252" in best or not best else matches[0].encoding


def as_utf8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """Transcodes, turns CRLF and CR into LF, and drops the byte order marks that joined files have at line starts."""
    if encoding != "utf-8":
        chunks = (text.encode(errors="surrogateescape") for text in codecs.iterdecode(chunks, encoding, "cooc-invalid"))
    held, lead = b"\n", 1  # the stream starts as a line does
    for chunk in chunks:
        chunk = held + chunk
        undecided = _UNDECIDED_END.search(chunk, max(0, len(chunk) - 4))
        chunk, held = (chunk[: undecided.start()], undecided[0]) if undecided else (chunk, b"")
        if chunk:
            yield _with_plain_lines(chunk)[lead:]
            lead = 0
    yield _with_plain_lines(held)[lead:]


def _with_plain_lines(data: bytes) -> bytes:
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data
    return data.replace(b"\n" + codecs.BOM_UTF8, b"\n") if b"\xef" in data else data
