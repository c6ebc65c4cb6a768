"""The Python API. It works in the caller's session, and leaves that session's settings as they were."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from cooc.counting import stored
from cooc.counting.job import count_frame
from cooc.counting.settings import CountSettings
from cooc.engine.failures import explained
from cooc.engine.runtime import PathLike, Runtime
from cooc.errors import CoocError
from cooc.measures.catalog import DEFAULT_DELTA
from cooc.measures.columns import measure_of_inputs
from cooc.scoring.job import score_frame
from cooc.scoring.settings import ScoreSettings
from cooc.store.tables import SCHEMAS

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame, SparkSession

Pairs = PathLike | Iterable[tuple[str, str]]


class Counts:
    """Stored counts, from `count` or `open_counts`. The tables are lazy DataFrames over the Parquet files."""

    def __init__(self, spark: SparkSession, counts: stored.StoredCounts) -> None:
        self._spark, self._stored = spark, counts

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
        return self._table("words")

    @property
    def span_pairs(self) -> DataFrame:
        """x, y, span, f_xy, d_xy: each pair that met, once for each span, with x < y."""
        return self._table("span_pairs")

    @property
    def window_pairs(self) -> DataFrame:
        """x, y, w_xy: each pair that shares a sentence window, with x < y."""
        return self._table("window_pairs")

    def _table(self, name: str) -> DataFrame:
        engine = Runtime(self._spark).engine
        with explained(), engine.with_this_python():
            return engine.read(self._stored.parts[name], SCHEMAS[name])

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
    if words is not None and not (words if isinstance(words, str | os.PathLike) else entries):
        raise CoocError("The list of words is empty. Give at least one.")
    listed = [] if pairs is None or isinstance(pairs, str | os.PathLike) else _checked(pairs)
    files = {"pairs": ["(in memory)"] if listed else pairs, "words": "(in memory)" if entries else words}
    chosen, runtime = CountSettings.of(settings | files), Runtime(documents.sparkSession)
    with explained(), runtime.engine.with_this_python():
        counted = count_frame(runtime, documents, out, chosen, overwrite, listed, entries)
    return Counts(runtime.spark, stored.StoredCounts.of(counted))


def open_counts(spark: SparkSession, path: PathLike) -> Counts:
    """Opens what `count`, `cooc count` or `cooc merge` stored."""
    runtime = Runtime(spark)
    with explained():
        return Counts(spark, stored.open_counts(runtime.locate(path), runtime.notify))


def score(counts: Counts, pairs: Pairs | DataFrame | None = None, **settings: Any) -> DataFrame:
    """The score table as a lazy DataFrame, with a row for each distinct pair and span.

    `pairs` is a file, the pairs themselves, or a DataFrame with columns x and y. By default it is what was
    listed for the count, or else every counted pair. `settings` are the options of `cooc score`, such as
    `measures=["pmi", "bcm"]`, `delta=0.5` or `top_k=20, by="log_dice"`.
    """
    runtime, is_file = Runtime(counts._spark), isinstance(pairs, str | os.PathLike)
    chosen = ScoreSettings.of(settings | {"pairs": pairs if is_file else None})
    given: Any = None if is_file else pairs
    if chosen.benchmark and given is not None:
        raise CoocError("Give pairs from memory or a benchmark, not both.")
    if given is not None and not runtime.engine.is_frame(given):
        given = _checked(given)
    with explained(), runtime.engine.with_this_python():
        return score_frame(runtime, counts._stored, given, chosen)


def measure(name: str, *, delta: float = DEFAULT_DELTA, **inputs: Column | str | float) -> Column:
    """A measure as a native Column expression over the caller's own counts.

    Each input is a Column, a column's name or a number. One that is left out is the column of the same name.

        measure("pmi", f_xy="together", f_x="n1", f_y="n2", tokens=1_000_000)

    The inputs are f_xy, f_x, f_y, tokens; or d_xy, d_x, d_y, documents; or w_xy, w_x, w_y, windows, with
    max_x and max_y for BCM.
    """
    return measure_of_inputs(name, inputs, delta)


def _checked(pairs: Iterable[Sequence[str]]) -> list[tuple[str, str]]:
    checked = []
    for pair in pairs:
        if isinstance(pair, str) or len(pair) != 2 or not all(isinstance(entry, str) for entry in pair):
            raise CoocError(f"Each pair must be two strings, such as ('tiger', 'cat'), not {pair!r}.")
        checked.append((pair[0], pair[1]))
    if not checked:
        raise CoocError("The list of pairs is empty. Give at least one.")
    return checked
