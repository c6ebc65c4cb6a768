"""Lists of pairs, of words and of phrases."""

from cooc.errors import CoocError, Notify
from cooc.lists.sheet import SPACES, number_in, read_sheet
from cooc.lists.table import column_names, is_pair_header, pair_columns, table_of, terms_of
from cooc.store.location import Location
from cooc.text.terms import Spelling

_WORD_COLUMNS = {"word", "words", "term", "terms", "token", "lemma", "x", "word1", "node", "cue", "keyword", "phrase"}
_NUMBER_COLUMNS = {"", "frequency", "freq", "count", "f", "n", "id", "rank", "score", "weight"}


def read_pairs(file: Location, spelling: Spelling, notify: Notify) -> list[tuple[str, str]]:
    table = table_of(read_sheet(file, notify), is_pair_header, notify)
    x, y = pair_columns(table, notify)
    terms = terms_of([row.cells[side] for row in table.rows for side in (x, y)], spelling, file, notify)
    return list(zip(terms[::2], terms[1::2], strict=True))


def read_words(file: Location, spelling: Spelling, notify: Notify) -> list[str]:
    terms = read_terms(file, spelling, notify)
    if phrases := list(filter(spelling.is_phrase, terms)):
        notify(f"{file}: {len(phrases)} phrases, such as {phrases[0]!r}, are left out. Only `pairs` takes phrases.")
    if len(phrases) == len(terms):
        raise CoocError(f"{file} has no {'single ' * bool(terms)}words. Put one on each line.")
    return [term for term in terms if not spelling.is_phrase(term)]


def read_phrases(file: Location, spelling: Spelling, notify: Notify) -> list[str]:
    """Single words need no joining, and are passed over."""
    if not (phrases := list(filter(spelling.is_phrase, read_terms(file, spelling, notify)))):
        raise CoocError(f"{file} has no phrases. Put one on each line, with spaces between its words.")
    return phrases


def read_terms(file: Location, spelling: Spelling, notify: Notify) -> list[str]:
    """One entry on each line; other columns may follow if they are numbers or have a header."""
    sheet = read_sheet(file, notify)
    rows, column = sheet.rows, 0
    headers = [at for at, row in enumerate(rows[:4]) if _WORD_COLUMNS & set(column_names(row))]
    is_under_title = headers and all(" " in spelling.term(" ".join(row.cells)) for row in rows[: headers[0]])
    has_header = bool(is_under_title) and (
        len(rows) > headers[0] + 1 or bool(_NUMBER_COLUMNS & set(column_names(rows[-1])))
    )
    if has_header:
        header, rows = rows[headers[0]], rows[headers[0] + 1 :]
        column = next(at for at, name in enumerate(column_names(header)) if name in _WORD_COLUMNS)
        notify(f"{sheet.name}: line {header.line}, {header.cells[column]!r}, is the header; the words start below it.")
    # After a space, a number is part of the entry, as in `covid 19`, unless every line has one.
    have_counts = len(rows) + has_header > 1 and all(
        len(row.cells) > 1 and number_in(row.cells[-1]) is not None for row in rows
    )
    entries = []
    for row in rows:
        words = [cell for cell in row.cells[1:] if number_in(cell) is None]
        if has_header and sheet.delimiter != SPACES:
            entries.append(row.cell(column))
        elif sheet.delimiter == SPACES:
            entries.append(" ".join([row.cells[0], *words] if have_counts else row.cells))
        elif len(rows) == 1:
            entries += row.cells
        elif words:
            raise sheet.error(row, "a word list has one word on each line, or a header that names the column 'word'")
        else:
            entries.append(row.cells[0])
    return sorted(set(terms_of(entries, spelling, file, notify)) - {""})
