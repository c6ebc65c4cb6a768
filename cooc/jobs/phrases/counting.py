"""Counts every run of words that reaches the minimum.

All runs that start with the same two words go to one task, as rows of word ids. It counts those of length 2, drops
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
from cooc.jobs.phrases.scoring import WordFacts
from cooc.jobs.phrases.settings import PhraseSettings
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, renumber
from cooc.kernels.ngrams import ngrams_by_bucket, number_ngrams
from cooc.kernels.positions import count_words
from cooc.kernels.vocabulary import Vocabulary
from cooc.scan import first_pass
from cooc.scan.balance import MAX_BUCKETS
from cooc.scan.task import CHUNK_TOKENS, CHUNKS, Scan, Summary
from cooc.scan.text_input import TextInput
from cooc.store.draft import Draft
from cooc.store.tables import ROW_GROUP_ROWS

SCHEMA = pa.schema(
    {"phrase": pa.string(), "length": pa.int64(), "f": pa.int64(), "d": pa.int64(), "score": pa.float64()}
)
_TOKENS_PER_BUCKET = 4_000_000


def count_phrases(runtime: Runtime, text: TextInput, settings: PhraseSettings, draft: Draft) -> Summary:
    corpus = text.corpus()
    scan = Scan(text.settings, text.spelling, CHUNK_TOKENS, first_pass.word_buckets(corpus), marks_sentences=True)
    with first_pass.scanned(runtime, corpus, scan) as (blocks, summary):
        first_pass.write_words(runtime, scan, blocks, summary, draft)
        kept, chunks = first_pass.kept_words(draft, settings.min_count), blocks.of_kind(CHUNKS).in_place()
        words, tokens = kept["word"].combine_chunks(), summary.totals["tokens"]
        with runtime.step("Counting the phrases"):
            (endings,) = chunks.send(partial(_endings, words)).shuffle(1).send(first_pass.added).collect()
            facts = WordFacts.of(words, kept["f"].to_numpy(), endings, tokens)
            buckets = min(math.ceil(tokens / _TOKENS_PER_BUCKET), MAX_BUCKETS)
            sent = chunks.send(partial(_runs, words, settings.max_length, buckets, summary.tokens_per_task))
            sent.shuffle(buckets).write(partial(_phrase_rows, facts, settings), draft, "phrases", SCHEMA)
    return summary


def _endings(words: pa.Array, chunks: Iterator[Chunk]) -> Iterator[Block]:
    """How many sentences each word ends."""
    vocabulary, endings = Vocabulary.of(words), np.zeros(len(words), np.int64)
    for chunk in chunks:
        last = vocabulary.find(chunk.words)[chunk.tokens[chunk.sentences[1:] - 1]]
        endings += np.bincount(last[last >= 0], minlength=len(words))
    yield Block("endings", 0, endings)


def _runs(words: pa.Array, length: int, buckets: int, tokens: float, chunks: Iterator[Chunk]) -> Iterator[Block]:
    vocabulary, progress = Vocabulary.of(words), TaskProgress(tokens)
    for chunk in chunks:
        known = renumber(chunk.tokens, vocabulary.find(chunk.words))
        for bucket, runs in enumerate(ngrams_by_bucket(known, chunk.sentences, chunk.documents, length, buckets)):
            if len(runs[0]):
                yield Block("runs", bucket, runs)
        progress.advance(len(known))


def _phrase_rows(facts: WordFacts, settings: PhraseSettings, received: Iterator[tuple[Array, Array]]) -> Batches:
    blocks = list(received)
    if not blocks:
        return
    runs, opens = map(np.concatenate, zip(*blocks, strict=True))
    documents, shorter = np.cumsum(opens, dtype=np.int32), np.ascontiguousarray(runs[:, 0])
    places = np.arange(len(runs), dtype=np.int32)
    del blocks, opens
    for length in range(2, settings.max_length + 1):
        ids, examples = number_ngrams(shorter, runs[places, length - 1])
        bounds = np.append(np.flatnonzero(np.diff(documents[places], prepend=0)), len(places))
        f, d = count_words(ids, bounds, len(examples))
        frequent = np.flatnonzero(f >= settings.min_count)
        for first in range(0, len(frequent), ROW_GROUP_ROWS):
            some = frequent[first : first + ROW_GROUP_ROWS]
            words = runs[places[examples[some]], :length]
            spelled = pc.binary_join_element_wise(*(facts.words.take(ids).cast(pa.string()) for ids in words.T), " ")
            yield pa.record_batch(
                [spelled, np.full(len(some), length), f[some], d[some], facts.scores(words, f[some])], schema=SCHEMA
            )
        goes_on = np.flatnonzero(np.append(f >= settings.min_count, False)[ids])  # -1 finds the last
        places, shorter = places[goes_on], ids[goes_on]
