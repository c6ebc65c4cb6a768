"""Brings every file to UTF-8 with LF line ends, or says which --encoding it needs."""

import codecs
import re
from collections.abc import Iterator

from cooc.errors import CoocError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Invalid bytes (escaped) that a legacy encoding would use for a letter or an apostrophe within a word.
_LEGACY_LETTER = re.compile(r"(?<=[A-Za-z\udc80-\udcfd])[\udc81-\udcfd]|[\udcc0-\udcfd](?=[A-Za-z\udc80-\udcfd])")
_CONTROLS = bytes([*range(9), *range(14, 27)])
_USUAL = ["cp1252", "cp1251", "cp1250", "cp1254", "cp1253", "cp1255", "cp1256", "koi8_r", "cp866", "cp874"]
_USUAL += ["gb18030", "big5", "cp932", "euc_jp", "cp949"]

# What another encoding cannot decode becomes invalid UTF-8, to be repaired and tallied with the rest.
codecs.register_error("cooc-invalid", lambda error: ("\udcff" * (error.end - error.start), error.end))


def encoding_of(name: str, head: bytes, declared: str | None) -> str:
    """A byte order mark or evident UTF-8 outranks --encoding, so that one folder may mix encodings."""
    encoding = next((encoding for mark, encoding in _MARKS if head.startswith(mark)), declared)
    if declared and _is_surely_utf8(head, declared):
        return "utf-8"
    if encoding in ("utf-16", "utf-32") and not head.startswith(tuple(mark for mark, _ in _MARKS)):
        encoding += "-le" if head[::2].count(0) <= head[1::2].count(0) else "-be"
    if encoding and encoding.startswith(("utf-16", "utf-32")):
        return encoding
    even, odd = (len(half) - len(half.translate(None, _CONTROLS)) for half in (head[::2], head[1::2]))
    if abs(even - odd) > max(len(head) // 5, 2):
        likely = "utf-16-le" if odd > even else "utf-16-be"
        raise CoocError(f"{name} looks like UTF-16 without a byte order mark. Pass --encoding {likely}.")
    if even + odd > max(len(head) // 25, 8):
        raise CoocError(f"{name} holds binary data, not text. Extract its text, or leave it out.")
    if encoding is None:
        refuse_other_encoding(name, head)
    return "utf-8" if encoding in (None, "utf-8-sig") else str(encoding)


def _is_surely_utf8(head: bytes, declared: str) -> bool:
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return False
    return "\0" not in text and (b"\n" in head if declared.startswith("utf-") else not text.isascii())


def refuse_other_encoding(name: str, data: bytes) -> None:
    """Stray bytes pass. Many invalid bytes that sit in words, and outnumber valid non-ASCII text, do not."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        suspects = _LEGACY_LETTER.findall(data.decode(errors="surrogateescape"))
        valid = data.decode(errors="ignore")
        non_ascii = len(valid) - len(valid.encode("ascii", "ignore"))
        if len(suspects) >= max(3, len(data) // 5000) and len(suspects) > non_ascii:
            sample = data[max(0, error.start - 200) :][: 1 << 16]
            raise CoocError(
                f"{name} is not UTF-8. It looks like {(likely := _likely_encoding(sample))}: pass --encoding {likely} "
                "(or --encoding utf-8 to have the invalid bytes repaired)."
            ) from None


def _likely_encoding(data: bytes) -> str:
    from charset_normalizer import from_bytes  # deferred: few runs get here

    data = data[data.find(b" ", 0, 200) + 1 : max(data.rfind(b"\n"), data.rfind(b" "), len(data) - 200)] or data
    matches = from_bytes(data, cp_isolation=_USUAL)
    best = matches.best()
    western = next((match for match in matches if "cp1252" in match.could_be_from_charset), None)
    return best.encoding if best and not (western and western.chaos <= best.chaos) else "cp1252"


def as_utf8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """Transcodes, drops a byte order mark, and turns CRLF and CR into LF."""
    if encoding != "utf-8":
        texts = codecs.iterdecode(chunks, encoding, "cooc-invalid")
        chunks = (text.encode(errors="surrogateescape") for text in texts)
    after_return = False
    for index, chunk in enumerate(chunks):
        if index == 0:
            chunk = chunk.removeprefix(codecs.BOM_UTF8)
        if after_return:
            chunk = chunk.removeprefix(b"\n")
        after_return = chunk.endswith(b"\r")
        yield chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in chunk else chunk
