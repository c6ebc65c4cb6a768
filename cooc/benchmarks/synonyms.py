"""Multiple-choice synonym questions, in the three layouts in which TOEFL and ESL are passed around."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from cooc.benchmarks.items import Item
from cooc.errors import CoocError
from cooc.lists.sheet import Notify, read_lines, read_sheet
from cooc.lists.table import table_of
from cooc.store.location import Location
from cooc.text.terms import Spelling

_ANSWER_COLUMN = re.compile(r"(correct|answer|solution|gold|key)\w*")


class _Question(NamedTuple):
    word: str
    options: list[str]
    answer: int


def read_synonyms(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    questions = _with_answer_file(file, notify) if file.name.endswith(".qst") else _one_on_each_row(file, notify)
    return [
        Item(group, spelling.term(word), spelling.term(option), float(at == answer), "", word, option)
        for group, (word, options, answer) in enumerate(questions)
        for at, option in enumerate(options)
    ]


def _is_header(names: list[str]) -> bool:
    is_numbered = any(re.fullmatch(r"(word|option|choice|distractor|alternative)[12ab]", name) for name in names)
    return is_numbered or (names[0] == "question" and any(map(_ANSWER_COLUMN.fullmatch, names[2:])))


def _one_on_each_row(file: Location, notify: Notify) -> Iterator[_Question]:
    """The word and its options. The last column names the right one, or else it is the first."""
    table = table_of(read_sheet(file, notify), _is_header, notify)
    width = table.width
    repeats_an_option = 2 * sum(row.cells[-1] in row.cells[1:-1] for row in table.rows) >= len(table.rows)
    is_keyed = all(re.fullmatch(r"[A-Fa-f1-6]", row.cells[-1]) for row in table.rows) and width > 4
    has_answer = repeats_an_option or is_keyed or bool(table.header and _ANSWER_COLUMN.fullmatch(table.header[-1]))
    for row in table.rows:
        word, *options = row.cells[:-1] if has_answer and len(row.cells) > 1 else row.cells
        if len(row.cells) != width or len(options) < 2 or not all(row.cells):
            raise table.sheet.error(row, "a question needs a word and at least two options, as many as the others")
        keys = [options, list(ascii_lowercase[: len(options)]), [str(n + 1) for n in range(len(options))]]
        answer = row.cells[-1] if has_answer else options[0]
        found = [at for key in keys for at, name in enumerate(key) if name.lower() == answer.lower()]
        if not found:
            raise table.sheet.error(row, f"the answer {answer!r} is not among the options")
        yield _Question(word, options, found[0])


def _with_answer_file(file: Location, notify: Notify) -> Iterator[_Question]:
    """Numbered questions with lettered options, and beside them a file whose lines end in the right letter."""
    questions: dict[int, tuple[int, str, dict[str, str]]] = {}
    options = None
    for line, text in _content(file, notify):
        match = re.fullmatch(r"(?:(\d{1,9})|([A-Za-z]))[.)]\s+(\S.*)", text)
        if match and match[1] and int(match[1]) not in questions:
            options = {}
            questions[int(match[1])] = line, match[3], options
        elif match and match[2] and options is not None and match[2].lower() not in options:
            options[match[2].lower()] = match[3]
        else:
            raise CoocError(f"{file}, line {line}: expected a new `1. word` or `a. option`, not {text[:60]!r}.")
    key = file.parent / (file.name.removesuffix(".qst") + ".ans")
    if not key.exists():
        raise CoocError(f"{file} needs its answers in {key.name} beside it.")
    answers = {}
    for line, text in _content(key, notify):
        match = re.fullmatch(r"(\d{1,9})\b.*\b([A-Za-z])", text)
        if not match or int(match[1]) not in questions or match[2].lower() not in questions[int(match[1])][2]:
            raise CoocError(
                f"{key}, line {line}: expected a question's number and one of its letters, not {text[:60]!r}."
            )
        answers[int(match[1])] = match[2].lower()
    for number, (line, word, choices) in questions.items():
        if number not in answers or len(choices) < 2:
            raise CoocError(f"{file}, line {line}: question {number} needs two options and an answer in {key.name}.")
        yield _Question(word, list(choices.values()), list(choices).index(answers[number]))


def _content(file: Location, notify: Notify) -> list[tuple[int, str]]:
    lines = enumerate(map(str.strip, read_lines(file, notify)), 1)
    return [(line, text) for line, text in lines if text and not text.startswith("#")]
