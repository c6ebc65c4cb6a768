"""The word table of each group, counted from the chunks that the first pass kept."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from cooc.counts.paired import PairedVocabulary
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.jobs.count.context import CountContext
from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk
from cooc.kernels.layout import WordEncoder
from cooc.kernels.positions import count_words
from cooc.kernels.row_keys import RowKeys, composite_keys, groups_in, words_in
from cooc.kernels.vocabulary import Vocabulary, hashes_of
from cooc.kernels.windows import Windows
from cooc.scan.balance import MAX_BUCKETS
from cooc.scan.words import WORDS
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS

_TOKENS_PER_TASK = 40_000_000


def count_group_words(context: CountContext) -> None:
    """Writes group_words."""
    tasks = min(math.ceil(context.summary.totals["tokens"] / _TOKENS_PER_TASK), MAX_BUCKETS)
    count = partial(_group_word_blocks, context.paired, context.settings, tasks)
    add_up = partial(group_word_rows, has_windows=bool(context.settings.sliding_window))
    with context.runtime.step("Counting the words of each group"):
        context.chunks().send(count).shuffle(tasks).write(add_up, context.draft, "group_words")


def _group_word_blocks(
    paired: PairedVocabulary, settings: CountSettings, buckets: int, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    """Yields f, d and w of each word in each group, by counting each row key as if it were a word."""
    for chunk in chunks:
        row_keys = RowKeys.of(chunk.tokens, len(chunk.words), chunk.documents, paired.groups_of(chunk))
        assert row_keys.groups is not None
        f, d = count_words(row_keys.tokens, chunk.cut_documents(settings.max_doc_tokens), len(row_keys.words))
        if settings.sliding_window:
            keyed_chunk = replace(chunk, tokens=row_keys.tokens, words=chunk.words.take(row_keys.words))
            w = Windows(keyed_chunk, *settings.sliding_window).word_counts
        else:
            w = np.zeros_like(f)
        counts = np.column_stack([row_keys.groups, f, d, w]).astype(np.int32)
        yield from group_blocks_by_word(chunk.words, row_keys.words, counts, buckets)


def group_blocks_by_word(words: pa.Array, ids: Array, counts: Array, buckets: int) -> Iterator[Block]:
    """Sends all counts of a word to one bucket. `counts` has a row of group, f, d and w for each of the `ids`."""
    bucket_of_word = hashes_of(words) % buckets
    for bucket, rows in split_by_bucket(np.arange(len(ids)), bucket_of_word[ids]):
        used, places = np.unique(ids[rows], return_inverse=True)
        yield Block(WORDS, bucket, (words.take(used), places.astype(np.int32), counts[rows]))


def group_word_rows(received: Iterator[tuple[pa.Array, Array, Array]], has_windows: bool) -> Batches:
    """Adds up a bucket's blocks by word and group, and yields them as row groups."""
    vocabulary = Vocabulary()
    received_keys = [np.empty(0, np.int64)]
    received_counts = [np.empty((0, 3), np.int32)]
    for words, places, rows in received:
        received_keys.append(composite_keys(vocabulary.add(words)[places], groups=rows[:, 0]))
        received_counts.append(rows[:, 1:])
    keys, key_of_row = np.unique(np.concatenate(received_keys), return_inverse=True)
    f, d, w = (np.bincount(key_of_row, column).astype(np.int64) for column in np.concatenate(received_counts).T)
    ids = words_in(keys)
    f_corpus = np.bincount(ids, f).astype(np.int64)

    encoder = WordEncoder(vocabulary.words())
    for rows in _row_groups_by_frequency(ids, f_corpus):
        columns = [
            encoder.encode(ids[rows]),
            f[rows],
            d[rows],
            w[rows] if has_windows else pa.nulls(len(rows), pa.int64()),
            f_corpus[ids[rows]],
            groups_in(keys[rows]),
        ]
        yield pa.record_batch(columns, names=SCHEMAS["group_words"].names)


def _row_groups_by_frequency(ids: Array, f_corpus: Array) -> list[Array]:
    """Returns the rows of each row group. The most frequent words come first, and a word's rows stay together."""
    order = np.argsort(-f_corpus[ids], kind="stable")
    word_starts = offsets_of(np.bincount(ids)[np.argsort(-f_corpus, kind="stable")])
    even_cuts = np.arange(ROW_GROUP_ROWS, len(order), ROW_GROUP_ROWS)
    cuts = word_starts[np.searchsorted(word_starts, even_cuts)]
    return [rows for rows in np.split(order, cuts) if len(rows)]
