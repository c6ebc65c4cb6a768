"""The public functions. The examples use the `counts` of the class `Counts`."""

import io
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from cooc.api.comparison import Comparison  # noqa: F401 (the package looks for its public names here)
from cooc.api.corpus import Corpus
from cooc.api.counts import Counts
from cooc.api.frames import frame_of
from cooc.api.runtime import NotebookRuntime, active_session, scratch_path
from cooc.api.scores import Scores
from cooc.api.values import (
    Conditions,
    Entries,
    Names,
    Pairs,
    Window,
    checked_pairs,
    conditions_of,
    is_path,
    require_paths,
    settings_among,
)
from cooc.corpus.settings import ReadSettings
from cooc.counts import stored as stored_counts
from cooc.engine.runtime import is_spark_frame
from cooc.engine.settings import EngineSettings
from cooc.errors import CoocError
from cooc.jobs.evaluate import job as evaluate_job
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.jobs.merge import job as merge_job
from cooc.jobs.merge.settings import MergeSettings
from cooc.jobs.score.settings import ScoreSettings
from cooc.jobs.study.file import read_study
from cooc.jobs.study.job import run_study
from cooc.measures.catalog import DEFAULT_DELTA
from cooc.query.measures import measures as described_measures
from cooc.store.environment import PathLike
from cooc.store.output import open_output
from cooc.store.stored import Stored

if TYPE_CHECKING:
    from pyspark.sql import Column, DataFrame, SparkSession


def count(
    documents: Any = None,
    out: PathLike | None = None,
    *,
    pairs: Pairs | None = None,
    benchmark: Names = (),
    words: Entries | None = None,
    all_pairs: bool = False,
    spans: int | Sequence[int] | None = None,
    sentence_window: int | None = None,
    token_window: int | None = None,
    document_window: bool = False,
    positions: int | None = None,
    within_sentences: bool = False,
    phrases: Entries | None = None,
    group_by: Names = (),
    max_doc_tokens: int | None = None,
    min_count: int | None = None,
    min_pair_count: int | None = None,
    keep_text: bool = False,
    seed: int = 0,
    where: Conditions = (),
    deduplicate: bool = False,
    allow_empty: bool = False,
    partitions: int | None = None,
    overwrite: bool = False,
    reuse: bool = False,
    table: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    document: str | None = None,
    document_element: str | None = None,
    language: str | None = None,
    lemma: bool = False,
    word_column: int | None = None,
    lemma_column: int | None = None,
    tags: bool = False,
    tag_column: int | None = None,
    path_pattern: str | None = None,
    metadata: PathLike | None = None,
    date_format: str | None = None,
    skip_bad_records: bool = False,
    keep_markup: bool = False,
    tokenizer: str = "auto",
    keep_case: bool = False,
    turkish: bool = False,
    sentences: str = "auto",
    engine: str = "auto",
    cores: int | None = None,
) -> Counts:
    """Does `Corpus(documents, ...).count(out, ...)` in one call.

    >>> cooc.count(["Green tea is hot."], all_pairs=True, min_count=1).totals
    {'tokens': 4, 'documents': 1, 'windows': None}
    """
    corpus, others = _corpus_among(locals())
    return corpus.count(**others)


def coherence(
    documents: Any,
    topics: Any,
    *,
    top_n: int = 10,
    measures: Names | None = None,
    phrases: Entries | None = None,
    where: Conditions = (),
    deduplicate: bool = False,
    partitions: int | None = None,
    table: str | None = None,
    format: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    document: str | None = None,
    document_element: str | None = None,
    language: str | None = None,
    lemma: bool = False,
    word_column: int | None = None,
    lemma_column: int | None = None,
    tags: bool = False,
    tag_column: int | None = None,
    path_pattern: str | None = None,
    metadata: PathLike | None = None,
    date_format: str | None = None,
    skip_bad_records: bool = False,
    keep_markup: bool = False,
    tokenizer: str = "auto",
    keep_case: bool = False,
    turkish: bool = False,
    sentences: str = "auto",
    engine: str = "auto",
    cores: int | None = None,
) -> pd.DataFrame:
    """Does `Corpus(documents, ...).coherence(topics, ...)` in one call.

    >>> list(cooc.coherence(["Green tea is hot."], [["tea", "hot"]], measures="c_npmi"))
    ['topic', 'coverage', 'c_npmi']
    """
    corpus, others = _corpus_among(locals())
    return corpus.coherence(**others)


def open_counts(
    spark: "SparkSession | PathLike | None" = None,
    path: PathLike | None = None,
    *,
    engine: str = "auto",
    cores: int | None = None,
) -> Counts:
    """Opens stored counts. Give the path alone, or a Spark session and the path.

    >>> _ = cooc.count(["Green tea is hot."], "mine", all_pairs=True)
    >>> cooc.open_counts("mine")
    <cooc.Counts of 4 tokens in 1 documents at mine>
    """
    session: Any = spark
    if is_path(session):
        session, path = None, session
    if path is None:
        raise CoocError("Say which counts to open, as in cooc.open_counts('run/counts').")
    runtime = NotebookRuntime(EngineSettings(engine, cores), session)
    with runtime.working():
        return Counts(runtime, stored_counts.open_counts(runtime.locate(path), runtime.notify))


def open_scores(path: PathLike) -> Scores:
    """Opens stored scores.

    >>> _ = counts.score("dice", measures="dice")
    >>> cooc.open_scores("dice").manifest["measures"]
    ['dice']
    """
    runtime = NotebookRuntime(EngineSettings())
    with runtime.working():
        return Scores(runtime, open_output(runtime.locate(path), "scores", runtime.notify))


def merge(
    parts: Sequence[Counts | PathLike],
    out: PathLike | None = None,
    *,
    replace: Names = (),
    where: Conditions = (),
    min_count: int = 1,
    min_pair_count: int = 1,
    allow_overlap: bool = False,
    allow_empty: bool = False,
    overwrite: bool = False,
    reuse: bool = False,
    engine: str = "auto",
    cores: int | None = None,
) -> Counts:
    """Adds up the counts of separate corpora, which were counted alike and with `min_count=1`.

    `out` may be one of the parts, as a running total is.

    >>> days = [cooc.count([text], all_pairs=True, min_count=1) for text in ("Green tea.", "Hot green tea.")]
    >>> cooc.merge(days).pair("green", "tea")["n_xy"]
    2
    """
    settings = settings_among(locals(), MergeSettings, where=conditions_of(where))
    if isinstance(parts, Counts) or is_path(parts):
        raise CoocError("Give the counts as one list, as in cooc.merge([first, second]).")
    paths: list[PathLike] = []
    for part in parts:
        if isinstance(part, Counts):
            part._refuse_groups("A merge")
            paths.append(part._stored.folder.uri)
        else:
            require_paths("parts", part)
            paths.append(part)
    runtime = NotebookRuntime(EngineSettings(engine, cores))
    with runtime.working():
        folder = scratch_path("counts").uri if out is None else out
        merged = merge_job.merge(runtime, paths, folder, settings, overwrite, reuse)
    return Counts(runtime, stored_counts.StoredCounts.of(merged))


def evaluate(
    scores: Scores | PathLike,
    out: PathLike | None = None,
    *,
    seed: int = 0,
    resamples: int = 1000,
    semantic_threshold: float = 0.2,
    order_threshold: float = 0.4,
    semantic_weight: float = 0.85,
    overwrite: bool = False,
    reuse: bool = False,
) -> pd.DataFrame:
    """Returns how well each measure does on the scores' benchmarks. `attrs["report"]` is the path of the report.

    >>> _ = Path("rated.csv").write_text("tea,hot,3\\ntea,milk,2\\ngreen,coffee,1\\n")
    >>> results = cooc.evaluate(counts.score(benchmark="similarity:rated.csv", measures="dice"))
    >>> results.query("protocol == 'spearman'").value.tolist()
    [1.0]
    """
    settings = settings_among(locals(), EvaluateSettings)
    if isinstance(scores, Counts):
        raise CoocError("These are counts. Score them first, as in cooc.evaluate(counts.score(benchmark=...)).")
    if isinstance(scores, Scores):
        runtime = scores._runtime
        scores = scores._stored.folder.uri
    else:
        require_paths("scores", scores)
        runtime = NotebookRuntime(EngineSettings())
    with runtime.working():
        folder = scratch_path("results").uri if out is None else out
        return _results_in(evaluate_job.evaluate(runtime, scores, folder, settings, overwrite, reuse))


def run(
    study: PathLike,
    *,
    corpus: PathLike | Sequence[PathLike] = (),
    benchmarks: PathLike | None = None,
    out: PathLike | None = None,
    engine: str = "auto",
    cores: int | None = None,
) -> pd.DataFrame:
    """Counts, scores and evaluates a study, and returns its results as `evaluate` does. The keywords override the file.

    >>> _ = Path("tea.txt").write_text("Green tea is hot.\\nHot tea, cold milk.\\n")
    >>> _ = Path("tea.csv").write_text("tea,hot,3\\ntea,milk,2\\ngreen,milk,1\\n")
    >>> _ = Path("study.toml").write_text('benchmarks = ["similarity:tea.csv"]')
    >>> cooc.run("study.toml", corpus="tea.txt", out="study").attrs["report"]
    'study/results/report.html'
    """
    inputs = corpus if isinstance(corpus, list | tuple) else [corpus]
    require_paths("corpus", *inputs)
    folder, destination = (None if path is None else str(path) for path in (benchmarks, out))
    runtime = NotebookRuntime(EngineSettings(engine, cores))
    with runtime.working():
        *_, last = run_study(runtime, read_study(runtime, str(study), list(map(str, inputs)), folder, destination))
        return _results_in(last) if last.manifest["kind"] == "results" else pd.DataFrame()


def fetch(sets: Names = (), *, out: PathLike = "data/benchmarks", mirror: str | None = None) -> pd.DataFrame:
    """Downloads the open benchmark sets, by default all, and returns each one's authors, terms and number of files.

    A set with no files must be asked for from its authors.

    >>> cooc.fetch("esl")[["set", "files"]].values.tolist()
    [['esl', 0]]
    """
    from cooc.lists.benchmarks.fetch import fetch as download

    names = [sets] if isinstance(sets, str) else sets
    with NotebookRuntime(EngineSettings()).working():
        datasets = download(names, str(out), mirror, announce=lambda dataset: None)
    rows = [(dataset.name, dataset.authors, dataset.terms, len(dataset.downloads)) for dataset in datasets]
    return pd.DataFrame(rows, columns=["set", "authors", "terms", "files"])


def list_measures() -> pd.DataFrame:
    """Returns every measure, with its formula and its source.

    >>> cooc.list_measures().set_index("measure").formula["pmi"]
    'ln(c/E)'
    """
    return frame_of(described_measures())


def score(
    counts: Counts,
    pairs: "Pairs | DataFrame | None" = None,
    *,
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
) -> "DataFrame":
    """Returns the score table as a lazy Spark DataFrame. `Counts.score` stores it instead, and needs no Spark.

    `pairs` is a file, the pairs themselves, or a DataFrame with the columns x and y. By default it is what was listed
    for the count, or else every counted pair.

    >>> cooc.score(counts, [("tea", "hot")], measures="dice").first().dice
    0.8
    """
    settings = counts._settings(locals(), ScoreSettings, pairs=pairs if is_path(pairs) else None)
    from cooc.jobs.score.frame import score_frame

    given: Any = None
    if is_spark_frame(pairs):
        given = pairs
    elif pairs is not None and not is_path(pairs):
        given = checked_pairs(pairs)
    with counts._runtime.working():
        return score_frame(counts._runtime, counts._stored, given, settings)


def measure(
    name: str,
    *,
    delta: float = DEFAULT_DELTA,
    f_xy: "Column | str | float | None" = None,
    f_x: "Column | str | float | None" = None,
    f_y: "Column | str | float | None" = None,
    tokens: "Column | str | float | None" = None,
    d_xy: "Column | str | float | None" = None,
    d_x: "Column | str | float | None" = None,
    d_y: "Column | str | float | None" = None,
    documents: "Column | str | float | None" = None,
    w_xy: "Column | str | float | None" = None,
    w_x: "Column | str | float | None" = None,
    w_y: "Column | str | float | None" = None,
    windows: "Column | str | float | None" = None,
    max_x: "Column | str | float | None" = None,
    max_y: "Column | str | float | None" = None,
) -> "Column":
    """Returns a measure as a native Spark Column over the caller's own counts.

    Each input is a Column, a column's name or a number. One that is left out is the column of the same name.

    >>> table = spark.createDataFrame([(4, 5, 11)], "together long, f_x long, f_y long")
    >>> table.select(cooc.measure("dice", f_xy="together", tokens=100)).first().dice
    0.5
    """
    inputs = {key: value for key, value in locals().items() if key not in ("name", "delta") and value is not None}
    from cooc.measures.columns import measure_of_inputs

    if active_session() is None:
        raise CoocError("A Column needs an active Spark session. Start one, or use Counts.score, which needs none.")
    return measure_of_inputs(name, inputs, delta)


def _corpus_among(keywords: Mapping[str, Any]) -> tuple[Corpus, dict[str, Any]]:
    """Returns the corpus that some of a function's `locals()` describe, and the others."""
    of_corpus = ["documents", "table", *ReadSettings.options(), "engine", "cores"]
    others = {name: value for name, value in keywords.items() if name not in of_corpus}
    return Corpus(**{name: keywords[name] for name in of_corpus}), others


def _results_in(stored: Stored) -> pd.DataFrame:
    (file,) = stored.parts["results.csv"]
    results = pd.read_csv(io.BytesIO(file.read_bytes()), dtype={"benchmark": str, "span": "Int64"})
    results.attrs["report"] = str(stored.folder / "report.html")
    return results
