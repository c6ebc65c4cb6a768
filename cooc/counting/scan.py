"""The first pass: the only one that reads and tokenizes the corpus."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from pyspark import Broadcast

from cooc.counting.blocks import UNSHUFFLED, Block, send
from cooc.counting.listed import listed_blocks
from cooc.counting.windows import WindowRows
from cooc.counting.words import word_blocks
from cooc.kernels.arrays import Array
from cooc.kernels.listed import ListedCounter
from cooc.kernels.tokenizer import Tokenizer
from cooc.kernels.windows import Windows
from cooc.limits import LONG_DOCUMENT_TOKENS
from cooc.settings import CountSettings
from cooc.store.frames import Batches
from cooc.text.documents import Documents

CHUNKS, SUMMARY = "chunks", "summary"
CHUNK_TOKENS = 12_000_000


class Summary(NamedTuple):
    """What a task reports. It travels as a row, since accumulators count a retried task twice."""

    totals: Counter[str]
    tally: Counter[str]  # what was skipped or repaired, by reason
    sent_bytes: Counter[str]  # by kind of block
    phrases: dict[str, tuple[int, int]]  # f and d

    def add(self, other: "Summary") -> None:
        self.totals.update(other.totals)
        self.tally.update(other.tally)
        self.sent_bytes.update(other.sent_bytes)
        for phrase, (f, d) in other.phrases.items():
            f_so_far, d_so_far = self.phrases.get(phrase, (0, 0))
            self.phrases[phrase] = f_so_far + f, d_so_far + d


@dataclass(frozen=True)
class Scan:
    """Counts the words, and either counts the listed pairs too or keeps the chunks for a second pass."""

    settings: CountSettings
    listed: Broadcast | None  # the Focus of the listed scope
    word_buckets: int
    window_bounds: Array | None
    chunk_tokens: int

    def __call__(self, corpus: Iterator[Documents], tally: Counter[str]) -> Batches:
        summary = Summary(Counter(), tally, Counter(), {})
        for batch in send(self._blocks(corpus, summary)):
            summary.sent_bytes[batch["kind"][0].as_py()] += batch.nbytes
            yield batch
        yield from send([Block(SUMMARY, 0, summary)])

    def _blocks(self, corpus: Iterator[Documents], summary: Summary) -> Iterator[Block]:
        settings, width = self.settings, self.settings.sentence_window
        tokenizer = Tokenizer(settings.spelling, settings.sentences if width else None, summary.tally)
        pairs = window_rows = None
        if self.listed:
            terms = self.listed.value.words.to_pylist()
            pairs = ListedCounter(terms, self.listed.value.pairs, settings.spans)
            if self.window_bounds is not None:
                window_rows = WindowRows(self.listed.value, self.window_bounds)

        for chunk in tokenizer.chunks(corpus, self.chunk_tokens):
            documents = chunk.pieces(settings.max_doc_tokens)
            windows = Windows(chunk, width) if width else None
            summary.totals.update(
                tokens=len(chunk.tokens),
                documents=len(documents) - 1,
                windows=windows.total if windows else 0,
                long_documents=int((np.diff(documents) > LONG_DOCUMENT_TOKENS).sum()),
                chunks=1,
            )
            yield from word_blocks(chunk, documents, windows.word_counts if windows else None, self.word_buckets)
            if pairs:
                pairs.add(chunk, documents)
            else:
                yield Block(CHUNKS, UNSHUFFLED, chunk)
            if window_rows and windows:
                yield from window_rows.blocks(chunk, windows)
            del chunk, windows  # or they would live on while the next chunk is built

        if pairs:
            yield from listed_blocks(pairs.pair_counts)
            for term in np.flatnonzero(pairs.phrase_counts[:, 0]):
                summary.phrases[terms[term]] = tuple(pairs.phrase_counts[term].tolist())
