"""Finds a word in documents. The rules about words decide on those that a quick search has not ruled out."""

import heapq
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice, product
from typing import NamedTuple

import pyarrow as pa

from cooc.errors import CoocError
from cooc.query.concordance.candidates import candidates
from cooc.query.concordance.settings import LineSettings
from cooc.text.characters import ITEM_SEPARATOR
from cooc.text.terms import Place, Spelling
from cooc.text.wildcards import compiled_pattern, has_wildcards

_DEFAULT_WINDOW = (5,)
_BATCH_TOKENS = 10_000  # of a document are held at a time
_WILDCARDS, _RARE_LETTERS = "*?", "\u1681\u1682"  # of Ogham
_HIDE_WILDCARDS = str.maketrans(_WILDCARDS, _RARE_LETTERS)
_RESTORE_WILDCARDS = str.maketrans(_RARE_LETTERS, _WILDCARDS)


class Line(NamedTuple):
    left: str
    node: str
    right: str


class _Phrase:
    """One or more words in a row, each of which may have wildcards."""

    def __init__(self, setting: str, entry: str, spelling: Spelling) -> None:
        readings = (tuple(_words_with_wildcards(reading, spelling)) for reading in spelling.readings(entry))
        self.readings = list(dict.fromkeys(filter(None, readings)))
        if not self.readings:
            raise CoocError(f"{setting} needs a word, and {entry!r} holds none. Give one, such as tea.")
        self.most_words = max(map(len, self.readings))
        self._has_tags = spelling.has_tags
        self._patterns = [list(map(compiled_pattern, reading)) for reading in self.readings]

    def bounds_in(self, words: list[str]) -> list[tuple[int, int]]:
        """Returns where the phrase starts and ends among the words, in any of its readings."""
        return sorted((at, at + len(patterns)) for patterns in self._patterns for at in self._starts(patterns, words))

    def _starts(self, patterns: list[re.Pattern[str]], words: list[str]) -> list[int]:
        starts = list(range(len(words) - len(patterns) + 1))
        for shift, pattern in enumerate(patterns):
            fitting = self._fitting(pattern, {words[at + shift] for at in starts})
            starts = [at for at in starts if words[at + shift] in fitting]
        return starts

    def _fitting(self, pattern: re.Pattern[str], words: set[str]) -> set[str]:
        """Returns the words that match the pattern, with their tags or without."""
        fitting = set(filter(pattern.fullmatch, words))
        if self._has_tags:
            fitting.update(word for word in words if "/" in word and pattern.fullmatch(word.rpartition("/")[0]))
        return fitting


def _words_with_wildcards(entry: str, spelling: Spelling) -> list[str]:
    """Cuts an entry into words. Letters stand in for its wildcards meanwhile, which would else be punctuation."""
    if not has_wildcards(entry):
        return spelling.words(entry)
    hidden = spelling.cleaned(entry.translate(_HIDE_WILDCARDS))
    words: list[str] = []
    previous_end = None
    for word, start, end in replace(spelling, lemma_language=None).places(hidden):
        word = word.translate(_RESTORE_WILDCARDS)
        touches_wildcard = start == previous_end and (word[0] in _WILDCARDS or words[-1][-1] in _WILDCARDS)
        if touches_wildcard and spelling.has_word_boundaries:  # the change of script has cut it from Chinese or Thai
            words[-1] += word
        else:
            words.append(word)
        previous_end = end
    return [word if has_wildcards(word) else spelling.lemmas([word])[0] for word in words]


class Matcher:
    def __init__(self, settings: LineSettings, spelling: Spelling) -> None:
        self._spelling = spelling
        self._width = settings.width
        self._query = _Phrase("`word`", settings.word, spelling)
        self._near = None if settings.near is None else _Phrase("`near`", settings.near, spelling)
        window = settings.window or _DEFAULT_WINDOW
        self._left, self._right = window[0], window[-1]
        self._takes_whole_basket = settings.format == "baskets" and settings.window is None
        self._sought = self._query.readings
        self._context_tokens = self._query.most_words  # on each side of a token, these decide whether it starts a match
        if self._near:
            self._sought = [query + near for query, near in product(self._query.readings, self._near.readings)]
            self._context_tokens += max(window) + self._near.most_words

    def candidates(self, texts: pa.Array) -> Iterator[int]:
        """Yields the positions of the documents that may hold a line."""
        found = heapq.merge(*(candidates(texts, list(words), self._spelling) for words in self._sought))
        return (at for at, _ in groupby(found))

    def lines_in(self, document: bytes) -> Iterator[Line]:
        """Yields a line for each match. The document is cut into words only as far as lines are asked for."""
        text = self._spelling.cleaned(document.decode(errors="replace"))
        context_tokens = len(text) if self._takes_whole_basket else self._context_tokens
        for places, own in _overlapping_batches(self._spelling.places(text), context_tokens):
            for first, after in self._matches([word for word, _, _ in places]):
                if first in own:
                    _, start, _ = places[first]
                    _, _, end = places[after - 1]
                    yield self._line(text, start, end)

    def _matches(self, words: list[str]) -> Iterator[tuple[int, int]]:
        """Yields where the query starts and ends. If `near` is given, that has to be within its window."""
        bounds = self._query.bounds_in(words)
        if self._near is None:
            yield from bounds
            return
        near = self._near.bounds_in(words)
        near_starts, near_ends = {start for start, _ in near}, {end for _, end in near}
        if self._takes_whole_basket:
            yield from ((first, after) for first, after in bounds if near_starts - {first})
            return
        for first, after in bounds:
            on_the_left = range(first - self._left + 1, first + 1)
            on_the_right = range(after, after + self._right)
            if not (near_ends.isdisjoint(on_the_left) and near_starts.isdisjoint(on_the_right)):
                yield first, after

    def _line(self, text: str, start: int, end: int) -> Line:
        margin = 3 * self._width  # tidying shortens the text
        left = _tidy(text[max(0, start - margin) : start])
        right = _tidy(text[end : end + margin])
        return Line(_end_of(left, self._width), _tidy(text[start:end]), _start_of(right, self._width))


def _overlapping_batches(places: Iterator[Place], overlap: int) -> Iterator[tuple[list[Place], range]]:
    """Yields batches of tokens, each with the positions that are its own.

    Each token is the own of exactly one batch, which also holds the `overlap` tokens on either side of it.
    """
    batch: list[Place] = []
    first_own = 0
    while True:
        more = list(islice(places, _BATCH_TOKENS))
        batch += more
        if len(more) < _BATCH_TOKENS:
            yield batch, range(first_own, len(batch))
            return
        end_of_own = max(first_own, len(batch) - overlap)
        yield batch, range(first_own, end_of_own)
        first_own = min(end_of_own, overlap)
        batch = batch[end_of_own - first_own :]


def _start_of(text: str, width: int) -> str:
    """Returns at most `width` characters from the start of the text, cut at a space in a script that has them."""
    space = text.rfind(" ", width // 2, width + 1)
    if len(text) > width and space >= 0:
        return text[:space]
    return text[:width]


def _end_of(text: str, width: int) -> str:
    """Returns at most `width` characters from the end of the text, cut at a space in a script that has them."""
    return _start_of(text[::-1], width)[::-1]


def _tidy(text: str) -> str:
    return re.sub(r"\s+", " ", text.replace(ITEM_SEPARATOR, ", "))
