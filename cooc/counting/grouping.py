"""Counting by group. The first pass labels each document, and later passes count the kept chunks again."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cooc.corpus.fields import Value, text_of
from cooc.counting.focus import Focus
from cooc.counting.settings import GROUP_COLUMNS, CountSettings
from cooc.counting.words import WORDS
from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.errors import CoocError
from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk
from cooc.kernels.layout import WordEncoder
from cooc.kernels.positions import count_words
from cooc.kernels.subjects import Subjects, groups_in, labelled, words_in
from cooc.kernels.vocabulary import Vocabulary, hashes_of
from cooc.kernels.windows import Windows
from cooc.limits import MAX_GROUPS
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS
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
            f"--group-by makes more than {MAX_GROUPS:,} groups, which is the limit: {name!r} has at least {values:,} "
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


def group_word_blocks(focus: Focus, settings: CountSettings, buckets: int, chunks: Iterator[Chunk]) -> Iterator[Block]:
    for chunk in chunks:
        subjects = Subjects.of(chunk.tokens, len(chunk.words), chunk.documents, focus.groups_of(chunk))
        assert subjects.groups is not None
        f, d = count_words(subjects.tokens, chunk.pieces(settings.max_doc_tokens), len(subjects.words))
        w = np.zeros_like(f)
        if settings.windows:
            in_groups = replace(chunk, tokens=subjects.tokens, words=chunk.words.take(subjects.words))
            w = Windows(in_groups, *settings.windows).word_counts
        counts = np.column_stack([subjects.groups, f, d, w]).astype(np.int32)
        yield from group_blocks_by_word(chunk.words, subjects.words, counts, buckets)


def group_blocks_by_word(words: pa.Array, ids: Array, counts: Array, buckets: int) -> Iterator[Block]:
    """`counts` has a row of group, f, d and w for each of the `ids`."""
    for bucket, rows in split_by_bucket(np.arange(len(ids)), (hashes_of(words) % buckets)[ids]):
        used, places = np.unique(ids[rows], return_inverse=True)
        yield Block(WORDS, bucket, (words.take(used), places.astype(np.int32), counts[rows]))


def group_word_rows(has_windows: bool, received: Iterator[tuple[pa.Array, Array, Array]]) -> Batches:
    """The most frequent words come first, and all of a word's rows lie in one row group."""
    vocabulary, keys, counts = Vocabulary(), [np.empty(0, np.int64)], [np.empty((0, 3), np.int32)]
    for words, places, rows in received:
        keys.append(labelled(vocabulary.add(words)[places], groups=rows[:, 0]))
        counts.append(rows[:, 1:])
    distinct, places = np.unique(np.concatenate(keys), return_inverse=True)
    f, d, w = (np.bincount(places, column).astype(np.int64) for column in np.concatenate(counts).T)
    ids = words_in(distinct)
    in_corpus = np.bincount(ids, f).astype(np.int64)
    order = np.argsort(-in_corpus[ids], kind="stable")
    starts = offsets_of(np.bincount(ids)[np.argsort(-in_corpus, kind="stable")])
    cuts = starts[np.searchsorted(starts, np.arange(ROW_GROUP_ROWS, len(order), ROW_GROUP_ROWS))]
    encoder, names = WordEncoder(vocabulary.words()), SCHEMAS["group_words"].names
    for rows in filter(len, np.split(order, cuts)):
        windows = w[rows] if has_windows else pa.nulls(len(rows), pa.int64())
        columns = [
            encoder.encode(ids[rows]),
            f[rows],
            d[rows],
            windows,
            in_corpus[ids[rows]],
            groups_in(distinct[rows]),
        ]
        yield pa.record_batch(columns, names=names)
