"""A frequency list: a word and its count on each line, as corpus tools and cooc itself write it."""

import re
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from cooc.errors import CoocError, Notify
from cooc.lists.decoding import read_lines
from cooc.lists.entries import terms_of
from cooc.lists.sheet import SPACES, Row, Sheet, is_number, number_in, parse_sheet
from cooc.store.location import Location
from cooc.text.terms import Spelling

# Each kind of column by its usual names, the surest first.
_WORDS = ("word", "words", "type", "item", "token", "lemma", "feature", "term", "wordform")
_COUNTS = ("f", "frequency", "freq", "count", "freqcount", "absolutefrequency", "occurrences", "n")
_RATES = ("permillion",)
_TOTALS = ("total", "grand total", "sum", "")
_HEADER_WITHIN_ROWS = 10
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,]0)?|(\d{1,3}(?:[,.\s'’]\d{3})+)", re.ASCII)
_WITH_EXPONENT = re.compile(r"\d(\.\d+)?[eE]\+?\d\d?", re.ASCII)
_STATED_SIZE = re.compile(r"^#\D*tokens: *(\d+)", re.IGNORECASE | re.MULTILINE)  # as AntConc has it
_REMARK = re.compile(r"#\D*:|# \D")
_OPENING_QUOTE = re.compile('^"|[,;\t]"')
_FIXED_SPACE = re.compile("[\u00a0\u202f]")  # between thousands
_GUARDED_FORMULA = re.compile(r"'(?=[=+\-@])")


class FrequencyList(NamedTuple):
    frequencies: Counter[str]
    least: int  # the lowest count in the file; above 1, rarer words have been cut off
    tokens: int | None  # the size of the corpus, where a remark or the rates tell it
    has_clitics_apart: bool  # as the BNC has, with `do` and `n't`


def read_frequency_list(file: Location, spelling: Spelling, notify: Notify) -> FrequencyList:
    """Returns the counts under the corpus's own spelling. Entries that then fall together are added up."""
    lines = read_lines(file, notify)
    sheet = parse_sheet(str(file), _prepared(lines), is_list=False)
    rows, word, count, rate = _layout_of(sheet, notify)
    counts = [_count_in(sheet, row, count) for row in rows]
    if len(rows) > 2 and rows[-1].cell(word).lower().rstrip(":") in _TOTALS and counts[-1] == sum(counts[:-1]):
        rows, counts = rows[:-1], counts[:-1]
    if len(counts) > 3 and counts == list(range(1, len(counts) + 1)):
        raise CoocError(f"{file} has the ranks of its words, and not their frequencies. Give a list with those.")
    entries = [_GUARDED_FORMULA.sub("", row.cell(word), 1) for row in rows]
    frequencies: Counter[str] = Counter()
    for term, times in zip(terms_of(entries, spelling, file, notify), counts, strict=True):
        for part in filter(None, term.split(spelling.separator)):
            frequencies[part] += times
    if not frequencies.total():
        raise CoocError(f"{file} has no word with a count. Put a word and its frequency on each line.")

    stated = _STATED_SIZE.search("\n".join(lines[:_HEADER_WITHIN_ROWS]))
    tokens = max(int(stated[1]), frequencies.total()) if stated else None
    if rate is not None and (per_million := number_in(rows[counts.index(max(counts))].cell(rate))):
        tokens = max(round(max(counts) / per_million * 1e6), frequencies.total())
    return FrequencyList(+frequencies, min(filter(None, counts)), tokens, "n't" in entries)


def _prepared(lines: list[str]) -> list[str]:
    """Any token may stand in such a list, `#` and `"` too. So only remarks at its top are left out."""
    remarks = len(list(takewhile(_REMARK.match, lines)))
    prepared = [""] * remarks  # the other lines keep their numbers
    for line in lines[remarks:]:
        has_quoted_cell = _OPENING_QUOTE.search(line) and line.count('"') % 2 == 0
        if not has_quoted_cell:
            line = line.replace('"', "“")
        prepared.append(_FIXED_SPACE.sub(" ", line))
    return prepared


def _layout_of(sheet: Sheet, notify: Notify) -> tuple[list[Row], int, int, int | None]:
    """Returns the entries, and the columns of their words, their counts and any rates."""
    for at, row in enumerate(sheet.rows[:_HEADER_WITHIN_ROWS]):
        word, count = _column_named(row, _WORDS), _column_named(row, _COUNTS)
        if word is not None and count is not None:
            rows = sheet.rows[at + 1 :]
            # R leaves the column of row names unnamed.
            shift = int(bool(rows) and all(len(entry.cells) == len(row.cells) + 1 for entry in rows))
            rate = _column_named(row, _RATES)
            _require_width(sheet, rows, len(row.cells) + shift)
            return rows, word + shift, count + shift, None if rate is None else rate + shift

    rows = sheet.rows
    if len(rows[0].cells) > 1 and not re.search(r"\d", "".join(rows[0].cells)):
        notify(f"{sheet.name}: line {rows[0].line} has no number, and is taken as the header.")
        rows = rows[1:]
    sample = rows[:200]
    width = Counter(len(row.cells) for row in sample).most_common(1)[0][0] if sample else 0
    numeric = [at for at in range(width) if _are_mostly_numbers(sample, at)]
    textual = [at for at in range(width) if at not in numeric]
    counts = [at for at in numeric if width == 2 or not _are_ranks(sample, at)]
    if len(counts) != 1 or len(textual) != 1:
        raise CoocError(
            f"{sheet.name} is no list of words with their frequencies, or it is unclear which columns those are. "
            "Give it a header with the names word and frequency."
        )
    _require_width(sheet, rows, width)
    return rows, textual[0], counts[0], None


def _column_named(row: Row, names: tuple[str, ...]) -> int | None:
    return next((row.names.index(name) for name in names if name in row.names), None)


def _are_mostly_numbers(rows: list[Row], column: int) -> bool:
    return sum(_is_count(row.cell(column)) or is_number(row.cell(column)) for row in rows) > len(rows) / 2


def _are_ranks(rows: list[Row], column: int) -> bool:
    numbers = [number_in(row.cell(column)) or 0 for row in rows]
    return numbers == sorted(numbers) and numbers[0] <= 1 < numbers[-1]


def _require_width(sheet: Sheet, rows: list[Row], width: int) -> None:
    for row in rows:
        if len(row.cells) > width:
            separator = "space" if sheet.delimiter == SPACES else "delimiter"
            raise sheet.error(row, f"this line has too many cells; put quotes around one that holds a {separator}")


def _is_count(cell: str) -> bool:
    return bool(_WHOLE_NUMBER.fullmatch(cell))


def _count_in(sheet: Sheet, row: Row, column: int) -> int:
    cell = row.cell(column)
    if _WITH_EXPONENT.fullmatch(cell) and float(cell).is_integer():  # R writes 100000 as 1e+05
        return int(float(cell))
    found = _WHOLE_NUMBER.fullmatch(cell)
    if not found:
        raise sheet.error(row, "a frequency has to be a whole number, and no rate")
    return int(found[1] or re.sub(r"\D", "", found[2]))
