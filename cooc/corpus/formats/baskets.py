"""Baskets: one on each line with its items, an item on each line beside its basket, or a column for each item."""

import csv
import re
from collections.abc import Iterator
from itertools import compress

from cooc.corpus.field_names import is_needed
from cooc.corpus.formats.basket_layout import Layout, Shape, cells_on, examine, has_item
from cooc.corpus.formats.items import joined_items
from cooc.corpus.records import separated_records
from cooc.corpus.source import Format, Reading
from cooc.errors import CoocError
from cooc.text.documents import Documents
from cooc.text.repair import decode_leniently

_MOST_HELD_ITEMS = 2_000_000  # of long baskets, whose lines may come in any order until there are more
_BATCH_BASKETS = 50_000

Rows = list[list[str]]
Batch = tuple[Rows, list[dict[str, str]]]  # baskets, and their fields if any are kept


def _rows(chunks: Iterator[bytes], reading: Reading) -> Iterator[Rows]:
    """Yields the lines' cells, many lines at a time. The header is left out wherever it stands."""
    layout: Layout = reading.layout
    headers = [layout.header, layout.header[1:]] if layout.header[:1] == [""] else [layout.header]
    # R quotes an item that is called NA.
    padding = re.compile(f"(?<![^{layout.delimiter}])NA(?![^{layout.delimiter}])")
    for records in separated_records(chunks, reading.source):
        rows = []
        for line in decode_leniently(records, reading.tally).removesuffix("\n").split("\n"):
            try:
                cells = cells_on(padding.sub("", line) if layout.is_padded else line, layout.delimiter)
            except csv.Error:
                reading.bad_record("broken quotes", line)
                continue
            if layout.header or layout.shape is Shape.LONG:
                cells = [cell.strip() for cell in cells]
                if cells in headers or not any(cells):
                    continue
            rows.append(cells)
        yield rows


def _complete(rows: Rows, reading: Reading) -> Iterator[list[str]]:
    """Yields the rows that have a cell for each column. The others are bad records."""
    layout: Layout = reading.layout
    width = len(layout.header) or 2
    for row in rows:
        if len(row) == width:
            yield row
        else:
            reading.bad_record(f"{len(row)} cells where there are {width} columns", layout.delimiter.join(row))


def _one_hot_baskets(rows: Rows, reading: Reading) -> Iterator[list[str]]:
    layout: Layout = reading.layout
    holds_item = [at not in layout.not_items for at in range(len(layout.header))]
    items = list(compress(layout.header, holds_item))
    for row in _complete(rows, reading):
        flags = list(map(has_item, compress(row, holds_item)))
        if None in flags:
            reading.bad_record("a cell is neither a number, true nor false", layout.delimiter.join(row))
        else:
            yield list(compress(items, flags))


def _listed_baskets(rows: Rows, layout: Layout) -> Rows:
    if layout.not_items:
        rows = [[cell for at, cell in enumerate(row) if at not in layout.not_items] for row in rows]
    return [_items_in(",".join(row).strip()) for row in rows] if layout.lists_items else rows


def _field_columns(reading: Reading) -> dict[str, int]:
    """Returns the columns of the long shape that are wanted as fields, by their names."""
    layout: Layout = reading.layout
    columns = {layout.header[at]: at for at in layout.fields if layout.header[at]}
    if reading.keeps_fields is True:
        return columns
    return {name: at for name, at in columns.items() if is_needed(name, reading.keeps_fields or ())}


def _keep_shared(fields: dict[str, str], own: dict[str, str], basket: str, reading: Reading) -> None:
    """Drops the fields in which a line differs from its basket. Refuses one that is asked for."""
    for name in [name for name in fields if fields[name] != own[name]]:
        if reading.keeps_fields is not True:
            raise CoocError(
                f"{reading.source.name} has both {fields[name]!r} and {own[name]!r} as the {name} of basket "
                f"{basket!r}. Choose another field, or give all lines of a basket the same value."
            )
        del fields[name]


def _long_baskets(batches: Iterator[Rows], reading: Reading) -> Iterator[Batch]:
    """Yields the baskets, many at a time. Once too many are held, all but the latest are taken to be complete."""
    layout: Layout = reading.layout
    columns = _field_columns(reading)
    held: dict[str, list[str]] = {}
    fields: dict[str, dict[str, str]] = {}
    held_items = 0
    complete: set[str] = set()
    for rows in batches:
        for row in _complete(rows, reading):
            basket, cell = row[layout.basket], row[layout.item]
            if not basket:
                reading.bad_record("the basket has no id", layout.delimiter.join(row))
                continue
            if basket in complete:
                raise CoocError(
                    f"{reading.source.name} has the lines of basket {basket!r} more than {_MOST_HELD_ITEMS:,} lines "
                    f"from its start, and apart. Sort it by column {layout.basket + 1}."
                )
            if held_items > _MOST_HELD_ITEMS and basket not in held:
                yield list(held.values()), list(fields.values())
                complete.update(held)
                held, fields = {}, {}
                held_items = 0
            held.setdefault(basket, []).extend(_items_in(cell) if layout.lists_items else [cell])
            held_items += 1
            if columns:
                own = {name: row[at] for name, at in columns.items()}
                _keep_shared(fields.setdefault(basket, own), own, basket, reading)
    yield list(held.values()), list(fields.values())


def _items_in(cell: str) -> list[str]:
    """Returns the items of a cell such as `milk, bread`, `{milk,bread}` or `['milk', 'bread']`."""
    return [item.strip(" '\"") for item in re.split("[,;|]", cell.strip("[]{}"))]


def _read(chunks: Iterator[bytes], reading: Reading) -> Iterator[Documents]:
    layout: Layout = reading.layout
    lines = _rows(chunks, reading)
    batches: Iterator[Batch]
    if layout.shape is Shape.LONG:
        batches = _long_baskets(lines, reading)
    elif layout.shape is Shape.ONE_HOT:
        batches = ((list(_one_hot_baskets(rows, reading)), []) for rows in lines)
    else:
        batches = ((_listed_baskets(rows, layout), []) for rows in lines)
    for baskets, fields in batches:
        for first in range(0, len(baskets), _BATCH_BASKETS):
            part = slice(first, first + _BATCH_BASKETS)
            yield reading.documents(list(map(joined_items, baskets[part])), fields[part])
    yield reading.documents([])


BASKETS = Format(examine, _read, is_table=True)
