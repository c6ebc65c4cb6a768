"""The groups that the first pass meets: each document's group, and each group's totals."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cooc.corpus.field_names import FieldName
from cooc.corpus.fields import Value
from cooc.counts.settings import GROUP_COLUMNS
from cooc.errors import CoocError
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.windows import Windows
from cooc.limits import MAX_GROUPS
from cooc.text.documents import Documents

GroupValues = tuple[Value, ...]  # a group's value in each field


class GroupNumbering:
    """Numbers the groups in the order in which one task meets them."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._numbers: dict[GroupValues, int] = {}

    def renumbered(self, corpus: Iterable[Documents]) -> Iterator[Documents]:
        """Yields the documents, with numbers for their groups that hold throughout the task."""
        for documents in corpus:
            if documents.groups is not None:
                own = [self._numbers.setdefault(values, len(self._numbers)) for values in documents.group_values]
                require_few_groups(self._names, self._numbers)
                documents = documents._replace(groups=np.array(own, np.int32)[documents.groups])
            yield documents

    def with_values(self, chunk: Chunk) -> Chunk:
        """Returns the chunk, with the field values that its groups' numbers stand for."""
        return replace(chunk, group_values=tuple(self._numbers))


def require_few_groups(names: Sequence[str], groups: Collection[GroupValues]) -> None:
    """Refuses too many groups, and names the field that has the most values."""
    if len(groups) <= MAX_GROUPS:
        return
    values_per_field = [len(set(column)) for column in zip(*groups, strict=True)]
    most_values, name = max(zip(values_per_field, names, strict=True))
    raise CoocError(
        f"`group_by` makes more than {MAX_GROUPS:,} groups, which is the limit: {name!r} has at least {most_values:,} "
        f"values. Group by a coarser field, such as {FieldName.of(name).path}:month for a date."
    )


def group_totals(chunk: Chunk, max_doc_tokens: int | None, windows: Windows | None) -> dict[GroupValues, Array]:
    """Returns the tokens, documents and windows of each group in the chunk."""
    assert chunk.groups is not None
    tokens = np.diff(chunk.documents)
    longest = max_doc_tokens or tokens.max()
    cut_documents = (tokens + longest - 1) // longest
    own_windows = windows.in_documents if windows else np.zeros_like(tokens)
    totals = np.zeros((len(chunk.group_values), 3), np.int64)
    np.add.at(totals, chunk.groups, np.column_stack([tokens, cut_documents, own_windows]))
    return {chunk.group_values[group]: totals[group] for group in np.flatnonzero(totals[:, 0])}


def numbered(groups: Iterable[GroupValues]) -> dict[GroupValues, int]:
    """Returns each group's id. Ids follow the order of the values' text, with missing values last."""
    ordered = sorted(groups, key=lambda values: [(value is None, value) for value in values])
    return {values: number for number, values in enumerate(ordered)}


def group_table(names: Sequence[str], totals: Mapping[GroupValues, Array]) -> pa.Table:
    """Returns the table of groups: each one's id, its totals and its field values."""
    groups = list(numbered(totals))
    tokens, documents, windows = np.array([totals[values] for values in groups], np.int64).reshape(-1, 3).T
    numbers = [np.arange(len(groups)), tokens, documents, pa.array(windows, mask=windows == 0)]
    fields = [pa.array([values[at] for values in groups], pa.string()) for at in range(len(names))]
    return pa.table([*numbers, *fields], names=[*GROUP_COLUMNS, *names])
