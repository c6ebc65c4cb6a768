"""The files that `cooc export` writes."""

import io

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from scipy import sparse

from cooc.kernels.arrays import Array
from cooc.store.stored import Stored

VOCABULARY, MATRIX, EMBEDDINGS = "vocabulary.txt", "matrix.npz", "embeddings.txt"


def vector_files(words: list[str], vectors: sparse.csr_array | Array) -> dict[str, bytes]:
    """A sparse matrix for SciPy, or dense rows in word2vec's text format. Line i of the vocabulary is row i."""
    stream = io.BytesIO()
    if isinstance(vectors, np.ndarray):
        stream.write(f"{len(words)} {vectors.shape[1]}\n".encode())
        for word, row in zip(words, vectors, strict=True):
            stream.write(f"{word} {' '.join(pc.cast(pa.array(row), pa.string()).to_pylist())}\n".encode())
    else:
        sparse.save_npz(stream, vectors, compressed=False)
    vocabulary = "".join(f"{word}\n" for word in words).encode()
    return {VOCABULARY: vocabulary, EMBEDDINGS if isinstance(vectors, np.ndarray) else MATRIX: stream.getvalue()}


def read_vectors(export: Stored) -> tuple[list[str], sparse.csr_array | Array]:
    words = export.parts[VOCABULARY][0].read_bytes().decode().split("\n")[:-1]
    if export.has(MATRIX):
        return words, sparse.load_npz(io.BytesIO(export.parts[MATRIX][0].read_bytes()))
    rows = pyarrow.csv.read_csv(
        pa.BufferReader(export.parts[EMBEDDINGS][0].read_bytes()),
        pyarrow.csv.ReadOptions(skip_rows=1, autogenerate_column_names=True, block_size=16 << 20),
        pyarrow.csv.ParseOptions(delimiter=" ", quote_char=False),
        pyarrow.csv.ConvertOptions(column_types={"f0": pa.string()}),
    )
    return words, np.column_stack([column.to_numpy().astype(np.float32) for column in rows.columns[1:]])
