"""Shares a corpus out among tasks.

Each task reads its own pieces. A large piece that cannot be cut is read by one task and spread by a shuffle, so that
parsing and counting still use every core.
"""

import heapq
import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa

from cooc.corpus.formats.baskets import joined_item_lists
from cooc.corpus.settings import ReadSettings
from cooc.corpus.splits import FileSplit, Run, parse_run, read_split, splits_of
from cooc.corpus.survey import Surveyed, examined
from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import TaskProgress, task_number
from cooc.engine.protocol import Engine, Partitions
from cooc.text.documents import Documents

if TYPE_CHECKING:
    from cooc.engine.spark.engine import SparkEngine

_TASK_BYTES, _SMALLEST_TASK_BYTES = 256 << 20, 2 << 20
_COST_OF_OPENING = 4096  # in bytes of text


class Corpus(NamedTuple):
    documents: list[Partitions]
    text_bytes: int  # an estimate


def corpus_of_frame(
    engine: "SparkEngine", frame: Any, column: str, fields: tuple[str, ...], partitions: int | None
) -> Corpus:
    texts, tasks = engine.texts_of(frame, column, fields, partitions)
    return Corpus([texts.map(partial(_documents_of_batches, fields))], tasks * _TASK_BYTES)


def corpus_of_table(engine: Engine, table: pa.Table, partitions: int | None) -> Corpus:
    """The table has the text, and then the fields."""
    texts = engine.distribute_rows(table, partitions or _reading_tasks(table.nbytes, engine.cores))
    return Corpus([texts.map(partial(_documents_of_batches, tuple(table.column_names[1:])))], table.nbytes)


def corpus_of_files(
    engine: Engine, files: list[Surveyed], settings: ReadSettings, fields: tuple[str, ...], partitions: int | None
) -> Corpus:
    """`fields` are those that the documents must keep."""
    sample = [(file.source.text_bytes, file.entry.size) for file in files if file.source]
    growth = sum(text for text, _ in sample) / max(1, sum(size for _, size in sample)) or 1
    sizes = [file.source.text_bytes if file.source else int(file.entry.size * growth) for file in files]
    tasks = partitions or _reading_tasks(sum(sizes), engine.cores)
    task_bytes = sum(sizes) // tasks + 1

    files = examined(files, (at for at, size in enumerate(sizes) if size > task_bytes // 2), settings)
    small: list[FileSplit] = []
    large: list[FileSplit] = []
    for file, size in zip(files, sizes, strict=True):
        for piece in splits_of(file, task_bytes // 4 + 1) if file.source else [FileSplit(file, size)]:
            (large if piece.text_bytes > 1.25 * task_bytes else small).append(piece)

    def tasks_for(pieces: list[FileSplit]) -> int:
        return max(1, math.ceil(sum(piece.text_bytes for piece in pieces) / task_bytes))

    documents = []
    if small:
        documents.append(
            engine.distribute(_share_out(small, tasks_for(small))).map(partial(_read_share, settings, fields))
        )
    if large:
        spread = engine.distribute(large).send(partial(_spread, settings, fields)).shuffle(tasks_for(large))
        documents.append(spread.map(partial(_parse_spread, settings, fields)))
    return Corpus(documents, sum(sizes))


def _reading_tasks(text_bytes: int, cores: int) -> int:
    whole_waves = cores * math.ceil(text_bytes / _TASK_BYTES / cores)
    return max(1, min(whole_waves, text_bytes // _SMALLEST_TASK_BYTES))


def _share_out(pieces: list[FileSplit], tasks: int) -> list[list[FileSplit]]:
    """Gives each piece, the largest first, to the task that has least so far."""
    shares: list[list[FileSplit]] = [[] for _ in range(min(tasks, len(pieces)))]
    loads = [(0, task) for task in range(len(shares))]
    for piece in sorted(pieces, key=lambda piece: -piece.text_bytes):
        load, task = loads[0]
        shares[task].append(piece)
        heapq.heapreplace(loads, (load + piece.text_bytes + _COST_OF_OPENING, task))
    return shares


def _documents_of_batches(fields: tuple[str, ...], batches: Batches) -> Iterator[Documents]:
    for batch in batches:
        texts, *values = batch.columns
        named = pa.record_batch(values, names=fields).to_pylist() if fields else None
        yield Documents(joined_item_lists(texts) if pa.types.is_nested(texts.type) else texts, fields=named)


def _read_share(
    settings: ReadSettings, fields: tuple[str, ...], shares: Iterator[list[FileSplit]]
) -> Iterator[Documents | Run]:
    for share in shares:
        progress = TaskProgress(sum(piece.text_bytes for piece in share))
        for piece in share:
            yield from read_split(piece, settings, fields)
            progress.advance(piece.text_bytes)


def _spread(settings: ReadSettings, fields: tuple[str, ...], pieces: Iterator[FileSplit]) -> Iterator[Block]:
    for piece in pieces:
        for number, content in enumerate(read_split(piece, settings, fields, leaves_runs=True), task_number()):
            yield Block("text", number, content)


def _parse_spread(
    settings: ReadSettings, fields: tuple[str, ...], contents: Iterator[Documents | Run]
) -> Iterator[Documents]:
    for content in contents:
        yield from parse_run(content, settings, fields) if isinstance(content, Run) else [content]
