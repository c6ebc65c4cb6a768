"""The count job's plan: one scan of the corpus, then a shuffle for each table."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.corpus.plan import Corpus
from cooc.counting import listed, maxima, spans, windows, words
from cooc.counting.balance import MAX_BUCKETS, equal_ranges, later_shares, merge_costs
from cooc.counting.focus import Focus
from cooc.counting.scan import CHUNK_TOKENS, CHUNKS, SUMMARY, Scan, Summary
from cooc.counting.settings import CountSettings
from cooc.counting.vocabulary import alphabetical, frequent_words
from cooc.engine.engine import FEW_BLOCKS_AT_ONCE
from cooc.engine.runtime import Runtime
from cooc.engine.tasks import Blocks
from cooc.errors import CoocError
from cooc.kernels.arrays import Array
from cooc.limits import MAX_VOCABULARY
from cooc.store.draft import Draft
from cooc.store.stored import row_groups
from cooc.store.tables import SCHEMAS
from cooc.text.terms import is_phrase

_MERGE_BYTES = 48 << 20  # of blocks, for one task
_TEXT_PER_WORD_BUCKET = 128 << 20
_TEXT_PER_WINDOW_BUCKET = 16 << 20


class Passes:
    """Writes the count tables of a corpus. Both counts return the summary, and how many words were paired."""

    def __init__(self, runtime: Runtime, settings: CountSettings, draft: Draft) -> None:
        self._runtime, self._engine, self._settings, self._draft = runtime, runtime.engine, settings, draft
        self._cleanup = ExitStack()
        self._engine.require_keeping()

    def count_listed(self, corpus: Corpus, pairs: Sequence[tuple[str, str]]) -> tuple[Summary, int]:
        focus, has_windows = Focus.of_pairs(pairs), self._settings.sentence_window > 0
        assert focus.pairs is not None
        buckets = _buckets(corpus.text_bytes, _TEXT_PER_WINDOW_BUCKET, least=8)
        bounds = np.linspace(0, len(focus.words), buckets + 1).astype(np.int64)
        with self._cleanup:
            blocks, summary = self._scan(corpus, focus, bounds if has_windows else None)
            with self._runtime.step("Adding up the pairs"):
                tasks = max(1, math.ceil(len(focus.pairs) / listed.PAIRS_PER_BUCKET))
                rows = partial(listed.listed_rows, focus, self._settings.spans)
                blocks.of_kind(listed.LISTED).shuffle(tasks).write(rows, self._draft, "span_pairs")
            sought = dict.fromkeys(filter(is_phrase, focus.words.to_pylist()), (0, 0))
            phrases = [{"word": phrase, "f": f, "d": d} for phrase, (f, d) in (sought | summary.phrases).items()]
            self._draft.write_table("phrases", pa.Table.from_pylist(phrases, SCHEMAS["phrases"]))
            if has_windows:
                focus = replace(focus, windows=self._window_counts_of(focus.words))
            tasks = self._tasks(summary.sent_bytes[windows.WINDOW_ROWS], buckets)
            self._add_up_windows(blocks.of_kind(windows.WINDOW_ROWS), focus, tasks, summary)
        return summary, len(focus.words)

    def count_vocabulary(self, corpus: Corpus, listed_words: Sequence[str] | None) -> tuple[Summary, int]:
        """Counts every pair, or with `listed_words` every pair that holds one of them."""
        with self._cleanup:
            blocks, summary = self._scan(corpus, None, None)
            kept, chunks, totals = self._kept_words(), blocks.of_kind(CHUNKS), summary.totals
            spelled, frequencies = kept["word"].combine_chunks(), kept["f"].to_numpy()
            is_listed = None
            if listed_words is not None:
                is_listed = pc.is_in(spelled, pa.array(listed_words, spelled.type)).to_numpy(zero_copy_only=False)
            focus = Focus(spelled, is_listed=is_listed)
            self._count_spans(chunks, focus, frequencies, summary)

            tasks = 1
            if width := self._settings.sentence_window:
                neighbours = (2 * width - 1) * totals["tokens"] / totals["windows"]
                costs = merge_costs(frequencies, neighbours, totals["chunks"]) * later_shares(frequencies)
                bounds = equal_ranges(costs, self._engine.cores)
                blocks = chunks.in_place().send(
                    partial(windows.window_blocks, focus, width, bounds, summary.tokens_per_task)
                )
                focus, tasks = replace(focus, windows=kept["w"].to_numpy()), len(bounds) - 1
            self._add_up_windows(blocks, focus, tasks, summary)
        return summary, len(focus.words)

    def _scan(self, corpus: Corpus, focus: Focus | None, window_bounds: Array | None) -> tuple[Blocks, Summary]:
        """Runs the first pass and writes the word table."""
        buckets = _buckets(corpus.text_bytes, _TEXT_PER_WORD_BUCKET, least=4)
        scan, summary = Scan(self._settings, focus, buckets, window_bounds, CHUNK_TOKENS), Summary()
        with self._runtime.step("Reading the corpus"), self._engine.configured(corpus.spark_settings):
            scanned = reduce(Blocks.union, (documents.send(scan) for documents in corpus.documents))
            blocks = self._cleanup.enter_context(scanned.kept())
            for part in blocks.of_kind(SUMMARY).collect():
                summary.add(part)
        if not summary.totals["tokens"]:
            skipped = "".join(f"; {reason.replace('_', ' ')}: {n:,}" for reason, n in (+summary.tally).items())
            raise CoocError(f"The corpus is empty: it has no tokens{skipped}. cooc inspect shows what is read.")
        self._cleanup.enter_context(self._engine.configured(FEW_BLOCKS_AT_ONCE))
        with self._runtime.step("Adding up the words"):
            shuffled = blocks.of_kind(words.WORDS).shuffle(self._tasks(summary.sent_bytes[words.WORDS], buckets))
            shuffled.write(partial(words.word_rows, self._settings.sentence_window > 0), self._draft, "words")
        return blocks, summary

    def _kept_words(self) -> pa.Table:
        tables, size, least = [], 0, self._settings.min_count
        for rows in frequent_words(self._draft.parts["words"], least):
            tables.append(rows)
            size += len(rows)
            if size > MAX_VOCABULARY:
                raise CoocError(
                    f"More than {MAX_VOCABULARY:,} words, which is the limit, occur at least {least} times. "
                    "Raise --min-count."
                )
        if not size:
            self._runtime.notify(f"No word occurs {least} times, so no pair is kept. Lower --min-count.")
        return alphabetical(tables)

    def _window_counts_of(self, terms: pa.Array) -> Array:
        counts = np.zeros(len(terms), np.int64)
        for rows in row_groups(self._draft.parts["words"], ["word", "w"]):
            places = pc.index_in(rows["word"].cast(terms.type), terms)
            counts[places.drop_null().to_numpy()] = rows["w"].filter(places.is_valid()).to_numpy()
        return counts

    def _count_spans(self, chunks: Blocks, focus: Focus, frequencies: Array, summary: Summary) -> None:
        sweeps = math.ceil(summary.totals["chunks"] / spans.CHUNKS_PER_SWEEP)
        shares = later_shares(frequencies) if focus.is_listed is None else focus.is_listed
        costs = (merge_costs(frequencies, 2 * (span - 1), sweeps) * shares for span in self._settings.spans)
        ranges = [equal_ranges(cost, self._engine.cores) for cost in costs]
        with self._runtime.step("Counting the pairs"):
            blocks = chunks.in_place().send(
                partial(spans.span_blocks, focus, self._settings, ranges, summary.tokens_per_task)
            )
            shuffled = blocks.shuffle(sum(len(bounds) - 1 for bounds in ranges))
            shuffled.write(partial(spans.span_rows, focus, self._settings.min_pair_count), self._draft, "span_pairs")

    def _add_up_windows(self, blocks: Blocks, focus: Focus, tasks: int, summary: Summary) -> None:
        if not self._settings.sentence_window:
            self._draft.write_table("window_pairs", SCHEMAS["window_pairs"].empty_table())
            return
        writer, least = self._draft.writer("window_pairs"), self._settings.min_pair_count
        add_up = partial(windows.add_up_windows, focus, least, summary.totals["windows"], writer)
        with self._runtime.step("Counting the windows"), blocks.shuffle(tasks).send(add_up).kept() as added:
            self._draft.adopt("window_pairs", added.of_kind(windows.PARTS).collect(), SCHEMAS["window_pairs"])
            maxima.write_maxima(added, len(focus.words), lambda: focus.words, self._draft)

    def _tasks(self, sent_bytes: int, buckets: int) -> int:
        """A power of two, like `buckets`, so that every task gets as many of them."""
        wanted = max(sent_bytes / _MERGE_BYTES, min(self._engine.cores, sent_bytes >> 22), 1)
        return min(buckets, 1 << math.ceil(math.log2(wanted)))


def _buckets(text_bytes: int, text_per_bucket: int, least: int) -> int:
    return min(1 << math.ceil(math.log2(max(least, text_bytes / text_per_bucket))), MAX_BUCKETS // 8)
