"""Tells which form a file of topics has, and reads the forms that are no table."""

import json
import re
from typing import Any

from cooc.errors import CoocError, Notify
from cooc.lists.decoding import read_lines
from cooc.lists.sheet import SPACES, Row, Sheet, no_entries, parse_sheet
from cooc.lists.topics.tables import topics_of_sheet
from cooc.lists.topics.topic import WEIGHTED_WORD, Topics
from cooc.lists.topics.values import topics_in
from cooc.store.location import Location

_NUMBERING = re.compile(r"^\s*(topic\s*#?-?\d+\s*[:.)]?|-?\d+\s*[:.)])(\s|$)", re.IGNORECASE)
_WEIGHTED_TOPIC = re.compile(rf"(?:{WEIGHTED_WORD.pattern}(?:\s*\+\s*)?)+")
_NUMBER_BEFORE_TOPIC = re.compile(r"(-?\d+)(?:,\s*['\"]| *(?:\([\d.]+\))?: *|[,\t]\"?)\Z")
_WRAP_IN_STRING = re.compile(r""" ['"]\n +['"]""")  # pprint breaks a long string after a space
_WEIGHT_AFTER_WORD = re.compile(r" ?\(-?\d*\.\d+(?:e-?\d+)?%?\)| \(\d+%?\)|(?<=[^\W\d])[:=] ?-?\d*\.\d+(?:e-?\d+)?")
_MALLET_LINE = re.compile(r"(\d+)\t\d+(?:[.,]\d+)?(?:E-?\d+)?(?:\t([^\t]*)| *)")
_SPACED_TERM = re.compile(r'"([^"\s](?:[^"]*[^"\s])?)"(?!\S)|(\S+)')  # a phrase in quotes, or a word as it stands
_COMMENT = re.compile(r"\s*#(?!\w)")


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
    topics = topics_of_sheet(sheet)
    if any(topics) and all(len(re.findall(r"(?<![\d.])0\.\d", " ".join(topic))) > 1 for topic in topics if topic):
        raise CoocError(f"{name} has weights among its words. Remove them, or write each as in 'tea (0.2)'.")
    return Topics(topics, topics.ids or [re.sub(r"[^\d-]", "", label[0]) for label in labels])


def _weighted_topics(text: str) -> Topics:
    """Returns the topics that gensim has printed, logged or saved in a table's cells."""
    text = _WRAP_IN_STRING.sub(" ", text)
    text = text.replace('*""', '*"').replace('"" +', '" +').replace('"""', '"').replace('\\"', '"').replace("\\'", "'")
    found = list(_WEIGHTED_TOPIC.finditer(text))
    numbers = [_NUMBER_BEFORE_TOPIC.search(text, max(0, topic.start() - 30), topic.start()) for topic in found]
    return Topics((WEIGHTED_WORD.findall(topic[0]) for topic in found), (number[1] for number in numbers if number))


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
    delimiters = len(re.findall("[,;|]", text))
    has_even_lines = len({len(line.split()) for line in text.split("\n") if line}) == 1
    return delimiters < spaces / 4 or (has_even_lines and delimiters <= spaces / 2)


def _spaced_sheet(name: str, lines: list[str]) -> Sheet:
    """Returns the lines as rows. A quote that encloses no phrase is part of its word."""
    rows = []
    for number, line in enumerate(lines, 1):
        if line.strip() and not _COMMENT.match(line):
            terms = _SPACED_TERM.findall(line.partition(" # ")[0])
            rows.append(Row(number, [phrase or word for phrase, word in terms]))
    if not rows:
        raise no_entries(name)
    return Sheet(name, rows, SPACES)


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
