"""Topics as people have them: a topic on each line, MALLET's keys, JSON, or the lists of a topic model's library."""

import json
import re
from collections.abc import Iterable, Mapping
from numbers import Integral, Number
from typing import Any

from cooc.errors import CoocError, Notify
from cooc.lists.decoding import read_lines
from cooc.lists.sheet import SPACES, Row, Sheet, is_number, number_in, parse_sheet
from cooc.store.location import Location

Topic = list[str]  # its words as they were given, the best first
_WORD_KEYS = ("representation", "words", "topwords", "keywords", "terms", "topic")
_NUMBERING = re.compile(r"^\s*(topic\s*#?-?\d+\s*[:.)]?|-?\d+\s*[:.)])(\s|$)", re.IGNORECASE)
_WEIGHT = r"(?<![\d.])-?[\d.]+(?:e[-+]?\d+)?"
_WEIGHTED_WORD = re.compile(rf'{_WEIGHT}\*"(.*?)"(?= *\+ *-?[\d.]|[\s\'",)\]]|$)')  # as gensim prints it
_WEIGHTED_TOPIC = re.compile(rf"(?:{_WEIGHTED_WORD.pattern}(?:\s*\+\s*)?)+")
_NUMBER_BEFORE_TOPIC = re.compile(r"(-?\d+)(?:,\s*['\"]| *(?:\([\d.]+\))?: *|[,\t]\"?)\Z")
_WRAP_IN_STRING = re.compile(r""" ['"]\n +['"]""")  # pprint breaks a long string after a space
_WEIGHT_AFTER_WORD = re.compile(r" ?\(-?\d*\.\d+(?:e-?\d+)?%?\)| \(\d+%?\)|(?<=[^\W\d])[:=] ?-?\d*\.\d+(?:e-?\d+)?")
_MALLET_LINE = re.compile(r"(\d+)\t\d+(?:[.,]\d+)?(?:E-?\d+)?(?:\t([^\t]*)| *)")
_SPACED_TERM = re.compile(r'"([^"\s](?:[^"]*[^"\s])?)"(?!\S)|(\S+)')  # a phrase in quotes, or a word as it stands
_COMMENT = re.compile(r"\s*#(?!\w)")
_ID_KEYS = ("topic", "topicid", "id")
OUTLIERS = "-1"  # the id under which BERTopic and its kin gather the documents that fit no topic
_TERM_END = re.compile(r"(?<!&amp);|(?<!\d),|,(?!\d)")  # not those in at&amp;t and 1,000
_LONGEST_MEAN_TERM = 3  # words


class Topics(list[Topic]):
    """Topics in their order. `ids` has their own ids, or nothing unless each has a different one."""

    def __init__(self, topics: Iterable[Topic], ids: Iterable[object] = ()) -> None:
        super().__init__(topics)
        given = [str(topic_id) for topic_id in ids if topic_id is not None]
        self.ids = given if len(set(given)) == len(self) else []


def read_topics(file: Location, notify: Notify) -> Topics:
    """Returns the file's topics in their order."""
    name = str(file)
    lines = ["" if line.startswith("```") else line for line in read_lines(file, notify)]
    text = "\n".join(lines).strip()
    if weighted := _weighted_topics(text):
        return weighted
    if text.startswith(("[", "{")):
        return topics_in(_parsed_json(name, text), name)
    if from_mallet := _topics_from_mallet(lines):
        return from_mallet
    lines = [_WEIGHT_AFTER_WORD.sub("", line) if len(_WEIGHT_AFTER_WORD.findall(line)) > 1 else line for line in lines]
    labels = list(filter(None, map(_NUMBERING.match, lines)))
    if len(labels) > 1:  # a single one is the first of a header's columns
        lines = [_NUMBERING.sub("", line) for line in lines]
    if _are_parted_by_spaces(lines):
        sheet = _spaced_sheet(name, lines)
    else:
        sheet = parse_sheet(name, lines).without_title(notify)
    topics = _topics_of_sheet(sheet)
    if any(topics) and all(len(re.findall(r"(?<![\d.])0\.\d", " ".join(topic))) > 1 for topic in topics if topic):
        raise CoocError(f"{name} has weights among its words. Remove them, or write each as in 'tea (0.2)'.")
    return Topics(topics, topics.ids or [re.sub(r"[^\d-]", "", label[0]) for label in labels])


def _weighted_topics(text: str) -> Topics:
    """Returns the topics that gensim has printed, logged or saved in a table's cells."""
    text = _WRAP_IN_STRING.sub(" ", text)
    text = text.replace('*""', '*"').replace('"" +', '" +').replace('"""', '"').replace('\\"', '"').replace("\\'", "'")
    found = list(_WEIGHTED_TOPIC.finditer(text))
    numbers = [_NUMBER_BEFORE_TOPIC.search(text, max(0, topic.start() - 30), topic.start()) for topic in found]
    return Topics((_WEIGHTED_WORD.findall(topic[0]) for topic in found), (number[1] for number in numbers if number))


def _topics_from_mallet(lines: list[str]) -> Topics | None:
    """Returns the topics if each line has a number, a weight and any words, which only spaces part."""
    found = [_MALLET_LINE.fullmatch(line.rstrip("\t")) for line in lines if line.strip()]
    keys = [(line[1], line[2] or "") for line in found if line]
    if len(keys) < len(found) or any(", " in words for _, words in keys) or not any(" " in words for _, words in keys):
        return None
    return Topics((words.split() for _, words in keys), (number for number, _ in keys))


def _are_parted_by_spaces(lines: list[str]) -> bool:
    """Returns whether any commas or semicolons are too few to part the words, as in `u.s 1,000 tax`."""
    text = "\n".join(line.strip(" ") for line in lines if not _COMMENT.match(line))
    if "\t" in text or '","' in text or ',"' in text or len(re.findall(r"[,;|] ", text)) > text.count(" ") / 4:
        return False
    spaces = len(re.findall(" +", text))
    has_even_lines = len({len(line.split()) for line in text.split("\n") if line}) == 1
    return len(re.findall("[,;|]", text)) < spaces / 4 or (
        has_even_lines and len(re.findall("[,;|]", text)) <= spaces / 2
    )


def _spaced_sheet(name: str, lines: list[str]) -> Sheet:
    """Returns the lines as rows. A quote that encloses no phrase is part of its word."""
    rows = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not _COMMENT.match(line):
            terms = _SPACED_TERM.findall(line.partition(" # ")[0])
            rows.append(Row(number, [phrase or word for phrase, word in terms]))
    if not rows:
        raise CoocError(f"{name} has no entries. Put one on each line.")
    return Sheet(name, rows, SPACES)


def _topics_of_sheet(sheet: Sheet) -> Topics:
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
    for column in [*(names.index(key) for key in _ID_KEYS if key in names), 0]:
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
    named = [first.names.index(key) for key in _WORD_KEYS if key in first.names]
    if named and below:
        found = [(row, _words_in(row.cell(named[0]))) for row in below]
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
        longest = max(range(len(cells)), key=lambda at: len(_words_in(cells[at])))
        words = _words_in(cells[longest])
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


def topics_in(value: Any, name: str = "topics") -> Topics:
    """Returns the topics in lists of words, of (word, weight) or of (number, those), or in a mapping to such lists."""
    if hasattr(value, "columns") and not set(_WORD_KEYS).isdisjoint(map(_plain_key, value.columns)):
        value = value.to_dict("records")  # a pandas frame, such as BERTopic's table
    if isinstance(value, Mapping):
        value = value.get("topic_representations", value.get("topics", value))
    keys = list(value) if isinstance(value, Mapping) else []
    if isinstance(value, Mapping):
        value = value.values()
    if not isinstance(value, Iterable):
        raise CoocError(f"{name} holds no list of topics. Give a list of words for each topic.")
    given = list(value)
    topics = Topics((_topic_in(topic, name) for topic in given), keys or map(_id_in, given))
    if not any(len(topic) > 1 for topic in topics):
        raise CoocError(f"{name} holds no topic of two words or more. Give a list of words for each topic.")
    return topics


def _id_in(topic: Any) -> object:
    """Returns the number that stands before a topic's words, or under a usual key of its record."""
    if isinstance(topic, list | tuple) and len(topic) == 2 and isinstance(topic[0], Integral):
        return topic[0]
    if isinstance(topic, Mapping):
        for key, value in topic.items():
            if _plain_key(key) in _ID_KEYS and isinstance(value, Integral):
                return value
    return None


def _plain_key(key: object) -> str:
    return str(key).lower().replace("_", "")


def _topic_in(topic: Any, name: str) -> Topic:
    if isinstance(topic, str):
        return _words_in(topic)
    if isinstance(topic, Mapping):
        return _topic_in_mapping(topic, name)
    if not isinstance(topic, Iterable):
        raise _no_list_of_words(topic, name)
    entries = list(topic)
    if len(entries) == 2 and isinstance(entries[0], Number):  # after its number
        return _topic_in(entries[1], name)
    if len(entries) == 2 and isinstance(entries[1], Number):  # with its own coherence
        return _topic_in(entries[0], name)
    words = []
    for entry in entries:
        parts = entry if isinstance(entry, list | tuple) else [entry]  # a word and its weight, in either order
        texts = [str(part) for part in parts if isinstance(part, str)]
        if not texts:
            raise _no_list_of_words(topic, name)
        if texts[0]:
            words.append(texts[0])
    return words


def _topic_in_mapping(topic: Mapping[Any, Any], name: str) -> Topic:
    """Returns the words of a mapping from words to weights, or of a record that has them under a usual key."""
    if all(isinstance(weight, Number) for weight in topic.values()):
        return sorted(topic, key=lambda word: -topic[word])
    by_plain_key = {_plain_key(key): value for key, value in topic.items()}
    for key in _WORD_KEYS:
        if key in by_plain_key:
            return _topic_in(by_plain_key[key], name)
    raise _no_list_of_words(topic, name)


def _no_list_of_words(topic: Any, name: str) -> CoocError:
    return CoocError(f"{name} has a topic that is no list of words: {str(topic)[:80]}. Give words, not their ids.")


def _words_in(cell: str) -> Topic:
    """Returns the words of a topic that is written in one cell."""
    if weighted := _WEIGHTED_WORD.findall(cell):
        return weighted
    if cell.startswith("["):  # a Python list, as pandas saves one
        return [word for _, word in re.findall(r"""(['"])(.*?)\1""", cell) if word]
    spaced = cell.split()
    parts = _TERM_END.split(cell) if len(spaced) > 1 else re.split("[,;]", cell)
    terms = [part.strip() for part in parts if part.strip()]
    # A stray comma in a word must not make two long terms of a topic that has spaces between its words.
    if len(terms) > 1 and len(spaced) <= _LONGEST_MEAN_TERM * len(terms):
        return terms
    return spaced


def _parsed_json(name: str, text: str) -> Any:
    """Returns the text's one value, or a list of them if it has one on each line."""
    decoder = json.JSONDecoder()
    values = []
    at = 0
    try:
        while at < len(text):
            value, end = decoder.raw_decode(text, at)
            values.append(value)
            at = len(text) - len(text[end:].lstrip())
    except (ValueError, RecursionError) as error:
        raise CoocError(
            f"{name} is not valid JSON ({error}). Write it with json.dump, or a topic on each line."
        ) from None
    return values[0] if len(values) == 1 else values
