"""Cuts long documents, for spans and document counts. Look-ups use this too, so it needs no compiler."""

import numpy as np

from cooc.kernels.arrays import Array, offsets_of


def cut_documents(bounds: Array, max_tokens: int | None) -> Array:
    """Returns the documents' bounds after cutting every `max_tokens` tokens."""
    if max_tokens is None:
        return bounds
    counts = (np.diff(bounds).astype(np.int64) + max_tokens - 1) // max_tokens
    within = np.arange(counts.sum()) - np.repeat(offsets_of(counts)[:-1], counts)
    return np.append(np.repeat(bounds[:-1], counts) + within * max_tokens, bounds[-1])
