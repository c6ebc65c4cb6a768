"""Baskets: a document on each line, with commas between its items. Also what other readers need for ready tokens."""

import csv
from collections.abc import Iterable, Iterator
from typing import Any

from cooc.corpus.records import separated_runs
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading
from cooc.errors import CoocError
from cooc.text.characters import ITEM_SEPARATOR
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently


def joined_items(items: Iterable[str | None]) -> str:
    return ITEM_SEPARATOR.join(item.replace(ITEM_SEPARATOR, " ") for item in items if item)


def joined_item_lists(lists: Any) -> Any:
    """The same for an Arrow array of lists of strings."""
    import pyarrow as pa
    import pyarrow.compute as pc

    lists = lists.cast(pa.list_(pa.binary()))
    items = pc.replace_substring(lists.values.fill_null(b""), ITEM_SEPARATOR, " ")
    return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, items), ITEM_SEPARATOR.encode())


def _examine(name: str, head: str, settings: ReadSettings) -> Findings:
    """Spreadsheets that write semicolons or tabs leave no comma between the items."""
    if head.startswith(("sep=", '"sep=')):
        raise CoocError(f"{name} starts with a `sep=` line, which would be counted as a basket. Remove that line.")
    return Findings(max(",;\t", key=head.count), b"\n", has_items=True)


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    for run in separated_runs(chunks, reading.source):
        baskets = []
        for line in decode_leniently(run, reading.tally).removesuffix("\n").split("\n"):
            try:
                quoted = csv.reader([line.strip()], delimiter=reading.layout, skipinitialspace=True, strict=True)
                baskets.append(joined_items(next(quoted) if '"' in line else line.split(reading.layout)))
            except csv.Error:
                reading.bad_record("broken quotes", line)
        yield reading.documents(baskets)


BASKETS = Format((), lambda head: False, _examine, _read)
