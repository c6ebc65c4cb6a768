"""The span tables of listed pairs, for the whole corpus and for each group."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from cooc.counts.paired import PairedVocabulary, PairTableEncoder
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.jobs.count.context import CountContext
from cooc.jobs.count.group_words import group_blocks_by_word, group_word_rows
from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk
from cooc.kernels.listed import ListedCounter
from cooc.kernels.row_keys import composite_keys
from cooc.kernels.rows import Entries
from cooc.scan.listed import LISTED, PAIRS_PER_BUCKET, counter_for
from cooc.scan.task import Summary
from cooc.scan.words import WORDS
from cooc.store.tables import SCHEMAS
from cooc.text.terms import Spelling

_GROUP_PAIR_COLUMNS = [
    "span",
    "pair",
    "group",
    "f",
    "d",
]  # of the rows that tasks send; a pair is its place in the list


def add_up_spans(context: CountContext) -> None:
    """Writes span_pairs from the counts that the first pass sent."""
    add_up = partial(_span_rows, context.paired, context.settings.spans)
    with context.runtime.step("Adding up the pairs"):
        context.blocks.of_kind(LISTED).shuffle(_tasks_for(context.paired)).write(add_up, context.draft, "span_pairs")


def phrase_table(paired: PairedVocabulary, spelling: Spelling, summary: Summary) -> pa.Table:
    """Returns f and d of each listed phrase, which are 0 if it never occurs."""
    rows = []
    for phrase in filter(spelling.is_phrase, paired.words.to_pylist()):
        f, d = summary.phrases.get(phrase, (0, 0))
        rows.append({"word": phrase, "f": f, "d": d})
    return pa.Table.from_pylist(rows, SCHEMAS["phrases"])


def count_group_spans(context: CountContext) -> None:
    """Writes group_span_pairs and group_phrases from the kept chunks."""
    count = partial(_group_blocks, context.paired, context.settings)
    with context.runtime.step("Counting the pairs of each group"), context.chunks().send(count).persisted() as blocks:
        pairs = blocks.of_kind(LISTED).shuffle(_tasks_for(context.paired))
        pairs.write(partial(_group_span_rows, context.paired), context.draft, "group_span_pairs")
        phrases = blocks.of_kind(WORDS).shuffle(1)
        phrases.write(partial(group_word_rows, has_windows=False), context.draft, "group_phrases")


def _tasks_for(paired: PairedVocabulary) -> int:
    assert paired.pairs is not None
    return max(1, math.ceil(len(paired.pairs) / PAIRS_PER_BUCKET))


def _words_of(paired: PairedVocabulary, pairs: Array) -> Array:
    """Returns the ids of x and the ids of y, for some places in the list of pairs."""
    assert paired.pairs is not None
    return paired.pairs[pairs].T.astype(np.int32, order="C")


def _span_rows(paired: PairedVocabulary, spans: tuple[int, ...], received: Iterator[tuple[int, Array]]) -> Batches:
    """Yields a bucket's row groups. A block has the place of its first pair, and f and d for each pair and span."""
    sums: dict[int, Array] = {}
    for first_pair, counts in received:
        sums[first_pair] = sums.get(first_pair, 0) + counts
    encoder = PairTableEncoder(paired.words, "span_pairs")
    for first_pair, counts in sorted(sums.items()):
        for index, span in enumerate(spans):
            f, d = counts[:, index].T
            met = np.flatnonzero(f)
            x, y = _words_of(paired, first_pair + met)
            yield from encoder.row_groups(Entries(x, y, f[met], d[met]), span)


def _group_blocks(paired: PairedVocabulary, settings: CountSettings, chunks: Iterator[Chunk]) -> Iterator[Block]:
    """Counts one group after another, and sends the few sums that are not 0."""
    counter = counter_for(paired, settings)
    spans = np.array(settings.spans)
    phrases = np.flatnonzero([settings.spelling.is_phrase(term) for term in paired.words.to_pylist()])
    # These rows of zeros put even a phrase that never occurs into the table.
    every_phrase = np.column_stack([phrases, np.zeros((len(phrases), 4), np.int64)])
    for chunk in chunks:
        pair_rows = []
        phrase_rows = [every_phrase]
        ids = counter.ids_of(chunk)
        for group, tokens, documents in _each_group(paired, chunk, settings.max_doc_tokens):
            counter.add_tokens(tokens, ids, documents)
            pair_rows.append(_take_pair_counts(counter, spans, group))
            phrase_rows.append(_take_phrase_counts(counter, group))

        rows = np.concatenate(pair_rows)
        pairs = rows[:, _GROUP_PAIR_COLUMNS.index("pair")]
        for bucket, share in split_by_bucket(rows, pairs // PAIRS_PER_BUCKET):
            yield Block(LISTED, bucket, share)
        rows = np.concatenate(phrase_rows)
        yield from group_blocks_by_word(paired.words, rows[:, 0], rows[:, 1:], buckets=1)


def _each_group(
    paired: PairedVocabulary, chunk: Chunk, max_doc_tokens: int | None
) -> Iterator[tuple[int, Array, Array]]:
    """Yields each group's id, its tokens, and the bounds of its documents among them."""
    starts = chunk.documents[:-1]
    lengths = np.diff(chunk.documents)
    for group, members in split_by_bucket(np.arange(len(starts)), paired.groups_of(chunk)):
        bounds = offsets_of(lengths[members])
        shifts = np.repeat(starts[members] - bounds[:-1], lengths[members])
        own_tokens = chunk.tokens[np.arange(bounds[-1]) + shifts]
        yield group, own_tokens, Chunk(chunk.words, own_tokens, bounds, bounds).cut_documents(max_doc_tokens)


def _take_pair_counts(counter: ListedCounter, spans: Array, group: int) -> Array:
    """Returns a row of span, pair, group, f and d wherever a pair has met, and resets those counts."""
    pairs, span_indexes = np.nonzero(counter.pair_counts[:, :, 0])
    counts = counter.pair_counts[pairs, span_indexes]
    counter.pair_counts[pairs, span_indexes] = 0
    return np.column_stack([spans[span_indexes], pairs, np.full_like(pairs, group), counts])


def _take_phrase_counts(counter: ListedCounter, group: int) -> Array:
    """Returns a row of term, group, f, d and w for each phrase that was found, and resets those counts."""
    terms = np.flatnonzero(counter.phrase_counts[:, 0])
    counts = counter.phrase_counts[terms]
    counter.phrase_counts[terms] = 0
    return np.column_stack([terms, np.full_like(terms, group), counts, np.zeros_like(terms)])


def _group_span_rows(paired: PairedVocabulary, received: Iterator[Array]) -> Batches:
    """Adds up a bucket's rows by span, pair and group, and yields them as row groups."""
    rows = np.concatenate([np.empty((0, len(_GROUP_PAIR_COLUMNS)), np.int64), *received])
    keys = ["span", "pair", "group"]
    sums = pa.table(list(rows.T), names=_GROUP_PAIR_COLUMNS).group_by(keys).aggregate([("f", "sum"), ("d", "sum")])
    sums = sums.sort_by([(key, "ascending") for key in keys])

    x, y = _words_of(paired, sums["pair"].to_numpy())
    row_keys = composite_keys(x, groups=sums["group"].to_numpy())
    # Arrow's arrays are read-only, for which the kernels would be compiled once more.
    entries = Entries(row_keys, y, sums["f_sum"].to_numpy().copy(), sums["d_sum"].to_numpy().copy())
    spans = sums["span"].to_numpy()
    encoder = PairTableEncoder(paired.words, "group_span_pairs")
    for span in np.unique(spans).tolist():
        yield from encoder.row_groups(entries.where(spans == span), span)
