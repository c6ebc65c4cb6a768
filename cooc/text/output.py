"""Users' text stays text: it cannot steer a terminal, break an XML file or become a spreadsheet's formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

_CONTROLS = "\x00-\x1f\x7f-\x9f\u2028\u2029"
_DIRECTION_OVERRIDES = "\u202a-\u202e\u2066-\u2069"
_NOT_IN_XML = "\ud800-\udfff\ufffe\uffff"
_UNPRINTABLE = re.compile(f"[{_CONTROLS}{_DIRECTION_OVERRIDES}{_NOT_IN_XML}]")
_FORMULA_STARTS = ("=", "+", "-", "@")


def printable(text: str) -> str:
    """Returns the text with each character that a terminal obeys, or that XML cannot hold, spelled as its escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0]).strip("'"), text)


def to_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Returns a CSV table that is safe to print and to open in a spreadsheet."""
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return stream.getvalue()


def _inert(cell: Any) -> Any:
    """Returns a cell as it is to be written. After an apostrophe, a spreadsheet takes a formula as text."""
    if not isinstance(cell, str):
        return cell
    if cell.lstrip().startswith(_FORMULA_STARTS):
        return "'" + printable(cell)
    return printable(cell)
