"""Which n-grams read as terms. It knows no language: the corpus itself shows which words are mere glue.

Articles, prepositions and auxiliaries are common, and hardly ever end a sentence. A term does not end in such a word,
and starts with one only if that is one of the word's chief uses, as with `new` in `new york`.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.kernels.arrays import Array
from cooc.store.parts import Part
from cooc.store.stored import read_row_groups

_COMMON = 1 / 2000  # of all tokens
_VERY_COMMON = 1 / 300
_SELDOM_FINAL = 0.5  # of the rate at which the average word ends a sentence
_CHIEF_USE = 0.1  # of a word's occurrences
_LEAST_SCORE = 1.5
_MOSTLY = 0.75  # of a phrase's occurrences: if so many lie within a longer phrase, it is a fragment


class WordFacts(NamedTuple):
    """What the corpus shows about each word's place in a term."""

    words: pa.Array
    f: Array
    is_glue: Array
    may_start: Array
    may_end: Array

    @classmethod
    def of(cls, words: pa.Array, f: Array, endings: Array, tokens: int) -> "WordFacts":
        """Works the facts out. `endings` has the number of sentences that each word ends."""
        expected_endings = f * endings.sum() / max(1, f.sum())
        finality = (endings + 1) / (expected_endings + 1)
        is_number = _matching(words, r"^\PL*$")
        is_initial = _matching(words, r"^[\p{Ll}\p{Lu}]$")
        needs_continuing = (f > _COMMON * tokens) & (finality < _SELDOM_FINAL)
        is_glue = needs_continuing | (f > _VERY_COMMON * tokens)
        may_end = ~(is_number | is_initial | needs_continuing) & (finality > _SELDOM_FINAL / 2)
        return cls(words, f, is_glue, may_start=~is_number, may_end=may_end)

    def scores(self, phrases: Array, f: Array) -> Array:
        """Returns a score for each row of word ids, which is 0 if the phrase cannot be a term.

        The score grows with the phrase's frequency, and with its share of the commoner of its outer words.
        """
        first, last = phrases[:, 0], phrases[:, -1]
        may_be_term = self.may_start[first] & self.may_end[last]
        for edge in (first, last):
            is_chief_use = f >= _CHIEF_USE * self.f[edge]
            may_be_term &= ~self.is_glue[edge] | is_chief_use
        share = f / np.maximum(self.f[first], self.f[last])
        return np.where(may_be_term, np.sqrt(share) * np.log(f) * f**0.25, 0.0)


def _matching(words: pa.Array, pattern: str) -> Array:
    return pc.match_substring_regex(words, pattern).to_numpy(zero_copy_only=False)


def chosen_rows(parts: list[Part]) -> list[dict[str, Any]]:
    """Returns the phrases that score well, the best first, without those that are mostly a part of a longer one."""
    candidates = []
    for rows in read_row_groups(parts):
        candidates += rows.filter(pc.greater_equal(rows["score"], _LEAST_SCORE)).to_pylist()

    f_of_longer: dict[str, int] = {}  # for a phrase, f of the most frequent candidate that contains it
    for row in candidates:
        for inner in _phrases_within(row["phrase"]):
            f_of_longer[inner] = max(f_of_longer.get(inner, 0), row["f"])
    chosen = [row for row in candidates if f_of_longer.get(row["phrase"], 0) < _MOSTLY * row["f"]]
    chosen.sort(key=lambda row: (-row["score"], row["phrase"]))
    return chosen


def _phrases_within(phrase: str) -> Iterator[str]:
    """Yields each shorter phrase that this one contains."""
    words = phrase.split(" ")
    for length in range(2, len(words)):
        for first in range(len(words) - length + 1):
            yield " ".join(words[first : first + length])
