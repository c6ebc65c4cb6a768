"""The export job, which runs in this process."""

from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pyarrow as pa
from scipy import sparse

from cooc.counting.stored import StoredCounts, open_counts
from cooc.engine.runtime import PathLike, Runtime
from cooc.kernels.arrays import Array
from cooc.measures.catalog import CONTEXT_MEASURES, uses_windows
from cooc.scoring.lexicon import Lexicon
from cooc.store.output import Output
from cooc.store.stored import Stored
from cooc.vectors.files import vector_files
from cooc.vectors.matrix import sparse_matrix, stored_entries, words_by_frequency
from cooc.vectors.settings import ContextSettings
from cooc.vectors.space import ContextSpace


def export(
    runtime: Runtime,
    path: PathLike,
    out: PathLike,
    measure: str,
    span: int | None,
    delta: float,
    settings: ContextSettings,
    overwrite: bool,
) -> Stored:
    counts = open_counts(runtime.locate(path), runtime.notify)
    span = counts.choose_span(span)
    if measure in CONTEXT_MEASURES:
        counts.require_all_pairs(measure)
    else:
        counts.require_inputs_of(measure)
    output = Output(runtime.locate(out), "export", overwrite, [counts.folder], runtime.notify)
    words = words_by_frequency(counts)
    if measure == "svd_cosine":
        words = words[: settings.context_words]
    with runtime.step(f"Working out {measure}"):
        if measure in CONTEXT_MEASURES:
            vectors = ContextSpace(counts, span, settings).vectors(measure, np.arange(len(words)))
        else:
            vectors = _measure_matrix(counts, words, measure, span, delta)
    content = {"measure": measure, "span": span, "delta": delta, "shape": vectors.shape, **asdict(settings)}
    inherited = {"totals": counts.totals, "settings": counts.manifest["settings"], "token_rules": counts.token_rules}
    with output.draft() as draft, runtime.step("Writing the files"):
        draft.files |= vector_files(words.to_pylist(), vectors)
        return draft.finish(content | inherited)


def _measure_matrix(counts: StoredCounts, words: pa.Array, name: str, span: int, delta: float) -> sparse.csr_array:
    """x is in the rows. Pairs that never met, and the diagonal, have no entry."""
    lexicon, layer = Lexicon(counts), None if uses_windows(name) else span
    row_of = np.argsort(lexicon.vocabulary.find(words)).astype(np.int32)

    def entries() -> Iterator[tuple[Array, Array, Array]]:
        for first, second, shared, documents in stored_entries(counts, layer, lexicon.vocabulary):
            pair_counts = {"w_xy": shared} if layer is None else {"f_xy": shared, "d_xy": documents}
            for x, y in ((first, second), (second, first)):
                yield row_of[x], row_of[y], lexicon.rows(x, y, pair_counts).measure(name, delta)

    return sparse_matrix(entries(), (len(words), len(words)), np.float64)
