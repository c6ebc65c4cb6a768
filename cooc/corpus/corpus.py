"""A corpus as Spark partitions it, however its documents are come by."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from typing import NamedTuple

from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import BinaryType, StringType

from cooc.corpus.source import choose_text_column
from cooc.store.frames import Batches
from cooc.text.documents import Documents

Reader = Callable[[Batches, Counter[str]], Iterator[Documents]]
Consumer = Callable[[Iterator[Documents], Counter[str]], Batches]
TASK_BYTES = 256 << 20


class Part(NamedTuple):
    """Rows, and the function that turns a partition of them into documents."""

    frame: DataFrame
    read: Reader


@dataclass(frozen=True)
class Corpus:
    parts: list[Part]
    text_bytes: int  # an estimate
    spark_settings: dict[str, object]  # must be in force while the corpus is read

    def map_documents(self, consume: Consumer, schema: str) -> DataFrame:
        """Reads and consumes in one Python call. Two chained calls would send all text back through the JVM."""
        frames = [part.frame.mapInArrow(partial(_run_task, part.read, consume), schema) for part in self.parts]
        return reduce(DataFrame.union, frames)


def _run_task(read: Reader, consume: Consumer, batches: Batches) -> Batches:
    tally: Counter[str] = Counter()
    return consume(read(batches, tally), tally)


def read_text_column(batches: Batches, tally: Counter[str]) -> Iterator[Documents]:
    return (Documents(batch["text"]) for batch in batches)


def batch_settings(record_bytes: int) -> dict[str, object]:
    """Spark 3.5 bounds a batch by rows alone, so the rows must be few where records are long."""
    rows = min(max((16 << 20) // record_bytes, 1), 2048)
    return {
        "spark.sql.execution.arrow.maxRecordsPerBatch": rows,
        "spark.sql.parquet.columnarReaderBatchSize": rows,
    }


def corpus_of_frame(frame: DataFrame, text_column: str | None, partitions: int | None) -> Corpus:
    textual = [field.name for field in frame.schema if isinstance(field.dataType, StringType | BinaryType)]
    column = choose_text_column("The DataFrame", frame.columns, textual, text_column)
    texts = frame.select(F.col("`" + column.replace("`", "``") + "`").cast("binary").alias("text"))
    if partitions:
        texts = texts.repartition(partitions)
    size = texts.rdd.getNumPartitions() * TASK_BYTES
    return Corpus([Part(texts, read_text_column)], size, batch_settings(64 << 10))
