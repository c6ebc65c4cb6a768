"""Tells from a file's first lines that it is not plain text with a document on each line."""

import re
from collections import Counter
from itertools import pairwise

from cooc.errors import CoocError

_FEW_LINES = 20
_MOST_LINES = 2000
_TAG_OR_COMMENT = re.compile(r"<.*>$|# ")
_SENTENCE_END_WITHIN = re.compile(r"\w[.!?।؟][\"'”’)]? +\S")
_CLOSING = ".!?।؟\"'”’"
_NARROWEST_MARGIN = 35
_WIDEST_MARGIN = 130


def rows_of(lines: list[str]) -> list[str]:
    """Returns the first lines that are no tags or comments, and not blank."""
    return [row for row in map(str.strip, lines[:_MOST_LINES]) if row and not _TAG_OR_COMMENT.match(row)]


def has_columns(rows: list[str]) -> bool:
    """Returns whether nearly all rows have the same number of tabs, or are a token with its tags after spaces."""
    tabs = [row.count("\t") for row in rows if "\t" in row]
    if len(rows) > 1 and tabs and max(Counter(tabs).values()) >= 0.9 * len(rows):
        return True
    return _cells_of_token_lines(rows) > 1


def has_token_lines(rows: list[str]) -> bool:
    """Returns whether the rows are running text with one token on each."""
    return _cells_of_token_lines(rows) == 1


def _cells_of_token_lines(rows: list[str]) -> int:
    """Returns how many cells each row has if each is one token's, or else 0. Punctuation on rows of its own tells."""
    punctuation = sum(row.split(maxsplit=1)[0] in (".", ",") for row in rows if row[0] in ".,")
    if punctuation < max(2, 0.02 * len(rows)):
        return 0
    ((width, times),) = Counter(len(row.split(maxsplit=20)) for row in rows).most_common(1)
    return width if times >= 0.95 * len(rows) and punctuation < len(rows) / 2 else 0


def refuse_hard_wrapped(name: str, lines: list[str]) -> None:
    if _is_hard_wrapped(lines):
        raise CoocError(
            f"{name} is hard-wrapped, so reading it by line would lose the pairs across its lines' ends. "
            "Pass `document='paragraph'` or `document='file'`, or `document='line'` if each line is a document."
        )


def _is_hard_wrapped(lines: list[str]) -> bool:
    """Returns whether most lines stop near one narrow margin, and their text goes on in the next."""
    lines = [line.rstrip() for line in lines[:_MOST_LINES]]
    breaks = [(line, following.lstrip()) for line, following in pairwise(lines) if line and following]
    if len(breaks) < 4:
        return False
    lengths = sorted(len(line) for line, _ in breaks)
    margin = lengths[len(lengths) * 9 // 10]
    if not _NARROWEST_MARGIN <= margin <= _WIDEST_MARGIN:
        return False
    if len(lines) < _FEW_LINES and max(map(len, lines)) > 1.1 * margin:
        return False  # only among many lines may a long one be an exception, such as an address
    at_margin = [pair for pair in breaks if len(pair[0]) <= 1.1 * margin and _with_next_word(*pair) > 0.9 * margin]
    in_mid_sentence = [(line, following) for line, following in at_margin if line[-1] not in _CLOSING]
    if len(in_mid_sentence) <= 0.6 * len(breaks) or _repeat_a_template(breaks):
        return False
    return _sentences_run_on(in_mid_sentence) or _are_filled(breaks, margin)


def _repeat_a_template(breaks: list[tuple[str, str]]) -> bool:
    """Returns whether most lines start or end with the same word, as a log's do. Wrapping falls on any word."""
    first_words = Counter(line.split()[0] for line, _ in breaks)
    last_words = Counter(line.split()[-1] for line, _ in breaks)
    return max(*first_words.values(), *last_words.values()) > len(breaks) / 2


def _sentences_run_on(breaks: list[tuple[str, str]]) -> bool:
    """Returns whether sentences end within the lines and go on across their ends, which titles and posts do not."""
    with_sentence_end = sum(bool(_SENTENCE_END_WITHIN.search(line)) for line, _ in breaks)
    continued = sum(following[0].isalpha() and not following[0].isupper() for _, following in breaks)
    return with_sentence_end >= 0.05 * len(breaks) and continued > 0.4 * len(breaks)


def _are_filled(breaks: list[tuple[str, str]], margin: int) -> bool:
    """Returns whether each line holds as many words as fit. That shows wrapping in text without punctuation too."""
    if len(breaks) < 10 or len({line.count(" ") for line, _ in breaks}) < 3:
        return False  # lines with a fixed number of words are about equally long as well
    filled = sum(_with_next_word(line, following) > margin for line, following in breaks)
    return filled >= 0.95 * len(breaks)


def _with_next_word(line: str, following: str) -> int:
    """Returns how long the line would be if it had taken one more word."""
    return len(line) + 1 + len(following.split()[0])
