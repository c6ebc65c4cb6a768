"""Stored counts in Python, and every question that they answer."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import pandas as pd

from cooc.api.comparison import Comparison
from cooc.api.frames import attrs_of, frame_of
from cooc.api.runtime import NotebookRuntime, scratch_path
from cooc.api.scores import Scores
from cooc.api.values import (
    Conditions,
    Entries,
    Names,
    Pairs,
    S,
    Window,
    checked_pairs,
    conditions_of,
    is_path,
    list_file,
    require_paths,
    require_text,
    settings_among,
    texts_among,
)
from cooc.counts.choice import choose_view
from cooc.counts.stored import StoredCounts
from cooc.engine.settings import EngineSettings
from cooc.errors import CoocError
from cooc.export.settings import ExportSettings
from cooc.jobs.compare.job import compare
from cooc.jobs.compare.settings import CompareSettings
from cooc.jobs.score.job import score_counts
from cooc.jobs.score.settings import ScoreSettings
from cooc.measures.catalog import DEFAULT_DELTA, MEASURES, checked_measure
from cooc.query.concordance.settings import ConcordanceSettings
from cooc.query.frequencies import frequencies
from cooc.query.keywords import keywords, open_reference
from cooc.query.lines import lines_of_counts
from cooc.query.pair import pair
from cooc.query.settings import (
    FrequencySettings,
    KeywordSettings,
    MeasureSettings,
    PairSettings,
    SimilarSettings,
    TopSettings,
    TrendSettings,
)
from cooc.query.similar import similar
from cooc.query.top import top
from cooc.query.trend import trend
from cooc.store.environment import PathLike
from cooc.store.location import Location
from cooc.store.manifest import peek_manifest
from cooc.store.tables import SCHEMAS

if TYPE_CHECKING:
    from pyspark.sql import DataFrame
    from scipy import sparse

    from cooc.explorer.server import Explorer


class Counts:
    """Stored counts, from `count`, `merge` or `open_counts`.

    A question's keywords are the options of its command. It returns a pandas frame whose `attrs` say what the rows are
    about. The examples use these counts:

    >>> texts = ["Green tea is hot.", "Hot tea, cold milk.", "Milk in hot coffee."]
    >>> counts = cooc.count(pd.DataFrame({"text": texts, "year": [1990, 2000, 2010]}), all_pairs=True, min_count=1,
    ...                     group_by="year", keep_text=True)
    """

    def __init__(self, runtime: NotebookRuntime, counts: StoredCounts, conditions: tuple[str, ...] = ()) -> None:
        self._runtime, self._stored, self._conditions = runtime, counts, conditions

    @property
    def manifest(self) -> dict[str, Any]:
        """The content of manifest.json: settings, inputs, and what was skipped or repaired."""
        return self._stored.manifest

    @property
    def totals(self) -> dict[str, int]:
        """`tokens`, `documents` and `windows`; the last is None where windows were off."""
        return dict(self._stored.where(self._conditions).totals)

    @property
    def words(self) -> "DataFrame":
        """A Spark DataFrame of word, f, d and w."""
        return self._table("words")

    @property
    def span_pairs(self) -> "DataFrame":
        """A Spark DataFrame of x, y, span, f_xy and d_xy: each pair that met, once for each span, with x < y."""
        return self._table("span_pairs")

    @property
    def window_pairs(self) -> "DataFrame":
        """A Spark DataFrame of x, y and w_xy: each pair that shares a sliding window, with x < y."""
        return self._table("window_pairs")

    def where(self, conditions: Conditions = (), /, **fields: Any) -> "Counts":
        """Returns the counts of some groups. A tuple is a range with both its ends, and a list any of its values.

        >>> counts.where(year=(2000, None)).totals["documents"]
        2
        >>> counts.where({"year": [1990, 2010]}).where("year=..2000").totals["documents"]
        1
        """
        narrowed = (*self._conditions, *conditions_of(conditions), *conditions_of(fields))
        with self._working():
            self._stored.where(narrowed)  # a mistake surfaces now
        return Counts(self._runtime, self._stored, narrowed)

    def top(
        self,
        word: str | None = None,
        *,
        query: str | None = None,
        measure: str | None = None,
        n: int = 20,
        min_pair_count: int | None = None,
        where: Conditions = (),
        window: Window | None = None,
        weight: str | None = None,
        span: int | None = None,
        per: Names = (),
        bin: float | None = None,
        tag: Names = (),
        stop_words: Entries | None = None,
        delta: float = DEFAULT_DELTA,
    ) -> pd.DataFrame:
        """Returns a word's strongest collocates. `*` and `?` are wildcards. Kept text allows a phrase or a `query`.

        >>> counts.top("tea", window=(1, 0)).y.tolist()
        ['green', 'hot']
        """
        if word is not None:
            require_text("word", word)
        settings = self._settings(locals(), TopSettings)
        with self._working():
            return frame_of(top(self._runtime, self._stored, word, settings))

    def pair(
        self,
        x: str,
        y: str,
        *,
        measures: Names = (),
        by_distance: bool = False,
        where: Conditions = (),
        window: Window | None = None,
        weight: str | None = None,
        span: int | None = None,
        delta: float = DEFAULT_DELTA,
    ) -> pd.Series:
        """Returns the counts and measures of one pair, or with `by_distance` its count at each distance.

        >>> counts.pair("tea", "hot")["n_xy"]
        2
        """
        require_text("x", x)
        require_text("y", y)
        settings = self._settings(locals(), PairSettings)
        with self._working():
            answer = pair(self._stored, x, y, settings)
        series = frame_of(answer).set_index("distance")["n"] if by_distance else pd.Series(answer.rows[0])
        series.attrs = attrs_of(answer)
        return series

    def frequencies(
        self,
        words: Names = (),
        *,
        query: str | None = None,
        n: int | None = None,
        all: bool = False,
        where: Conditions = (),
        tag: Names = (),
        stop_words: Entries | None = None,
    ) -> pd.DataFrame:
        """Returns the frequencies of the commonest words, of these words, or of each match of a query.

        >>> counts.frequencies(query='"hot" []').word.tolist()
        ['hot coffee', 'hot tea']
        """
        entries = texts_among("words", words)
        settings = self._settings(locals(), FrequencySettings)
        with self._working():
            return frame_of(frequencies(self._runtime, self._stored, entries, settings))

    def lines(
        self,
        word: str | None = None,
        *,
        query: str | None = None,
        match: str | None = None,
        near: str | None = None,
        window: Window | None = None,
        span: int | None = None,
        distance: int | None = None,
        where: Conditions = (),
        sample: int | None = None,
        seed: int = 0,
        sort: str | None = None,
        n: int | None = None,
        skip: int = 0,
        all: bool = False,
        context: str = "width",
        width: int = 45,
    ) -> pd.DataFrame:
        """Returns lines of the kept text. With `near`, they are those that `pair` counts. `attrs` has the `hits`.

        >>> counts.lines("tea", near="hot", sort="right").right.tolist()
        [', cold milk.', ' is hot.']
        """
        settings = self._settings(locals(), ConcordanceSettings)
        with self._working():
            return frame_of(lines_of_counts(self._stored, settings))

    def trend(
        self,
        x: Names,
        y: str | None = None,
        *,
        per: Names = (),
        bin: float | None = None,
        measure: str | None = None,
        where: Conditions = (),
        window: Window | None = None,
        weight: str | None = None,
        span: int | None = None,
        delta: float = DEFAULT_DELTA,
        plot: PathLike | None = None,
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """Returns a word's rate, or a pair's score, for each value of the fields in `per`. `plot` also draws it.

        `x` may be a list of several words.

        >>> counts.trend("milk", per="year").f.tolist()
        [0, 1, 1]
        """
        entries = texts_among("x", x)
        if y is not None:
            require_text("y", y)
        if plot is not None:
            require_paths("plot", plot)
        settings = self._settings(locals(), TrendSettings)
        with self._working():
            answer = trend(self._stored, entries, y, settings)
            if plot is not None:
                from cooc.export.plots import write_trend_plot

                write_trend_plot(answer, self._runtime.locate(plot), overwrite)
        return frame_of(answer)

    def keywords(
        self,
        other: "Counts | PathLike | pd.DataFrame | None" = None,
        *,
        against: Conditions = (),
        near: str | None = None,
        measure: str = "lrc",
        n: int = 20,
        reverse: bool = False,
        all_words: bool = False,
        reference_tokens: int | None = None,
        where: Conditions = (),
        window: Window | None = None,
        weight: str | None = None,
        span: int | None = None,
        tag: Names = (),
        stop_words: Entries | None = None,
    ) -> pd.DataFrame:
        """Returns the words that are typical of these groups against the rest, against others, or against `other`.

        `other` is counts, their folder, or a frequency list as a file or a frame.

        >>> counts.where(year=2010).keywords(all_words=True, n=2).word.tolist()
        ['coffee', 'in']
        """
        conditions = conditions_of(against)
        if isinstance(other, Counts):
            conditions += other._conditions
        elif isinstance(other, pd.DataFrame):
            file = scratch_path("frequencies.csv")
            other.to_csv(file.path, index=False)
            other = file.uri
        elif other is not None:
            require_paths("other", other)
        settings = self._settings(locals(), KeywordSettings, against=conditions)
        with self._working():
            reference: StoredCounts | Location | None = None
            if other is not None:
                reference = other._stored if isinstance(other, Counts) else open_reference(self._runtime, other)
            return frame_of(keywords(self._runtime, self._stored, reference, settings))

    def similar(
        self,
        word: str,
        *,
        measure: str | None = None,
        n: int = 20,
        where: Conditions = (),
        span: int | None = None,
        dimensions: int | None = None,
        context_words: int = 50_000,
    ) -> pd.DataFrame:
        """Returns the words whose contexts are most like a word's. The first call works out the vectors.

        >>> list(counts.similar("tea"))
        ['x', 'y', 'embedding_cosine']
        """
        require_text("word", word)
        settings = self._settings(locals(), SimilarSettings)
        with self._working():
            return frame_of(similar(self._runtime, self._stored, word, settings))

    def matrix(
        self,
        measure: str = "frequency",
        *,
        where: Conditions = (),
        window: Window | None = None,
        weight: str | None = None,
        span: int | None = None,
        delta: float = DEFAULT_DELTA,
    ) -> tuple["sparse.csr_array", list[str]]:
        """Returns a measure for every pair that met, and the words of the rows and columns, the most frequent first.

        >>> matrix, words = counts.matrix("npmi", window=2)
        >>> matrix.shape, words[0]
        ((8, 8), 'hot')
        """
        settings = self._settings(locals(), MeasureSettings)
        checked_measure(measure, MEASURES)
        from cooc.export.matrix import measure_matrix

        with self._working():
            view = choose_view(self._stored, settings, [measure])
            view.require_inputs_of(measure)
            return measure_matrix(view, measure, delta)

    def export(
        self,
        out: PathLike,
        *,
        format: str = "matrix",
        measure: str | None = None,
        word: Names = (),
        words: Entries | None = None,
        n: int = 20,
        min_pair_count: int | None = None,
        where: Conditions = (),
        window: Window | None = None,
        weight: str | None = None,
        span: int | None = None,
        tag: Names = (),
        stop_words: Entries | None = None,
        delta: float = DEFAULT_DELTA,
        dimensions: int | None = None,
        context_words: int = 50_000,
        overwrite: bool = False,
    ) -> list[str]:
        """Writes a matrix, vectors, GloVe's files or a network into the folder `out`, and returns the files' paths.

        >>> counts.export("network", format="graphml", word="tea")
        ['network/network.graphml']
        """
        settings = self._settings(locals(), ExportSettings)
        from cooc.export.job import export

        with self._working():
            stored = export(self._runtime, self._stored, out, settings, overwrite)
        return [str(stored.folder / name) for name in stored.parts]

    def score(
        self,
        out: PathLike | None = None,
        *,
        pairs: Pairs | None = None,
        benchmark: Names = (),
        measures: Names | None = None,
        top_k: int | None = None,
        by: str | None = None,
        min_pair_count: int | None = None,
        both_orders: bool = False,
        per: Names = (),
        bin: float | None = None,
        where: Conditions = (),
        window: Window | None = None,
        weight: str | None = None,
        span: int | None = None,
        delta: float = DEFAULT_DELTA,
        dimensions: int | None = None,
        context_words: int = 50_000,
        seed: int | None = None,
        overwrite: bool = False,
        reuse: bool = False,
    ) -> Scores:
        """Stores the score table in `out`, or else in a folder that lasts as long as this process.

        It runs on the counts' engine. `pairs` takes a file or the pairs themselves.

        >>> counts.score(pairs=[("tea", "hot")], measures="dice").to_pandas().dice.tolist()
        [0.8]
        """
        settings = self._settings(locals(), ScoreSettings, pairs=pairs if is_path(pairs) else None)
        given = None if pairs is None or is_path(pairs) else checked_pairs(pairs)
        folder = scratch_path("scores").uri if out is None else out
        with self._working():
            stored = score_counts(self._runtime, self._stored, folder, settings, overwrite, reuse, given)
        return Scores(self._runtime, stored)

    def compare(
        self,
        out: PathLike | None = None,
        *,
        where: Conditions = (),
        against: Conditions = (),
        min_pair_count: int = 1,
        both_orders: bool = False,
        window: Window | None = None,
        weight: str | None = None,
        span: int | None = None,
        overwrite: bool = False,
        reuse: bool = False,
    ) -> Comparison:
        """Stores what changed for every word and every pair, between these groups and the rest or `against`.

        >>> changes = counts.where(year=2010).compare(against={"year": 1990})
        >>> changes.words().set_index("word").loc["hot", ["f_focus", "f_reference"]].tolist()
        [1, 1]
        """
        settings = self._settings(locals(), CompareSettings, against=conditions_of(against))
        folder = scratch_path("comparison").uri if out is None else out
        with self._working():
            return Comparison(self._runtime, compare(self._runtime, self._stored, folder, settings, overwrite, reuse))

    def explore(self, corpus: Any = None, *, port: int | None = None) -> "Explorer":
        """Starts the explorer in the background. Open its `address`, or call `open_in_browser()`.

        `corpus` is what was counted, if the counts do not keep it: a `Corpus`, or its documents.

        >>> explorer = counts.explore(port=0)
        >>> explorer.address.startswith("http://127.0.0.1:")
        True
        >>> explorer.stop()
        """
        from cooc.api.corpus import Corpus
        from cooc.explorer.server import Explorer
        from cooc.explorer.site import Site

        self._refuse_groups("The explorer")
        if corpus is not None and not isinstance(corpus, Corpus):
            corpus = Corpus(corpus, text_column=self._stored.settings.text_column)
        with self._working():
            site = Site(self._runtime, str(self._stored.folder))
            if corpus is not None:  # in process, since a cluster cannot reach the temporary folder that keeps it
                site.read_corpus(NotebookRuntime(EngineSettings("process")), corpus._files)
            return Explorer(site, port)

    def __repr__(self) -> str:
        totals = self.totals
        described = f"{totals['tokens']:,} tokens in {totals['documents']:,} documents"
        if self._conditions:
            described += f" with {' and '.join(self._conditions)}"
        if fields := self._stored.settings.group_by:
            described += f", grouped by {', '.join(fields)},"
        return f"<cooc.Counts of {described} at {self._stored.folder}>"

    def _settings(self, keywords: Mapping[str, Any], kind: type[S], **changes: Any) -> S:
        where = self._conditions + conditions_of(keywords["where"])
        lists = {name: list_file(name, keywords[name]) for name in ("stop_words", "words") if name in kind.options()}
        return settings_among(keywords, kind, where=where, **lists, **changes)

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Surrounds a question. A notebook's cell that is run again may have replaced these counts meanwhile."""
        try:
            with self._runtime.working():
                yield
        except CoocError:
            now = peek_manifest(self._stored.folder)
            if now and now.get("id") != self.manifest.get("id"):
                raise CoocError(
                    f"The counts at {self._stored.folder} have been replaced. Open the new ones with cooc.open_counts."
                ) from None
            raise

    def _table(self, name: str) -> "DataFrame":
        self._refuse_groups(f"The table {name}")
        with self._working():
            return self._runtime.spark_engine.read(self._stored.parts[name], SCHEMAS[name])

    def _refuse_groups(self, what: str) -> None:
        if self._conditions:
            raise CoocError(f"{what} takes the whole corpus. Use the counts that .where() was called on.")
