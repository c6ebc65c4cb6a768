"""Which runs of words read as terms. It knows no language: the corpus itself shows which words are mere glue.

Articles, prepositions and auxiliaries are common, and hardly ever end a sentence. A term does not end in such a word,
and starts with one only if that is one of the word's chief uses, as with `new` in `new york`.
"""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.kernels.arrays import Array
from cooc.store.parts import Part
from cooc.store.stored import read_row_groups

_COMMON, _VERY_COMMON = 1 / 2000, 1 / 300  # shares of all tokens
_SELDOM_FINAL = 0.5  # of the rate at which the average word ends a sentence
_CHIEF_USE = 0.1  # of a word's occurrences
_LEAST_SCORE = 1.5
_MOSTLY = 0.75  # of a phrase's occurrences: if so many lie within a longer phrase, it is a fragment


class WordFacts(NamedTuple):
    words: pa.Array
    f: Array
    is_glue: Array
    may_start: Array
    may_end: Array

    @classmethod
    def of(cls, words: pa.Array, f: Array, endings: Array, tokens: int) -> "WordFacts":
        """`endings` has the number of sentences that each word ends."""
        finality = (endings + 1) / (f * endings.sum() / max(1, f.sum()) + 1)
        is_number, is_initial = (
            pc.match_substring_regex(words, pattern).to_numpy(zero_copy_only=False)
            for pattern in (r"^\PL*$", r"^[\p{Ll}\p{Lu}]$")
        )
        is_open = (f > _COMMON * tokens) & (finality < _SELDOM_FINAL)
        may_end = ~(is_number | is_initial | is_open) & (finality > _SELDOM_FINAL / 2)
        return cls(words, f, is_open | (f > _VERY_COMMON * tokens), ~is_number, may_end)

    def scores(self, phrases: Array, f: Array) -> Array:
        """For rows of word ids: the phrase's share of its commoner outer word, raised with its frequency; or 0."""
        first, last = phrases[:, 0], phrases[:, -1]
        fits = self.may_start[first] & self.may_end[last]
        for edge in (first, last):
            fits &= ~self.is_glue[edge] | (f >= _CHIEF_USE * self.f[edge])
        return fits * np.sqrt(f / np.maximum(self.f[first], self.f[last])) * np.log(f) * f**0.25


def chosen_phrases(parts: list[Part]) -> list[str]:
    """The best first, without those that are mostly a part of a longer one."""
    found = [
        row
        for rows in read_row_groups(parts, ["phrase", "f", "score"])
        for row in rows.filter(pc.greater_equal(rows["score"], _LEAST_SCORE)).to_pylist()
    ]
    inside: dict[str, int] = {}
    for row in found:
        words = row["phrase"].split(" ")
        for length in range(2, len(words)):
            for part in (" ".join(words[first : first + length]) for first in range(len(words) - length + 1)):
                inside[part] = max(inside.get(part, 0), row["f"])
    whole = (row for row in found if inside.get(row["phrase"], 0) < _MOSTLY * row["f"])
    return [row["phrase"] for row in sorted(whole, key=lambda row: (-row["score"], row["phrase"]))]
