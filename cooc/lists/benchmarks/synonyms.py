"""Multiple-choice synonym questions, in the three layouts in which TOEFL and ESL are passed around."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

from cooc.errors import CoocError, Notify
from cooc.lists.benchmarks.items import Item
from cooc.lists.decoding import read_lines
from cooc.lists.entries import terms_of
from cooc.lists.sheet import read_sheet
from cooc.lists.table import Table, table_of
from cooc.store.location import Location
from cooc.text.terms import Spelling

_ANSWER_COLUMN = re.compile(r"(correct|answer|solution|gold|key)\w*")
_OPTION_COLUMN = re.compile(r"(word|option|choice|distractor|alternative)[12ab]")
_QUESTION_LINE = re.compile(r"(\d{1,9})[.)]\s+(\S.*)")
_OPTION_LINE = re.compile(r"([A-Za-z])[.)]\s+(\S.*)")
_ANSWER_LINE = re.compile(r"(\d{1,9})\b.*\b([A-Za-z])")


class _Question(NamedTuple):
    word: str
    options: list[str]
    answer: int  # its position among the options


class _Unanswered(NamedTuple):
    line: int
    word: str
    options: dict[str, str]  # by their letters


def read_synonyms(file: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    """Returns an item for each option of each question."""
    read = _with_answer_file if file.name.endswith(".qst") else _one_on_each_row
    questions = list(read(file, notify))
    entries = [entry for question in questions for entry in (question.word, *question.options)]
    terms = dict(zip(entries, terms_of(entries, spelling, file, notify), strict=True))
    items = []
    for number, (word, options, answer) in enumerate(questions):
        for at, option in enumerate(options):
            gold = 1.0 if at == answer else 0.0
            items.append(Item(number, terms[word], terms[option], gold, label="", x_text=word, y_text=option))
    return items


def _is_header(names: list[str]) -> bool:
    is_numbered = any(map(_OPTION_COLUMN.fullmatch, names))
    is_lettered = any(names[at : at + 3] == ["a", "b", "c"] for at in range(1, len(names)))
    names_the_answer = "question" in names[:2] and any(map(_ANSWER_COLUMN.fullmatch, names[2:]))
    return is_numbered or is_lettered or names_the_answer


def _one_on_each_row(file: Location, notify: Notify) -> Iterator[_Question]:
    """Yields the questions of a table whose rows have a word and its options."""
    table = table_of(read_sheet(file, notify), _is_header, notify)
    width = table.width
    word_column = 1 if table.is_numeric(0) else 0
    first_option = word_column + 1
    named = [
        at for at, name in enumerate(table.header) if first_option <= at < width and _ANSWER_COLUMN.fullmatch(name)
    ]
    if named:
        answer_column = named[0]
    elif _ends_in_answers(table, first_option):
        answer_column = width - 1
    else:
        answer_column = first_option

    for row in table.rows:
        if len(row.cells) != width or width - first_option < 2 or not all(row.cells):
            raise table.sheet.error(row, "a question needs a word and at least two options, as many as the others")
        word = row.cells[word_column]
        answer = row.cells[answer_column]
        options = [row.cells[at] for at in range(first_option, width) if at != answer_column]
        position = _position_of(answer, options)
        if answer_column == first_option and (not named or position is None):  # the answer is itself an option
            yield _Question(word, [answer, *options], 0)
        elif position is None:
            problem = f"the answer {answer!r} is not among the options, their letters or numbers from 1"
            raise table.sheet.error(row, problem)
        else:
            yield _Question(word, options, position)


def _ends_in_answers(table: Table, first_option: int) -> bool:
    """Returns whether the last column repeats one of the options, or gives its letter or number."""
    repeating = sum(row.cells[-1] in row.cells[first_option:-1] for row in table.rows)
    if repeating >= len(table.rows) / 2:
        return True
    return table.width - first_option > 2 and all(re.fullmatch(r"[A-Fa-f0-9]", row.cells[-1]) for row in table.rows)


def _position_of(answer: str, options: list[str]) -> int | None:
    """Returns which option the answer means: by its text, by its letter, or by its number from 1."""
    texts = [option.lower() for option in options]
    letters = list(ascii_lowercase[: len(options)])
    numbers = [str(number) for number in range(1, len(options) + 1)]
    for names in (texts, letters, numbers):
        if answer.lower() in names:
            return names.index(answer.lower())
    return None


def _with_answer_file(file: Location, notify: Notify) -> Iterator[_Question]:
    """Yields numbered questions with lettered options. Beside them is a file whose lines end in the right letter."""
    questions = _unanswered_in(file, notify)
    answer_file = file.parent / (file.name.removesuffix(".qst") + ".ans")
    if not answer_file.exists():
        raise CoocError(f"{file} needs its answers in {answer_file.name} beside it.")
    answers = _answers_in(answer_file, questions, notify)
    for number, (line, word, options) in questions.items():
        if number not in answers or len(options) < 2:
            raise CoocError(
                f"{file}, line {line}: question {number} needs two options and an answer in {answer_file.name}."
            )
        yield _Question(word, list(options.values()), list(options).index(answers[number]))


def _unanswered_in(file: Location, notify: Notify) -> dict[int, _Unanswered]:
    """Returns the questions by their numbers."""
    questions: dict[int, _Unanswered] = {}
    current = None
    for line, text in _filled_lines(file, notify):
        question = _QUESTION_LINE.fullmatch(text)
        option = _OPTION_LINE.fullmatch(text)
        if question and int(question[1]) not in questions:
            current = _Unanswered(line, question[2], {})
            questions[int(question[1])] = current
        elif option and current and option[1].lower() not in current.options:
            current.options[option[1].lower()] = option[2]
        else:
            raise CoocError(f"{file}, line {line}: expected a new '1. word' or 'a. option', not {text[:60]!r}.")
    return questions


def _answers_in(file: Location, questions: dict[int, _Unanswered], notify: Notify) -> dict[int, str]:
    """Returns the right letter for each question's number."""
    answers = {}
    for line, text in _filled_lines(file, notify):
        answer = _ANSWER_LINE.fullmatch(text)
        question = questions.get(int(answer[1])) if answer else None
        if not answer or not question or answer[2].lower() not in question.options:
            raise CoocError(
                f"{file}, line {line}: expected a question's number and one of its letters, not {text[:60]!r}."
            )
        answers[int(answer[1])] = answer[2].lower()
    return answers


def _filled_lines(file: Location, notify: Notify) -> list[tuple[int, str]]:
    """Returns the lines that are neither empty nor comments, each with its number."""
    lines = enumerate(map(str.strip, read_lines(file, notify)), 1)
    return [(line, text) for line, text in lines if text and not text.startswith("#")]
