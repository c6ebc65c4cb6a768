"""Vectors are worked out once, and kept in the user's cache. The counts themselves are never touched."""

import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from cooc.counts.stored import StoredCounts
from cooc.errors import Notify
from cooc.measures.catalog import FROM_POSITIONS
from cooc.store.manifest import fingerprint_of
from cooc.vectors import cache
from cooc.vectors.checked import DamagedError
from cooc.vectors.saved import SavedSpace, arrays_of
from cooc.vectors.settings import ContextSettings
from cooc.vectors.space import Space


def vectors_of(
    counts: StoredCounts,
    measure: str,
    span: int | None,
    settings: ContextSettings,
    notify: Notify = lambda _: None,
    needed: Collection[str] | None = None,
) -> Space:
    """Returns the vectors behind a measure, from the cache if they are there.

    With `needed`, other words may be left out where that saves more than keeping them would.
    """
    kept = kept_vectors(counts, measure, span, settings, notify)
    if kept:
        return kept
    if needed is not None and measure == "ppmi_cosine":
        return _from_spans(counts, measure, span, settings, needed)
    return _work_out_and_keep(counts, measure, span, settings, notify)


def kept_vectors(
    counts: StoredCounts, measure: str, span: int | None, settings: ContextSettings, notify: Notify = lambda _: None
) -> Space | None:
    """Returns the vectors in the cache, or None. Should a row prove damaged later, they are worked out again."""
    folder = _folder(counts, measure, span, settings)
    work_out = partial(_work_out_and_keep, counts, measure, span, settings, notify)
    try:
        space = SavedSpace(folder, measure == "relatedness", work_out)
    except DamagedError:
        return None
    with suppress(OSError):
        os.utime(folder)  # the cache drops what has been unused for longest
    return space


def _work_out_and_keep(
    counts: StoredCounts, measure: str, span: int | None, settings: ContextSettings, notify: Notify
) -> Space:
    if measure in FROM_POSITIONS:
        from cooc.vectors.embedding import embedded

        space = embedded(counts, settings)
    else:
        space = _from_spans(counts, measure, span, settings, needed=None)
    folder = _folder(counts, measure, span, settings)
    try:
        cache.keep(folder, arrays_of(space))
    except OSError as error:
        notify(f"The vectors cannot be kept in {folder.parent} ({error.strerror}). Set COOC_CACHE to another folder.")
    return space if measure == "relatedness" else replace(space, direct=None)


def _from_spans(
    counts: StoredCounts, measure: str, span: int | None, settings: ContextSettings, needed: Collection[str] | None
) -> Space:
    """Returns the PPMI or SVD vectors of the needed words, or of all words."""
    from cooc.vectors.ppmi import ContextSpace

    contexts = ContextSpace(counts, span, settings)
    words = contexts.words.to_pylist()
    rows = np.flatnonzero([needed is None or word in needed for word in words])
    return Space.of([words[row] for row in rows], contexts.vectors(measure, rows))


def _folder(counts: StoredCounts, measure: str, span: int | None, settings: ContextSettings) -> Path:
    chosen = None if counts.chosen is None else counts.chosen.tolist()
    # The measures from the positions share their vectors, which have no span.
    recipe = FROM_POSITIONS if measure in FROM_POSITIONS else (measure, span)
    ingredients = [counts.manifest["id"], chosen, recipe, settings.dimensions, settings.context_words]
    return cache.folder_for(fingerprint_of(ingredients))
