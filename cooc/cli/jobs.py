"""The commands that write an output."""

from argparse import Namespace

from cooc.cli.arguments import settings_from
from cooc.cli.summary import summarise
from cooc.cli.terminal_runtime import TerminalRuntime
from cooc.settings import CountSettings, EvaluateSettings, ScoreSettings
from cooc.stages.count import CountStage
from cooc.stages.evaluate import evaluate_stage
from cooc.stages.merge import merge_stage
from cooc.stages.score import score_stage
from cooc.stages.study import read_study, run_study


def count(runtime: TerminalRuntime, arguments: Namespace) -> None:
    stage = CountStage(runtime, arguments.out, settings_from(arguments, CountSettings))
    summarise(stage.of_files(arguments.inputs, arguments.overwrite), runtime.lap())


def score(runtime: TerminalRuntime, arguments: Namespace) -> None:
    settings = settings_from(arguments, ScoreSettings)
    summarise(score_stage(runtime, arguments.counts, arguments.out, settings, arguments.overwrite), runtime.lap())


def evaluate(runtime: TerminalRuntime, arguments: Namespace) -> None:
    settings = settings_from(arguments, EvaluateSettings)
    summarise(evaluate_stage(runtime, arguments.scores, arguments.out, settings, arguments.overwrite), runtime.lap())


def merge(runtime: TerminalRuntime, arguments: Namespace) -> None:
    summarise(merge_stage(runtime, arguments.parts, arguments.out, arguments.overwrite), runtime.lap())


def run(runtime: TerminalRuntime, arguments: Namespace) -> None:
    study = read_study(runtime, arguments.study, arguments.corpus, arguments.benchmarks, arguments.out)
    for finished in run_study(runtime, study):
        summarise(finished, runtime.lap())
