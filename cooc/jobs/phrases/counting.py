"""Counts every n-gram that occurs at least `min_count` times.

All n-grams that start with the same two words go to one task, as rows of word ids. It counts those of length 2, drops
the rows of the rare ones, counts those of length 3, and so on. So one shuffle serves all lengths.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import TaskProgress
from cooc.engine.runtime import Runtime
from cooc.jobs.phrases.scan import FINAL_WORDS, PhraseScan
from cooc.jobs.phrases.scoring import WordFacts
from cooc.jobs.phrases.settings import PhraseSettings
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, renumber
from cooc.kernels.ngrams import ngrams_by_bucket, number_ngrams
from cooc.kernels.positions import count_words
from cooc.kernels.vocabulary import Vocabulary
from cooc.scan import first_pass
from cooc.scan.balance import MAX_BUCKETS
from cooc.scan.task import CHUNK_TOKENS, CHUNKS, Summary
from cooc.scan.text_input import TextInput
from cooc.store.draft import Draft
from cooc.store.tables import ROW_GROUP_ROWS

SCHEMA = pa.schema(
    {"phrase": pa.string(), "length": pa.int64(), "f": pa.int64(), "d": pa.int64(), "score": pa.float64()}
)
_TOKENS_PER_BUCKET = 4_000_000


def count_phrases(runtime: Runtime, text: TextInput, settings: PhraseSettings, draft: Draft) -> Summary:
    """Writes the tables of words and of scored phrases, and returns the summary of the corpus."""
    corpus = text.corpus()
    scan = PhraseScan(text.settings, text.spelling, CHUNK_TOKENS, first_pass.word_buckets(corpus), marks_sentences=True)
    with first_pass.scanned(runtime, text, corpus, scan) as (blocks, summary):
        first_pass.write_words(runtime, scan, blocks, summary, draft)
        kept = first_pass.kept_words(draft, settings.min_count)
        words = kept["word"].combine_chunks()
        tokens = summary.totals["tokens"]
        chunks = blocks.of_kind(CHUNKS).in_place()
        with runtime.step("Counting the phrases"):
            final_words = blocks.of_kind(FINAL_WORDS).in_place()
            endings = first_pass.sum_of(final_words.send(partial(_ending_blocks, words)))
            facts = WordFacts.of(words, kept["f"].to_numpy(), endings, tokens)
            buckets = min(math.ceil(tokens / _TOKENS_PER_BUCKET), MAX_BUCKETS)
            ngrams = chunks.send(partial(_ngram_blocks, words, settings.max_length, buckets, summary.tokens_per_task))
            ngrams.shuffle(buckets).write(partial(_phrase_rows, facts, settings), draft, "phrases", SCHEMA)
    return summary


def _ending_blocks(words: pa.Array, final_words: Iterator[tuple[pa.Array, Array]]) -> Iterator[Block]:
    """Yields one block, with the number of sentences that each word ends."""
    vocabulary = Vocabulary.of(words)
    endings = np.zeros(len(words), np.int64)
    for own_words, times in final_words:
        ids = vocabulary.find(own_words)
        endings[ids[ids >= 0]] += times[ids >= 0]
    yield Block("endings", 0, endings)


def _ngram_blocks(
    words: pa.Array, length: int, buckets: int, expected_tokens: float, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    """Yields the longest n-gram from each token on, with whether it is its document's first in that bucket."""
    vocabulary = Vocabulary.of(words)
    progress = TaskProgress(expected_tokens)
    for chunk in chunks:
        tokens = renumber(chunk.tokens, vocabulary.find(chunk.words))
        shares = ngrams_by_bucket(tokens, chunk.sentences, chunk.documents, length, buckets)
        for bucket, (ngrams, opens_document) in enumerate(shares):
            if len(ngrams):
                yield Block("ngrams", bucket, (ngrams, opens_document))
        progress.advance(len(tokens))


def _phrase_rows(facts: WordFacts, settings: PhraseSettings, received: Iterator[tuple[Array, Array]]) -> Batches:
    """Yields a bucket's frequent phrases as row groups, one length after another."""
    blocks = list(received)
    if not blocks:
        return
    ngrams = np.concatenate([own_ngrams for own_ngrams, _ in blocks])
    document_of = np.cumsum(np.concatenate([opens_document for _, opens_document in blocks]), dtype=np.int32)
    del blocks

    rows = np.arange(len(ngrams), dtype=np.int32)  # those that have been frequent at every length so far
    prefix_ids = np.ascontiguousarray(ngrams[:, 0])
    for length in range(2, settings.max_length + 1):
        ids, examples = number_ngrams(prefix_ids, ngrams[rows, length - 1])
        document_starts = np.flatnonzero(np.diff(document_of[rows], prepend=0))
        f, d = count_words(ids, np.append(document_starts, len(rows)), len(examples))
        is_frequent = f >= settings.min_count
        frequent = np.flatnonzero(is_frequent)
        for first in range(0, len(frequent), ROW_GROUP_ROWS):
            some = frequent[first : first + ROW_GROUP_ROWS]
            yield _scored(facts, ngrams[rows[examples[some]], :length], f[some], d[some])
        # An n-gram that has ended has the id -1, which finds the appended False.
        goes_on = np.flatnonzero(np.append(is_frequent, False)[ids])
        rows = rows[goes_on]
        prefix_ids = ids[goes_on]


def _scored(facts: WordFacts, phrases: Array, f: Array, d: Array) -> pa.RecordBatch:
    """Returns the table's rows for some phrases, each of which is a row of word ids."""
    words_by_place = [facts.words.take(ids).cast(pa.string()) for ids in phrases.T]
    spelled = pc.binary_join_element_wise(*words_by_place, " ")
    lengths = np.full(len(phrases), len(words_by_place))
    return pa.record_batch([spelled, lengths, f, d, facts.scores(phrases, f)], schema=SCHEMA)
