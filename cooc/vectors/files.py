"""Vectors and matrices as the files of an export. Line i of the vocabulary is row i."""

import io
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from scipy import sparse

from cooc.store.buffers import Array
from cooc.store.draft import Draft
from cooc.store.stored import Stored
from cooc.text.terms import PHRASE_JOINT
from cooc.vectors.space import Space

VOCABULARY = "vocabulary.txt"
MATRIX = "matrix.npz"
EMBEDDINGS = "embeddings.txt"
_ROWS_AT_ONCE = 2000


def write_vectors(draft: Draft, words: list[str], *matrices: sparse.csr_array | Array | None) -> None:
    """Writes the vocabulary, a sparse matrix in SciPy's format, and a dense one in word2vec's text format."""
    draft.files[VOCABULARY] = "".join(f"{word}\n" for word in words).encode()
    for matrix in matrices:
        if isinstance(matrix, np.ndarray):
            draft.stream_file(EMBEDDINGS, _word2vec_text(words, matrix))
        elif matrix is not None:
            stream = io.BytesIO()
            sparse.save_npz(stream, matrix, compressed=False)
            draft.stream_file(MATRIX, [stream.getbuffer()])


def without_spaces(word: str) -> str:
    """Returns a word as it is spelled in the formats in which a space would end it."""
    return word.replace(" ", PHRASE_JOINT)


def _word2vec_text(words: list[str], vectors: Array) -> Iterator[bytes]:
    yield f"{len(words)} {vectors.shape[1]}\n".encode()
    for first in range(0, len(words), _ROWS_AT_ONCE):
        rows = np.ascontiguousarray(vectors[first : first + _ROWS_AT_ONCE])
        row_starts = np.arange(len(rows) + 1) * rows.shape[1]
        numbers = pa.ListArray.from_arrays(row_starts, pc.cast(rows.ravel(), pa.string()))
        lines = zip(words[first : first + _ROWS_AT_ONCE], pc.binary_join(numbers, " ").to_pylist(), strict=True)
        yield "".join(f"{without_spaces(word)} {line}\n" for word, line in lines).encode()


def read_vectors(export: Stored) -> Space:
    """Returns the space that `write_vectors` wrote. Beside embeddings, a sparse matrix is their direct part."""
    words = export.parts[VOCABULARY][0].read_bytes().decode().split("\n")[:-1]
    matrix = sparse.load_npz(io.BytesIO(export.parts[MATRIX][0].read_bytes())) if export.has(MATRIX) else None
    if not export.has(EMBEDDINGS):
        return Space.of(words, matrix)
    rows = pyarrow.csv.read_csv(
        pa.BufferReader(export.parts[EMBEDDINGS][0].read_bytes()),
        pyarrow.csv.ReadOptions(skip_rows=1, autogenerate_column_names=True, block_size=16 << 20),
        pyarrow.csv.ParseOptions(delimiter=" ", quote_char=False),
        pyarrow.csv.ConvertOptions(column_types={"f0": pa.string()}),
    )
    embeddings = np.column_stack([column.to_numpy().astype(np.float32) for column in rows.columns[1:]])
    return Space.of(words, embeddings, matrix)
