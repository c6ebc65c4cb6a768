"""The cells of tagged files. Python sees each different cell once, never each token."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

from cooc.corpus.records import whole_records
from cooc.corpus.source import Source
from cooc.errors import CoocError
from cooc.kernels.arrays import Array, padded
from cooc.kernels.cells import cells_in_column, find_cells
from cooc.kernels.chunk import renumber
from cooc.kernels.vocabulary import Vocabulary

_MOST_CELLS = 1_000_000
_CHUNKS_AT_ONCE = 3  # a chunk of many columns holds too few tokens to pay for the calls that it takes

Cells = tuple[Array, Array, Array]  # a text, and where each cell starts and ends in it


class Lines:
    """Whole lines, and their tab-separated cells."""

    def __init__(self, records: bytes) -> None:
        self._records = records
        whole_lines = records if records.endswith(b"\n") else records + b"\n"
        self.text = padded(whole_lines)
        self._cell_starts, self._first_cells, bounds = find_cells(self.text, len(whole_lines))
        self.starts, self.ends = bounds[:-1], bounds[1:] - 1
        self.widths = np.diff(self._first_cells)
        self.first_bytes = self.text.take(self.starts)

    def __getitem__(self, line: int | np.integer) -> bytes:
        return self._records[self.starts[line] : self.ends[line]]

    def cells(self, lines: Array, column: int) -> Cells:
        """Returns one cell of each of these lines, which must have that column."""
        return self.text, *cells_in_column(self._cell_starts, self._first_cells, lines, column)

    def whole(self, lines: Array) -> Cells:
        """Returns each of these lines as one cell."""
        return self.text, self.starts[lines], self.ends[lines]


def lines_of(chunks: Iterator[bytes], boundary: re.Pattern[bytes], source: Source) -> Iterator[Lines]:
    """Yields a file's lines, many at a time, cut only at the `boundary`."""
    several = iter(lambda: list(islice(chunks, _CHUNKS_AT_ONCE)), [])
    return map(Lines, whole_records(map(b"".join, several), boundary, source))


class Memo:
    """A function from a cell to a number, which is worked out once for each different cell."""

    def __init__(self, of_new_cells: Callable[[pa.Array], Array]) -> None:
        self._of_new_cells = of_new_cells
        self._cells = Vocabulary()
        self._numbers: Array = np.empty(0, np.int32)

    @classmethod
    def of_each(cls, of_cell: Callable[[str], int]) -> "Memo":
        return cls(lambda cells: np.array(list(map(of_cell, decoded(cells))), np.int32))

    def forget(self) -> None:
        self._cells = Vocabulary()

    def __call__(self, cells: Cells) -> Array:
        if len(self._cells) > _MOST_CELLS:
            self.forget()
        known = len(self._cells)
        ids = self._cells.add_stretches(*cells)
        if len(self._cells) > len(self._numbers):
            self._numbers = np.pad(self._numbers, (0, len(self._cells)))
        if len(self._cells) > known:
            self._numbers[known : len(self._cells)] = self._of_new_cells(
                self._cells.words()[known:].view(pa.large_binary())
            )
        return renumber(ids, self._numbers)


def decoded(cells: pa.Array) -> list[str]:
    """Returns the cells as Python's strings, from which `encoded` gives even invalid bytes back."""
    return [cell.decode(errors="surrogateescape") for cell in cells.to_numpy(zero_copy_only=False)]


def encoded(cells: Iterable[str]) -> pa.Array:
    return pa.array([cell.encode(errors="surrogateescape") for cell in cells], pa.large_binary())


def other_columns(source: Source) -> CoocError:
    return CoocError(f"{source.name} declares other columns half-way. Split it there.")
