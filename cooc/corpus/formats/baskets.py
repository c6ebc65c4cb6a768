"""Baskets: a document on each line, with commas between its items. Also what other readers need for ready tokens."""

import csv
from collections.abc import Iterable, Iterator
from typing import Any

from cooc.corpus.records import separated_records
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.errors import CoocError
from cooc.text.characters import ITEM_SEPARATOR
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently


def joined_items(items: Iterable[str | None]) -> str:
    """Returns a document's items as one text, in which the item separator marks where each ends."""
    return ITEM_SEPARATOR.join(item.replace(ITEM_SEPARATOR, " ") for item in items if item)


def joined_item_lists(lists: Any) -> Any:
    """Returns an Arrow array of lists of strings as an array of texts, each joined as `joined_items` does."""
    import pyarrow as pa
    import pyarrow.compute as pc

    lists = lists.cast(pa.list_(pa.binary()))
    items = pc.replace_substring(lists.values.fill_null(b""), ITEM_SEPARATOR, " ")
    return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, items), ITEM_SEPARATOR.encode())


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    """Takes the commonest delimiter, since a spreadsheet may write semicolons or tabs."""
    if head.startswith(("sep=", '"sep=')):
        raise CoocError(f"{name} starts with a sep= line, which would be counted as a basket. Remove that line.")
    return Findings(max(",;\t", key=head.count), b"\n", has_items=True)


def _items_on(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return line.split(delimiter)
    return next(csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True, strict=True))


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    delimiter = reading.layout
    for records in separated_records(chunks, reading.source):
        baskets = []
        for line in decode_leniently(records, reading.tally).removesuffix("\n").split("\n"):
            try:
                baskets.append(joined_items(_items_on(line, delimiter)))
            except csv.Error:
                reading.bad_record("broken quotes", line)
        yield reading.documents(baskets)


BASKETS = Format(_examine, _read)
