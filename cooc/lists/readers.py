"""Lists of pairs, of words and of phrases."""

import re

from cooc.errors import CoocError, Notify
from cooc.lists.columns import is_pair_header, pair_columns
from cooc.lists.decoding import read_lines
from cooc.lists.entries import pair_terms, terms_of
from cooc.lists.sheet import SPACES, Row, Sheet, is_number, read_sheet, sheet_of_list
from cooc.lists.table import table_of
from cooc.store.location import Location
from cooc.text.terms import Spelling

_SURE_WORD_COLUMNS = {"word", "words", "word1", "x", "phrase"}
# Alone on the first line, one of these is as likely an entry as a header.
_WORD_COLUMNS = _SURE_WORD_COLUMNS | {"term", "terms", "token", "lemma", "node", "cue", "keyword"}
_NUMBER_COLUMNS = {"", "frequency", "freq", "count", "f", "n", "id", "rank", "score", "weight"}
_HEADER_WITHIN_ROWS = 4


def read_pairs(file: Location, spelling: Spelling, notify: Notify) -> list[tuple[str, str]]:
    """Returns the pairs of terms in the file's order."""
    table = table_of(read_sheet(file, notify), is_pair_header, notify)
    x, y = pair_columns(table)
    return pair_terms(table, x, y, spelling, file, notify)


def read_words(file: Location, spelling: Spelling, notify: Notify) -> list[str]:
    """Returns the different words, sorted. Refuses an entry that is cut into several."""
    terms = read_terms(file, spelling, notify)
    if not terms:
        raise CoocError(f"{file} has no words. Put one on each line.")
    if phrases := list(filter(spelling.is_phrase, terms)):
        examples = ", ".join(map(repr, phrases[:5]))
        raise CoocError(
            f"{file} is a list of single words, but {len(phrases):,} of its entries would be several: {examples}. "
            "Remove them, or count with `phrases` that lists them, so that each is one word."
        )
    return terms


def read_phrases(file: Location, spelling: Spelling, notify: Notify) -> list[str]:
    """Returns the different phrases, sorted. Single words need no joining, and are passed over."""
    phrases = list(filter(spelling.is_phrase, read_terms(file, spelling, notify)))
    if not phrases:
        raise CoocError(f"{file} has no phrases. Put one on each line, with spaces between its words.")
    return phrases


def read_stop_words(file: Location, spelling: Spelling, notify: Notify) -> set[str]:
    """Returns the words to hide. An entry such as "don't" stands for each of its tokens.

    Any other entry that would hide what the list does not name is refused.
    """
    entries = _read_entries(file, spelling, notify)
    terms = dict(zip(entries, terms_of(entries, spelling, file, notify), strict=True))
    for entry, term in terms.items():
        if len(entry.split()) > 1 and spelling.is_phrase(term):
            raise CoocError(
                f"{file} has the phrase {entry!r}, and only single words can be hidden. "
                "Put each word on a line, or count with `phrases` that lists it."
            )
    written = [term for entry, term in terms.items() if _is_as_written(entry, term, spelling)]
    hidden = {word for term in written for word in term.split(spelling.separator)}
    for entry, term in terms.items():
        if others := [word for word in term.split(spelling.separator) if word not in hidden]:
            raise CoocError(
                f"{file} has {entry!r}, which is not one word in these counts, and would hide "
                f"{' and '.join(map(repr, others))}. Remove it, or put each word to hide on a line of its own."
            )
    return hidden - {""}


def _is_as_written(entry: str, term: str, spelling: Spelling) -> bool:
    """Returns whether an entry is cut at its apostrophes alone, and keeps its signs. `c++` is not `c`."""
    parts = [part.strip(".") for part in re.split("['\u2019]", entry)]
    if spelling.is_phrase(term):
        return not any(spelling.is_phrase(spelling.term(part)) for part in parts)
    return not term or spelling.on_whitespace or all(spelling.whole_term(part) == spelling.term(part) for part in parts)


def read_terms(file: Location, spelling: Spelling, notify: Notify) -> list[str]:
    """Returns the different terms of a list, sorted."""
    return sorted(set(terms_of(_read_entries(file, spelling, notify), spelling, file, notify)) - {""})


def _read_entries(file: Location, spelling: Spelling, notify: Notify) -> list[str]:
    """Returns the entries of a list with one on each line. Other columns are numbers, or have names."""
    lines = read_lines(file, notify)
    if _has_remarks_after_bars(lines):
        return [word for line in lines for word in line.partition("|")[0].split()]
    sheet = sheet_of_list(str(file), lines)
    header_at = _header_position(sheet, spelling)
    if header_at is None:
        return _entries_without_header(sheet)
    return _entries_below(sheet, header_at, notify)


def _has_remarks_after_bars(lines: list[str]) -> bool:
    """Returns whether a list is written as Snowball's stop lists are. In a table, every row would have its bars."""
    filled = [line.strip() for line in lines if line.strip()]
    remarks = [line.partition("|")[2] for line in filled if re.match(r"([^|]*\s)?\|", line)]
    if not remarks or all(line.startswith("|") for line in filled):
        return False
    if len(remarks) < len(filled) or any(line.startswith("|") for line in filled):
        return True
    has_header = filled[0].partition("|")[0].strip().lower() in _WORD_COLUMNS
    return not has_header and any(len(remark.split()) > 1 for remark in remarks)


def _header_position(sheet: Sheet, spelling: Spelling) -> int | None:
    """Returns which row is the header, if one is. Only a title of several words may stand above it."""
    for at, row in enumerate(sheet.rows[:_HEADER_WITHIN_ROWS]):
        if _is_header(row, sheet.rows[at + 1 :], sheet):
            return at
        if " " not in spelling.term(" ".join(row.cells)):
            break
    return None


def _is_header(row: Row, below: list[Row], sheet: Sheet) -> bool:
    if _WORD_COLUMNS.isdisjoint(row.names) or any(map(is_number, row.cells)):
        return False
    names_numbers = not _NUMBER_COLUMNS.isdisjoint(row.names)
    if not below:
        return names_numbers
    if len(row.cells) == 1 and row.names[0] not in _SURE_WORD_COLUMNS:
        raise sheet.error(row, "this may be a header or an entry; remove it, or put the header 'word' above it")
    if sheet.delimiter == SPACES and len(row.cells) > 1:  # `long term` is a phrase
        return _end_in_counts(below)
    return True


def _entries_below(sheet: Sheet, header_at: int, notify: Notify) -> list[str]:
    header, *rows = sheet.rows[header_at:]
    column = next(at for at, name in enumerate(header.names) if name in _WORD_COLUMNS)
    if sheet.delimiter == "|" and column > 0 and not all(is_number(row.cell(0)) for row in rows):
        raise sheet.error(
            header,
            "this may be a header, or an entry with a remark; remove the remark, or make the words the first column",
        )
    if not all(is_number(row.cell(0)) for row in rows):  # above numbered rows, it cannot have been meant as an entry
        notify(f"{sheet.name}: line {header.line}, {header.cells[column]!r}, is the header; the words start below it.")
    if sheet.delimiter == SPACES:
        return _spaced_entries(rows, have_counts=_end_in_counts(rows))
    return [row.cell(column) for row in rows]


def _entries_without_header(sheet: Sheet) -> list[str]:
    rows = sheet.rows
    if sheet.delimiter == SPACES:
        return _spaced_entries(rows, have_counts=len(rows) > 1 and _end_in_counts(rows))
    if len(rows) == 1:
        return rows[0].cells
    for row in rows:
        if not all(map(is_number, row.cells[1:])):
            raise sheet.error(row, "a word list has one word on each line, or a header that names the column 'word'")
    return [row.cells[0] for row in rows]


def _end_in_counts(rows: list[Row]) -> bool:
    """Returns whether every row ends in a number. Otherwise one is part of its entry, as in `covid 19`."""
    return all(len(row.cells) > 1 and is_number(row.cells[-1]) for row in rows)


def _spaced_entries(rows: list[Row], have_counts: bool) -> list[str]:
    entries = []
    for row in rows:
        first, *others = row.cells
        if have_counts:
            others = [cell for cell in others if not is_number(cell)]
        entries.append(" ".join([first, *others]))
    return entries
