"""The evaluate job from end to end. It needs Spark only to reach a Hadoop file system."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from importlib import import_module
from typing import TYPE_CHECKING, Any

from cooc.errors import CoocError
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.lists.benchmarks.items import from_table
from cooc.measures.coherence import TopicWindows
from cooc.store.environment import Environment, PathLike
from cooc.store.manifest import fingerprint_of
from cooc.store.output import Output, open_output
from cooc.store.stored import Stored

if TYPE_CHECKING:  # SciPy and Matplotlib are imported only once the checks have passed
    from cooc.jobs.evaluate.figures import Evaluated
    from cooc.jobs.evaluate.scores import ScoreTable


def evaluate(
    environment: Environment,
    path: PathLike,
    out: PathLike,
    settings: EvaluateSettings,
    overwrite: bool,
    reuse: bool = False,
) -> Stored:
    """Evaluates the benchmarks in stored scores, and writes the figures and the report.

    With `reuse`, an output that was made from the same scores and settings is left as it is.
    """
    scores = open_output(environment.locate(path), "scores", environment.notify)
    folder = environment.locate(out)
    if not scores.has("benchmarks"):
        raise CoocError(
            f"{scores.folder} has no benchmark to evaluate. Pass `benchmark=KIND:PATH` to `count()` or `score()`."
        )
    output = Output(folder, "results", overwrite, [scores.folder], environment.notify, reuse)
    fingerprint = fingerprint_of([scores.manifest["id"], settings])
    if earlier := output.up_to_date(fingerprint):
        return earlier

    with environment.step("Reading the scores"):
        table = _read_scores(scores)
    if not table.measures:
        raise CoocError(f"{scores.folder} has only window measures, and they are null. Count with `sentence_window=3`.")
    evaluated = _evaluate_benchmarks(environment, scores, table, settings)
    if not evaluated:
        raise CoocError("No benchmark can be evaluated. Give one whose ratings differ.")

    inherited = ("totals", "settings", "score_settings", "skipped", "repaired")
    content: dict[str, Any] = {key: scores.manifest[key] for key in inherited}
    content["evaluate_settings"] = asdict(settings)
    content["fingerprint"] = fingerprint
    content["best"] = [task.summary() for one in evaluated for task in one.tasks]
    with output.draft() as draft, environment.step("Writing the report"):
        from cooc.jobs.evaluate.csv_files import csv_files
        from cooc.jobs.evaluate.report.page import render_report

        texts = csv_files(evaluated) | {"report.html": render_report(evaluated, content)}
        for name, text in texts.items():
            draft.files[name] = text.encode(errors="replace")
        return draft.finish(content)


def _read_scores(scores: Stored) -> "ScoreTable":
    if scores.manifest["score_settings"].get("window"):
        counts = ["n_xy"]
    else:
        counts = ["span", "f_y", "f_xy", "d_x", "d_y", "d_xy", "w_xy"]
    columns = ["x", "y", "f_x", *counts, *scores.manifest["measures"]]
    with ThreadPoolExecutor(1) as reader:
        rows = reader.submit(scores.read, "scores", columns)
        import_module("cooc.jobs.evaluate.report.page")  # SciPy and Matplotlib load while the rows are read
        from cooc.jobs.evaluate.scores import ScoreTable

        return ScoreTable(rows.result(), scores.manifest)


def _evaluate_benchmarks(
    environment: Environment, scores: Stored, table: "ScoreTable", settings: EvaluateSettings
) -> list["Evaluated"]:
    """Returns the figures of each benchmark that can have any, and names the others."""
    from cooc.jobs.evaluate.figures import evaluate_benchmark
    from cooc.jobs.evaluate.topics import TopicScorer

    windows = TopicWindows(scores.read("topic_windows")) if scores.has("topic_windows") else None
    evaluated = []
    for benchmark in from_table(scores.read("benchmarks")):
        name = benchmark.name
        if benchmark.kind == "topics" and windows is None:
            environment.notify(f"{name} is left out: topics have no windows for groups. Score without `where`.")
            continue
        with environment.step(f"Evaluating {name}"):
            if benchmark.kind == "topics" and windows is not None:
                one = evaluate_benchmark(benchmark, TopicScorer(benchmark, windows), settings)
            else:
                one = evaluate_benchmark(benchmark, table, settings)
        if one is None:
            environment.notify(f"{name} is left out: all its items have the same rating.")
            continue
        evaluated.append(one)
        if not any(figure.coverage for figure in one.tasks[0].figures):
            environment.notify(f"{name} has coverage 0, and so no figure: none of its items has a score.")
    return evaluated
