"""A small file's lines."""

import re

from cooc.corpus.encoding import list_text
from cooc.errors import CoocError, Notify
from cooc.store.location import Location

_LINE_END = re.compile(r"\r\n|\r|\n")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_END_OF_FILE = "\x1a"  # as DOS writes it


def read_lines(file: Location, notify: Notify) -> list[str]:
    """Returns the file's lines, without their ends."""
    entry = file.stat()
    if entry is None:
        raise CoocError(f"{file} does not exist. Check the path.")
    if entry.is_folder:
        raise CoocError(f"{file} is a folder, not a file. Check the path.")
    data = file.read_bytes()
    if data.startswith(_WORKBOOK_STARTS):
        raise CoocError(f"{file} is a workbook or an archive. Save the sheet as CSV.")
    text = list_text(str(file), data, notify)
    return _LINE_END.split(text.replace("\ufeff", "").removesuffix(_END_OF_FILE))
