"""Which runs of words read as terms. It knows no language: the corpus itself shows which words are mere glue."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array
from cooc.store.parts import Part


class WordFacts(NamedTuple):
    words: pa.Array
    f: Array
    endings: Array
    tokens: int

    @classmethod
    def of(cls, words: pa.Array, f: Array, endings: Array, tokens: int) -> "WordFacts":
        np.savez(f"/tmp/facts{tokens}", f=f, e=endings, w=np.array(words.to_pylist(), object))
        return cls(words, f, endings, tokens)

    def scores(self, phrases: Array, f: Array) -> Array:
        return f * 1.0


def chosen_phrases(parts: list[Part]) -> list[str]:
    return []
