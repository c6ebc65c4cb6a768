"""The first pass: the only one that reads and tokenizes the corpus."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cooc.corpus.source import Source
from cooc.counting.focus import Focus
from cooc.counting.listed import listed_blocks
from cooc.counting.settings import CountSettings
from cooc.counting.windows import WindowRows
from cooc.counting.words import word_blocks
from cooc.engine.blocks import UNSHUFFLED, Block
from cooc.kernels.arrays import Array
from cooc.kernels.listed import ListedCounter
from cooc.kernels.tokenizer import Tokenizer
from cooc.kernels.windows import Windows
from cooc.limits import LONG_DOCUMENT_TOKENS
from cooc.text.documents import Documents

CHUNKS, SUMMARY = "chunks", "summary"
CHUNK_TOKENS = 12_000_000


@dataclass
class Summary:
    """What a task reports. It travels as a block, since accumulators count a retried task twice."""

    totals: Counter[str] = field(default_factory=Counter)
    tally: Counter[str] = field(default_factory=Counter)  # what was skipped or repaired, by reason
    sent_bytes: Counter[str] = field(default_factory=Counter)  # by kind of block
    phrases: dict[str, tuple[int, int]] = field(default_factory=dict)  # f and d
    sources: dict[str, Source] = field(default_factory=dict)  # by URI

    @property
    def tokens_per_task(self) -> float:
        return self.totals["tokens"] / self.totals["tasks"]

    def add(self, other: "Summary") -> None:
        self.totals.update(other.totals, tasks=1)
        self.tally.update(other.tally)
        self.sent_bytes.update(other.sent_bytes)
        self.sources |= other.sources
        for phrase, (f, d) in other.phrases.items():
            f_so_far, d_so_far = self.phrases.get(phrase, (0, 0))
            self.phrases[phrase] = f_so_far + f, d_so_far + d

    def noting_sources(self, corpus: Iterator[Documents]) -> Iterator[Documents]:
        for documents in corpus:
            if documents.source:
                self.sources[documents.source.uri] = documents.source
            yield documents


@dataclass(frozen=True)
class Scan:
    """Counts the words, and either counts the listed pairs too or keeps the chunks for a second pass."""

    settings: CountSettings
    listed: Focus | None  # in the listed scope
    word_buckets: int
    window_bounds: Array | None
    chunk_tokens: int

    def __call__(self, corpus: Iterator[Documents]) -> Iterator[Block]:
        summary = Summary()
        for block in self._blocks(summary.noting_sources(corpus), summary):
            summary.sent_bytes[block.kind] += _bytes_in(block.content)
            yield block
        yield Block(SUMMARY, 0, summary)

    def _blocks(self, corpus: Iterator[Documents], summary: Summary) -> Iterator[Block]:
        settings, width = self.settings, self.settings.sentence_window
        tokenizer = Tokenizer(settings.spelling, settings.sentences if width else None, summary.tally)
        pairs = window_rows = None
        if self.listed and self.listed.pairs is not None:
            terms = self.listed.words.to_pylist()
            pairs = ListedCounter(terms, self.listed.pairs, settings.spans)
            if self.window_bounds is not None:
                window_rows = WindowRows(self.listed, self.window_bounds)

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


def _bytes_in(content: Any) -> int:
    return sum(map(_bytes_in, content)) if isinstance(content, tuple) else getattr(content, "nbytes", 0)
