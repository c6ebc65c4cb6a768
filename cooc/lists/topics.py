"""Topics as people have them: a topic on each line, MALLET's keys, JSON, or the lists of a topic model's library."""

import json
import re
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

from cooc.errors import CoocError, Notify
from cooc.lists.sheet import SPACES, Row, Sheet, number_in, parse_sheet, read_lines
from cooc.lists.table import column_names
from cooc.store.location import Location

Topic = list[str]  # its words as they were given, the best first
_WORD_KEYS = ("representation", "words", "topwords", "keywords", "terms", "topic")
_LABEL = re.compile(r"^\s*(topic\s*#?\d+\s*[:.)]?|\d+\s*[:.)])(\s|$)", re.IGNORECASE)
_WEIGHTED = re.compile(r'[\d.]+\*"([^"]*)"')  # as gensim prints a word
_TERM_END = re.compile(r"(?<!&amp);|(?<!\d),|,(?!\d)")  # not those in at&amp;t and 1,000
_LONGEST_MEAN_TERM = 3  # words


def read_topics(file: Location, notify: Notify) -> list[Topic]:
    lines = ["" if line.startswith("```") else line for line in read_lines(file, notify)]
    text = "\n".join(lines).strip()
    if _WEIGHTED.search(text):
        return [_WEIGHTED.findall(topic[0]) for topic in re.finditer(r'([\d.]+\*"[^"]*"(\s*\+\s*)?)+', text)]
    if text.startswith(("[", "{")):
        return topics_in(_parsed_json(str(file), text), str(file))
    if sum(bool(_LABEL.match(line)) for line in lines) > 1:  # a single one is the first of a header's columns
        lines = [_LABEL.sub("", line) for line in lines]
    sheet = parse_sheet(str(file), lines, notify).without_title(notify)
    names, body = column_names(sheet.rows[0]), sheet.rows[1:]
    if len(columns := [at for at, name in enumerate(names) if re.fullmatch(r"topic\d+", name)]) > 1:  # as from R
        return [list(filter(None, (row.cell(at) for row in body))) for at in columns]
    if "topic" in names and (word := next((name for name in ("term", "word") if name in names), None)):
        return _topics_of_long_table(sheet, names.index("topic"), names.index(word))
    return [words for _, words in topic_rows(sheet)[1]]


def topic_rows(sheet: Sheet) -> tuple[list[str], list[tuple[Row, Topic]]]:
    """The header's cells, if there is one, and each row with its topic."""
    rows, names = sheet.rows, column_names(sheet.rows[0])
    numbered = [at for at, name in enumerate(names) if re.fullmatch(r"(top)?(word|term)\d+", name)]
    if list(filter(None, names)) == [str(n) for n in range(len(list(filter(None, names))))]:  # as pandas names columns
        numbered = [at for at, name in enumerate(names) if name]
    named = [names.index(key) for key in _WORD_KEYS if key in names]
    if len(numbered) > 1:
        return rows[0].cells, [(row, list(filter(None, map(row.cell, numbered)))) for row in rows[1:]]
    if named and len(rows) > 1 and all(len(_words_in(row.cell(named[0]))) > 1 for row in rows[1:]):
        return rows[0].cells, [(row, _words_in(row.cell(named[0]))) for row in rows[1:]]
    firsts = [row.cells[0] for row in rows]
    has_index = len(set(firsts)) == len(rows) and all(re.fullmatch(r"-?\d{1,3}", first) for first in firsts)
    found = []
    for row in rows:
        cells = list(filter(None, row.cells[has_index:]))
        longest = max(cells, key=lambda cell: len(_words_in(cell)), default="")
        others = [cell for cell in cells if cell is not longest and number_in(cell) is None]
        is_in_one_cell = sheet.delimiter != SPACES and len(_words_in(longest)) > 1 + 3 * len(others) and len(others) < 2
        if is_in_one_cell:  # beside a number, a weight or a name, as MALLET has it
            cells = _words_in(longest)
        elif has_index and len(cells) > 1 and "." in cells[0] and number_in(cells[0]) is not None:
            cells = cells[1:]
        found.append((row, cells))
    if all(len(words) < 2 for _, words in found):
        raise CoocError(f"{sheet.name} has one word on each line. Put a whole topic on each, with its best word first.")
    return [], found


def _topics_of_long_table(sheet: Sheet, topic: int, word: int) -> list[Topic]:
    """A word on each row. A last column of weights gives their order, unless it holds ranks."""
    rows, last = sheet.rows[1:], column_names(sheet.rows[0])[-1]
    if last != "rank" and len(sheet.rows[0].cells) - 1 not in (topic, word):
        rows = sorted(rows, key=lambda row: -(number_in(row.cells[-1]) or 0))
    topics: dict[str, Topic] = {row.cell(topic): [] for row in sheet.rows[1:]}
    for row in rows:
        topics[row.cell(topic)].append(row.cell(word))
    return list(topics.values())


def topics_in(value: Any, name: str = "topics") -> list[Topic]:
    """From lists of words, of (word, weight), or of (number, those); or from a mapping to any of these."""
    if isinstance(value, Mapping):
        value = value.get("topics", value)
    if not isinstance(value, Iterable):
        raise CoocError(f"{name} holds no list of topics. Give a list of words for each topic.")
    topics = [_topic_in(topic, name) for topic in (value.values() if isinstance(value, Mapping) else value)]
    if not any(len(topic) > 1 for topic in topics):
        raise CoocError(f"{name} holds no topic of two words or more. Give a list of words for each topic.")
    return topics


def _topic_in(topic: Any, name: str) -> Topic:
    if isinstance(topic, str):
        return _words_in(topic)
    if isinstance(topic, Mapping):
        keys = {str(key).lower().replace("_", ""): key for key in topic}
        if all(isinstance(weight, Number) for weight in topic.values()):
            return sorted(topic, key=lambda word: -topic[word])
        return _topic_in(next((topic[keys[key]] for key in _WORD_KEYS if key in keys), None), name)
    entries = list(topic) if isinstance(topic, Iterable) else [None]
    if len(entries) == 2 and isinstance(entries[0], Number):
        return _topic_in(entries[1], name)
    if len(entries) == 2 and isinstance(entries[1], Number):  # with its own coherence
        return _topic_in(entries[0], name)
    words = [
        next((part for part in entry if isinstance(part, str)), None) if isinstance(entry, list | tuple) else entry
        for entry in entries
    ]
    if not all(isinstance(word, str) for word in words):
        raise CoocError(f"{name} has a topic that is no list of words: {str(topic)[:80]}. Give words, not their ids.")
    return [str(word) for word in words if word]


def _words_in(cell: str) -> Topic:
    if weighted := _WEIGHTED.findall(cell):
        return weighted
    if cell.startswith("["):  # a Python list, as pandas saves one
        return [word for _, word in re.findall(r"""(['"])(.*?)\1""", cell) if word]
    spaced = cell.split()
    terms = [term.strip() for term in re.split(_TERM_END if len(spaced) > 1 else "[,;]", cell) if term.strip()]
    # A stray comma in a word must not make two long terms of a topic that spaces part.
    return terms if len(terms) > 1 and len(spaced) <= _LONGEST_MEAN_TERM * len(terms) else spaced


def _parsed_json(name: str, text: str) -> Any:
    """One value, or one on each line."""
    decoder, values, at = json.JSONDecoder(), [], 0
    try:
        while at < len(text):
            value, at = decoder.raw_decode(text, at)
            values.append(value)
            at += len(text[at:]) - len(text[at:].lstrip())
    except (ValueError, RecursionError) as error:
        raise CoocError(
            f"{name} is not valid JSON ({error}). Write it with json.dump, or a topic on each line."
        ) from None
    return values[0] if len(values) == 1 else values
