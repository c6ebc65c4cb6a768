"""The word table of each group, counted from the chunks that the first pass kept."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from cooc.counts.paired import PairedVocabulary
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk
from cooc.kernels.layout import WordEncoder
from cooc.kernels.positions import count_words
from cooc.kernels.row_keys import RowKeys, groups_in, labelled, words_in
from cooc.kernels.vocabulary import Vocabulary, hashes_of
from cooc.kernels.windows import Windows
from cooc.scan.words import WORDS
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS


def group_word_blocks(
    paired: PairedVocabulary, settings: CountSettings, buckets: int, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    for chunk in chunks:
        subjects = RowKeys.of(chunk.tokens, len(chunk.words), chunk.documents, paired.groups_of(chunk))
        assert subjects.groups is not None
        f, d = count_words(subjects.tokens, chunk.cut_documents(settings.max_doc_tokens), len(subjects.words))
        w = np.zeros_like(f)
        if settings.sliding_window:
            in_groups = replace(chunk, tokens=subjects.tokens, words=chunk.words.take(subjects.words))
            w = Windows(in_groups, *settings.sliding_window).word_counts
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
