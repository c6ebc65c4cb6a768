"""Finds out from the start of a file of baskets how it is laid out."""

import csv
import re
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from cooc.corpus.field_names import bare_names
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
_NUMBERED_COLUMN = re.compile(r"(item|product|v|x|col|column)(\d+)")
_NUMBER = re.compile(r"\d+([.,]\d+)?(e[-+]?\d+)?", re.ASCII)
_ID = re.compile(r"\D{0,12}\d+")
_SAMPLE_ROWS = 2000
_FEW_ROWS = 3
_FEW_COLUMNS = 5

Rows = list[list[str]]


class Shape(Enum):
    LISTED = auto()  # a basket on each line, with its items in the cells
    LONG = auto()  # an item on each line, beside the id of its basket
    ONE_HOT = auto()  # a basket on each line, and a column for each item


class Layout(NamedTuple):
    shape: Shape
    delimiter: str
    header: list[str]  # empty if there is none
    basket: int = 0  # in the long shape, the column of the baskets' ids
    item: int = 0  # in the long shape, the column of the items
    lists_items: bool = False  # a cell holds several items
    not_items: tuple[int, ...] = ()  # in the other shapes, the columns of ids and the like
    fields: tuple[int, ...] = ()  # in the long shape, the columns in which a basket's lines agree
    is_padded: bool = False  # with NA, as R fills a short row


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
    layout = _layout_of(name, rows, delimiter, settings.text_column)
    # The lines of one long basket may lie far apart.
    separator = None if layout.shape is Shape.LONG else b"\n"
    return Findings(layout, separator, _notice_for(layout), has_items=True)


def _layout_of(name: str, rows: Rows, delimiter: str, text_column: str | None) -> Layout:
    if not rows:
        return Layout(Shape.LISTED, delimiter, [])
    if not text_column and (layout := _below_numbered_columns(rows, delimiter)):
        return layout
    return (
        _one_hot(rows, delimiter)
        or _long(name, rows, delimiter, text_column)
        or _in_brackets(rows, delimiter)
        or _listed(rows, delimiter)
    )


def _notice_for(layout: Layout) -> str | None:
    if layout.shape is Shape.ONE_HOT:
        return "has a column for each item, and a basket on each line."
    if layout.shape is Shape.LISTED:
        skipped = " and ".join(str(at + 1) for at in layout.not_items)
        return f"has the baskets' ids or the like in column {skipped}. They are no items." if skipped else None
    notice = f"has an item on each line. Those that agree in column {layout.basket + 1} are a basket."
    described = (layout.basket, layout.item, *layout.fields)
    if varying := ", ".join(name for at, name in enumerate(layout.header) if name and at not in described):
        notice += f" What differs within a basket is no field: {varying[:200]}."
    return notice


def _first_rows(head: str, delimiter: str) -> Rows:
    lines = head.split("\n")[:_SAMPLE_ROWS]
    if len(lines) > 3:
        lines.pop()  # the head may end within it
    rows = []
    for line in lines:
        with suppress(csv.Error):  # the reader reports it
            rows.append([cell.strip() for cell in cells_on(line, delimiter)])
    return list(filter(any, rows))


def _is_id_name(name: str) -> bool:
    return bool(_BASKET_COLUMN.fullmatch(name) or _OTHER_ID_COLUMN.fullmatch(name))


def _refuse_other_tables(name: str, rows: Rows, delimiter: str) -> None:
    """Refuses a table that has a title, or cells that do not fit, since its rows would pass for baskets."""
    for at in range(1, min(len(rows), 4)):
        names = bare_names(rows[at])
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
    not_items = tuple(at for at in range(len(header)) if _holds_ids(header, body, at))
    items = [item for at, item in enumerate(header) if at not in not_items]
    cells = [cell.lower() for row in body for at, cell in enumerate(row) if at not in not_items]
    flags = list(map(has_item, cells))
    if len(items) < 2 or None in flags or all(item.lower() in _MARKS for item in items):
        return None
    if _item_column(bare_names(items)) is not None:  # order_id,product_id,reordered
        return None
    # Items may themselves be numbers or letters, but then no basket has one twice, and few have the item 0.
    repeats_a_flag = any(len(set(row)) < len(row) for row in body)
    is_often_absent = flags.count(False) > len(flags) / 4
    has_named_items = all(has_item(item) is None for item in items)
    if set(cells) <= _BINARY or (is_often_absent and any(flags) and (repeats_a_flag or has_named_items)):
        return Layout(Shape.ONE_HOT, delimiter, header, not_items=not_items)
    return None


def _holds_ids(header: list[str], body: Rows, column: int) -> bool:
    """Returns whether a column that stands among those of the items holds ids. An item may be called `ticket`."""
    (name,) = bare_names([header[column]])
    if column > 1 and not _is_id_name(name):
        return False
    cells = {row[column].lower() for row in body if column < len(row)}
    are_distinct = len(cells) == len(body) and not cells <= _MARKS
    if column == 0:
        return _is_id_name(name) or are_distinct
    if _is_id_name(name):
        return name.endswith("id") or not cells <= _MARKS
    return not header[0] and are_distinct and len(body) > _FEW_ROWS and cells.isdisjoint(_ABSENT)  # after an index


def _item_column(names: list[str]) -> int | None:
    for pattern in _ITEM_COLUMNS:
        for at, name in enumerate(names):
            if pattern.fullmatch(name):
                return at
    return None


def _long(name: str, rows: Rows, delimiter: str, text_column: str | None) -> Layout | None:
    header, *body = rows
    names = bare_names(header)
    if text_column and text_column not in header:
        raise CoocError(f"{name} has no column {text_column!r} of items. Its first line has {', '.join(header)[:200]}.")
    item = header.index(text_column) if text_column else _item_column(names)
    others = [at for at in range(len(header)) if at != item]
    baskets = [at for at in others if _BASKET_COLUMN.fullmatch(names[at])]
    ids = [at for at in others if names[at] and _is_id_name(names[at])]
    if item is None or not (text_column or ids):
        _refuse_other_tables(name, rows, delimiter)
        return None if _in_brackets(rows, delimiter) else _long_without_names(name, rows, delimiter)
    if not baskets and len(others) == 1:
        baskets = others
    if len(baskets) != 1:
        raise CoocError(
            f"{name} has an item on each line, but no one column for its basket among {', '.join(header)[:200]}. "
            "Call that column 'basket'."
        )
    is_each_id_once = len({tuple(row[baskets[0] : baskets[0] + 1]) for row in body}) == len(body)
    lists_items = is_each_id_once and names[item].endswith("s")
    fields = _agreeing_columns([row for row in body if len(row) == len(header)], baskets[0], others)
    return Layout(Shape.LONG, delimiter, header, baskets[0], item, lists_items, fields=fields)


def _agreeing_columns(rows: Rows, basket: int, columns: list[int]) -> tuple[int, ...]:
    """Returns the columns that describe a basket, as a date does and an item's price does not."""
    baskets = len({row[basket] for row in rows})
    return tuple(at for at in columns if len({(row[basket], row[at]) for row in rows}) == baskets)


def _long_without_names(name: str, rows: Rows, delimiter: str) -> Layout | None:
    """Recognises ids that repeat in the first of two columns. Refuses what else may have an item on each line."""
    if len(set(map(len, rows))) > 1 or len(rows[0]) < 2 or len(rows) < 2:
        return None
    has_header = not any(map(_ID.fullmatch, rows[0]))
    if not has_header and not _ID.fullmatch(rows[0][0]):
        has_header = all(_ID.fullmatch(row[0]) for row in rows[1:])  # as with `bon,item1`
    columns = list(zip(*(rows[1:] if has_header else rows), strict=True))
    ids = [column for column in columns if all(map(_ID.fullmatch, column))]
    repeating = [column for column in ids if len(set(column)) < len(column)]
    has_only_ids = len(ids) == len(columns)
    is_first_the_basket = not has_only_ids or (has_header and _repeats(columns[0]) >= _repeats(columns[1]))
    if len(columns) == 2 and columns[0] in repeating and is_first_the_basket:
        return Layout(Shape.LONG, delimiter, rows[0] if has_header else [], basket=0, item=1)
    has_runs = any(_repeats(column) >= len(column) / 4 for column in columns if all(column))
    are_apart = len(columns) == 2 and len(rows) > 2 and set(columns[0]).isdisjoint(columns[1])
    if has_only_ids and not has_header:  # items may be numbers too
        is_narrow = len(columns) == 2 or (has_runs and len(columns) <= _FEW_COLUMNS)
        is_in_doubt = bool(repeating) and is_narrow and (are_apart or len(rows) > _FEW_ROWS)
    else:
        is_in_doubt = bool(repeating) or (are_apart and has_runs and len(rows) > _FEW_ROWS and all(columns[1]))
    are_lines_different = len(set(map(tuple, rows))) > 0.75 * len(rows)  # a basket seldom lists an item twice
    if is_in_doubt and are_lines_different:
        raise CoocError(
            f"{name} seems to have an item on each line, beside the id of its basket. "
            "Name those two columns 'basket' and 'item' in a header. If each line is a basket, name the columns "
            "'item1', 'item2' and so on."
        )
    return None


def _repeats(column: tuple[str, ...]) -> int:
    """Returns how many cells are the same as the one above."""
    return sum(above == cell for above, cell in pairwise(column))


def _below_numbered_columns(rows: Rows, delimiter: str) -> Layout | None:
    """Recognises a header such as `V1,V2` or `size,Item 1,Item 2`. The columns without a number hold no items."""
    header, *body = rows
    if body and all(len(row) == len(header) + 1 and row[0] == str(at) for at, row in enumerate(body, 1)):
        header = ["", *header]  # R leaves the column of row names unnamed
    found = list(map(_NUMBERED_COLUMN.fullmatch, bare_names(header)))
    numbers = [int(column[2]) for column in found if column]
    if len(numbers) < 2 or numbers not in (list(range(len(numbers))), list(range(1, len(numbers) + 1))):
        return None
    below = {cell for row in body if row != rows[0] for cell in bare_names(row) if cell}
    if not below.isdisjoint(bare_names(header)):  # the first line is a basket
        return None
    stems = {column[1] for column in found if column}
    if len(stems) > 1 or any(column[1] in stems for column in map(_NUMBERED_COLUMN.fullmatch, below) if column):
        return None  # the items themselves have such names
    if _one_hot(rows, delimiter):
        return None
    not_items = tuple(at for at, column in enumerate(found) if not column)
    return Layout(Shape.LISTED, delimiter, header, not_items=not_items, is_padded=True)


def _in_brackets(rows: Rows, delimiter: str) -> Layout | None:
    """Recognises baskets such as `{tea,whole milk}`, as arules writes them, which may follow their ids."""
    for first in (0, 1):
        are_lists = [len(row) > first and row[first][:1] + row[-1][-1:] in ("{}", "[]") for row in rows]
        is_named = bare_names(rows[0])[first:] == ["items"] and all(len(row) == first + 1 for row in rows)
        if (is_named and not any(rows[0][:first])) or (any(are_lists) and all(are_lists[1:])):
            header = [] if are_lists[0] else rows[0]
            return Layout(Shape.LISTED, delimiter, header, lists_items=True, not_items=tuple(range(first)))
    return None


def _listed(rows: Rows, delimiter: str) -> Layout:
    """Tells a header such as `item1,item2`, and a first column that numbers the baskets, from the items."""
    if len(rows) < 2:
        return Layout(Shape.LISTED, delimiter, [])
    first, *others = bare_names(rows[0])
    numbers_the_items = bool(others) and all(map(_NUMBERED_ITEM.fullmatch, others))
    has_only_numbers = all(_ID.fullmatch(cell) for row in rows[1:] for cell in row if cell)
    has_header = numbers_the_items and not has_only_numbers and not all(map(str.isdecimal, bare_names(rows[1])[1:]))
    if has_header and (_is_id_name(first) or _NUMBERED_ITEM.fullmatch(first)):
        return Layout(Shape.LISTED, delimiter, rows[0], not_items=(0,) if _is_id_name(first) else ())
    are_numbered = all(row[0].isdecimal() for row in rows) and len({row[0] for row in rows}) == len(rows)
    not_items = (0,) if are_numbered and not has_only_numbers else ()
    with_na = [row for row in rows if "NA" in row]
    is_padded = len(set(map(len, rows))) == 1 and bool(with_na) and all(row[-1] == "NA" for row in with_na)
    return Layout(Shape.LISTED, delimiter, [], not_items=not_items, is_padded=is_padded)
