"""Shares a corpus out among tasks.

Each task reads its own file splits. A large one that cannot be cut is read by one task and spread by a shuffle, so
that parsing and counting still use every core.
"""

import heapq
import math
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from cooc.corpus.formats.items import joined_item_lists
from cooc.corpus.markup import texts_without_markup
from cooc.corpus.settings import ReadSettings
from cooc.corpus.small_files import with_small_files_fetched
from cooc.corpus.splits import FileSplit, Records, parse_records, read_split, splits_of
from cooc.corpus.survey import CorpusFile, examined
from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import TaskProgress, task_number
from cooc.engine.protocol import Engine, Partitions
from cooc.engine.task_count import task_count
from cooc.text.documents import Documents, Place

if TYPE_CHECKING:
    from cooc.engine.spark.engine import SparkEngine

_TASK_BYTES = 256 << 20
_SMALLEST_TASK_BYTES = 2 << 20
_SPLITS_PER_TASK = 4  # so that they can be shared out evenly
_COST_OF_OPENING = 4096  # in bytes of text
_MOST_BLOCKS_IN_A_SPLIT = 1 << 20
_NOT_A_FILE = "documents"  # the source of those in a table or a DataFrame


class Corpus(NamedTuple):
    documents: list[Partitions]
    text_bytes: int  # an estimate


def corpus_of_frame(
    engine: "SparkEngine", frame: Any, column: str, fields: tuple[str, ...], partitions: int | None, keep_markup: bool
) -> Corpus:
    """Returns the documents in a column of a Spark DataFrame."""
    texts, tasks = engine.texts_of(frame, column, fields, partitions)
    return Corpus([texts.map(partial(_documents_of_batches, keep_markup, fields))], tasks * _TASK_BYTES)


def corpus_of_table(engine: Engine, table: pa.Table, partitions: int | None, keep_markup: bool) -> Corpus:
    """Returns the documents of a table that has the text in its first column, and fields in the others."""
    if not len(table):
        return Corpus([], 0)
    texts = engine.distribute_rows(table, partitions or reading_tasks(table.nbytes, engine.cores))
    return Corpus([texts.map(partial(_documents_of_batches, keep_markup, tuple(table.column_names[1:])))], table.nbytes)


def corpus_of_files(
    engine: Engine, files: list[CorpusFile], settings: ReadSettings, fields: tuple[str, ...], partitions: int | None
) -> Corpus:
    """Returns the documents of the files, with at least the `fields`."""
    if not files:
        return Corpus([], 0)
    sizes = _estimated_text_bytes(files)
    tasks = partitions or reading_tasks(sum(sizes), engine.cores)
    task_bytes = sum(sizes) // tasks + 1

    worth_cutting = [at for at, size in enumerate(sizes) if size > task_bytes // 2]
    splits: list[FileSplit] = []
    for file, size in zip(examined(files, worth_cutting, settings), sizes, strict=True):
        if file.source:
            splits += splits_of(file, task_bytes // _SPLITS_PER_TASK + 1)
        else:
            splits.append(FileSplit(file, size))
    small = [split for split in splits if split.text_bytes <= 1.25 * task_bytes]
    large = [split for split in splits if split.text_bytes > 1.25 * task_bytes]

    documents = []
    if small:
        shares = _share_out(small, _tasks_for(small, task_bytes))
        documents.append(engine.distribute(shares).map(partial(_read_shares, settings, fields)))
    if large:
        sent = engine.distribute(large).send(partial(_spread, settings, fields))
        documents.append(sent.shuffle(_tasks_for(large, task_bytes)).map(partial(_parse_spread, settings, fields)))
    return Corpus(documents, sum(sizes))


def _estimated_text_bytes(files: list[CorpusFile]) -> list[int]:
    """Returns each file's bytes of text. One that has not been examined is taken to be compressed as the others are."""
    examined_text = sum(file.source.text_bytes for file in files if file.source)
    examined_size = sum(file.entry.size for file in files if file.source)
    growth = examined_text / max(1, examined_size) if examined_text else 1
    return [file.source.text_bytes if file.source else int(file.entry.size * growth) for file in files]


def reading_tasks(text_bytes: int, cores: int) -> int:
    return task_count(text_bytes, cores, _TASK_BYTES, _SMALLEST_TASK_BYTES)


def _tasks_for(splits: list[FileSplit], task_bytes: int) -> int:
    return max(1, math.ceil(sum(split.text_bytes for split in splits) / task_bytes))


def _share_out(splits: list[FileSplit], tasks: int) -> list[list[FileSplit]]:
    """Gives each split, the largest first, to the task that has least so far."""
    shares: list[list[FileSplit]] = [[] for _ in range(min(tasks, len(splits)))]
    loads = [(0, task) for task in range(len(shares))]
    for split in sorted(splits, key=lambda split: -split.text_bytes):
        load, task = loads[0]
        shares[task].append(split)
        heapq.heapreplace(loads, (load + split.text_bytes + _COST_OF_OPENING, task))
    return shares


def placed(corpus: Iterable[Documents | Records], source: str, split: int, first: int = 0) -> Iterator[Documents]:
    """Numbers the documents of one split as they pass."""
    for documents in corpus:
        assert isinstance(documents, Documents)
        numbers = range(first, first + len(documents.texts))
        yield documents._replace(place=Place(source, split, numbers))
        first = numbers.stop


def _source_and_split(split: FileSplit, block: int = 0) -> tuple[str, int]:
    """Returns a split's part of a `Place`. Where a split is spread over tasks, each block is one of its own."""
    start = split.extent.start if split.extent else 0
    return str(split.file.entry.location), start * _MOST_BLOCKS_IN_A_SPLIT + block


def _documents_of_batches(keep_markup: bool, fields: tuple[str, ...], batches: Batches) -> Iterator[Documents]:
    return placed(_documents_in(batches, keep_markup, fields), _NOT_A_FILE, task_number())


def _documents_in(batches: Batches, keep_markup: bool, fields: tuple[str, ...]) -> Iterator[Documents]:
    for batch in batches:
        texts, *values = batch.columns
        if pa.types.is_nested(texts.type):
            texts = joined_item_lists(texts)
        elif not keep_markup:
            texts = texts_without_markup(texts)
        named = pa.record_batch(values, names=fields).to_pylist() if fields else None
        yield Documents(texts, fields=named)


def _read_shares(
    settings: ReadSettings, fields: tuple[str, ...], shares: Iterator[list[FileSplit]]
) -> Iterator[Documents]:
    for share in shares:
        progress = TaskProgress(sum(split.text_bytes for split in share))
        for split in with_small_files_fetched(share):
            yield from placed(read_split(split, settings, fields), *_source_and_split(split))
            progress.advance(split.text_bytes)


def _spread(settings: ReadSettings, fields: tuple[str, ...], splits: Iterator[FileSplit]) -> Iterator[Block]:
    """Yields the splits' content as blocks for the tasks in turn. Each sender starts with another task."""
    for split in splits:
        contents = read_split(split, settings, fields, defers_parsing=True)
        for block, content in enumerate(contents):
            yield Block("text", task_number() + block, (content, _source_and_split(split, block)))


def _parse_spread(
    settings: ReadSettings, fields: tuple[str, ...], contents: Iterator[tuple[Documents | Records, tuple[str, int]]]
) -> Iterator[Documents]:
    for content, (source, split) in contents:
        parsed = parse_records(content, settings, fields) if isinstance(content, Records) else [content]
        yield from placed(parsed, source, split)
