"""Tells a sheet's title and header from its data, and finds the columns of a list of pairs."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from cooc.errors import CoocError
from cooc.lists.sheet import SPACES, Notify, Row, Sheet, number_in

# Pairs such as `left,right` or `first,second` are left out: they are likelier to be data.
_PAIR_COLUMN = re.compile(r"(word|term|w|token|item|lemma|sent|sentence|text)[12abxy]|x|y|cue|target|response|node")
_ALSO_PAIR_COLUMNS = ({"word", "context"}, {"word", "collocate"}, {"node", "collocate"}, {"concept", "relatum"})
_SCORE_COLUMNS = (r"(score|gold|fsg)$", r".*(score|gold|sim|rating|human|mean|related|strength)")
_TITLE_ROWS = 10


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header: list[str] | None  # lowered, and with only letters and digits left
    rows: list[Row]

    @property
    def width(self) -> int:
        """The number of cells that most rows have."""
        return Counter(len(row.cells) for row in self.rows).most_common(1)[0][0]

    def is_numeric(self, column: int) -> bool:
        return _is_numeric(self.rows, column)


def _is_numeric(rows: list[Row], column: int) -> bool:
    sample = rows[:200]
    return 2 * sum(number_in(row.cell(column)) is not None for row in sample) >= len(sample) > 0


def column_names(row: Row) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in row.cells]


def table_of(sheet: Sheet, is_header: Callable[[list[str]], bool], notify: Notify) -> Table:
    """A header has the usual names, or text above a column of scores. Whatever stands above it is a title."""
    rows = sheet.rows
    width = Counter(len(row.cells) for row in rows[::-1]).most_common(1)[0][0]
    start = 0
    while start < min(len(rows) - 1, _TITLE_ROWS) and _is_title(rows[start], width, sheet):
        start += 1
    headers = [at for at in range(min(len(rows), start + 1)) if is_header(column_names(rows[at]))]
    below = [at for at in range(start + 1, min(len(rows), 4)) if _is_plainly_header(rows[at], is_header)]
    has_header = bool(headers or below) or _heads_scores(rows[start], rows[start + 1 :])
    start = (headers or below or [start])[0]
    if start and not has_header:
        notify(f"{sheet.name}: line {rows[0].line} is taken as a title: {' '.join(rows[0].cells)[:60]!r}.")
    body = [row for row in rows[start + has_header :] if not (has_header and row.cells == rows[start].cells)]
    if not body:
        raise CoocError(f"{sheet.name} has a header and no entries. Put one on each line below it.")
    return Table(sheet, column_names(rows[start]) if has_header else None, body)


def _is_title(row: Row, width: int, sheet: Sheet) -> bool:
    """A lone word is not: it may be a pair that lost its other half."""
    if sheet.delimiter == SPACES:
        return len(row.cells) > width and not any(number_in(cell) is not None for cell in row.cells[-1:])
    filled = list(filter(None, row.cells))
    return width > 1 and len(filled) == 1 and len(filled[0].split()) > 1


def _is_plainly_header(row: Row, is_header: Callable[[list[str]], bool]) -> bool:
    """Below the first row, names that are also words (`x`, `cue`) do not make a header; `word1` does."""
    names = column_names(row)
    is_numbered = any(re.fullmatch(r"\D{3,}1", name) for name in names)
    return is_header(names) and (is_numbered or any(re.match(_SCORE_COLUMNS[1], name) for name in names[2:]))


def _heads_scores(row: Row, below: list[Row]) -> bool:
    columns = range(2, len(row.cells))
    return any(row.cells[at] and number_in(row.cells[at]) is None and _is_numeric(below, at) for at in columns)


def _named_pair_columns(names: list[str]) -> list[int]:
    usual = next((pair for pair in _ALSO_PAIR_COLUMNS if pair <= set(names)), None)
    found = [at for at, name in enumerate(names) if (name in usual if usual else _PAIR_COLUMN.fullmatch(name))]
    return found[:2] if len({names[at] for at in found[:2]}) == 2 else []


def is_pair_header(names: list[str]) -> bool:
    spaced = ["".join(names[at : at + 2]) for at in (0, 2)]  # "Word 1 Word 2", parted by spaces
    return bool(_named_pair_columns(names)) or spaced == ["word1", "word2"]


def pair_columns(table: Table) -> tuple[int, int]:
    """The named ones, or else the first two after any column of row numbers. Checks every row."""
    named = _named_pair_columns(table.header or [])
    is_numbered = table.is_numeric(0) and all(row.cell(2) for row in table.rows) and not table.is_numeric(2)
    x, y = named or ((1, 2) if is_numbered else (0, 1))
    width, is_spaced = table.width, table.sheet.delimiter == SPACES
    for row in table.rows:
        if not (row.cell(x) and row.cell(y)):
            raise table.sheet.error(row, "a pair needs two entries, parted as on the other lines")
        has_more_words = not table.header and not any(number_in(cell) is not None for cell in row.cells[y + 1 :])
        if is_spaced and len(row.cells) > y + 1 and (has_more_words or len(row.cells) > width):
            raise table.sheet.error(row, "spaces cannot tell a phrase from two entries; use commas or tabs")
    if not named and len(table.rows) > 2 and table.is_numeric(y) and not table.is_numeric(x):
        decimals = [row for row in table.rows if not row.cell(y).isdigit() and number_in(row.cell(y)) is not None]
        if decimals:
            raise table.sheet.error(decimals[0], "the second column holds scores, where a second word is needed")
    return x, y


def scores_of(table: Table, after: int) -> list[float]:
    """From the column that is named like a score, or else the first numeric one after the words."""
    header, sheet = table.header or [], table.sheet
    widest = max(len(row.cells) for row in table.rows)
    numeric = [at for at in range(widest) if (at > after or header) and table.is_numeric(at)]
    named = [at for pattern in _SCORE_COLUMNS for at in numeric if at < len(header) and re.match(pattern, header[at])]
    column = (named or [at for at in numeric if at > after] or [after + 1])[0]
    has_points = any("." in row.cell(column) for row in table.rows)
    scores = []
    for row in table.rows:
        cell, following = row.cell(column), row.cell(column + 1)
        if (score := number_in(cell)) is None:
            raise sheet.error(row, f"column {column + 1} needs a number as the score")
        if has_points and "," in cell:
            raise sheet.error(row, "this score has a comma and others have a point; use one decimal mark")
        is_unheaded = len(row.cells) == column + 2 > len(header)
        if sheet.delimiter == "," and not has_points and is_unheaded and following.isdigit():
            raise sheet.error(row, "a decimal comma cannot be told from the delimiter; use points or add a header")
        scores.append(score)
    return scores
