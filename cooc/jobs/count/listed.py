"""The span tables of the listed scope, for the whole corpus and for each group."""

import math
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from cooc.counts.paired import PairedVocabulary, PairRows
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.jobs.count.group_words import group_blocks_by_word
from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk
from cooc.kernels.row_keys import labelled
from cooc.kernels.rows import Entries
from cooc.scan.listed import LISTED, PAIRS_PER_BUCKET, counter_for


def tasks_for(paired: PairedVocabulary) -> int:
    assert paired.pairs is not None
    return max(1, math.ceil(len(paired.pairs) / PAIRS_PER_BUCKET))


def listed_rows(paired: PairedVocabulary, spans: tuple[int, ...], received: Iterator[tuple[int, Array]]) -> Batches:
    assert paired.pairs is not None
    sums: dict[int, Array] = {}
    for first, counts in received:
        sums[first] = sums.get(first, 0) + counts
    table = PairRows(paired.words, "span_pairs")
    for first, counts in sorted(sums.items()):
        for index, span in enumerate(spans):
            met = np.flatnonzero(counts[:, index, 0])
            x, y = paired.pairs[first + met].T.astype(np.int32, order="C")
            yield from table.groups(Entries(x, y, counts[met, index, 0], counts[met, index, 1]), span)


def group_listed_blocks(paired: PairedVocabulary, settings: CountSettings, chunks: Iterator[Chunk]) -> Iterator[Block]:
    """Counts one group after another, and sends the few sums that are not 0."""
    counter, spans = counter_for(paired, settings), np.array(settings.spans)
    phrases = np.flatnonzero([settings.spelling.is_phrase(term) for term in paired.words.to_pylist()])
    for chunk in chunks:
        pair_rows, phrase_rows = [], [np.column_stack([phrases, np.zeros((len(phrases), 4), np.int64)])]
        for group, tokens, documents in _each_group(paired, chunk, counter.tokens_of(chunk), settings.max_doc_tokens):
            counter.add_tokens(tokens, documents)
            pairs, at = np.nonzero(counter.pair_counts[:, :, 0])
            pair_rows.append(np.column_stack([spans[at], pairs, 0 * at + group, counter.pair_counts[pairs, at]]))
            found = np.flatnonzero(counter.phrase_counts[:, 0])
            phrase_rows.append(np.column_stack([found, 0 * found + group, counter.phrase_counts[found], 0 * found]))
            counter.pair_counts[pairs, at] = counter.phrase_counts[found] = 0
        rows = np.concatenate(pair_rows)
        yield from (Block(LISTED, *share) for share in split_by_bucket(rows, rows[:, 1] // PAIRS_PER_BUCKET))
        rows = np.concatenate(phrase_rows)
        yield from group_blocks_by_word(paired.words, rows[:, 0], rows[:, 1:], 1)


def _each_group(
    paired: PairedVocabulary, chunk: Chunk, tokens: Array, longest: int | None
) -> Iterator[tuple[int, Array, Array]]:
    """A group's number, its tokens, and the bounds of its documents among them."""
    starts, lengths = chunk.documents[:-1], np.diff(chunk.documents)
    for group, members in split_by_bucket(np.arange(len(starts)), paired.groups_of(chunk)):
        bounds = offsets_of(lengths[members])
        own = tokens[np.arange(bounds[-1]) + np.repeat(starts[members] - bounds[:-1], lengths[members])]
        yield group, own, Chunk(chunk.words, own, bounds, bounds).cut_documents(longest)


def group_listed_rows(paired: PairedVocabulary, received: Iterator[Array]) -> Batches:
    assert paired.pairs is not None
    keys, table = ["span", "pair", "group"], PairRows(paired.words, "group_span_pairs")
    rows = pa.table(list(np.concatenate([np.empty((0, 5), np.int64), *received]).T), names=[*keys, "f", "d"])
    sums = rows.group_by(keys).aggregate([("f", "sum"), ("d", "sum")]).sort_by([(key, "ascending") for key in keys])
    spans, pairs, groups, f, d = (sums[name].to_numpy() for name in (*keys, "f_sum", "d_sum"))
    x, y = paired.pairs[pairs].T.astype(np.int32, order="C")
    for span in np.unique(spans).tolist():
        yield from table.groups(Entries(labelled(x, groups=groups), y, f.copy(), d.copy()).where(spans == span), span)
