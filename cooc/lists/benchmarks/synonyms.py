"""Multiple-choice synonym questions, in the three layouts in which TOEFL and ESL are passed around."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from cooc.errors import CoocError, Notify
from cooc.lists.benchmarks.items import Item
from cooc.lists.sheet import read_lines, read_sheet
from cooc.lists.table import table_of, terms_of
from cooc.store.location import Location
from cooc.text.terms import Spelling

_ANSWER_COLUMN = re.compile(r"(correct|answer|solution|gold|key)\w*")


class _Question(NamedTuple):
    word: str
    options: list[str]
    answer: int


def read_synonyms(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    questions = list((_with_answer_file if file.name.endswith(".qst") else _one_on_each_row)(file, notify))
    entries = [entry for word, options, _ in questions for entry in (word, *options)]
    terms = dict(zip(entries, terms_of(entries, spelling, file, notify), strict=True))
    return [
        Item(group, terms[word], terms[option], float(at == answer), "", word, option)
        for group, (word, options, answer) in enumerate(questions)
        for at, option in enumerate(options)
    ]


def _is_header(names: list[str]) -> bool:
    is_numbered = any(re.fullmatch(r"(word|option|choice|distractor|alternative)[12ab]", name) for name in names)
    is_lettered = "abc" in "".join(name if len(name) == 1 else " " for name in names[1:])
    return is_numbered or is_lettered or ("question" in names[:2] and any(map(_ANSWER_COLUMN.fullmatch, names[2:])))


def _one_on_each_row(file: Location, notify: Notify) -> Iterator[_Question]:
    """The word and its options. A column named `answer`, or the last, tells the right one; else it is the first."""
    table = table_of(read_sheet(file, notify), _is_header, notify)
    first, width = int(table.is_numeric(0)), table.width
    named = [at for at, name in enumerate(table.header or []) if first < at < width and _ANSWER_COLUMN.fullmatch(name)]
    repeats_an_option = 2 * sum(row.cells[-1] in row.cells[first + 1 : -1] for row in table.rows) >= len(table.rows)
    is_keyed = all(re.fullmatch(r"[A-Fa-f0-9]", row.cells[-1]) for row in table.rows) and width - first > 3
    column = named[0] if named else width - 1 if repeats_an_option or is_keyed else first + 1
    for row in table.rows:
        if len(row.cells) != width or width - first < 3 or not all(row.cells):
            raise table.sheet.error(row, "a question needs a word and at least two options, as many as the others")
        answer, options = row.cells[column], [cell for at, cell in enumerate(row.cells) if first < at != column]
        keys = [options, list(ascii_lowercase[: len(options)]), [str(n + 1) for n in range(len(options))]]
        found = [at for key in keys for at, name in enumerate(key) if name.lower() == answer.lower()]
        if column == first + 1 and (not named or not found):  # the answer is itself the first option
            options, found = [answer, *options], [0]
        if not found:
            raise table.sheet.error(
                row, f"the answer {answer!r} is not among the options, their letters or numbers from 1"
            )
        yield _Question(row.cells[first], options, found[0])


def _with_answer_file(file: Location, notify: Notify) -> Iterator[_Question]:
    """Numbered questions with lettered options, and beside them a file whose lines end in the right letter."""
    questions: dict[int, tuple[int, str, dict[str, str]]] = {}
    options: dict[str, str] | None = None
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
