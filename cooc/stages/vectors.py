"""Nearest neighbours and exports, in this process."""

from dataclasses import asdict
from difflib import get_close_matches
from typing import Any

import numpy as np
import pyarrow as pa

from cooc.context.files import read_vectors, write_vectors
from cooc.context.matrix import numbered, paired_vocabulary, stored_runs
from cooc.context.measure_matrix import measure_matrix
from cooc.context.vectors import ContextSpace, unit_rows
from cooc.errors import CoocError
from cooc.lookup.collocates import require_paired
from cooc.measures.catalog import CONTEXT_MEASURES
from cooc.runtime import PathLike, Runtime
from cooc.settings import ContextSettings
from cooc.stages.finished import Finished
from cooc.store.counts import StoredCounts
from cooc.store.manifest import peek_manifest, write_manifest
from cooc.store.output import Output, open_output


def export_stage(
    runtime: Runtime,
    path: PathLike,
    out: PathLike,
    measure: str,
    span: int | None,
    delta: float,
    settings: ContextSettings,
    overwrite: bool,
) -> Finished:
    counts, folder = runtime.open_counts(path), runtime.locate(out)
    span = counts.choose_span(span)
    if measure in CONTEXT_MEASURES:
        counts.require_all_pairs(measure)
    else:
        counts.require_inputs_of(measure)
    output = Output(folder, "export", overwrite, [counts.folder], runtime.notify)
    vocabulary = paired_vocabulary(counts)
    rows = min(len(vocabulary), settings.context_words) if measure == "svd_cosine" else len(vocabulary)
    with runtime.step(f"Working out {measure}"):
        if measure in CONTEXT_MEASURES:
            vectors = _space(counts, vocabulary, span, settings).vectors(measure, np.arange(rows))
        else:
            vectors = measure_matrix(counts, vocabulary, measure, span, delta)
    content = {"measure": measure, "span": span, "delta": delta, "shape": vectors.shape, **asdict(settings)}
    with output.staging() as staging, runtime.step("Writing the files"):
        write_vectors(staging, vocabulary["word"][:rows].to_pylist(), vectors)
        inherited = {key: counts.manifest[key] for key in ("totals", "settings")}
        return Finished(folder, write_manifest(staging, "export", content | inherited))


def nearest_words(
    runtime: Runtime,
    path: PathLike,
    entry: str,
    measure: str | None,
    span: int | None,
    limit: int,
    settings: ContextSettings,
) -> list[dict[str, Any]]:
    """From counts, or from an export of either context measure, which has the costly work done."""
    folder = runtime.locate(path)
    if (peek_manifest(folder) or {}).get("kind") == "export":
        manifest = open_output(folder, "export", runtime.notify)
        held, word = manifest["measure"], StoredCounts(folder, manifest).settings.spelling.term(entry)
        if held not in CONTEXT_MEASURES or measure not in (None, held) or span not in (None, manifest["span"]):
            raise CoocError(f"{folder} holds {held} at span {manifest['span']}. Give the counts, or a matching export.")
        measure, (words, vectors) = held, read_vectors(folder)
        if word not in words:
            near = ", ".join(get_close_matches(word, words, n=5)) or "none"
            raise CoocError(f"{word!r} has no vector in {folder}. Near spellings: {near}.")
    else:
        counts, measure = runtime.open_counts(path), measure or "ppmi_cosine"
        counts.require_all_pairs(measure)
        word, span = counts.settings.spelling.term(entry), counts.choose_span(span)
        require_paired(counts, word)
        vocabulary = paired_vocabulary(counts)
        ids = np.union1d(
            np.arange(min(len(vocabulary), settings.context_words)), vocabulary["word"].index(word).as_py()
        )
        with runtime.step(f"Working out {measure}"):
            vectors = _space(counts, vocabulary, span, settings).vectors(measure, ids)
        words = vocabulary["word"].take(ids).to_pylist()
    units, own = unit_rows(vectors), words.index(word)
    similarities = units @ (units[own] if isinstance(units, np.ndarray) else units[[own]].toarray()[0])
    nearest = [
        at for at in np.argsort(-similarities[: settings.context_words], kind="stable")[: limit + 1] if at != own
    ]
    return [{"x": word, "y": words[at], str(measure): float(similarities[at])} for at in nearest[:limit]]


def _space(counts: StoredCounts, vocabulary: pa.Table, span: int, settings: ContextSettings) -> ContextSpace:
    pairs = numbered(stored_runs(counts.folder / "span_pairs", "f_xy", span), vocabulary["word"].chunk(0))
    return ContextSpace(pairs, len(vocabulary), settings)
