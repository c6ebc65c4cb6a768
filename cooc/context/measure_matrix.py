"""Any association measure of all counted pairs, as a sparse matrix with x in the rows."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from scipy import sparse

from cooc.context.matrix import numbered, sparse_matrix, stored_runs
from cooc.lookup.rows import Array
from cooc.measures.arrays import NUMPY, measure_array
from cooc.measures.catalog import MAXIMA, MEASURES, uses_windows
from cooc.measures.formulas import strength
from cooc.store.counts import StoredCounts
from cooc.store.tables import read_table


def measure_matrix(counts: StoredCounts, vocabulary: pa.Table, name: str, span: int, delta: float) -> sparse.csr_array:
    """Pairs that never met, and the diagonal, have no entry."""
    both, of_x, of_y = MEASURES[name].inputs[:3]
    table, at_span = ("window_pairs", None) if uses_windows(name) else ("span_pairs", span)
    words, singles = vocabulary["word"].chunk(0), vocabulary[both[0]].to_numpy()
    maxima = np.zeros(len(words))
    if MEASURES[name].inputs == MAXIMA:
        best = read_table(counts.folder / "window_maxima").to_pandas().set_index("word")
        strengths = strength(NUMPY, best["w_xt"], best["w_t"], counts.totals["windows"])
        maxima = strengths.reindex(words.to_pylist(), fill_value=0.0).to_numpy()

    def entries() -> Iterator[tuple[Array, Array, Array]]:
        for first, second, shared in numbered(stored_runs(counts.folder / table, both, at_span), words):
            for x, y in ((first, second), (second, first)):
                inputs = {both: shared, of_x: singles[x], of_y: singles[y], "max_x": maxima[x], "max_y": maxima[y]}
                yield x, y, measure_array(name, inputs | counts.totals | {"same_word": 0}, delta)

    return sparse_matrix(entries(), (len(words), len(words)), np.float64)
