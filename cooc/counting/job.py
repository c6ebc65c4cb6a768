"""The count job's plan: one scan of the corpus, then a shuffle for each table."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark import Broadcast, StorageLevel
from pyspark.sql import DataFrame

from cooc.corpus.corpus import Corpus
from cooc.counting import listed, spans, windows, words
from cooc.counting.balance import MAX_BUCKETS, equal_ranges, later_shares, merge_costs
from cooc.counting.blocks import BLOCK_BATCHES, BLOCKS, collect, gather, of_kind
from cooc.counting.focus import Focus
from cooc.counting.scan import CHUNK_TOKENS, CHUNKS, SUMMARY, Scan, Summary
from cooc.errors import CoocError
from cooc.kernels.arrays import Array
from cooc.limits import MAX_VOCABULARY
from cooc.runtime import Runtime
from cooc.settings import CountSettings
from cooc.store.frames import configured, write_from_tasks
from cooc.store.location import Location
from cooc.store.tables import SCHEMAS, frequent_words, write_table
from cooc.text.terms import is_phrase

_MERGE_BYTES = 48 << 20  # of blocks, for one task
_TEXT_PER_WORD_BUCKET = 128 << 20
_TEXT_PER_WINDOW_BUCKET = 16 << 20


class Counted(NamedTuple):
    totals: Counter[str]
    tally: Counter[str]
    paired_words: int


class CountJob:
    """Writes the count tables of a corpus into a folder."""

    def __init__(
        self, runtime: Runtime, settings: CountSettings, folder: Location, chunk_tokens: int = CHUNK_TOKENS
    ) -> None:
        self._runtime, self._settings, self._folder, self._chunk_tokens = runtime, settings, folder, chunk_tokens
        self._cores = runtime.spark.sparkContext.defaultParallelism
        self._cleanup = ExitStack()

    def count_listed(self, corpus: Corpus, pairs: Sequence[tuple[str, str]]) -> Counted:
        with self._cleanup:
            focus = self._broadcast(Focus.of_pairs(pairs))
            buckets = _buckets(corpus.text_bytes, _TEXT_PER_WINDOW_BUCKET, least=8)
            bounds = np.linspace(0, len(focus.value.words), buckets + 1).astype(np.int64)
            blocks, summary = self._scan(corpus, focus, bounds if self._settings.sentence_window else None)
            with self._runtime.step("Adding up the pairs"):
                tasks = max(1, math.ceil(len(focus.value.pairs) / listed.PAIRS_PER_BUCKET))
                rows = partial(listed.listed_rows, focus, self._settings.spans)
                write_from_tasks(gather(of_kind(blocks, listed.LISTED), tasks), rows, self._folder, "span_pairs")
            sought = dict.fromkeys(filter(is_phrase, focus.value.words.to_pylist()), (0, 0))
            phrases = [{"word": phrase, "f": f, "d": d} for phrase, (f, d) in (sought | summary.phrases).items()]
            write_table(self._folder / "phrases", pa.Table.from_pylist(phrases, SCHEMAS["phrases"]))
            sent = summary.sent_bytes[windows.FOCUS_ROWS] + summary.sent_bytes[windows.OTHER_ROWS]
            self._merge_windows(blocks, focus, self._tasks(sent, buckets), summary)
        return Counted(summary.totals, summary.tally, len(focus.value.words))

    def count_vocabulary(self, corpus: Corpus, listed_words: Sequence[str] | None) -> Counted:
        """Counts every pair, or with `listed_words` every pair that holds one of them."""
        with self._cleanup:
            blocks, summary = self._scan(corpus, None, None)
            kept = self._kept_words()
            spelled, frequencies = kept["word"].combine_chunks().cast(pa.large_string()), kept["f"].to_numpy()
            is_listed = None
            if listed_words is not None:
                is_listed = pc.is_in(spelled, pa.array(listed_words, spelled.type)).to_numpy(zero_copy_only=False)
            focus = self._broadcast(Focus(spelled, is_listed=is_listed))
            chunks, totals = of_kind(blocks, CHUNKS), summary.totals
            self._count_spans(chunks, focus, frequencies, math.ceil(totals["chunks"] / spans.CHUNKS_PER_SWEEP))

            tasks, width = 1, self._settings.sentence_window
            if width:
                neighbours = (2 * width - 1) * totals["tokens"] / totals["windows"]
                bounds = equal_ranges(merge_costs(frequencies, neighbours, totals["chunks"]), self._cores)
                blocks = self._persist(chunks.mapInArrow(partial(windows.window_blocks, focus, width, bounds), BLOCKS))
                tasks = len(bounds) - 1
            self._merge_windows(blocks, focus, tasks, summary)
        return Counted(summary.totals, summary.tally, len(focus.value.words))

    def _scan(self, corpus: Corpus, focus: Broadcast | None, window_bounds: Array | None) -> tuple[DataFrame, Summary]:
        """Runs the first pass and writes the word table."""
        spark = self._runtime.spark
        buckets = _buckets(corpus.text_bytes, _TEXT_PER_WORD_BUCKET, least=4)
        scan = Scan(self._settings, focus, buckets, window_bounds, self._chunk_tokens)
        summary = Summary(Counter(), Counter(), Counter(), {})
        if corpus.parts:
            with self._runtime.step("Reading the corpus"), configured(spark, corpus.spark_settings):
                blocks = self._persist(corpus.map_documents(scan, BLOCKS))
                for part in collect(of_kind(blocks, SUMMARY)):
                    summary.add(part)
        if not summary.totals["tokens"]:
            skipped = "".join(f"; {reason.replace('_', ' ')}: {n:,}" for reason, n in (+summary.tally).items())
            raise CoocError(f"The corpus is empty: it has no tokens{skipped}. cooc inspect shows what is read.")
        self._cleanup.enter_context(configured(spark, BLOCK_BATCHES))
        with self._runtime.step("Adding up the words"):
            shuffled = gather(of_kind(blocks, words.WORDS), self._tasks(summary.sent_bytes[words.WORDS], buckets))
            rows = partial(words.word_rows, self._settings.sentence_window > 0)
            write_from_tasks(shuffled, rows, self._folder, "words")
        return blocks, summary

    def _kept_words(self) -> pa.Table:
        parts, size = [SCHEMAS["words"].empty_table().select(["word", "f"])], 0
        for part in frequent_words(self._folder / "words", self._settings.min_count):
            parts.append(part.select(["word", "f"]).cast(parts[0].schema))
            size += len(part)
            if size > MAX_VOCABULARY:
                raise CoocError(
                    f"More than {MAX_VOCABULARY:,} words, which is the limit, occur at least "
                    f"{self._settings.min_count} times. Raise --min-count."
                )
        if not size:
            self._runtime.notify(
                f"No word occurs {self._settings.min_count} times, so no pair is kept. Lower --min-count."
            )
        return pa.concat_tables(parts).sort_by("word")

    def _count_spans(self, chunks: DataFrame, focus: Broadcast, frequencies: Array, sweeps: int) -> None:
        shares = later_shares(frequencies) if focus.value.is_listed is None else focus.value.is_listed
        costs = (merge_costs(frequencies, 2 * (span - 1), sweeps) * shares for span in self._settings.spans)
        ranges = [equal_ranges(cost, self._cores) for cost in costs]
        with self._runtime.step("Counting the pairs"):
            blocks = chunks.mapInArrow(partial(spans.span_blocks, focus, self._settings, ranges), BLOCKS)
            shuffled = gather(blocks, sum(len(bounds) - 1 for bounds in ranges))
            rows = partial(spans.span_rows, focus, self._settings.min_pair_count)
            write_from_tasks(shuffled, rows, self._folder, "span_pairs")

    def _merge_windows(self, blocks: DataFrame, focus: Broadcast, tasks: int, summary: Summary) -> None:
        if not self._settings.sentence_window:
            write_table(self._folder / "window_pairs", SCHEMAS["window_pairs"].empty_table())
            return
        with self._runtime.step("Adding up the windows"):
            rows = partial(windows.window_pair_rows, focus, self._settings.min_pair_count)
            write_from_tasks(gather(of_kind(blocks, windows.FOCUS_ROWS), tasks), rows, self._folder, "window_pairs")
        with self._runtime.step("Finding BCM's maxima"):
            columns = len(focus.value.words)
            every_row = gather(of_kind(blocks, windows.FOCUS_ROWS, windows.OTHER_ROWS), tasks)
            maxima = every_row.mapInArrow(partial(windows.maxima_blocks, columns, summary.totals["windows"]), BLOCKS)
            shuffled = gather(maxima, columns // windows.COLUMNS_PER_BUCKET + 1)
            write_from_tasks(shuffled, partial(windows.maxima_rows, focus), self._folder, "window_maxima")

    def _tasks(self, sent_bytes: int, buckets: int) -> int:
        """A power of two, like `buckets`, so that every task gets as many of them."""
        wanted = max(sent_bytes / _MERGE_BYTES, min(self._cores, sent_bytes >> 22), 1)
        return min(buckets, 1 << math.ceil(math.log2(wanted)))

    def _persist(self, blocks: DataFrame) -> DataFrame:
        self._cleanup.callback(blocks.unpersist)
        return blocks.persist(StorageLevel.DISK_ONLY)

    def _broadcast(self, focus: Focus) -> Broadcast:
        shared = self._runtime.spark.sparkContext.broadcast(focus)
        self._cleanup.callback(shared.unpersist)
        return shared


def _buckets(text_bytes: int, text_per_bucket: int, least: int) -> int:
    return min(1 << math.ceil(math.log2(max(least, text_bytes / text_per_bucket))), MAX_BUCKETS // 8)
