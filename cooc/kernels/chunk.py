"""A stretch of the corpus as integer ids: what the tokenizer makes and every counter reads."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.cutting import cut_documents
from cooc.kernels.jit import kernel

Attributes = dict[str, pa.DictionaryArray]  # each token's form, lemma or tag; "" where its file has none


class Written(NamedTuple):
    """How a chunk's tokens stand in their text."""

    texts: pa.Array  # a document a row, in valid UTF-8
    origins: pa.Table  # likewise
    starts: Array  # of each token, in bytes from the start of its document
    ends: Array  # the words of a contraction share its start and its end
    attributes: Attributes


@dataclass(frozen=True)
class Chunk:
    """Whole documents, none of them empty. Each kind of bound ends with the number of tokens."""

    words: pa.Array  # may hold words that no token uses
    tokens: Array  # int32 indexes into `words`
    documents: Array  # the position at which each document starts
    sentences: Array  # likewise; a document is one sentence where sentences were not asked for
    groups: Array | None = None  # for each document, an index into `group_values`
    group_values: tuple[Any, ...] = ()  # the field values that make each group
    written: Written | None = None  # where the text is kept

    def cut_documents(self, max_tokens: int | None) -> Array:
        """Document bounds after cutting every `max_tokens` tokens."""
        return cut_documents(self.documents, max_tokens)


def join_bounds(parts: list[Array]) -> Array:
    """The bounds of several consecutive stretches of tokens, as bounds in their concatenation."""
    shifts = offsets_of(np.array([bounds[-1] for bounds in parts]))
    shifted = [bounds[:-1] + shift for bounds, shift in zip(parts, shifts, strict=False)]
    return np.concatenate([*shifted, shifts[-1:]])


def renumber(tokens: Array, new_ids: Array, in_place: bool = False) -> Array:
    """new_ids[tokens], in the type of `tokens`. No token may be negative."""
    renumbered = tokens if in_place else np.empty_like(tokens)
    _gather(new_ids, tokens, renumbered)
    return renumbered


def gathered(values: Array, places: Array) -> Array:
    """values[places], in half the time that NumPy takes. No place may be negative."""
    found = np.empty(len(places), values.dtype)
    _gather(values, places, found)
    return found


def join_renumbered(stretches: list[tuple[Array, Array]]) -> Array:
    """Several stretches of tokens one after another, each renumbered by the new ids that come with it."""
    offsets = offsets_of(np.array([len(tokens) for tokens, _ in stretches]))
    joined = np.empty(offsets[-1], np.int32)
    for (tokens, new_ids), first, end in zip(stretches, offsets, offsets[1:], strict=False):
        _gather(new_ids, tokens, joined[first:end])
    return joined


@kernel
def _gather(values: Array, places: Array, found: Array) -> None:
    for at, place in enumerate(places):
        found[at] = values[np.uint32(place)]
