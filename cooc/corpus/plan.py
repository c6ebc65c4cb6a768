"""Decides how each file reaches the tasks.

Python reads local files itself, a share of pieces for each task. Spark's sources read the others.
A large file that cannot be split is cut into blocks by one task, and
the blocks are shuffled, so that parsing and counting still use every core.
"""

import math
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame, SparkSession

from cooc.corpus import local, through_spark
from cooc.corpus.compression import READ_BYTES
from cooc.corpus.corpus import TASK_BYTES, Corpus, Part, batch_settings, read_text_column
from cooc.corpus.source import Source
from cooc.corpus.stream import parse_block
from cooc.corpus.survey import Surveyed
from cooc.settings import CountSettings
from cooc.store.frames import Batches
from cooc.store.location import LocalPath, Location
from cooc.text.documents import Documents

BlockReader = Callable[[Batches], Iterator[tuple[Source, bytes]]]
_SMALLEST_TASK_BYTES = 2 << 20


def plan_corpus(spark: SparkSession, files: Sequence[Surveyed], settings: CountSettings, scratch: Location) -> Corpus:
    """`scratch` is for copies of remote files whose names Spark cannot take."""
    planner = _Planner(spark, settings, sum(file.source.text_bytes for file in files))
    direct, remote = [], []
    for index, file in enumerate(files):
        if isinstance(file.location, LocalPath):
            direct.append(file.source)
        elif through_spark.has_awkward_name(file):
            remote.append(through_spark.under_plain_name(spark, file, scratch / str(index)))
        else:
            remote.append(file)
    planner.add_local(direct)
    planner.add_parquet([file for file in remote if file.source.format == "parquet"])
    planner.add_streams([file for file in remote if file.source.format != "parquet"])
    return planner.corpus()


class _Planner:
    def __init__(self, spark: SparkSession, settings: CountSettings, text_bytes: int) -> None:
        self._spark, self._settings, self._text_bytes = spark, settings, text_bytes
        cores = spark.sparkContext.defaultParallelism
        whole_waves = cores * math.ceil(text_bytes / TASK_BYTES / cores)
        tasks = settings.partitions or max(1, min(whole_waves, text_bytes // _SMALLEST_TASK_BYTES))
        self._task_bytes = text_bytes // tasks + 1
        self._parts: list[Part] = []
        self._record_bytes = 1
        self._split_bytes = self._task_bytes

    def corpus(self) -> Corpus:
        splitting = {
            "spark.sql.files.maxPartitionBytes": self._split_bytes,
            "spark.sql.files.openCostInBytes": min(self._split_bytes, 4096),
            "spark.sql.files.minPartitionNum": 1,
            "spark.sql.sources.parallelPartitionDiscovery.parallelism": 64,
        }
        return Corpus(self._parts, self._text_bytes, batch_settings(self._record_bytes) | splitting)

    def add_local(self, sources: list[Source]) -> None:
        pieces = [piece for source in sources for piece in local.pieces_of(source, self._task_bytes // 4 + 1)]
        small: list[local.Piece] = []
        large: list[local.Piece] = []
        for piece in pieces:
            is_large = piece.source.format != "parquet" and self._is_large(piece.text_bytes)
            (large if is_large else small).append(piece)
        if small:
            frame, shares = self._share_out(small, self._tasks(sum(piece.text_bytes for piece in small)))
            self._parts.append(Part(frame, partial(_read_share, shares, self._settings)))
        if large:
            frame, shares = self._share_out(large, len(large))
            self._spread(frame, partial(_blocks_of_share, shares), sum(piece.text_bytes for piece in large))

    def add_parquet(self, files: list[Surveyed]) -> None:
        for column in sorted({file.source.layout.column for file in files}):
            alike = [file for file in files if file.source.layout.column == column]
            self._note_sizes(alike, are_split=True)
            self._parts.append(Part(through_spark.parquet_texts(self._spark, alike, column), read_text_column))

    def add_streams(self, files: list[Surveyed]) -> None:
        groups: dict[tuple[bytes | None, bool], list[Surveyed]] = defaultdict(list)
        for file in files:
            if through_spark.spark_can_split(file):
                groups[file.source.separator, False].append(file)
            else:
                groups[None, self._is_large(file.source.text_bytes)].append(file)
        for (separator, are_large), alike in groups.items():
            size = sum(file.source.text_bytes for file in alike)
            self._note_sizes(alike, are_split=separator is not None)
            if separator:
                frame = through_spark.raw_records(self._spark, alike, separator)
            else:
                frame = through_spark.whole_file_records(self._spark, alike, self._tasks(size))
            blocks = partial(through_spark.blocks_from_records, through_spark.sources_by_path(alike), separator)
            if are_large:
                self._spread(frame, blocks, size)
            else:
                self._parts.append(Part(frame, partial(_parse_blocks, blocks, self._settings)))

    def _is_large(self, text_bytes: int) -> bool:
        return text_bytes > 1.25 * self._task_bytes

    def _tasks(self, text_bytes: int) -> int:
        return max(1, math.ceil(text_bytes / self._task_bytes))

    def _note_sizes(self, files: list[Surveyed], are_split: bool) -> None:
        sources = [file.source for file in files]
        self._record_bytes = max(self._record_bytes, *(source.record_bytes for source in sources))
        if are_split:
            stored = sum(source.size for source in sources)
            tasks = self._tasks(sum(source.text_bytes for source in sources))
            self._split_bytes = min(self._split_bytes, stored // tasks + 1)

    def _share_out(self, pieces: list[local.Piece], tasks: int) -> tuple[DataFrame, Broadcast]:
        """One row, and one partition, for each share."""
        shares = local.share_out(pieces, tasks)
        return self._spark.range(len(shares), numPartitions=len(shares)), self._spark.sparkContext.broadcast(shares)

    def _spread(self, frame: DataFrame, blocks: BlockReader, text_bytes: int) -> None:
        self._record_bytes = max(self._record_bytes, READ_BYTES)
        numbered = frame.mapInArrow(partial(_pack_blocks, blocks), "number long, block binary")
        shuffled = numbered.repartition(self._tasks(text_bytes), "number")
        self._parts.append(Part(shuffled, partial(_parse_blocks, _unpack_blocks, self._settings)))


def _pieces(shares: Broadcast, batches: Batches) -> Iterator[local.Piece]:
    return (piece for batch in batches for share in batch["id"].to_pylist() for piece in shares.value[share])


def _read_share(
    shares: Broadcast, settings: CountSettings, batches: Batches, tally: Counter[str]
) -> Iterator[Documents]:
    for piece in _pieces(shares, batches):
        yield from local.read_documents(piece, settings, tally)


def _blocks_of_share(shares: Broadcast, batches: Batches) -> Iterator[tuple[Source, bytes]]:
    return ((piece.source, block) for piece in _pieces(shares, batches) for block in local.read_blocks(piece))


def _parse_blocks(
    blocks: BlockReader, settings: CountSettings, batches: Batches, tally: Counter[str]
) -> Iterator[Documents]:
    return (parse_block(block, source, settings, tally) for source, block in blocks(batches))


def _pack_blocks(blocks: BlockReader, batches: Batches) -> Batches:
    for number, block in enumerate(blocks(batches)):
        yield pa.record_batch({"number": [number], "block": [pickle.dumps(block)]})


def _unpack_blocks(batches: Batches) -> Iterator[tuple[Source, bytes]]:
    return (pickle.loads(block.as_buffer()) for batch in batches for block in batch["block"])
