"""Shares a corpus out among tasks.

Each task reads its own pieces. A large piece that cannot be cut is read by one task and spread by a shuffle, so that
parsing and counting still use every core.
"""

import heapq
import math
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import pyarrow as pa

from cooc.corpus.formats.baskets import joined_item_lists
from cooc.corpus.pieces import Piece, Run, parse_run, pieces_of, read_piece
from cooc.corpus.settings import ReadSettings
from cooc.corpus.survey import Surveyed, examined
from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import TaskProgress, task_number
from cooc.engine.spark.engine import FEW_BLOCKS_AT_ONCE, ROWS_IN_A_BATCH, Engine
from cooc.engine.spark.tasks import Partitions
from cooc.text.documents import Documents

_TASK_BYTES, _SMALLEST_TASK_BYTES = 256 << 20, 2 << 20
_COST_OF_OPENING = 4096  # in bytes of text
_FEW_DOCUMENTS_AT_ONCE = {ROWS_IN_A_BATCH: 256, "spark.sql.parquet.columnarReaderBatchSize": 256}


class Corpus(NamedTuple):
    documents: list[Partitions]
    text_bytes: int  # an estimate
    spark_settings: dict[str, Any]  # must be in force while the corpus is read


def corpus_of_frame(engine: Engine, frame: Any, column: str, fields: tuple[str, ...], partitions: int | None) -> Corpus:
    texts, tasks = engine.texts_of(frame, column, fields, partitions)
    return Corpus([texts.map(partial(_documents_of_batches, fields))], tasks * _TASK_BYTES, _FEW_DOCUMENTS_AT_ONCE)


def corpus_of_files(
    engine: Engine, files: list[Surveyed], settings: ReadSettings, fields: tuple[str, ...], partitions: int | None
) -> Corpus:
    """`fields` are those that the documents must keep."""
    sample = [(file.source.text_bytes, file.entry.size) for file in files if file.source]
    growth = sum(text for text, _ in sample) / max(1, sum(size for _, size in sample)) or 1
    sizes = [file.source.text_bytes if file.source else int(file.entry.size * growth) for file in files]
    whole_waves = engine.cores * math.ceil(sum(sizes) / _TASK_BYTES / engine.cores)
    tasks = partitions or max(1, min(whole_waves, sum(sizes) // _SMALLEST_TASK_BYTES))
    task_bytes = sum(sizes) // tasks + 1

    files = examined(files, (at for at, size in enumerate(sizes) if size > task_bytes // 2), settings)
    small: list[Piece] = []
    large: list[Piece] = []
    for file, size in zip(files, sizes, strict=True):
        for piece in pieces_of(file, task_bytes // 4 + 1) if file.source else [Piece(file, size)]:
            (large if piece.text_bytes > 1.25 * task_bytes else small).append(piece)

    def tasks_for(pieces: list[Piece]) -> int:
        return max(1, math.ceil(sum(piece.text_bytes for piece in pieces) / task_bytes))

    documents = []
    if small:
        documents.append(
            engine.distribute(_share_out(small, tasks_for(small))).map(partial(_read_share, settings, fields))
        )
    if large:
        spread = engine.distribute(large).send(partial(_spread, settings, fields)).shuffle(tasks_for(large))
        documents.append(spread.map(partial(_parse_spread, settings, fields)))
    return Corpus(documents, sum(sizes), FEW_BLOCKS_AT_ONCE)


def _share_out(pieces: list[Piece], tasks: int) -> list[list[Piece]]:
    """Gives each piece, the largest first, to the task that has least so far."""
    shares: list[list[Piece]] = [[] for _ in range(min(tasks, len(pieces)))]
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
    settings: ReadSettings, fields: tuple[str, ...], shares: Iterator[list[Piece]]
) -> Iterator[Documents | Run]:
    for share in shares:
        progress = TaskProgress(sum(piece.text_bytes for piece in share))
        for piece in share:
            yield from read_piece(piece, settings, fields)
            progress.advance(piece.text_bytes)


def _spread(settings: ReadSettings, fields: tuple[str, ...], pieces: Iterator[Piece]) -> Iterator[Block]:
    for piece in pieces:
        for number, content in enumerate(read_piece(piece, settings, fields, leaves_runs=True), task_number()):
            yield Block("text", number, content)


def _parse_spread(
    settings: ReadSettings, fields: tuple[str, ...], contents: Iterator[Documents | Run]
) -> Iterator[Documents]:
    for content in contents:
        yield from parse_run(content, settings, fields) if isinstance(content, Run) else [content]
