"""The Python API. It works in the caller's session, and leaves that session's settings as they were."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from cooc.api.runtime import NotebookRuntime, scratch_folder
from cooc.counts import stored
from cooc.counts.settings import CountSettings
from cooc.engine.failures import explained
from cooc.engine.runtime import is_spark_frame
from cooc.engine.settings import EngineSettings
from cooc.errors import CoocError
from cooc.jobs.coherence import job as topics_job
from cooc.jobs.coherence.settings import CoherenceSettings
from cooc.jobs.count.job import CountJob, require_scope
from cooc.jobs.score.settings import ScoreSettings
from cooc.lists.topics import read_topics, topics_in
from cooc.measures.catalog import DEFAULT_DELTA
from cooc.query.collocates import Collocates, caveat, usual_measure
from cooc.query.nodes import hiding, node_of
from cooc.query.settings import MeasureSettings, PairSettings, TopSettings
from cooc.scan.text_input import TextInput
from cooc.store.environment import PathLike
from cooc.store.output import Output
from cooc.store.tables import SCHEMAS

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame, SparkSession
    from scipy import sparse

Pairs = PathLike | Iterable[tuple[str, str]]


class Counts:
    """Stored counts, from `count` or `open_counts`. The tables are lazy DataFrames over the Parquet files."""

    def __init__(self, runtime: NotebookRuntime, counts: stored.StoredCounts) -> None:
        self._runtime, self._stored = runtime, counts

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
        """x, y, w_xy: each pair that shares a window, with x < y."""
        return self._table("window_pairs")

    def top(self, word: str, **settings: Any) -> pd.DataFrame:
        """A word's strongest collocates. `settings` are the options of `cooc top`, such as `window=(3, 0)`."""
        chosen = TopSettings.of(settings)
        with self._runtime.working():
            counts = self._stored.view(chosen)
            is_hidden = hiding(self._runtime, counts, chosen.tag, chosen.stop_words)
            node = node_of(counts, word)
            (rows,) = Collocates(counts, [node], chosen.span).best([counts], chosen, is_hidden)
        if note := caveat(counts, [chosen.measure or usual_measure(counts)], [node]):
            self._runtime.notify(note)
        return pd.DataFrame(rows, columns=None if rows else ["x", "y"])

    def pair(self, x: str, y: str, **settings: Any) -> pd.Series:
        """The counts and measures of one pair. `settings` are the options of `cooc pair`."""
        chosen = PairSettings.of(settings)
        with self._runtime.working():
            counts = self._stored.view(chosen)
            collocates = Collocates(counts, [node_of(counts, x)], chosen.span, only=[node_of(counts, y)])
            return pd.Series(collocates.pair(chosen.measures, chosen.delta))

    def matrix(self, measure: str = "frequency", **settings: Any) -> tuple[sparse.csr_array, list[str]]:
        """A measure for every pair that met, and the words of the rows and columns, the most frequent first.

        `settings` are `span`, `window`, `weight`, `where` and `delta`.
        """
        from cooc.export.matrix import measure_matrix

        chosen = MeasureSettings.of(settings | {"measure": measure})
        with self._runtime.working():
            counts = self._stored.view(chosen)
            counts.require_inputs_of(measure)
            return measure_matrix(counts, measure, counts.choose_span(chosen.span), chosen.delta)

    def _table(self, name: str) -> DataFrame:
        with self._runtime.working():
            return self._runtime.spark_engine.read(self._stored.parts[name], SCHEMAS[name])

    def __repr__(self) -> str:
        return f"<cooc.Counts of {self.totals['tokens']:,} tokens at {self._stored.folder}>"


def count(
    documents: Any,
    out: PathLike | None = None,
    *,
    pairs: Pairs | None = None,
    words: PathLike | Iterable[str] | None = None,
    overwrite: bool = False,
    engine: str = "auto",
    cores: int | None = None,
    **settings: Any,
) -> Counts:
    """Counts a corpus, and stores the counts in `out`, or else in a folder that lasts as long as this process.

    `documents` is a Spark or pandas DataFrame with a document in each row; a path, or a list of paths; or a list of
    texts or of token lists. `pairs` and `words` take a file or the entries themselves. `settings` are the options of
    `cooc count` with underscores, such as `text_column="body"`, `all_pairs=True` or `group_by=["year"]`.
    """
    entries = [] if words is None or isinstance(words, str | os.PathLike) else list(words)
    if words is not None and not (words if isinstance(words, str | os.PathLike) else entries):
        raise CoocError("The list of words is empty. Give at least one.")
    listed = [] if pairs is None or isinstance(pairs, str | os.PathLike) else _checked(pairs)
    files = {"pairs": ["(in memory)"] if listed else pairs, "words": "(in memory)" if entries else words}
    chosen, runtime = (
        CountSettings.of(settings | files),
        NotebookRuntime.for_documents(documents, EngineSettings(engine, cores)),
    )
    require_scope(chosen)
    with runtime.working():
        job = CountJob(runtime, TextInput.of_anything(runtime, documents, chosen), listed, entries)
        folder = scratch_folder() if out is None else runtime.locate(out)
        counted = job.run(Output(folder, "counts", overwrite, [], runtime.notify))
    return Counts(runtime, stored.StoredCounts.of(counted))


def open_counts(spark: SparkSession | PathLike | None = None, path: PathLike | None = None) -> Counts:
    """Opens what `count`, `cooc count` or `cooc merge` stored. `open_counts(path)` starts no Spark until needed."""
    if isinstance(spark, str | os.PathLike):
        spark, path = None, spark
    if path is None:
        raise CoocError("Say which counts to open, as in cooc.open_counts('run/counts').")
    runtime = NotebookRuntime(EngineSettings(), spark)
    with explained():
        return Counts(runtime, stored.open_counts(runtime.locate(path), runtime.notify))


def score(counts: Counts, pairs: Pairs | DataFrame | None = None, **settings: Any) -> DataFrame:
    """The score table as a lazy DataFrame, with a row for each distinct pair and span.

    `pairs` is a file, the pairs themselves, or a DataFrame with columns x and y. By default it is what was
    listed for the count, or else every counted pair. `settings` are the options of `cooc score`, such as
    `measures=["pmi", "bcm"]`, `delta=0.5` or `top_k=20, by="log_dice"`.
    """
    from cooc.jobs.score.frame import score_frame

    runtime, is_file = counts._runtime, isinstance(pairs, str | os.PathLike)
    chosen = ScoreSettings.of(settings | {"pairs": pairs if is_file else None})
    given: Any = None if is_file else pairs
    if chosen.benchmark and given is not None:
        raise CoocError("Give pairs from memory or a benchmark, not both.")
    if given is not None and not is_spark_frame(given):
        given = _checked(given)
    with runtime.working():
        return score_frame(runtime, counts._stored, given, chosen)


def coherence(
    documents: Any, topics: Any, *, engine: str = "auto", cores: int | None = None, **settings: Any
) -> pd.DataFrame:
    """A row for each topic, with its coverage and its coherence on the corpus.

    `documents` is as for `count`. `topics` is a file, or lists of words as gensim, scikit-learn or BERTopic give
    them. `settings` are the options of `cooc coherence`, such as `top_n=20` or `measures=["c_v"]`.
    """
    chosen, runtime = (
        CoherenceSettings.of(settings),
        NotebookRuntime.for_documents(documents, EngineSettings(engine, cores)),
    )
    is_file = isinstance(topics, str | os.PathLike)
    with runtime.working():
        listed = read_topics(runtime.locate_list(topics), runtime.notify) if is_file else topics_in(topics)
        text = TextInput.of_anything(runtime, documents, CountSettings.for_reading(chosen))
        rows, _ = topics_job.coherence(runtime, text, listed, chosen)
    return pd.DataFrame(rows).astype(dict.fromkeys(chosen.measures, float))


def measure(name: str, *, delta: float = DEFAULT_DELTA, **inputs: Column | str | float) -> Column:
    """A measure as a native Column expression over the caller's own counts.

    Each input is a Column, a column's name or a number. One that is left out is the column of the same name.

        measure("pmi", f_xy="together", f_x="n1", f_y="n2", tokens=1_000_000)

    The inputs are f_xy, f_x, f_y, tokens; or d_xy, d_x, d_y, documents; or w_xy, w_x, w_y, windows, with
    max_x and max_y for BCM.
    """
    from cooc.measures.columns import measure_of_inputs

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
