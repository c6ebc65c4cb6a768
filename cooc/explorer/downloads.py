"""A panel's rows as a CSV file that is named after its question."""

import io
import re

from flask import Response, send_file

from cooc.errors import CoocError
from cooc.explorer.address import Address
from cooc.explorer.fields import worded
from cooc.explorer.pages.page import Page
from cooc.text.output import to_csv

_LONGEST_NAME = 200  # bytes; file systems allow 255
_UNFIT_FOR_A_NAME = re.compile(r"""[\x00-\x2d/:-@\[-^`{-\xa0\u200e\u200f\u2028-\u202e\u2066-\u2069]+""")
_NAMED_BY_VALUE = ("word", "with", "match", "where", "measure")
_NAMED_IN_FULL = ("against", "near", "window", "distance", "span", "tag", "per", "sample")


def download(page: Page, name: str) -> Response:
    if name not in page.panels:
        raise CoocError(f"This page has no table {name!r}. Choose from {', '.join(page.panels)}.")
    answer = page.ask(name).answer
    if answer is None:
        raise CoocError("That table has not been worked out yet. Open its page first.")
    text = to_csv(answer.columns, ([row[column] for column in answer.columns] for row in answer.rows))
    file_name = _file_name(name, page.address)
    return send_file(io.BytesIO(text.encode()), "text/csv", as_attachment=True, download_name=file_name)


def _file_name(table: str, address: Address) -> str:
    """Returns a name such as lines-health-insurance-party-d.csv."""
    words = [table]
    for name, values in address.among(_NAMED_BY_VALUE).items():
        words += [worded(value) if name == "where" else value for value in values]
    for name, values in address.among(_NAMED_IN_FULL).items():
        words += [name, *values]
    stem = _UNFIT_FOR_A_NAME.sub("-", " ".join(words))
    return stem.encode()[:_LONGEST_NAME].decode(errors="ignore").strip("-.") + ".csv"
