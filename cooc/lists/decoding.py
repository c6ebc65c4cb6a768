"""A small file's lines, from UTF-8, from what a byte order mark names, or from Windows-1252."""

import re

from cooc.corpus.encoding import marked_encoding
from cooc.errors import CoocError, Notify
from cooc.store.location import Location

_LINE_END = re.compile(r"\r\n|\r|\n")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_END_OF_FILE = "\x1a"  # as DOS writes it

_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøœùúûüßÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØŒÙÚÛÜ"
_LETTER = f"[A-Za-z{_ACCENTED}]"
_SIGNS_BESIDE_WORDS = "\xa0\xad\u2018\u2019\u201a“”„«»\u2013—…¡¿°ºª®™€·\xb4"
# Almost any bytes can be read as Windows-1252. These come of doing that to text in another encoding.
# A statistical detector is no help: on a few words it often takes western text for central European.
_MISREAD = re.compile(
    "|".join(
        [
            "\ufffd",  # a byte that Windows-1252 lacks
            f"[{_ACCENTED}]{{3}}",  # Cyrillic, Greek, Hebrew, Arabic and East Asian words
            f"(?<!{_LETTER})[{_ACCENTED}]{{2}}(?!{_LETTER})",
            "[^\\x00-\\x7f]{4}",
            f"(?<={_LETTER})[^\\x00-\\x7f{_ACCENTED}{_SIGNS_BESIDE_WORDS}]",  # Polish, Turkish and the Macintosh's
            f"[^\\x00-\\x7f{_ACCENTED}{_SIGNS_BESIDE_WORDS}]{_LETTER}",
            f"{_LETTER}[\u201a„¡¿]|{_LETTER}[“”º]{_LETTER}",  # DOS's accents, and Romanian
            f"[èÈ][aeiouáí]|[ìù]{_LETTER}",  # Czech and Croatian
        ]
    )
)


def read_lines(file: Location, notify: Notify) -> list[str]:
    """Returns the file's lines, without their ends."""
    entry = file.stat()
    if entry is None:
        raise CoocError(f"{file} does not exist. Check the path.")
    if entry.is_folder:
        raise CoocError(f"{file} is a folder, not a file. Check the path.")
    text = _decoded(str(file), file.read_bytes(), notify)
    return _LINE_END.split(text.replace("\ufeff", "").removesuffix(_END_OF_FILE))


def _decoded(name: str, data: bytes, notify: Notify) -> str:
    if data.startswith(_WORKBOOK_STARTS):
        raise CoocError(f"{name} is a workbook or an archive. Save the sheet as CSV.")
    marked = marked_encoding(data)
    try:
        text = data.decode(marked or "utf-8")
    except UnicodeDecodeError as error:
        if marked:
            raise CoocError(f"{name} is not valid {marked} at byte {error.start}. Save it again as UTF-8.") from None
        return _from_windows_1252(name, data, notify)
    _refuse_binary(name, text)
    return text


def _from_windows_1252(name: str, data: bytes, notify: Notify) -> str:
    """Returns the text if it reads as that of a western European language, and else raises an error."""
    text = data.decode("cp1252", errors="replace")
    _refuse_binary(name, text)
    if misread := _MISREAD.search(text):
        number = len(_LINE_END.split(text[: misread.start()]))
        line = _LINE_END.split(text)[number - 1]
        raise CoocError(
            f"{name} is not UTF-8, and in Windows-1252 its line {number} would read {line[:60]!r}. "
            "Save it again as UTF-8."
        )
    if example := re.search(f"{_LETTER}{{0,20}}[{_ACCENTED}]{_LETTER}{{0,20}}", text):
        notify(f"{name} is read as Windows-1252, as in {example[0]!r}.")
    return text


def _refuse_binary(name: str, text: str) -> None:
    if "\0" in text:
        raise CoocError(f"{name} is binary, or UTF-16 without a byte order mark. Save it as CSV in UTF-8.")
