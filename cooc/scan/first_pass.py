"""The plan of the first pass, which counting, finding phrases and coherence share."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, reduce

import pyarrow as pa

from cooc.corpus.plan import Corpus
from cooc.counts.vocabulary import alphabetical, frequent_words
from cooc.engine.blocks import Block
from cooc.engine.protocol import Blocks
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError
from cooc.kernels.arrays import Array
from cooc.limits import MAX_VOCABULARY
from cooc.scan import words
from cooc.scan.balance import MAX_BUCKETS
from cooc.scan.selection import selected
from cooc.scan.task import SUMMARY, Scan, Summary
from cooc.scan.text_input import TextInput
from cooc.scan.topic_windows import TOPIC_WINDOWS, TopicCounter
from cooc.store.draft import Draft

_MERGE_BYTES = 48 << 20  # of blocks, for one task
_SMALLEST_MERGE_BYTES = 4 << 20
_TEXT_PER_WORD_BUCKET = 128 << 20


class EmptyCorpus(CoocError):
    """No document has a token. A count may take that for a result."""

    def __init__(self, message: str, summary: Summary) -> None:
        super().__init__(message)
        self.summary = summary


@contextmanager
def scanned(runtime: Runtime, text: TextInput, corpus: Corpus, scan: Scan) -> Iterator[tuple[Blocks, Summary]]:
    """Reads the corpus, and keeps the blocks for as long as the context lasts."""
    summary = Summary()
    if not corpus.documents:
        raise EmptyCorpus(text.why_empty(summary), summary)
    with ExitStack() as cleanup:
        with runtime.step("Reading the corpus"):
            chosen = selected(runtime.engine, corpus, text.settings)
            sent = reduce(Blocks.union, (documents.send(scan) for documents in chosen.documents))
            blocks = cleanup.enter_context(sent.persisted())
            for part in blocks.of_kind(SUMMARY).collect():
                summary.add(part)
        text.require_fields(summary)
        if not summary.totals["tokens"]:
            raise EmptyCorpus(text.why_empty(summary), summary)
        yield blocks, summary


def word_buckets(corpus: Corpus) -> int:
    return buckets_for(corpus.text_bytes, _TEXT_PER_WORD_BUCKET, least=4)


def write_words(runtime: Runtime, scan: Scan, blocks: Blocks, summary: Summary, draft: Draft) -> None:
    """Adds up the word counts that the tasks sent, and writes the word table."""
    with runtime.step("Adding up the words"):
        tasks = tasks_for(summary.sent_bytes[words.WORDS], scan.word_buckets, runtime.engine.cores)
        rows = partial(words.word_table_batches, has_windows=bool(scan.settings.sliding_window))
        blocks.of_kind(words.WORDS).shuffle(tasks).write(rows, draft, "words")


def kept_words(draft: Draft, min_count: int) -> pa.Table:
    """Returns the rows of the word table that the cut-off leaves, in alphabetical order."""
    tables = []
    size = 0
    for rows in frequent_words(draft.parts["words"], min_count):
        tables.append(rows)
        size += len(rows)
        if size > MAX_VOCABULARY:
            raise CoocError(
                f"More than {MAX_VOCABULARY:,} words, which is the limit, occur at least {min_count} times. "
                "Raise `min_count`."
            )
    return alphabetical(tables)


def topic_table(blocks: Blocks, counter: TopicCounter) -> pa.Table:
    """Adds up the topics' windows that the tasks sent, and returns their table."""
    return counter.table(sum_of(blocks.of_kind(TOPIC_WINDOWS)))


def sum_of(blocks: Blocks) -> Array:
    """Returns the sum of the blocks' arrays. A task adds them, so that the driver receives only one."""
    (total,) = blocks.shuffle(1).send(_added).collect()
    return total


def _added(arrays: Iterator[Array]) -> Iterator[Block]:
    yield Block("sum", 0, sum(arrays))


def buckets_for(text_bytes: int, text_per_bucket: int, least: int) -> int:
    """Returns a number of buckets that suits the size of the text. It is a power of two."""
    return min(_power_of_two_from(max(least, text_bytes / text_per_bucket)), MAX_BUCKETS // 8)


def tasks_for(sent_bytes: int, buckets: int, cores: int) -> int:
    """Returns how many tasks add up the buckets. It is a power of two too, so every task gets as many of them."""
    to_fit_in_memory = sent_bytes / _MERGE_BYTES
    to_use_the_cores = min(cores, sent_bytes // _SMALLEST_MERGE_BYTES)
    return min(buckets, _power_of_two_from(max(to_fit_in_memory, to_use_the_cores, 1)))


def _power_of_two_from(least: float) -> int:
    return 1 << math.ceil(math.log2(least))
