"""Finds out from the start of a file of baskets how it is laid out."""

import csv
import re
from collections import Counter
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings
from cooc.errors import CoocError

_ABSENT = {"", "0", "false", "f", "no", "n", "?", "na", "n/a", "nan"}
_PRESENT = {"1", "true", "t", "yes", "y", "x"}
_MARKS = _ABSENT | _PRESENT
_BINARY = {"0", "1", "true", "false"}
_SUFFIX = "(id|no|nr|num|number|key)"
_BASKET_COLUMN = re.compile(rf"(order|basket|transaction|trans|invoice|receipt|cart|bill|ticket|session){_SUFFIX}?|tid")
_OTHER_ID_COLUMN = re.compile(rf"(customer|user|member){_SUFFIX}?|id|index|unnamed0|")
# Where a table has several of these, a name is more use than a code.
_ITEM_COLUMNS = (
    re.compile(r"(item|product|article)s?(name|description)?|description"),
    re.compile(rf"(item|product|article|stock)({_SUFFIX}|code)|sku"),
)
_NUMBERED_ITEM = re.compile(r"(item|product)?\d+")
_NUMBER = re.compile(r"\d+([.,]\d+)?(e[-+]?\d+)?", re.ASCII)
_ID = re.compile(r"\D{0,12}\d+")
_SAMPLE_ROWS = 2000

Rows = list[list[str]]


class Shape(Enum):
    LISTED = auto()  # a basket on each line, with its items in the cells
    LONG = auto()  # an item on each line, beside the id of its basket
    ONE_HOT = auto()  # a basket on each line, and a column for each item


class Layout(NamedTuple):
    shape: Shape
    delimiter: str
    header: list[str]  # empty if there is none
    basket: int | None = None  # the column of the baskets' ids
    item: int = 0  # in the long shape
    lists_items: bool = False  # in the long shape, a cell holds several items


def cells_on(line: str, delimiter: str) -> list[str]:
    if '"' not in line:
        return line.split(delimiter)
    return next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True, strict=True))


@lru_cache(1000)
def has_item(cell: str) -> bool | None:
    """Returns whether a cell says that a basket has its column's item, or None if it is no mark or quantity."""
    cell = cell.lower()
    if _NUMBER.fullmatch(cell):
        return float(cell.replace(",", ".")) > 0
    return cell in _PRESENT if cell in _MARKS else None


def examine(name: str, head: str, settings: ReadSettings) -> Findings:
    """Takes the commonest delimiter, since a spreadsheet may write semicolons or tabs."""
    if head.startswith(("sep=", '"sep=')):
        raise CoocError(f"{name} starts with a sep= line, which would be counted as a basket. Remove that line.")
    delimiter = max(",;\t", key=re.sub(r'"[^"\n]*"', "", head).count)
    rows = _first_rows(head, delimiter)
    layout = None
    if rows:
        layout = _one_hot(rows, delimiter) or _long(name, rows, delimiter, settings.text_column)
    layout = layout or _listed(rows, delimiter)
    notices = {
        Shape.LONG: f"has an item on each line. Those that agree in column {(layout.basket or 0) + 1} are a basket.",
        Shape.ONE_HOT: "has a column for each item, and a basket on each line.",
        Shape.LISTED: None if layout.basket is None else "has the baskets' ids in its first column. They are no items.",
    }
    # The lines of one long basket may lie far apart.
    separator = None if layout.shape is Shape.LONG else b"\n"
    return Findings(layout, separator, notices[layout.shape], has_items=True)


def _first_rows(head: str, delimiter: str) -> Rows:
    lines = head.split("\n")[:_SAMPLE_ROWS]
    if len(lines) > 3:
        lines.pop()  # the head may end within it
    rows = []
    for line in lines:
        with suppress(csv.Error):  # the reader reports it
            rows.append([cell.strip() for cell in cells_on(line, delimiter)])
    return list(filter(any, rows))


def _names_in(row: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in row]


def _is_id_name(name: str) -> bool:
    return bool(_BASKET_COLUMN.fullmatch(name) or _OTHER_ID_COLUMN.fullmatch(name))


def _refuse_other_tables(name: str, rows: Rows, delimiter: str) -> None:
    """Refuses a table that has a title, or cells that do not fit, since its rows would pass for baskets."""
    for at in range(1, min(len(rows), 4)):
        names = _names_in(rows[at])
        if any(map(_BASKET_COLUMN.fullmatch, names)) and _item_column(names) is not None:
            raise CoocError(f"{name} has lines above its header, {delimiter.join(rows[at])[:60]!r}. Remove them.")
    flags_by_row = [[cell.lower() for cell in row if cell.lower() in _BINARY] for row in rows]
    if sum(len(set(flags)) < len(flags) for flags in flags_by_row) > len(rows) / 3:
        raise CoocError(
            f"{name} seems to have a column for each item. Then its first line must name the items, and every other "
            "cell be a number, true or false, apart from any ids in the first column."
        )


def _one_hot(rows: Rows, delimiter: str) -> Layout | None:
    header, *body = rows
    if not body or len(header) < 2:
        return None
    if all(len(row) == len(header) + 1 for row in body):  # R leaves the column of row names unnamed
        header = ["", *header]
    first_cells = {row[0].lower() for row in body}
    are_distinct_ids = len(first_cells) == len(body) and not first_cells <= _MARKS
    has_ids = _is_id_name(_names_in(header)[0]) or are_distinct_ids
    items = header[1:] if has_ids else header
    cells = [cell.lower() for row in body for cell in (row[1:] if has_ids else row)]
    flags = list(map(has_item, cells))
    if len(items) < 2 or None in flags or all(item.lower() in _MARKS for item in items):
        return None
    if _item_column(_names_in(items)) is not None:  # order_id,product_id,reordered
        return None
    # Items may themselves be numbers or letters, but then no basket has one twice, and few have the item 0.
    repeats_a_flag = any(len(set(row)) < len(row) for row in body)
    is_often_absent = flags.count(False) > len(flags) / 4
    has_named_items = all(has_item(item) is None for item in items)
    if set(cells) <= _BINARY or (is_often_absent and (repeats_a_flag or has_named_items)):
        return Layout(Shape.ONE_HOT, delimiter, header, basket=0 if has_ids else None)
    return None


def _item_column(names: list[str]) -> int | None:
    for pattern in _ITEM_COLUMNS:
        for at, name in enumerate(names):
            if pattern.fullmatch(name):
                return at
    return None


def _long(name: str, rows: Rows, delimiter: str, text_column: str | None) -> Layout | None:
    header, *body = rows
    names = _names_in(header)
    if text_column and text_column not in header:
        raise CoocError(f"{name} has no column {text_column!r} of items. Its first line has {', '.join(header)[:200]}.")
    item = header.index(text_column) if text_column else _item_column(names)
    others = [at for at in range(len(header)) if at != item]
    baskets = [at for at in others if _BASKET_COLUMN.fullmatch(names[at])]
    ids = [at for at in others if names[at] and _is_id_name(names[at])]
    if item is None or not (text_column or ids):
        _refuse_other_tables(name, rows, delimiter)
        return _long_without_names(name, rows, delimiter)
    if not baskets and len(others) == 1:
        baskets = others
    if len(baskets) != 1:
        raise CoocError(
            f"{name} has an item on each line, but no one column for its basket among {', '.join(header)[:200]}. "
            "Call that column 'basket'."
        )
    is_each_id_once = len({tuple(row[baskets[0] : baskets[0] + 1]) for row in body}) == len(body)
    return Layout(Shape.LONG, delimiter, header, baskets[0], item, is_each_id_once and names[item].endswith("s"))


def _long_without_names(name: str, rows: Rows, delimiter: str) -> Layout | None:
    """Recognises ids that repeat in the first column. Items that are numbers would show in the other columns too."""
    has_header = not _ID.fullmatch(rows[0][0])
    body = rows[1:] if has_header else rows
    first_cells = Counter(row[0] for row in body)
    if len(set(map(len, rows))) > 1 or len(rows[0]) < 2 or len(first_cells) == len(body):
        return None
    if not all(map(_ID.fullmatch, first_cells)):
        return None
    if not has_header and all(_ID.fullmatch(cell) for row in body for cell in row):
        return None
    if len(rows[0]) > 2:
        raise CoocError(
            f"{name} seems to have an item on each line, beside the id of its basket. "
            "Name those two columns 'basket' and 'item' in a header."
        )
    return Layout(Shape.LONG, delimiter, rows[0] if has_header else [], basket=0, item=1)


def _listed(rows: Rows, delimiter: str) -> Layout:
    """Tells a header such as `item1,item2`, and a first column that numbers the baskets, from the items."""
    if len(rows) < 2:
        return Layout(Shape.LISTED, delimiter, [])
    first, *others = _names_in(rows[0])
    numbers_the_items = bool(others) and all(map(_NUMBERED_ITEM.fullmatch, others))
    has_only_numbers = all(_ID.fullmatch(cell) for row in rows[1:] for cell in row if cell)
    has_header = numbers_the_items and not has_only_numbers and not all(map(str.isdecimal, _names_in(rows[1])[1:]))
    if has_header and (_is_id_name(first) or _NUMBERED_ITEM.fullmatch(first)):
        return Layout(Shape.LISTED, delimiter, rows[0], basket=0 if _is_id_name(first) else None)
    are_numbered = all(row[0].isdecimal() for row in rows) and len({row[0] for row in rows}) == len(rows)
    return Layout(Shape.LISTED, delimiter, [], basket=0 if are_numbered and not has_only_numbers else None)
