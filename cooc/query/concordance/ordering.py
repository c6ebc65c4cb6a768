"""The words by which lines are sorted."""

from typing import NamedTuple

import numpy as np

from cooc.counts.text.segment import Segment
from cooc.query.concordance.matching import Hits
from cooc.store.buffers import Array, strings_at

_NEIGHBOURS = 3


class Neighbours(NamedTuple):
    alphabet: list[str]  # in order, from "" for no word
    ranks: list[Array]  # for each word that decides, the most telling first: each hit's index into `alphabet`

    def spelled(self) -> list[tuple[str, ...]]:
        """Returns each hit's words, which compare across segments as the ranks do within one."""
        by_hit = np.column_stack(self.ranks).tolist()
        return [tuple(self.alphabet[rank] for rank in ranks if rank) for ranks in by_hit]


def neighbours_of(segment: Segment, hits: Hits, side: str, column: str) -> Neighbours:
    """Returns the words of the hits themselves, or those on one side of them from the nearest on."""
    low, high = segment.bounds[hits.documents], segment.bounds[hits.documents + 1]
    if side == "left":
        positions = [hits.starts - 1 - distance for distance in range(_NEIGHBOURS)]
    elif side == "right":
        positions = [hits.ends + distance for distance in range(_NEIGHBOURS)]
    else:
        positions = [hits.starts + distance for distance in range((hits.ends - hits.starts).max())]
        high = hits.ends

    words = segment.spellings(column)
    no_word = len(words)
    rows = [np.where((at >= low) & (at < high), segment.tokens.take(at, mode="clip"), no_word) for at in positions]
    is_used = np.zeros(len(words) + 1, np.bool_)
    for own in rows:
        is_used[own] = True
    used = np.flatnonzero(is_used[:no_word])
    spelled = [word.lower() for word in strings_at(words, used)]
    alphabet = sorted({"", *spelled})
    rank_of_word = {word: rank for rank, word in enumerate(alphabet)}
    rank_of_row = np.zeros(len(words) + 1, np.int32)
    rank_of_row[used] = [rank_of_word[word] for word in spelled]
    return Neighbours(alphabet, [rank_of_row[own] for own in rows])
