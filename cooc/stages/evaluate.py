"""The evaluate stage. It needs Spark only to reach a remote file system."""

from dataclasses import asdict
from typing import Any

from cooc.errors import CoocError
from cooc.runtime import PathLike, Runtime
from cooc.settings import EvaluateSettings
from cooc.stages.finished import Finished, fingerprint_of, up_to_date
from cooc.stages.request import stored_benchmarks
from cooc.store.manifest import write_manifest
from cooc.store.output import Output, open_output
from cooc.store.tables import read_table


def evaluate_stage(
    runtime: Runtime, path: PathLike, out: PathLike, settings: EvaluateSettings, overwrite: bool, reuse: bool = False
) -> Finished:
    scores, folder = runtime.locate(path), runtime.locate(out)
    scored = open_output(scores, "scores", runtime.notify)
    if "benchmarks" not in scored["contents"]:
        raise CoocError(
            f"{scores} has no benchmark to evaluate. Pass --benchmark KIND:PATH to cooc count or cooc score."
        )
    output = Output(folder, "results", overwrite, [scores], runtime.notify)
    fingerprint = fingerprint_of([scored["id"], settings])
    if reuse and (earlier := up_to_date(runtime, folder, "results", fingerprint)):
        return earlier

    from cooc.evaluation.csv_files import csv_files
    from cooc.evaluation.evaluate import evaluate
    from cooc.evaluation.scores import ScoreTable
    from cooc.report.page import render_report

    with runtime.step("Reading the scores"):
        columns = ["x", "y", "span", "f_x", "f_y", "f_xy", "d_x", "d_y", "d_xy", "w_xy", *scored["measures"]]
        table = ScoreTable(read_table(scores / "scores", columns), scored)
    if not table.measures:
        raise CoocError(f"{scores} has only window measures, and they are null. Count with --sentence-window 3.")
    evaluated = []
    for benchmark in stored_benchmarks(scores):
        with runtime.step(f"Evaluating {benchmark.name}"):
            if one := evaluate(benchmark, table, settings):
                evaluated.append(one)
            else:
                runtime.notify(f"{benchmark.name} is left out: all its items have the same rating.")
    if not evaluated:
        raise CoocError("No benchmark can be evaluated. Give one whose ratings differ.")

    inherited = ("totals", "settings", "score_settings", "skipped", "repaired")
    content: dict[str, Any] = {key: scored[key] for key in inherited}
    content |= {"evaluate_settings": asdict(settings), "fingerprint": fingerprint}
    content["best"] = [task.summary() for one in evaluated for task in one.tasks]
    with output.staging() as staging, runtime.step("Writing the report"):
        for name, text in (csv_files(evaluated) | {"report.html": render_report(evaluated, content)}).items():
            (staging / name).write_bytes(text.encode(errors="replace"))
        return Finished(folder, write_manifest(staging, "results", content))
