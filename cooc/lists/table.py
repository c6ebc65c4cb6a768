"""Tells a sheet's title and header from its data, and finds the columns of a list of pairs."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from cooc.errors import CoocError, Notify
from cooc.lists.sheet import SPACES, Row, Sheet, number_in
from cooc.store.location import Location
from cooc.text.terms import Spelling

# Pairs such as `left,right` or `first,second` are left out: they are likelier to be data.
_NUMBERED = "(word|term|w|token|item|lemma|sent|sentence|text)"
_X_COLUMN, _Y_COLUMN = re.compile(f"{_NUMBERED}[1ax]|x"), re.compile(f"{_NUMBERED}[2by]|y")
_NAMED_PAIRS = "cue,target cue,response source,target word,context word,collocate node,collocate concept,relatum"
_SCORE_COLUMNS = (r"(score|gold|fsg)$", r".*(score|gold|sim|rating|human|mean|related|strength)")
_ABOUT_SCORES = re.compile(r"(n|num)(ratings|raters)?$|sd|.*(sd|std|stdev|var|count)$")
_MISSING = {"", "na", "nan", "null", "none"}
_TAG = re.compile(r"(?<=\w)[-_/.]([nvjarNVJAR]|NOUN|VERB|ADJ|ADV|PROPN|NN\w*|VB\w?|JJ\w?|RB)$")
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
    has_header = (
        bool(headers or below) or _heads_scores(rows[start], rows[start + 1 :]) or _heads_row_numbers(rows[start:])
    )
    start = (headers or below or [start])[0]
    if has_header and any(number_in(row.cell(2)) is not None for row in rows[:start]):
        raise sheet.error(rows[start], "this looks like a header, but entries stand above it; move it to the top")
    if start:
        notify(f"{sheet.name}: what stands above line {rows[start].line} is taken as a title.")
    body = [row for row in rows[start + has_header :] if not (has_header and row.cells == rows[start].cells)]
    if width > 2 and _is_numeric(body, 0):  # a spreadsheet's row numbers often run on below its entries
        body = [row for row in body if len(row.cells) > 1 or not row.cells[0].isdecimal()]
    if not body:
        raise CoocError(f"{sheet.name} has a header and no entries. Put one on each line below it.")
    header = column_names(rows[start]) if has_header else None
    if header and all(len(row.cells) == len(header) + 1 and row.cells[0].isdecimal() for row in body):
        header.insert(0, "")  # R leaves the column of row names unnamed
    return Table(sheet, header, body)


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
    return is_header(names) and (is_numbered or bool({"score", "gold", "rating", "similarity", "fsg"} & set(names[2:])))


def _heads_scores(row: Row, below: list[Row]) -> bool:
    names = column_names(row)
    texts = [at for at in range(2, len(names)) if names[at] not in _MISSING and number_in(row.cells[at]) is None]
    is_from_pandas = row.cells == list(map(str, range(len(names)))) and not _is_numeric(below, 1) and bool(below)
    return is_from_pandas or any(_is_numeric(below, at) for at in texts)


def _heads_row_numbers(rows: list[Row]) -> bool:
    is_named = len(rows[0].cells) > 2 and column_names(rows[0])[0] in ("", "id")
    return is_named and len(rows) > 1 and all(row.cells[0].isdecimal() for row in rows[1:])


def _named_pair_columns(names: list[str]) -> list[int]:
    """x and y, in whichever order the file has them."""
    for pair in _NAMED_PAIRS.split():
        if set(pair.split(",")) <= set(names):
            return [names.index(name) for name in pair.split(",")]
    x, y = ([at for at, name in enumerate(names) if column.fullmatch(name)] for column in (_X_COLUMN, _Y_COLUMN))
    return [x[0], y[0]] if x and y else []


def is_pair_header(names: list[str]) -> bool:
    spaced = ["".join(names[at : at + 2]) for at in (0, 2)]  # "Word 1 Word 2", parted by spaces
    return bool(_named_pair_columns(names)) or spaced == ["word1", "word2"]


def _has_row_numbers(table: Table) -> bool:
    """A number is a word, unless a header says otherwise or the numbers count the rows."""
    if table.header:
        return table.header[0] == "id" or table.is_numeric(0)
    numbers = [number_in(row.cells[0]) for row in table.rows]
    counts_up = all(a is not None and b is not None and a < b for a, b in pairwise([-1, *numbers]))
    return (counts_up and numbers[0] in (0, 1)) or (None not in numbers and table.is_numeric(3))


def terms_of(entries: list[str], spelling: Spelling, file: Location, notify: Notify) -> list[str]:
    """Where nearly every entry ends in a tag, as `cat-n` does, that is no word of a phrase."""
    keeps_tags = spelling.on_whitespace and not spelling.is_tagged  # such a corpus may well have them too
    are_tagged = not keeps_tags and sum(bool(_TAG.search(entry)) for entry in entries) > 0.9 * len(entries)
    if spelling.has_tags and (bare := [entry for entry in entries if "/" not in entry]):
        notify(f"{file}: entries such as {bare[0]!r} have no tag, and the words are counted as word/TAG. Add the tags.")
    if are_tagged:
        example = next(filter(_TAG.search, entries))
        notify(
            f"{file}: the entries end in tags, so {example!r} is read as {_TAG.sub('', example)!r}. A space keeps both."
        )
    return [spelling.term(_TAG.sub("", entry) if are_tagged else entry) for entry in entries]


def pair_columns(table: Table, notify: Notify) -> tuple[int, int]:
    """The named ones, or else the first two after any column of row numbers. Checks every row."""
    named = _named_pair_columns(table.header or [])
    has_index = _has_row_numbers(table) and all(row.cell(2) for row in table.rows) and not table.is_numeric(2)
    x, y = named or ((1, 2) if has_index else (0, 1))
    width, is_spaced = max(table.width, len(table.header or [])), table.sheet.delimiter == SPACES
    for row in table.rows:
        if not (row.cell(x) and row.cell(y)):
            raise table.sheet.error(row, "a pair needs two entries, parted as on the other lines")
        has_third_word = len(row.cells) > y + 1 and number_in(row.cells[y + 1]) is None
        if is_spaced and has_third_word and (not table.header or len(row.cells) > table.width):
            raise table.sheet.error(row, "spaces cannot tell a phrase from two entries; use commas or tabs")
        if has_third_word and len(row.cells) > width:
            raise table.sheet.error(
                row, "this line has more cells than the others; quote an entry that holds the delimiter"
            )
    if not named and table.width > y + 1 and not table.is_numeric(y + 1):
        notify(f"{table.sheet.name}: the pairs are in columns {x + 1} and {y + 1}, unless a header names x and y.")
    if not named and len(table.rows) > 2 and table.is_numeric(y) and not table.is_numeric(x):
        decimals = [row for row in table.rows if not row.cell(y).isdigit() and number_in(row.cell(y)) is not None]
        if decimals:
            raise table.sheet.error(decimals[0], "the second column holds scores, where a second word is needed")
    return x, y


def scores_of(table: Table, after: int, notify: Notify) -> list[float]:
    """From the column that is named like a score, or else the first numeric one after the words."""
    header, sheet = table.header or [], table.sheet
    widest = max(len(row.cells) for row in table.rows)
    numeric = [at for at in range(widest) if (at > after or header) and table.is_numeric(at)]
    numeric = [at for at in numeric if not (at < len(header) and _ABOUT_SCORES.match(header[at]))] or numeric
    named = [at for pattern in _SCORE_COLUMNS for at in numeric if at < len(header) and re.match(pattern, header[at])]
    column = (named or [at for at in numeric if at > after] or [after + 1])[0]
    if not named and sum(at > after for at in numeric) > 1:
        notify(f"{sheet.name}: the scores are taken from column {column + 1}. A header with 'score' chooses another.")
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
