"""The coherence of a topic (Röder, Both & Hinneburg 2015).

Each formula takes a square matrix over the topic's words, best word first. It holds the share of windows that have
both words, and so each word's own share on the diagonal. A word that the corpus lacks has the share 0, and earns
nothing: leaving it out would let a topic of two known words and eight unknown ones score best.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from cooc.measures.contingency import Value

EPSILON = 1e-12
WIDTHS = {"c_npmi": 10, "c_uci": 10, "c_v": 110, "u_mass": 0}  # of the windows, in tokens; 0 is the whole document


def _log_ratio(shares: Value, denominators: Value, if_lacking: float) -> Value:
    """Returns ln((share + ε) / denominator) for each pair, and `if_lacking` where the corpus lacks either word."""
    is_known = shares.diagonal() > 0
    both_are_known = np.outer(is_known, is_known)
    ratios = (shares + EPSILON) / np.where(both_are_known, denominators, 1)
    return np.where(both_are_known, np.log(ratios), if_lacking)


def _pmi(shares: Value) -> Value:
    return _log_ratio(shares, np.outer(shares.diagonal(), shares.diagonal()), if_lacking=0)


def _npmi(shares: Value) -> Value:
    return _pmi(shares) / -np.log(shares + EPSILON)


def _mean_of_pairs(values: Value) -> float:
    """Returns the mean below the diagonal, where a pair's column is its earlier word."""
    return float(values[np.tril_indices(len(values), -1)].mean())


def _c_npmi(shares: Value) -> float:
    return _mean_of_pairs(_npmi(shares))


def _c_uci(shares: Value) -> float:
    return _mean_of_pairs(_pmi(shares))


def _c_v(shares: Value) -> float:
    vectors = _npmi(shares)
    topic_vector = vectors.sum(axis=0)
    lengths = np.linalg.norm(vectors, axis=1) * np.linalg.norm(topic_vector)
    cosines = vectors @ topic_vector / np.where(lengths > 0, lengths, 1)
    return float(cosines.mean())


def _u_mass(shares: Value) -> float:
    return _mean_of_pairs(_log_ratio(shares, shares.diagonal(), if_lacking=np.log(EPSILON)))


FORMULAS: dict[str, Callable[[Value], float]] = {"c_npmi": _c_npmi, "c_uci": _c_uci, "c_v": _c_v, "u_mass": _u_mass}


class TopicWindows:
    """The table `topic_windows`, in memory."""

    def __init__(self, table: pa.Table) -> None:
        self._shares: dict[tuple[int, str, str], float] = {}
        self.known: set[str] = set()  # the words that the corpus has
        for x, y, width, shared, total in zip(*table.to_pydict().values(), strict=True):
            self._shares[width, x, y] = shared / total
            if x == y and shared:
                self.known.add(x)

    def coverage(self, topic: Sequence[str]) -> float:
        """Returns the share of a topic's different words that the corpus has."""
        words = set(topic)
        return len(words & self.known) / len(words) if words else 0.0

    def coherence(self, measure: str, topic: Sequence[str]) -> float | None:
        """Returns a topic's coherence, or None if it has fewer than two different words, and so no pair."""
        words = list(dict.fromkeys(topic))
        if len(words) < 2:
            return None
        shares = [[self._share(WIDTHS[measure], x, y) for y in words] for x in words]
        return FORMULAS[measure](np.array(shares))

    def _share(self, width: int, x: str, y: str) -> float:
        if x not in self.known or y not in self.known:
            return 0.0
        return self._shares[width, min(x, y), max(x, y)]
