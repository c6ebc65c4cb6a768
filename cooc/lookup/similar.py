"""A word's nearest neighbours. Unlike the other look-ups, this holds a matrix in memory."""

from difflib import get_close_matches
from typing import Any

import numpy as np

from cooc.counting.stored import StoredCounts, open_counts
from cooc.engine.runtime import PathLike, Runtime
from cooc.errors import CoocError
from cooc.lookup.collocates import require_paired
from cooc.lookup.words import term_of
from cooc.measures.catalog import CONTEXT_MEASURES
from cooc.store.manifest import peek_manifest
from cooc.store.output import open_output
from cooc.vectors.files import read_vectors
from cooc.vectors.settings import ContextSettings
from cooc.vectors.space import ContextSpace, unit_rows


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
        exported = StoredCounts.of(open_output(folder, "export", runtime.notify))
        held, held_span, word = exported.manifest["measure"], exported.manifest["span"], term_of(exported, entry)
        if held not in CONTEXT_MEASURES or measure not in (None, held) or span not in (None, held_span):
            raise CoocError(f"{folder} holds {held} at span {held_span}. Give the counts, or a matching export.")
        measure, (words, vectors) = held, read_vectors(exported)
        if word not in words:
            near = ", ".join(get_close_matches(word, words, n=5)) or "none"
            raise CoocError(f"{word!r} has no vector in {folder}. Near spellings: {near}.")
    else:
        counts, measure = open_counts(folder, runtime.notify), measure or "ppmi_cosine"
        counts.require_all_pairs(measure)
        word, span = term_of(counts, entry), counts.choose_span(span)
        require_paired(counts, word)
        with runtime.step(f"Working out {measure}"):
            space = ContextSpace(counts, span, settings)
            ids = np.union1d(np.arange(min(len(space.words), settings.context_words)), space.words.index(word).as_py())
            words, vectors = space.words.take(ids).to_pylist(), space.vectors(measure, ids)
    units, own = unit_rows(vectors), words.index(word)
    similarities = units @ (units[own] if isinstance(units, np.ndarray) else units[[own]].toarray()[0])
    best_first = np.argsort(-similarities[: settings.context_words], kind="stable")
    nearest = best_first[best_first != own][:limit]
    return [{"x": word, "y": words[at], str(measure): float(similarities[at])} for at in nearest]
