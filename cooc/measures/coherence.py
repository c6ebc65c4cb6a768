"""The coherence of a topic (Röder, Both & Hinneburg 2015). Each formula takes the shares of windows that hold two of
its words, best word first, with each word's own share on the diagonal."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from cooc.measures.contingency import Value

EPSILON = 1e-12
WIDTHS = {"c_npmi": 10, "c_uci": 10, "c_v": 110, "u_mass": 0}  # of the windows, in tokens; 0 is the whole document


def _pmi(shares: Value) -> Value:
    return np.log((shares + EPSILON) / np.outer(shares.diagonal(), shares.diagonal()))


def _npmi(shares: Value) -> Value:
    return _pmi(shares) / -np.log(shares + EPSILON)


def _mean_of_pairs(values: Value) -> float:
    """Over the pairs whose column is the earlier word."""
    return float(values[np.tril_indices(len(values), -1)].mean())


def _c_v(shares: Value) -> float:
    vectors = _npmi(shares)
    whole = vectors.sum(axis=0)
    lengths = np.linalg.norm(vectors, axis=1) * np.linalg.norm(whole)
    return float((vectors @ whole / np.where(lengths > 0, lengths, 1)).mean())


FORMULAS: dict[str, Callable[[Value], float]] = {
    "c_npmi": lambda shares: _mean_of_pairs(_npmi(shares)),
    "c_uci": lambda shares: _mean_of_pairs(_pmi(shares)),
    "c_v": _c_v,
    "u_mass": lambda shares: _mean_of_pairs(np.log((shares + EPSILON) / shares.diagonal())),
}


class TopicWindows:
    """The table `topic_windows`, in memory."""

    def __init__(self, table: pa.Table) -> None:
        rows = list(zip(*table.to_pydict().values(), strict=True))
        self._shares = {(width, x, y): shared / total for x, y, width, shared, total in rows}
        self.known = {x for x, y, _, shared, _ in rows if x == y and shared}

    def coherence(self, measure: str, topic: Sequence[str]) -> float | None:
        """Of the words that the corpus has, if there are two."""
        words, width = [word for word in dict.fromkeys(topic) if word in self.known], WIDTHS[measure]
        if len(words) < 2:
            return None
        return FORMULAS[measure](np.array([[self._shares[width, min(x, y), max(x, y)] for y in words] for x in words]))
