"""A hash of each document's words, which is the same whatever file or format the document came from."""

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.jit import kernel
from cooc.kernels.vocabulary import hashes_of

_MIX = 0x2545F4914F6CDD1D
_NON_NEGATIVE = 0x7FFFFFFFFFFFFFFF


def document_hashes(chunk: Chunk) -> Array:
    """Returns 63 evenly spread bits for each document. Stored samples hold these, so they must never change."""
    hashes = np.empty(len(chunk.documents) - 1, np.int64)
    _hash_documents(chunk.tokens, chunk.documents, hashes_of(chunk.words), hashes)
    return hashes


@kernel
def _hash_documents(tokens: Array, documents: Array, word_hashes: Array, hashes: Array) -> None:
    for document in range(len(hashes)):
        state = _MIX
        for word in tokens[documents[document] : documents[document + 1]]:
            state = (state ^ (state >> 29) ^ word_hashes[np.uint32(word)]) * _MIX
        hashes[document] = ((state ^ (state >> 32)) * _MIX) & _NON_NEGATIVE
