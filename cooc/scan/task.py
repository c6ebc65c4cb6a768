"""What each task of the first pass does. No other pass reads or tokenizes the corpus."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from cooc.corpus.source import Source
from cooc.counts.paired import PairedVocabulary
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import UNSHUFFLED, Block
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.joining import PhraseJoiner
from cooc.kernels.tokenizer import Tokenizer
from cooc.kernels.windows import Windows
from cooc.limits import LONG_DOCUMENT_TOKENS
from cooc.scan.groups import Label, Labeller, group_totals
from cooc.scan.listed import counter_for, listed_blocks
from cooc.scan.topic_windows import TOPIC_WINDOWS, TopicCounter
from cooc.scan.windows import WindowRows
from cooc.scan.words import word_blocks
from cooc.text.documents import Documents
from cooc.text.terms import Spelling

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
    groups: dict[Label, Array] = field(default_factory=dict)  # tokens, documents and windows
    fields: set[str] = field(default_factory=set)  # those of --group-by that some document has

    @property
    def tokens_per_task(self) -> float:
        return self.totals["tokens"] / self.totals["tasks"]

    def add(self, other: "Summary") -> None:
        self.totals.update(other.totals, tasks=1)
        self.tally.update(other.tally)
        self.sent_bytes.update(other.sent_bytes)
        self.sources |= other.sources
        self.fields |= other.fields
        self.add_groups(other.groups)
        for phrase, (f, d) in other.phrases.items():
            f_so_far, d_so_far = self.phrases.get(phrase, (0, 0))
            self.phrases[phrase] = f_so_far + f, d_so_far + d

    def add_groups(self, groups: dict[Label, Array]) -> None:
        self.groups |= {label: self.groups.get(label, 0) + totals for label, totals in groups.items()}

    def noting_sources(self, corpus: Iterator[Documents]) -> Iterator[Documents]:
        for documents in corpus:
            if documents.source:
                self.sources[documents.source.uri] = documents.source
            yield documents


@dataclass(frozen=True)
class Scan:
    """Counts the words and whatever is listed, and keeps the chunks if a later pass needs them."""

    settings: CountSettings
    spelling: Spelling
    chunk_tokens: int
    word_buckets: int  # 0 where no word table is wanted
    listed: PairedVocabulary | None = None  # in the listed scope
    window_bounds: Array | None = None
    topics: TopicCounter | None = None
    keeps_chunks: bool = True
    marks_sentences: bool = False  # even if the settings have no need of them

    def __call__(self, corpus: Iterator[Documents]) -> Iterator[Block]:
        summary = Summary()
        for block in self._blocks(summary.noting_sources(corpus), summary):
            summary.sent_bytes[block.kind] += _bytes_in(block.content)
            yield block
        yield Block(SUMMARY, 0, summary)

    def _blocks(self, corpus: Iterator[Documents], summary: Summary) -> Iterator[Block]:
        settings, listed = self.settings, self.listed
        pairs = counter_for(listed, settings) if listed else None
        window_rows = WindowRows(listed, self.window_bounds) if listed and self.window_bounds is not None else None

        for chunk in self._chunks(corpus, summary):
            documents = chunk.cut_documents(settings.max_doc_tokens)
            windows = Windows(chunk, *settings.sliding_window) if settings.sliding_window else None
            summary.totals.update(
                tokens=len(chunk.tokens),
                documents=len(documents) - 1,
                windows=windows.total if windows else 0,
                long_documents=int((np.diff(documents) > LONG_DOCUMENT_TOKENS).sum()),
                chunks=1,
            )
            if settings.group_by:
                summary.add_groups(group_totals(chunk, settings.max_doc_tokens, windows))
            if self.word_buckets:
                yield from word_blocks(chunk, documents, windows.word_counts if windows else None, self.word_buckets)
            if pairs:
                pairs.add(chunk, documents)
            if self.keeps_chunks:
                yield Block(CHUNKS, UNSHUFFLED, chunk)
            if window_rows and windows:
                yield from window_rows.blocks(chunk, windows)
            if self.topics:
                yield Block(TOPIC_WINDOWS, 0, self.topics.sums_in(chunk))
            del chunk, windows  # or they would live on while the next chunk is built

        if listed and pairs:
            yield from listed_blocks(pairs.pair_counts)
            for term in np.flatnonzero(pairs.phrase_counts[:, 0]):
                summary.phrases[listed.words[term].as_py()] = tuple(pairs.phrase_counts[term].tolist())

    def _chunks(self, corpus: Iterator[Documents], summary: Summary) -> Iterator[Chunk]:
        settings, labeller = self.settings, Labeller(self.settings.group_by)
        sentences = settings.sentences if settings.needs_sentences or self.marks_sentences else None
        tokenizer = Tokenizer(self.spelling, sentences, summary.tally)
        summary.fields = labeller.seen
        chunks = tokenizer.chunks(labeller.labelled(corpus) if settings.group_by else corpus, self.chunk_tokens)
        if self.spelling.phrases:
            chunks = map(PhraseJoiner(self.spelling.phrases).join, chunks)
        return map(labeller.with_labels, chunks)


def _bytes_in(content: Any) -> int:
    return sum(map(_bytes_in, content)) if isinstance(content, tuple) else getattr(content, "nbytes", 0)
