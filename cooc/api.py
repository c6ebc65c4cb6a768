"""The Python API. It works in the caller's session, and leaves that session's settings as they were."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from cooc.corpus.corpus import corpus_of_frame
from cooc.errors import CoocError, suggest
from cooc.failures import explained
from cooc.measures.catalog import MAXIMA, MEASURES
from cooc.measures.columns import measure_column
from cooc.runtime import PathLike, Runtime
from cooc.scoring import job as scoring
from cooc.settings import DEFAULT_DELTA, CountSettings, ScoreSettings, check_delta, check_measure
from cooc.stages.count import CountStage
from cooc.stages.score import request_for
from cooc.store.counts import StoredCounts
from cooc.store.frames import Batches, read_frame
from cooc.text.terms import Spelling

Pairs = PathLike | Iterable[tuple[str, str]]
_PAIR = "x string, y string"


class Counts:
    """Stored counts, from `count` or `open_counts`. The tables are lazy DataFrames over the Parquet files."""

    def __init__(self, spark: SparkSession, stored: StoredCounts) -> None:
        self._spark, self._stored = spark, stored

    @property
    def manifest(self) -> dict[str, Any]:
        """The content of manifest.json: settings, inputs, and what was skipped or repaired."""
        return self._stored.manifest

    @property
    def totals(self) -> dict[str, int]:
        """`tokens`, `documents` and `windows`; the last is None where windows were off."""
        return dict(self._stored.totals)

    @property
    def words(self) -> DataFrame:
        """word, f, d, w."""
        return read_frame(self._spark, self._stored.folder, "words")

    @property
    def span_pairs(self) -> DataFrame:
        """x, y, span, f_xy, d_xy: each pair that met, once for each span, with x < y."""
        return read_frame(self._spark, self._stored.folder, "span_pairs")

    @property
    def window_pairs(self) -> DataFrame:
        """x, y, w_xy: each pair that shares a sentence window, with x < y."""
        return read_frame(self._spark, self._stored.folder, "window_pairs")

    def __repr__(self) -> str:
        return f"<cooc.Counts of {self.totals['tokens']:,} tokens at {self._stored.folder}>"


def count(
    documents: DataFrame,
    out: PathLike,
    *,
    pairs: Pairs | None = None,
    words: PathLike | Iterable[str] | None = None,
    overwrite: bool = False,
    **settings: Any,
) -> Counts:
    """Counts a DataFrame that has a document in each row, and stores the counts in `out`.

    `pairs` and `words` take a file or the entries themselves. `settings` are the options of `cooc count`
    with underscores, such as `text_column="body"`, `all_pairs=True` or `spans=[5, 10]`.
    """
    entries = [] if words is None or isinstance(words, str | os.PathLike) else list(words)
    listed = [] if pairs is None or isinstance(pairs, str | os.PathLike) else _checked(pairs)
    files = {"pairs": ["(in memory)"] if listed else pairs, "words": "(in memory)" if entries else words}
    chosen, runtime = CountSettings.of(settings | files), Runtime(documents.sparkSession)
    with explained(), _workers_with_cooc(runtime.spark):
        corpus = corpus_of_frame(documents, chosen.text_column, chosen.partitions)
        read_from = [runtime.locate(unquote(file)) for file in documents.inputFiles()]
        finished = CountStage(runtime, out, chosen, listed, entries).of_corpus(corpus, read_from, overwrite)
    return Counts(runtime.spark, StoredCounts(finished.folder, finished.manifest))


def open_counts(spark: SparkSession, path: PathLike) -> Counts:
    """Opens what `count`, `cooc count` or `cooc merge` stored."""
    with explained():
        return Counts(spark, Runtime(spark).open_counts(path))


def score(counts: Counts, pairs: Pairs | DataFrame | None = None, **settings: Any) -> DataFrame:
    """The score table as a lazy DataFrame, with a row for each distinct pair and span.

    `pairs` is a file, the pairs themselves, or a DataFrame with columns x and y. By default it is what was
    listed for the count, or else every counted pair. `settings` are the options of `cooc score`, such as
    `measures=["pmi", "bcm"]`, `delta=0.5` or `top_k=20, by="log_dice"`.
    """
    spark, stored = counts._spark, counts._stored
    spelling, is_file = stored.settings.spelling, isinstance(pairs, str | os.PathLike)
    chosen = ScoreSettings.of(settings | {"pairs": pairs if is_file else None})
    if chosen.benchmark and pairs is not None and not is_file:
        raise CoocError("Give pairs from memory or a benchmark, not both.")
    asked: DataFrame | None
    with explained(), _workers_with_cooc(spark):
        if isinstance(pairs, DataFrame):
            if not {"x", "y"} <= set(pairs.columns):
                raise CoocError(f"The pairs need columns x and y, and have {', '.join(pairs.columns)}. Rename two.")
            entries = pairs.select(F.col("x").cast("string"), F.col("y").cast("string"))
            asked = entries.mapInArrow(partial(_spelled, spelling), _PAIR).distinct()
        elif pairs is None or isinstance(pairs, str | os.PathLike):
            request = request_for(Runtime(spark), stored, chosen)
            asked = spark.createDataFrame(request.pairs, _PAIR) if request else None
        else:
            terms = dict.fromkeys((spelling.term(x), spelling.term(y)) for x, y in _checked(pairs))
            asked = spark.createDataFrame(list(terms), _PAIR)
        stored.require_scorable(chosen, has_pairs=asked is not None)
        return scoring.score(spark, stored, asked, chosen)


def measure(name: str, *, delta: float = DEFAULT_DELTA, **inputs: Column | str | float) -> Column:
    """A measure as a native Column expression over the caller's own counts.

    Each input is a Column, a column's name or a number. One that is left out is the column of the same name.

        measure("pmi", f_xy="together", f_x="n1", f_y="n2", tokens=1_000_000)

    The inputs are f_xy, f_x, f_y, tokens; or d_xy, d_x, d_y, documents; or w_xy, w_x, w_y, windows, with
    max_x and max_y for BCM.
    """
    check_measure(name, list(MEASURES))
    check_delta(delta)
    known = list(dict.fromkeys(key for entry in MEASURES.values() for key in entry.inputs))
    for key in inputs:
        if key not in known:
            raise CoocError(f"A measure has no input {key!r}. {suggest(key, MEASURES[name].inputs)}")
    given: dict[str, Column | str | float] = {key: key for key in known} | {MAXIMA[-1]: 0} | inputs
    columns = {key: F.col(value) if isinstance(value, str) else F.lit(value) for key, value in given.items()}
    return measure_column(name, columns, delta)


@contextmanager
def _workers_with_cooc(spark: SparkSession) -> Iterator[None]:
    """Local Spark takes whichever python3 is on the PATH, which in an inactive environment lacks cooc."""
    context = spark.sparkContext
    chosen = context.pythonExec
    if re.fullmatch(r"local(\[.*\])?", str(context.master)) and "PYSPARK_PYTHON" not in os.environ:
        context.pythonExec = sys.executable
    try:
        yield
    finally:
        context.pythonExec = chosen


def _checked(pairs: Iterable[Sequence[str]]) -> list[tuple[str, str]]:
    checked = []
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2 or not all(isinstance(entry, str) for entry in pair):
            raise CoocError(f"Each pair must be two strings, such as ('tiger', 'cat'), not {pair!r}.")
        checked.append((pair[0], pair[1]))
    if not checked:
        raise CoocError("The list of pairs is empty. Give at least one.")
    return checked


def _spelled(spelling: Spelling, batches: Batches) -> Batches:
    for batch in batches:
        terms = {side: [spelling.term(entry or "") for entry in batch[side].to_pylist()] for side in "xy"}
        yield pa.record_batch(terms, schema=pa.schema({"x": pa.string(), "y": pa.string()}))
