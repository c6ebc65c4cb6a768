"""A frequency list: a word and its count on each line, as corpus tools and cooc itself write it."""

import re
from collections import Counter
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
_HEADER_WITHIN_ROWS = 10
_WHOLE_NUMBER = re.compile(r"(\d+)(?:[.,]0)?|(\d{1,3}(?:[,.\s'’]\d{3})+)", re.ASCII)
_GUARDED_FORMULA = re.compile(r"'(?=[=+\-@])")


class FrequencyList(NamedTuple):
    frequencies: Counter[str]
    least: int  # the lowest count in the file; above 1, rarer words have been cut off
    tokens: int | None  # the size of the corpus, where the rates tell it


def read_frequency_list(file: Location, spelling: Spelling, notify: Notify) -> FrequencyList:
    """Returns the counts under the corpus's own spelling. Entries that then fall together are added up."""
    # Any word may stand in such a list, `#` too, so only remarks at its top are left out.
    lines = read_lines(file, notify)
    remarks = next((at for at, line in enumerate(lines) if not re.match(r"#\D*:|# \D", line)), 0)
    lines = [""] * remarks + [
        line if re.search('^"|[,;\t]"', line) and line.count('"') % 2 == 0 else line.replace('"', "“")
        for line in lines[remarks:]
    ]
    sheet = parse_sheet(str(file), [re.sub("[\u00a0\u202f]", " ", line) for line in lines], is_list=False)
    rows, word, count, rate = _layout_of(sheet)
    counts = [_count_in(sheet, row, count) for row in rows]
    entries = [_GUARDED_FORMULA.sub("", row.cell(word), 1) for row in rows]
    frequencies: Counter[str] = Counter()
    for term, times in zip(terms_of(entries, spelling, file, notify), counts, strict=True):
        for part in filter(None, term.split(spelling.separator)):
            frequencies[part] += times
    if not frequencies.total():
        raise CoocError(f"{file} has no word with a count. Put a word and its frequency on each line.")

    tokens = None
    if rate is not None and (per_million := number_in(rows[counts.index(max(counts))].cell(rate))):
        tokens = max(round(max(counts) / per_million * 1e6), frequencies.total())
    return FrequencyList(+frequencies, min(filter(None, counts)), tokens)


def _layout_of(sheet: Sheet) -> tuple[list[Row], int, int, int | None]:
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

    rows = sheet.rows if any(map(_is_count, sheet.rows[0].cells)) else sheet.rows[1:]
    sample = rows[:200]
    width = Counter(len(row.cells) for row in sample).most_common(1)[0][0] if sample else 0
    numeric = [
        at
        for at in range(width)
        if sum(_is_count(row.cell(at)) or is_number(row.cell(at)) for row in sample) > len(sample) / 2
    ]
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
    found = _WHOLE_NUMBER.fullmatch(row.cell(column))
    if not found:
        raise sheet.error(row, "a frequency has to be a whole number, and no rate")
    return int(found[1] or re.sub(r"\D", "", found[2]))
