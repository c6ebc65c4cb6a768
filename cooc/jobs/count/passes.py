"""The count job's plan: one scan of the corpus, then a shuffle for each table."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.counts.paired import PairedVocabulary
from cooc.engine.protocol import Blocks
from cooc.engine.runtime import Runtime
from cooc.jobs.count import group_words, listed, maxima, sweeps, windows
from cooc.kernels.arrays import Array
from cooc.measures.coherence import WIDTHS
from cooc.scan import first_pass, groups
from cooc.scan.balance import MAX_BUCKETS, equal_ranges, later_shares, merge_costs
from cooc.scan.task import CHUNK_TOKENS, CHUNKS, Scan, Summary
from cooc.scan.text_input import TextInput
from cooc.scan.topic_windows import TopicCounter
from cooc.scan.words import WORDS
from cooc.store.draft import Draft
from cooc.store.stored import read_row_groups
from cooc.store.tables import SCHEMAS, grouped

_TEXT_PER_WINDOW_BUCKET = 16 << 20
_TOKENS_PER_GROUP_WORD_TASK = 40_000_000


class Passes:
    """Writes the count tables of a corpus. Both counts return the summary, and how many words were paired."""

    def __init__(self, runtime: Runtime, text: TextInput, draft: Draft) -> None:
        self._runtime, self._engine, self._text, self._draft = runtime, runtime.engine, text, draft
        self._settings, self._corpus, self._cleanup = text.settings, text.corpus(), ExitStack()
        self._scan = Scan(self._settings, text.spelling, CHUNK_TOKENS, first_pass.word_buckets(self._corpus))

    def count_listed(self, pairs: Sequence[tuple[str, str]], topics: list[list[str]]) -> tuple[Summary, int]:
        settings, paired = self._settings, PairedVocabulary.of_pairs(pairs)
        assert paired.pairs is not None
        buckets = first_pass.buckets_for(self._corpus.text_bytes, _TEXT_PER_WINDOW_BUCKET, least=8)
        scan = replace(
            self._scan,
            listed=paired,
            window_bounds=np.linspace(0, len(paired.words), buckets + 1).astype(np.int64)
            if settings.sliding_window
            else None,
            topics=TopicCounter(topics, sorted(set(WIDTHS.values()))) if topics else None,
            keeps_chunks=bool(settings.positions or settings.group_by),
        )
        with self._cleanup:
            blocks, summary = self._read(scan)
            with self._runtime.step("Adding up the pairs"):
                rows = partial(listed.listed_rows, paired, settings.spans)
                blocks.of_kind(listed.LISTED).shuffle(listed.tasks_for(paired)).write(rows, self._draft, "span_pairs")
            sought = dict.fromkeys(filter(scan.spelling.is_phrase, paired.words.to_pylist()), (0, 0))
            phrases = [{"word": phrase, "f": f, "d": d} for phrase, (f, d) in (sought | summary.phrases).items()]
            self._draft.write_table("phrases", pa.Table.from_pylist(phrases, SCHEMAS["phrases"]))
            if scan.topics:
                self._draft.write_table("topic_windows", first_pass.topic_table(blocks, scan.topics))
            if settings.sliding_window:
                paired = replace(paired, windows=self._counts_of(paired.words, "w"))
            tasks = first_pass.tasks_for(summary.sent_bytes[windows.WINDOW_ROWS], buckets, self._engine.cores)
            self._add_up_windows(blocks.of_kind(windows.WINDOW_ROWS), paired, tasks, summary)
            if scan.keeps_chunks:
                frequencies = np.maximum(self._counts_of(paired.words, "f"), 1)
                self._count_positions_and_groups(blocks.of_kind(CHUNKS), paired, frequencies, summary)
        return summary, len(paired.words)

    def count_vocabulary(self, listed_words: Sequence[str] | None) -> tuple[Summary, int]:
        """Counts every pair, or with `listed_words` every pair that holds one of them."""
        with self._cleanup:
            blocks, summary = self._read(self._scan)
            kept, chunks = first_pass.kept_words(self._draft, self._settings.min_count), blocks.of_kind(CHUNKS)
            if not len(kept):
                least = self._settings.min_count
                self._runtime.notify(f"No word occurs {least} times, so no pair is kept. Lower `min_count`.")
            spelled, frequencies = kept["word"].combine_chunks(), kept["f"].to_numpy()
            is_listed = None
            if listed_words is not None:
                is_listed = pc.is_in(spelled, pa.array(listed_words, spelled.type)).to_numpy(zero_copy_only=False)
            paired = PairedVocabulary(spelled, is_listed=is_listed)
            self._sweep("span_pairs", chunks, paired, frequencies, summary)

            tasks = 1
            if kind := self._settings.sliding_window:
                bounds = self._window_ranges(paired, frequencies, summary)
                rows = partial(windows.window_blocks, paired, kind, bounds, summary.tokens_per_task)
                blocks = chunks.in_place().send(rows)
                paired, tasks = replace(paired, windows=kept["w"].to_numpy()), len(bounds) - 1
            self._add_up_windows(blocks, paired, tasks, summary)
            self._count_positions_and_groups(chunks, paired, frequencies, summary)
        return summary, len(paired.words)

    def _read(self, scan: Scan) -> tuple[Blocks, Summary]:
        blocks, summary = self._cleanup.enter_context(first_pass.scanned(self._runtime, self._corpus, scan))
        self._text.require_fields(summary.fields)
        groups.require_few_groups(self._settings.group_by, summary.groups)
        first_pass.write_words(self._runtime, scan, blocks, summary, self._draft)
        return blocks, summary

    def _counts_of(self, terms: pa.Array, column: str) -> Array:
        counts = np.zeros(len(terms), np.int64)
        for rows in read_row_groups(self._draft.parts["words"], ["word", column]):
            places = pc.index_in(rows["word"].cast(terms.type), terms)
            counts[places.drop_null().to_numpy()] = rows[column].filter(places.is_valid()).to_numpy()
        return counts

    def _count_positions_and_groups(
        self, chunks: Blocks, paired: PairedVocabulary, frequencies: Array, summary: Summary
    ) -> None:
        settings = self._settings
        if settings.positions:
            self._sweep("position_pairs", chunks, paired, frequencies, summary)
        if not settings.group_by:
            return
        self._draft.write_table("groups", groups.group_table(settings.group_by, summary.groups))
        paired = replace(paired, groups=groups.numbered(summary.groups))
        with self._runtime.step("Counting the words of each group"):
            tasks = min(math.ceil(summary.totals["tokens"] / _TOKENS_PER_GROUP_WORD_TASK), MAX_BUCKETS)
            blocks = chunks.in_place().send(partial(group_words.group_word_blocks, paired, settings, tasks))
            rows = partial(group_words.group_word_rows, bool(settings.sliding_window))
            blocks.shuffle(tasks).write(rows, self._draft, "group_words")
        if settings.scope.knows_its_pairs:
            self._count_listed_in_groups(chunks, paired)
        else:
            self._sweep("span_pairs", chunks, paired, frequencies, summary)
        if settings.positions:
            self._sweep("position_pairs", chunks, paired, frequencies, summary)
        self._count_windows_in_groups(chunks, paired, frequencies, summary)

    def _sweep(
        self, table: str, chunks: Blocks, paired: PairedVocabulary, frequencies: Array, summary: Summary
    ) -> None:
        """Writes span_pairs or position_pairs; or their grouped table, if the paired has groups."""
        settings, are_spans = self._settings, table == "span_pairs"
        number = math.ceil(summary.totals["chunks"] / sweeps.CHUNKS_PER_SWEEP)
        shares = later_shares(frequencies) if paired.is_listed is None else paired.is_listed
        buckets = []
        for reach in settings.spans if are_spans else [settings.positions or 0]:
            places = 2 * (reach - are_spans)
            labels = len(paired.groups or [0]) * (1 if are_spans else places)
            bounds = equal_ranges(merge_costs(frequencies, places, number, labels) * shares, self._engine.cores)
            buckets += [sweeps.Bucket(reach, *words) for words in pairwise(bounds)]
        target, least = grouped(table) if paired.groups else table, settings.min_pair_count if are_spans else 1
        if not buckets:  # baskets have no spans
            self._draft.write_table(target, SCHEMAS[target].empty_table())
            return
        with self._runtime.step(
            f"Counting the {'pairs' if are_spans else 'positions'}{' of each group' * bool(paired.groups)}"
        ):
            swept = partial(sweeps.swept_blocks, paired, settings, table, buckets, summary.tokens_per_task)
            shuffled = chunks.in_place().send(swept).shuffle(len(buckets))
            shuffled.write(partial(sweeps.summed_rows, paired, target, least), self._draft, target)

    def _count_listed_in_groups(self, chunks: Blocks, paired: PairedVocabulary) -> None:
        count = partial(listed.group_listed_blocks, paired, self._settings)
        with self._runtime.step("Counting the pairs of each group"), chunks.in_place().send(count).kept() as blocks:
            shuffled = blocks.of_kind(listed.LISTED).shuffle(listed.tasks_for(paired))
            shuffled.write(partial(listed.group_listed_rows, paired), self._draft, "group_span_pairs")
            phrases = blocks.of_kind(WORDS).shuffle(1)
            phrases.write(partial(group_words.group_word_rows, False), self._draft, "group_phrases")

    def _window_ranges(self, paired: PairedVocabulary, frequencies: Array, summary: Summary) -> Array:
        totals, (width, _) = summary.totals, self._settings.sliding_window or (0, "")
        neighbours = (2 * width - 1) * totals["tokens"] / totals["windows"]
        costs = merge_costs(frequencies, neighbours, totals["chunks"], len(paired.groups or [0]))
        return equal_ranges(costs * later_shares(frequencies), self._engine.cores)

    def _add_up_windows(self, blocks: Blocks, paired: PairedVocabulary, tasks: int, summary: Summary) -> None:
        if not self._settings.sliding_window:
            self._draft.write_table("window_pairs", SCHEMAS["window_pairs"].empty_table())
            return
        writer, least = self._draft.writer("window_pairs"), self._settings.min_pair_count
        add_up = partial(windows.add_up_windows, paired, least, summary.totals["windows"], writer)
        with self._runtime.step("Counting the windows"), blocks.shuffle(tasks).send(add_up).kept() as added:
            self._draft.adopt("window_pairs", added.of_kind(windows.PARTS).collect(), SCHEMAS["window_pairs"])
            maxima.write_maxima(added, len(paired.words), lambda: paired.words, self._draft)

    def _count_windows_in_groups(
        self, chunks: Blocks, paired: PairedVocabulary, frequencies: Array, summary: Summary
    ) -> None:
        table, kind = "group_window_pairs", self._settings.sliding_window
        if not kind:
            self._draft.write_table(table, SCHEMAS[table].empty_table())
            return
        bounds = self._window_ranges(paired, frequencies, summary)
        with self._runtime.step("Counting the windows of each group"):
            count = partial(windows.group_window_blocks, paired, kind, bounds, summary.tokens_per_task)
            rows = partial(sweeps.summed_rows, paired, table, self._settings.min_pair_count)
            chunks.in_place().send(count).shuffle(len(bounds) - 1).write(rows, self._draft, table)
