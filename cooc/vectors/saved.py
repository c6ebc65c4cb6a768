"""A space as the arrays of a cache folder. What a question reads is checked first, and the rest is left unread."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cooc.store.buffers import Array
from cooc.vectors.checked import CheckedArray, DamagedError, open_arrays
from cooc.vectors.space import Space


def arrays_of(space: Space) -> dict[str, Array]:
    """Returns the arrays to save, by name."""
    arrays = {"words": np.frombuffer("\n".join(space.words).encode(), np.uint8), "lengths": space.lengths}
    for name, matrix in (("vectors", space.vectors), ("direct", space.direct)):
        if isinstance(matrix, np.ndarray):
            arrays[name] = matrix
        elif matrix is not None:
            for part in ("data", "indices", "indptr", "shape"):
                arrays[f"{name}-{part}"] = np.asarray(getattr(matrix, part))
    return arrays


class _DenseMatrix:
    def __init__(self, array: CheckedArray) -> None:
        self.values = array.values
        self.check_rows = array.check


class _SparseMatrix:
    def __init__(self, arrays: Mapping[str, CheckedArray], name: str) -> None:
        self._data = arrays[f"{name}-data"]
        self._indices = arrays[f"{name}-indices"]
        self._row_starts = arrays[f"{name}-indptr"].checked()
        self._shape = tuple(arrays[f"{name}-shape"].checked())

    @cached_property
    def values(self) -> Any:
        from scipy import sparse

        return sparse.csr_array((self._data.values, self._indices.values, self._row_starts), shape=self._shape)

    def check_rows(self, start: int, stop: int) -> None:
        for array in (self._data, self._indices):
            array.check(int(self._row_starts[start]), int(self._row_starts[stop]))


class SavedSpace(Space):
    """A space that is read from a folder. If what it reads turns out to be damaged, it calls `work_out` instead.

    Creating one raises DamagedError if the folder is absent, or its smaller files are damaged.
    """

    def __init__(self, folder: Path, with_direct: bool, work_out: Callable[[], Space]) -> None:
        arrays = open_arrays(folder)
        names = ["vectors", "direct"] if with_direct else ["vectors"]
        try:
            self._words = arrays["words"].checked().tobytes().decode().split("\n")
            self._lengths = arrays["lengths"].checked()
            self._matrices = [_matrix(arrays, name) for name in names]
        except KeyError as error:
            raise DamagedError(folder) from error
        self._work_out = work_out

    @property
    def words(self) -> list[str]:
        return self._words

    @property
    def vectors(self) -> Any:
        return self._whole.vectors

    @property
    def lengths(self) -> Array:
        return self._whole.lengths

    @property
    def direct(self) -> Any:
        return self._whole.direct

    def nearest(self, word: str, among: int, limit: int) -> list[tuple[str, float]]:
        own_row = self._words.index(word)
        space = self._sound_in((0, min(among, len(self._words))), (own_row, own_row + 1))
        return space.nearest(word, among, limit)

    @cached_property
    def _whole(self) -> Space:
        return self._sound_in((0, len(self._words)))

    @cached_property
    def _worked_out(self) -> Space:
        return self._work_out()

    def _sound_in(self, *row_ranges: tuple[int, int]) -> Space:
        """Returns a space of which at least these rows can be trusted."""
        try:
            for matrix in self._matrices:
                for start, stop in row_ranges:
                    matrix.check_rows(start, stop)
        except DamagedError:
            return self._worked_out
        vectors, *direct = (matrix.values for matrix in self._matrices)
        return Space(self._words, vectors, self._lengths, *direct)


def _matrix(arrays: Mapping[str, CheckedArray], name: str) -> _DenseMatrix | _SparseMatrix:
    return _DenseMatrix(arrays[name]) if name in arrays else _SparseMatrix(arrays, name)
