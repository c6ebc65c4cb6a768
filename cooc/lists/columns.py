"""Finds the columns of a list of pairs: the two entries, and their score."""

import re
from itertools import pairwise

from cooc.lists.sheet import SPACES, is_number, number_in
from cooc.lists.table import Table

# Pairs such as `left,right` or `first,second` are left out: they are likelier to be data.
_NAMED_PAIRS = [
    ("cue", "target"),
    ("cue", "response"),
    ("source", "target"),
    ("word", "context"),
    ("word", "collocate"),
    ("node", "collocate"),
    ("concept", "relatum"),
]
_NUMBERED = "(word|term|w|token|item|lemma|sent|sentence|text)"
_X_COLUMN = re.compile(f"{_NUMBERED}[1ax]|x")
_Y_COLUMN = re.compile(f"{_NUMBERED}[2by]|y")
_SCORE_COLUMNS = (r"(score|gold|fsg)$", r".*(score|gold|sim|rating|human|mean|related|strength)")  # the surest first
_ABOUT_SCORES = re.compile(r"(n|num)(ratings|raters)?$|sd|.*(sd|std|stdev|var|count)$")
_PARTS_OF_SPEECH = {"n", "v", "a", "j", "r", "noun", "verb", "adj", "adv", "adjective", "adverb"}
_ROW_ID = re.compile(r"\D{0,10}\d+")


def is_pair_header(names: list[str]) -> bool:
    is_cut_at_spaces = ["".join(names[:2]), "".join(names[2:4])] == ["word1", "word2"]  # Word 1 Word 2
    return is_cut_at_spaces or _named_pair_columns(names) is not None


def pair_columns(table: Table) -> tuple[int, int]:
    """Returns the columns that are named x and y, or else the first two after any row numbers. Checks every row."""
    if named := _named_pair_columns(table.header):
        _check_pairs(table, *named)
        return named
    x = 1 if _has_row_numbers(table) else 0
    y = x + 1
    _check_pairs(table, x, y)
    if table.width > y + 1 and not table.is_numeric(y + 1) and not _only_describes_the_pairs(table, x, y):
        raise table.sheet.error(
            table.rows[0], "any two of these columns may hold the pair; name them x and y in a header"
        )
    if len(table.rows) > 2 and table.is_numeric(y) and not table.is_numeric(x):
        for row in table.rows:
            if is_number(row.cell(y)) and not row.cell(y).isdigit():
                raise table.sheet.error(row, "the second column holds scores, where a second word is needed")
    return x, y


def _named_pair_columns(names: list[str]) -> tuple[int, int] | None:
    """Returns the columns of x and y, in whichever order the header has them."""
    for x_name, y_name in _NAMED_PAIRS:
        if x_name in names and y_name in names:
            return names.index(x_name), names.index(y_name)
    x_columns = [at for at, name in enumerate(names) if _X_COLUMN.fullmatch(name)]
    y_columns = [at for at, name in enumerate(names) if _Y_COLUMN.fullmatch(name)]
    if x_columns and y_columns:
        return x_columns[0], y_columns[0]
    return None


def _has_row_numbers(table: Table) -> bool:
    """Returns whether the first column numbers the rows. Without a sign of that, a number is a word."""
    if not all(table.column(2)) or table.is_numeric(2):  # no pair would be left
        return False
    if table.header:
        return table.header[0] == "id" or table.is_numeric(0)
    numbers = [number for number in map(number_in, table.column(0)) if number is not None]
    if len(numbers) < len(table.rows):
        return False
    counts_up = numbers[0] in (0, 1) and all(one < following for one, following in pairwise(numbers))
    return counts_up or table.is_numeric(3)


def _only_describes_the_pairs(table: Table, x: int, y: int) -> bool:
    """Returns whether the column after x and y is plainly no side of a pair: it holds classes, or remarks on words."""
    first, second, third = table.column(x), table.column(y), table.column(y + 1)
    if {cell.lower() for cell in third} <= _PARTS_OF_SPEECH:
        return True
    if all(_ROW_ID.fullmatch(cell) for cell in first):
        return False
    holds_classes = len(set(third)) <= len(third) / 2 and len(set(third)) < len(set(second))
    holds_remarks = _mean_words(third) >= _mean_words(second) + 2
    return holds_classes or holds_remarks


def _mean_words(cells: list[str]) -> float:
    return sum(len(cell.split()) for cell in cells) / len(cells)


def _check_pairs(table: Table, x: int, y: int) -> None:
    sheet = table.sheet
    usual_width = table.width
    for row in table.rows:
        if not (row.cell(x) and row.cell(y)):
            raise sheet.error(row, "a pair needs two entries, separated as on the other lines")
        has_third_word = len(row.cells) > y + 1 and not is_number(row.cells[y + 1])
        if not has_third_word:
            continue
        if sheet.delimiter == SPACES and (not table.header or len(row.cells) > usual_width):
            raise sheet.error(row, "spaces cannot tell a phrase from two entries; use commas or tabs")
        if len(row.cells) > max(usual_width, len(table.header)):
            raise sheet.error(row, "this line has more cells than the others; quote an entry that holds the delimiter")


def scores_of(table: Table, after: int) -> list[float]:
    """Returns the numbers in the column that is named like a score, or else in the only numeric one after `after`."""
    column, *rivals = _score_columns(table, after)
    scores = _numbers_in(table, column)
    if rivals:
        raise table.sheet.error(
            table.rows[0], f"column {column + 1} or {rivals[0] + 1} may hold the score; name it 'score' in a header"
        )
    return scores


def _score_columns(table: Table, after: int) -> list[int]:
    """Returns the column that is named like a score, or else all that may hold one."""
    names = dict(enumerate(table.header))
    first = 0 if table.header else after + 1
    widest = max(len(row.cells) for row in table.rows)
    numeric = [at for at in range(first, widest) if table.is_numeric(at)]
    if without_statistics := [at for at in numeric if not _ABOUT_SCORES.match(names.get(at, ""))]:
        numeric = without_statistics
    for pattern in _SCORE_COLUMNS:
        for at in numeric:
            if re.match(pattern, names.get(at, "")):
                return [at]
    following = [at for at in numeric if at > after]
    return following if following else [after + 1]


def _numbers_in(table: Table, column: int) -> list[float]:
    sheet = table.sheet
    has_points = any("." in cell for cell in table.column(column))
    numbers = []
    for row in table.rows:
        number = number_in(row.cell(column))
        if number is None:
            raise sheet.error(row, f"column {column + 1} needs a number as the score")
        if has_points and "," in row.cell(column):
            raise sheet.error(row, "this score has a comma and others have a point; use one decimal mark")
        has_one_more_cell = len(row.cells) == column + 2 and len(row.cells) > len(table.header)
        if sheet.delimiter == "," and not has_points and has_one_more_cell and row.cells[-1].isdigit():
            raise sheet.error(row, "a decimal comma cannot be told from the delimiter; use points or add a header")
        numbers.append(number)
    return numbers
