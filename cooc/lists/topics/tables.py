"""Topics in the rows or the columns of a table."""

import re

from cooc.errors import CoocError
from cooc.lists.sheet import SPACES, Row, Sheet, is_number, number_in
from cooc.lists.topics.topic import ID_KEYS, WORD_KEYS, Topic, Topics, words_in


def topics_of_sheet(sheet: Sheet) -> Topics:
    """Returns the topics of a table that has one in each column, a word on each row, or a topic on each row."""
    first, *below = sheet.rows
    names = first.names
    topic_columns = [at for at, name in enumerate(names) if re.fullmatch(r"topic\d+", name)]
    if len(topic_columns) > 1:  # as from R
        topics = ([row.cell(at) for row in below if row.cell(at)] for at in topic_columns)
        return Topics(topics, (re.sub(r"^\D*?(?=(?<!\w)-\d|\d)", "", first.cells[at]) for at in topic_columns))
    for word_name in ("term", "word"):
        if "topic" in names and word_name in names:
            return _topics_of_long_table(sheet, names.index("topic"), names.index(word_name))
    if {"topic", "name"} <= set(names) and set(names) <= {"", "topic", "count", "name", "customname"}:
        raise CoocError(
            f"{sheet.name} has the topics' names, and not their words. Save BERTopic's table with its column "
            "Representation, or its get_topics() as JSON."
        )
    header, rows = topic_rows(sheet)
    _refuse_comments(sheet, rows)
    return Topics((words for _, words in rows), _ids_of(header, rows))


def _ids_of(header: Row | None, rows: list[tuple[Row, Topic]]) -> list[str]:
    """Returns the numbers in the column that is named for them, or else in a first one that holds no words."""
    names = header.names if header else []
    for column in [*(names.index(key) for key in ID_KEYS if key in names), 0]:
        numbers = [number_in(row.cell(column)) for row, _ in rows]
        are_words = all(words[:1] == [row.cell(column)] for row, words in rows)
        ids = [str(int(number)) for number in numbers if number is not None and number.is_integer()]
        if len(ids) == len(rows) and not are_words:
            return ids
    return []


def _refuse_comments(sheet: Sheet, rows: list[tuple[Row, Topic]]) -> None:
    """Refuses a line that starts with a word such as `#peace`, unless it is as long as another topic."""
    lengths = {len(words) for row, words in rows if not row.cells[0].startswith("#")}
    for row, words in rows:
        if lengths and len(words) not in lengths:
            raise sheet.error(
                row,
                "this may be a comment or a topic; put a space after the # of a comment, or give the topics as JSON",
            )


def topic_rows(sheet: Sheet) -> tuple[Row | None, list[tuple[Row, Topic]]]:
    """Returns the header, if there is one, and each other row with its topic."""
    first, *below = sheet.rows
    word_columns = _numbered_word_columns(first.names)
    if len(word_columns) > 1:
        return first, [(row, [row.cell(at) for at in word_columns if row.cell(at)]) for row in below]
    named = [first.names.index(key) for key in WORD_KEYS if key in first.names]
    if named and below:
        found = [(row, words_in(row.cell(named[0]))) for row in below]
        if sum(len(words) > 1 for _, words in found) >= len(found) / 2:  # a model may leave a topic empty
            return first, found

    starts = {row.cells[0] for row in sheet.rows}
    are_numbered = len(starts) == len(sheet.rows) and all(re.fullmatch(r"-?\d{1,3}", start) for start in starts)
    found = [(row, _topic_on(row, are_numbered, sheet)) for row in sheet.rows]
    if all(len(words) < 2 for _, words in found):
        raise CoocError(f"{sheet.name} has one word on each line. Put a whole topic on each, with its best word first.")
    return None, found


def _numbered_word_columns(names: list[str]) -> list[int]:
    """Returns the columns that are named word1, word2 and so on, or 0, 1 and so on as pandas names them."""
    filled = [at for at, name in enumerate(names) if name]
    if all(names[at] == str(number) for number, at in enumerate(filled)):
        return filled
    return [at for at in filled if re.fullmatch(r"(top)?(word|term)\d+", names[at])]


def _topic_on(row: Row, is_numbered: bool, sheet: Sheet) -> Topic:
    """Returns the words of a row that has no header: those of its one long cell, or else its cells."""
    cells = list(filter(None, row.cells[1:] if is_numbered else row.cells))
    if not cells or (is_numbered and len(cells) == 1 and is_number(cells[0])):  # a weight alone
        return []
    if is_numbered and len(cells) == 2 and is_number(cells[0]) and " " in cells[1] and ", " not in cells[1]:
        return cells[1].split()  # MALLET's keys, saved again by a spreadsheet
    if sheet.delimiter != SPACES:
        # The long cell may stand beside numbers, as MALLET has it, or beside a name if it is clearly longer.
        longest = max(range(len(cells)), key=lambda at: len(words_in(cells[at])))
        words = words_in(cells[longest])
        other_texts = sum(not is_number(cell) for at, cell in enumerate(cells) if at != longest)
        if (other_texts == 0 and len(words) > 1) or (other_texts == 1 and len(words) > 4):
            return words
    starts_with_weight = is_numbered and len(cells) > 1 and "." in cells[0] and is_number(cells[0])
    return cells[1:] if starts_with_weight else cells


def _topics_of_long_table(sheet: Sheet, topic: int, word: int) -> Topics:
    """Returns the topics of a table with a word on each row. A last column of weights gives the words' order."""
    header, *rows = sheet.rows
    topics: dict[str, Topic] = {row.cell(topic): [] for row in rows}
    last = len(header.cells) - 1
    if last not in (topic, word) and header.names[last] != "rank":
        rows.sort(key=lambda row: number_in(row.cells[-1]) or 0, reverse=True)
    for row in rows:
        topics[row.cell(topic)].append(row.cell(word))
    return Topics(topics.values(), topics)
