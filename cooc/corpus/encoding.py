"""The one place where bytes become text.

A byte order mark decides, then valid UTF-8, then what the user or the file declares. Anything else is refused with the
encoding that it seems to have, except that a list may be in Windows-1252, as spreadsheets save it.
"""

import codecs
import re
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from cooc.corpus.line_ends import with_plain_line_ends
from cooc.errors import CoocError, Notify
from cooc.text.repair import decode_leniently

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
_BYTES_WORTH_ARROW = 1 << 15  # it checks UTF-8 several times as fast as Python decodes it, but is slower to start
_CONTROLS = bytes([*range(9), *range(14, 27)])
_USUAL = ["cp1252", "cp1251", "cp1250", "cp1254", "cp1253", "cp1255", "cp1256", "koi8_r", "gb18030", "big5", "cp932"]
_USUAL += ["cp1257", "cp874", "cp949", "euc_jp", "mac_roman", "cp850"]
# Almost any bytes can be read as Windows-1252. Text in another encoding then has letters and signs that western
# European words lack, or is far likelier in that other one. On a few words, neither test alone is enough.
_LETTER = "[A-Za-zà-ïñ-öø-üÀ-ÏÑ-ÖØ-ÜßœŒ]"
_STRANGE = f"(?!{_LETTER})[^\\x00-\\x7f\xa0\xad\u2018\u2019\u201a“”„«»\u2013—…¡¿°ºª®™€·\xb4]"
_NOT_WESTERN = re.compile(f"\ufffd|{_LETTER}{_STRANGE}|{_STRANGE}{_LETTER}|{_LETTER}[\u201a„¡¿]|\\w[“”º]{_LETTER}")
# No test is needed for a sign that stands alone, such as a table's mark for a missing value, or for a single one of
# these letters, which the other Latin encodings either share or use for a rare one.
_USUAL_ACCENTS = "áâäåçéíîïòóôöúüß"
_IN_DOUBT = re.compile(rf"[^\x00-\x7f\xa0]{{2}}|[^\x00-\x7f\xa0{_USUAL_ACCENTS}](?:(?<=\w)|(?<=\w.)|\w)|\ufffd")
_FAR_LIKELIER = 1.25
_DECLARATION = re.compile(
    rb"""\s*<(?:\?xml[^>]*encoding|(?:.*?<)?meta[^<>]*charset)\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE | re.DOTALL
)
_DECLARED_WITHIN_BYTES = 4096

# What another encoding cannot decode becomes invalid UTF-8, to be repaired and tallied with the rest.
codecs.register_error("cooc-invalid", lambda error: ("\udcff" * (error.end - error.start), error.end))


class NotText(CoocError):
    """The file is of a kind that holds no text that cooc can read."""


def _marked_encoding(data: bytes) -> str | None:
    """Returns the encoding that a byte order mark at the start stands for."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    return None


def encoding_of(name: str, head: bytes, declared: str | None, content: Callable[[], Iterator[bytes]]) -> str:
    """Returns a file's encoding: its byte order mark's, or else the declared one, unless it is evidently UTF-8."""
    if marked := _marked_encoding(head):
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
        raise NotText(f"{name} holds binary data, not text. Extract its text, or leave it out.")
    declared = declared or _declared_in(head)
    if declared is None or declared.startswith("utf-8") or _is_utf8(content()):
        return "utf-8"
    return declared


def _declared_in(head: bytes) -> str | None:
    """Returns the encoding that XML or HTML names at its start."""
    declaration = _DECLARATION.match(head, 0, _DECLARED_WITHIN_BYTES)
    return _as_browsers_take(declaration[1].decode()) if declaration else None


def _as_browsers_take(label: str) -> str | None:
    """Returns the encoding that a page means by a label, or None if that cannot be the page's."""
    try:
        if b"<a>".decode(label, "replace") != "<a>":  # the label could not have been read
            return None
        encoding = codecs.lookup(label).name
    except (LookupError, UnicodeError):
        return None
    return {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030"}.get(encoding, encoding)


def page_as_utf8(page: bytes, charset: str | None, otherwise: str | None) -> bytes:
    """Transcodes a page of a crawl, for which a server may have named a `charset`."""
    declared = _as_browsers_take(charset) if charset else None
    declared = declared or _declared_in(page) or otherwise
    encoding = encoding_of("the page", page[:_DECLARED_WITHIN_BYTES], declared, lambda: iter([page]))
    if declared is None and encoding == "utf-8":
        refuse_other_encoding("the page", page, is_whole_file=True)
    return b"".join(as_utf8(iter([page]), encoding))


def list_text(name: str, data: bytes, notify: Notify) -> str:
    """Returns the text of a small file for which there is no setting to name an encoding."""
    marked = _marked_encoding(data)
    if not marked and b"\0" in data:
        raise CoocError(f"{name} is binary, or UTF-16 without a byte order mark. Save it as CSV in UTF-8.")
    try:
        return data.decode(marked or "utf-8")
    except UnicodeDecodeError as error:
        if marked:
            raise CoocError(f"{name} is not valid {marked} at byte {error.start}. Save it again as UTF-8.") from None
        number = len(data[: error.start + 1].splitlines())
    text = data.decode("cp1252", errors="replace")
    line = data.splitlines()[number - 1].decode("cp1252", errors="replace")[:60]
    if _IN_DOUBT.search(text) and (_NOT_WESTERN.search(text) or _likely_encoding(data) != "cp1252"):
        raise CoocError(
            f"{name} is not UTF-8, and may not be Windows-1252, in which its line {number} would read {line!r}. "
            "Save it again as UTF-8."
        )
    notify(f"{name} is read as Windows-1252, as in {line!r}.")
    return text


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


def _is_valid_utf8(data: bytes) -> bool:
    try:
        if len(data) < _BYTES_WORTH_ARROW:
            data.decode()
        else:
            bounds = pa.py_buffer(np.array([0, len(data)], np.int64))
            pa.LargeStringArray.from_buffers(1, bounds, pa.py_buffer(data)).validate(full=True)
    except (UnicodeDecodeError, pa.ArrowInvalid):
        return False
    return True


def as_valid_utf8(data: bytes, tally: Counter[str]) -> bytes:
    """Returns the bytes with the invalid ones repaired and tallied."""
    return data if _is_valid_utf8(data) else decode_leniently(data, tally).encode()


def refuse_other_encoding(name: str, data: bytes, is_whole_file: bool = False) -> None:
    """Refuses invalid bytes that sit in words and outnumber the valid non-ASCII characters. Stray bytes pass."""
    if _is_valid_utf8(data):
        return
    try:
        data.decode()
    except UnicodeDecodeError as error:
        suspects = len(_LEGACY_LETTER.findall(data.decode(errors="surrogateescape")))
        valid = data.decode(errors="ignore")
        non_ascii = len(valid) - len(valid.encode("ascii", "ignore"))
        tolerated = 0 if is_whole_file else _CUT_CHARACTER_BYTES
        if suspects > max(tolerated, non_ascii):
            start = max(0, error.start - 200)
            sample = data[start : start + (1 << 16)]
            likely = _likely_encoding(sample.partition(b" ")[2] if start and b" " in sample[:200] else sample)
            raise CoocError(
                f"{name} is not UTF-8. It looks like {likely}: pass `encoding='{likely}'` "
                "(or `encoding='utf-8'` to have the invalid bytes repaired)."
            ) from None


def _likely_encoding(data: bytes) -> str:
    """Returns the legacy encoding that the bytes seem to have. In doubt, it is the one that most people have."""
    import chardet  # deferred: few jobs get here

    guesses = chardet.detect_all(data, ignore_threshold=True, compat_names=False, include_encodings=_USUAL)
    confidences = {guess["encoding"]: guess["confidence"] for guess in guesses if guess["encoding"]}
    confidences["cp1252"] = _FAR_LIKELIER * confidences.get("cp1252", 0)
    best = max(confidences, key=confidences.__getitem__)
    return "cp1252" if data.decode(best, "replace") == data.decode("cp1252", "replace") else best


def as_utf8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """Returns the chunks in UTF-8, with LF for every line end."""
    if encoding != "utf-8":
        chunks = (text.encode(errors="surrogateescape") for text in codecs.iterdecode(chunks, encoding, "cooc-invalid"))
    return with_plain_line_ends(chunks)
