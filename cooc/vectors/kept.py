"""Vectors are worked out once, and kept in the user's cache. The counts themselves are never touched."""

import os
import shutil
import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cooc.counts.stored import StoredCounts
from cooc.errors import Notify
from cooc.measures.catalog import FROM_POSITIONS
from cooc.store.manifest import fingerprint_of
from cooc.vectors.settings import ContextSettings
from cooc.vectors.space import Space

_MOST_KEPT = 6
_SPARSE_PARTS = ("data", "indices", "indptr")


def vectors_of(
    counts: StoredCounts,
    measure: str,
    span: int | None,
    settings: ContextSettings,
    notify: Notify = lambda _: None,
    needed: Collection[str] | None = None,
) -> Space:
    """With `needed`, other words may be left out where that saves more than keeping them would."""
    if space := kept_vectors(counts, measure, span, settings):
        return space
    if measure in FROM_POSITIONS:
        from cooc.vectors.embedding import embedded

        space = embedded(counts, settings)
    else:
        from cooc.vectors.ppmi import ContextSpace

        contexts = ContextSpace(counts, span, settings)
        words, is_partial = contexts.words.to_pylist(), needed is not None and measure == "ppmi_cosine"
        rows = np.flatnonzero([not is_partial or word in (needed or ()) for word in words])
        space = Space.of([words[row] for row in rows], contexts.vectors(measure, rows))
        if is_partial:
            return space
    _keep(_folder(counts, measure, span, settings), space, notify)
    return space if measure == "relatedness" else replace(space, direct=None)


def kept_vectors(counts: StoredCounts, measure: str, span: int | None, settings: ContextSettings) -> Space | None:
    folder = _folder(counts, measure, span, settings)
    try:
        words = np.load(folder / "words.npy").tobytes().decode().split("\n")
        matrices = {name: _load(folder, name) for name in ("vectors", "direct")[: 1 + (measure == "relatedness")]}
        space = Space(words, lengths=np.load(folder / "lengths.npy"), **matrices)
    except (OSError, ValueError, EOFError):
        return None
    with suppress(OSError):
        os.utime(folder)
    return space


def _folder(counts: StoredCounts, measure: str, span: int | None, settings: ContextSettings) -> Path:
    cache = os.environ.get("COOC_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "cooc")
    chosen = None if counts.chosen is None else counts.chosen.tolist()
    recipe = FROM_POSITIONS if measure in FROM_POSITIONS else (measure, span)  # those two share their vectors
    return Path(
        os.path.expanduser(cache),
        "vectors",
        fingerprint_of([counts.manifest["id"], chosen, recipe, settings.dimensions, settings.context_words])[:24],
    )


def _load(folder: Path, name: str) -> Any:
    if (folder / f"{name}.npy").exists():
        return np.load(folder / f"{name}.npy", mmap_mode="r")
    from scipy import sparse

    parts = tuple(np.load(folder / f"{name}-{part}.npy", mmap_mode="r") for part in _SPARSE_PARTS)
    return sparse.csr_array(parts, shape=tuple(np.load(folder / f"{name}-shape.npy")))


def _keep(folder: Path, space: Space, notify: Notify) -> None:
    """The folder appears whole or not at all. Those unused for longest make room."""
    arrays = {"words": np.frombuffer("\n".join(space.words).encode(), np.uint8), "lengths": space.lengths}
    for name, matrix in (("vectors", space.vectors), ("direct", space.direct)):
        if isinstance(matrix, np.ndarray):
            arrays[name] = matrix
        elif matrix is not None:
            arrays |= {f"{name}-{part}": getattr(matrix, part) for part in (*_SPARSE_PARTS, "shape")}
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        for stale in [folder, *sorted(folder.parent.iterdir(), key=os.path.getmtime)[: 1 - _MOST_KEPT]]:
            shutil.rmtree(stale, ignore_errors=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as unfinished:
            (written := Path(unfinished, "space")).mkdir()
            for name, array in arrays.items():
                np.save(written / name, array)
            written.rename(folder)
    except OSError as error:
        notify(f"The vectors cannot be kept in {folder.parent} ({error.strerror}). Set COOC_CACHE to another folder.")
