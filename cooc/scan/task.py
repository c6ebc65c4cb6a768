"""What each task of the first pass does. No other pass reads or tokenizes the corpus."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from cooc.corpus.fields import Value
from cooc.corpus.source import Source
from cooc.counts.paired import PairedVocabulary
from cooc.counts.sample import GREATEST_HASH
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import UNSHUFFLED, Block
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.joining import PhraseJoiner
from cooc.kernels.tokenizer import Tokenizer
from cooc.kernels.windows import Windows
from cooc.limits import LONG_DOCUMENT_TOKENS
from cooc.scan.groups import GroupNumbering, GroupValues, group_totals
from cooc.scan.listed import counter_for, listed_blocks
from cooc.scan.sampling import SAMPLES, TaskSample, joined_samples, sample_of
from cooc.scan.segments import new_segment
from cooc.scan.topic_windows import TOPIC_WINDOWS, TopicCounter
from cooc.scan.windows import WindowRows
from cooc.scan.words import word_blocks
from cooc.text.documents import Documents
from cooc.text.terms import Spelling

CHUNKS = "chunks"
SEGMENTS = "segments"
SUMMARY = "summary"
CHUNK_TOKENS = 12_000_000


@dataclass
class Summary:
    """What a task reports. It travels as a block, since accumulators count a retried task twice."""

    totals: Counter[str] = field(default_factory=Counter)
    tally: Counter[str] = field(default_factory=Counter)  # what was skipped or repaired, by reason
    sent_bytes: Counter[str] = field(default_factory=Counter)  # by kind of block
    phrases: dict[str, tuple[int, int]] = field(default_factory=dict)  # f and d
    sources: dict[str, Source] = field(default_factory=dict)  # by URI
    groups: dict[GroupValues, Array] = field(default_factory=dict)  # tokens, documents and windows
    seen_values: dict[str, set[Value]] = field(default_factory=dict)  # a few of each named field that was met
    split_sizes: dict[tuple[str, int], int] = field(default_factory=dict)  # in documents, where the text is kept
    sample_limit: int = GREATEST_HASH  # the greatest hash that the sample of documents takes in

    @property
    def tokens_per_task(self) -> float:
        return self.totals["tokens"] / self.totals["tasks"]

    def add(self, other: "Summary") -> None:
        """Adds one task's summary to this one."""
        self.totals.update(other.totals, tasks=1)
        self.tally.update(other.tally)
        self.sent_bytes.update(other.sent_bytes)
        self.sources |= other.sources
        self.seen_values |= other.seen_values
        self.add_groups(other.groups)
        for split, size in other.split_sizes.items():
            self._note_size(split, size)
        for phrase, (f, d) in other.phrases.items():
            f_so_far, d_so_far = self.phrases.get(phrase, (0, 0))
            self.phrases[phrase] = f_so_far + f, d_so_far + d

    def add_groups(self, groups: dict[GroupValues, Array]) -> None:
        for values, totals in groups.items():
            self.groups[values] = self.groups.get(values, 0) + totals

    def add_chunk(self, chunk: Chunk, documents: Array, windows: Windows | None) -> None:
        """Adds to the totals. `documents` has the chunk's document bounds after any cutting."""
        self.totals.update(
            tokens=len(chunk.tokens),
            documents=len(documents) - 1,
            windows=windows.total if windows else 0,
            long_documents=int((np.diff(documents) > LONG_DOCUMENT_TOKENS).sum()),
            chunks=1,
        )

    def noting_sources(self, corpus: Iterator[Documents]) -> Iterator[Documents]:
        """Passes the documents on, and notes the files that they come from and the fields that they had."""
        for documents in corpus:
            if documents.source:
                self.sources[documents.source.uri] = documents.source
            self.seen_values |= documents.seen_values
            yield documents

    def noting_splits(self, corpus: Iterator[Documents]) -> Iterator[Documents]:
        """Passes the documents on, and notes how many each split had before any were left out."""
        for documents in corpus:
            if place := documents.place:
                self._note_size((place.source, place.split), place.numbers.stop)
            yield documents

    def _note_size(self, split: tuple[str, int], size: int) -> None:
        self.split_sizes[split] = max(size, self.split_sizes.get(split, 0))


@dataclass(frozen=True)
class Scan:
    """Counts the words and whatever is listed, and keeps the chunks if a later pass needs them."""

    settings: CountSettings
    spelling: Spelling
    chunk_tokens: int
    word_buckets: int  # 0 where no word table is wanted
    listed: PairedVocabulary | None = None  # where pairs are listed
    window_bounds: Array | None = None  # the ranges of listed terms by which their window rows are bucketed
    topics: TopicCounter | None = None
    keeps_chunks: bool = True
    samples_documents: bool = False
    marks_sentences: bool = False  # even if the settings have no need of them

    def __call__(self, corpus: Iterator[Documents]) -> Iterator[Block]:
        summary = Summary()
        if self.settings.keep_text:
            corpus = summary.noting_splits(corpus)
        for block in self._blocks(summary.noting_sources(corpus), summary):
            summary.sent_bytes[block.kind] += _bytes_in(block.content)
            yield block
        yield Block(SUMMARY, 0, summary)

    def _blocks(self, corpus: Iterator[Documents], summary: Summary) -> Iterator[Block]:
        settings = self.settings
        pair_counter = None
        window_rows = None
        if self.listed:
            pair_counter = counter_for(self.listed, settings)
            if self.window_bounds is not None:
                window_rows = WindowRows(self.listed, self.window_bounds)

        samples: list[TaskSample] = []
        for chunk in self._chunks(corpus, summary):
            if chunk.written:
                yield Block(SEGMENTS, UNSHUFFLED, new_segment(chunk))
                chunk = replace(chunk, written=None)
            documents = chunk.cut_documents(settings.max_doc_tokens)
            windows = Windows(chunk, *settings.sliding_window) if settings.sliding_window else None
            summary.add_chunk(chunk, documents, windows)
            if settings.group_by:
                summary.add_groups(group_totals(chunk, settings.max_doc_tokens, windows))
            if self.word_buckets:
                yield from word_blocks(chunk, documents, windows.word_counts if windows else None, self.word_buckets)
            if self.samples_documents:
                samples = [joined_samples([*samples, sample_of(chunk)])]
            if pair_counter:
                pair_counter.add(chunk, documents)
            if self.keeps_chunks:
                yield Block(CHUNKS, UNSHUFFLED, chunk)
            if window_rows and windows:
                yield from window_rows.blocks(chunk, windows)
            if self.topics:
                yield Block(TOPIC_WINDOWS, 0, self.topics.sums_in(chunk))
            del chunk, windows  # or they would live on while the next chunk is built

        for sample in samples:
            yield Block(SAMPLES, 0, sample)
        if self.listed and pair_counter:
            yield from listed_blocks(pair_counter.pair_counts)
            for term in np.flatnonzero(pair_counter.phrase_counts[:, 0]):
                f, d = pair_counter.phrase_counts[term].tolist()
                summary.phrases[self.listed.words[term].as_py()] = f, d

    def _chunks(self, corpus: Iterator[Documents], summary: Summary) -> Iterator[Chunk]:
        settings = self.settings
        sentences = settings.sentences if settings.needs_sentences or self.marks_sentences else None
        tokenizer = Tokenizer(self.spelling, sentences, summary.tally)
        return chunks_of(corpus, tokenizer, self.spelling, settings.group_by, self.chunk_tokens)


def chunks_of(
    corpus: Iterator[Documents], tokenizer: Tokenizer, spelling: Spelling, group_by: Sequence[str], chunk_tokens: int
) -> Iterator[Chunk]:
    """Returns the documents as chunks, with their groups numbered and any listed phrases joined."""
    numbering = GroupNumbering(group_by)
    if group_by:
        corpus = numbering.renumbered(corpus)
    chunks = tokenizer.chunks(corpus, chunk_tokens)
    if spelling.phrases:
        chunks = map(PhraseJoiner(spelling.phrases).join, chunks)
    return map(numbering.with_values, chunks)


def _bytes_in(content: Any) -> int:
    """Returns the size of the arrays in a block's content."""
    if isinstance(content, tuple):
        return sum(map(_bytes_in, content))
    return getattr(content, "nbytes", 0)
