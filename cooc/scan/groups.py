"""The groups that the first pass meets: each document's label, and each group's totals."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cooc.corpus.fields import Value, text_of
from cooc.counts.settings import GROUP_COLUMNS
from cooc.errors import CoocError
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.windows import Windows
from cooc.limits import MAX_GROUPS
from cooc.text.documents import Documents

Label = tuple[Value, ...]  # a group's value in each field


class Labeller:
    """Numbers the groups that one task meets."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._numbers: dict[Label, int] = {}
        self.seen: set[str] = set()  # the fields that some document has

    def labelled(self, corpus: Iterable[Documents]) -> Iterator[Documents]:
        for documents in corpus:
            groups, previous, number = [], None, 0
            for fields in documents.fields or ():
                if fields is not previous:  # a file's documents share one mapping
                    self.seen.update(name for name in self._names if name in fields)
                    label = tuple(text_of(fields.get(name)) for name in self._names)
                    previous, number = fields, self._numbers.setdefault(label, len(self._numbers))
                groups.append(number)
            require_few_groups(self._names, self._numbers)
            yield documents._replace(groups=np.array(groups, np.int32))

    def with_labels(self, chunk: Chunk) -> Chunk:
        return replace(chunk, labels=tuple(self._numbers))


def require_few_groups(names: Sequence[str], labels: Mapping[Label, object]) -> None:
    if len(labels) > MAX_GROUPS:
        values, name = max(
            (len(set(column)), name) for column, name in zip(zip(*labels, strict=True), names, strict=True)
        )
        raise CoocError(
            f"`group_by` makes more than {MAX_GROUPS:,} groups, which is the limit: {name!r} has at least {values:,} "
            "values. Group by a coarser field, such as a month for a date."
        )


def group_totals(chunk: Chunk, max_doc_tokens: int | None, windows: Windows | None) -> dict[Label, Array]:
    """The tokens, documents and windows of each group in the chunk."""
    assert chunk.groups is not None
    lengths = np.diff(chunk.documents)
    pieces = -(-lengths // (max_doc_tokens or lengths.max()))
    totals = np.zeros((len(chunk.labels), 3), np.int64)
    np.add.at(totals, chunk.groups, np.column_stack([lengths, pieces, windows.in_documents if windows else 0 * pieces]))
    return {chunk.labels[group]: totals[group] for group in np.flatnonzero(totals[:, 0])}


def numbered(labels: Iterable[Label]) -> dict[Label, int]:
    """In the order of their text, with missing values last."""
    ordered = sorted(labels, key=lambda label: [(value is None, value) for value in label])
    return {label: number for number, label in enumerate(ordered)}


def group_table(names: Sequence[str], totals: Mapping[Label, Array]) -> pa.Table:
    labels = list(numbered(totals))
    tokens, documents, windows = np.array([totals[label] for label in labels]).T
    numbers = [np.arange(len(labels)), tokens, documents, pa.array(windows, mask=windows == 0)]
    values = [pa.array(column, pa.string()) for column in zip(*labels, strict=True)]
    return pa.table([*numbers, *values], names=[*GROUP_COLUMNS, *names])
