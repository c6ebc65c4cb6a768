"""The order of the count job's steps.

The first pass reads and tokenizes the corpus, and counts the words. Listed pairs are counted in it too. Everything else
has to wait until the words are known and numbered, and each such table takes one further pass over the chunks
that the first one kept. Groups are numbered only then too. One pass counts their spans or positions and
those of the whole corpus, and their other tables take passes of their own.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.corpus.plan import Corpus
from cooc.counts.paired import PairedVocabulary
from cooc.counts.sample import SAMPLE_TABLE, sample_table
from cooc.engine.protocol import Blocks
from cooc.engine.runtime import Runtime
from cooc.jobs.count import group_words, listed, spans_and_positions, windows
from cooc.jobs.count.context import CountContext
from cooc.jobs.count.text import write_text
from cooc.kernels.arrays import Array
from cooc.measures.coherence import WIDTHS
from cooc.scan import first_pass, groups
from cooc.scan.sampling import corpus_sample
from cooc.scan.task import CHUNK_TOKENS, Scan, Summary
from cooc.scan.text_input import TextInput
from cooc.scan.topic_windows import TopicCounter
from cooc.store.draft import Draft
from cooc.store.stored import read_row_groups


def count_vocabulary_pairs(
    runtime: Runtime, text: TextInput, draft: Draft, listed_words: Sequence[str] | None
) -> tuple[Summary, int]:
    """Counts every pair, or with `listed_words` every pair that holds one of them.

    Returns the summary of the corpus, and how many words were paired.
    """
    settings = text.settings
    corpus = text.corpus()
    with _first_pass(runtime, text, corpus, _scan_for(text, corpus), draft) as (blocks, summary):
        kept = first_pass.kept_words(draft, settings.min_count)
        if len(kept) == 0:
            runtime.notify(f"No word occurs {settings.min_count} times, so no pair is kept. Lower `min_count`.")
        paired = _paired_vocabulary(kept["word"].combine_chunks(), listed_words)
        paired = _with_groups(paired, summary)
        context = CountContext(runtime, settings, draft, blocks, summary, paired, kept["f"].to_numpy())

        spans_and_positions.count_spans(context)
        if settings.sliding_window:
            windows.count_sliding_windows(context, kept["w"].to_numpy())
        else:
            context.write_empty("window_pairs")
        if settings.positions:
            spans_and_positions.count_positions(context)
        if settings.group_by:
            _count_groups(context)
    return summary, len(paired.words)


def count_listed_pairs(
    runtime: Runtime, text: TextInput, draft: Draft, pairs: Sequence[tuple[str, str]], topics: list[list[str]]
) -> tuple[Summary, int]:
    """Counts the listed pairs. Returns the summary of the corpus, and how many terms were paired."""
    settings = text.settings
    corpus = text.corpus()
    paired = PairedVocabulary.of_pairs(pairs)
    window_bounds = windows.listed_bounds(paired, corpus.text_bytes)
    scan = replace(
        _scan_for(text, corpus),
        listed=paired,
        window_bounds=window_bounds if settings.sliding_window else None,
        topics=TopicCounter(topics, sorted(set(WIDTHS.values()))) if topics else None,
        keeps_chunks=bool(settings.positions or settings.group_by),
    )
    with _first_pass(runtime, text, corpus, scan, draft) as (blocks, summary):
        frequencies = np.ones(len(paired.words), np.int64)  # never 0, since the estimates of work divide by them
        if scan.keeps_chunks:
            frequencies = np.maximum(frequencies, _word_counts(draft, paired.words, "f"))
        context = CountContext(runtime, settings, draft, blocks, summary, _with_groups(paired, summary), frequencies)

        listed.add_up_spans(context)
        draft.write_table("phrases", listed.phrase_table(paired, text.spelling, summary))
        if scan.topics:
            draft.write_table("topic_windows", first_pass.topic_table(blocks, scan.topics))
        if settings.sliding_window:
            windows.add_up_listed_windows(context, _word_counts(draft, paired.words, "w"), window_bounds)
        else:
            context.write_empty("window_pairs")
        if settings.positions:
            spans_and_positions.count_positions(context)
        if settings.group_by:
            _count_groups(context)
    return summary, len(paired.words)


def _with_groups(paired: PairedVocabulary, summary: Summary) -> PairedVocabulary:
    return replace(paired, group_ids=groups.numbered(summary.groups)) if summary.groups else paired


def _count_groups(context: CountContext) -> None:
    """Writes the table of groups, and those of their count tables that no other pass has written."""
    settings = context.settings
    context.draft.write_table("groups", groups.group_table(settings.group_by, context.summary.groups))
    group_words.count_group_words(context)
    if settings.scope.knows_its_pairs:
        listed.count_group_spans(context)
    if settings.sliding_window:
        windows.count_group_windows(context)
    else:
        context.write_empty("group_window_pairs")


def _scan_for(text: TextInput, corpus: Corpus) -> Scan:
    return Scan(text.settings, text.spelling, CHUNK_TOKENS, first_pass.word_buckets(corpus), samples_documents=True)


@contextmanager
def _first_pass(
    runtime: Runtime, text: TextInput, corpus: Corpus, scan: Scan, draft: Draft
) -> Iterator[tuple[Blocks, Summary]]:
    """Reads the corpus, and writes the word table, the sample and any text. The blocks last as long as the context."""
    with first_pass.scanned(runtime, text, corpus, scan) as (blocks, summary):
        groups.require_few_groups(text.settings.group_by, summary.groups)
        first_pass.write_words(runtime, scan, blocks, summary, draft)
        sample = corpus_sample(blocks, groups.numbered(summary.groups))
        draft.write_table(SAMPLE_TABLE, sample_table([sample]))
        summary.sample_limit = sample.limit
        if text.settings.keep_text:
            with runtime.step("Keeping the text"):
                write_text(blocks, summary, draft)
        yield blocks, summary


def _paired_vocabulary(words: pa.Array, listed_words: Sequence[str] | None) -> PairedVocabulary:
    if listed_words is None:
        return PairedVocabulary(words)
    is_listed = pc.is_in(words, pa.array(listed_words, words.type))
    return PairedVocabulary(words, is_listed=is_listed.to_numpy(zero_copy_only=False))


def _word_counts(draft: Draft, terms: pa.Array, column: str) -> Array:
    """Returns each term's value in a column of the word table, or 0 where the table lacks the term."""
    counts = np.zeros(len(terms), np.int64)
    for rows in read_row_groups(draft.parts["words"], ["word", column]):
        places = pc.index_in(rows["word"].cast(terms.type), terms)
        counts[places.drop_null().to_numpy()] = rows[column].filter(places.is_valid()).to_numpy()
    return counts
