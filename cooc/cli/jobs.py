"""The commands that write an output."""

from argparse import Namespace

from cooc.cli.arguments import settings_from
from cooc.cli.summary import summarise, summarise_export
from cooc.cli.terminal_runtime import TerminalRuntime


def count(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.counts.settings import CountSettings
    from cooc.jobs.count.job import count_files

    settings = settings_from(arguments, CountSettings)
    stored = count_files(runtime, arguments.inputs, arguments.out, settings, arguments.overwrite, arguments.reuse)
    summarise(stored, runtime)


def score(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.jobs.score import job
    from cooc.jobs.score.settings import ScoreSettings

    settings = settings_from(arguments, ScoreSettings)
    stored = job.score(runtime, arguments.counts, arguments.out, settings, arguments.overwrite, arguments.reuse)
    summarise(stored, runtime)


def evaluate(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.jobs.evaluate import job
    from cooc.jobs.evaluate.settings import EvaluateSettings

    settings = settings_from(arguments, EvaluateSettings)
    stored = job.evaluate(runtime, arguments.scores, arguments.out, settings, arguments.overwrite, arguments.reuse)
    summarise(stored, runtime)


def merge(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.jobs.merge import job
    from cooc.jobs.merge.settings import MergeSettings

    settings = settings_from(arguments, MergeSettings)
    stored = job.merge(runtime, arguments.parts, arguments.out, settings, arguments.overwrite, arguments.reuse)
    summarise(stored, runtime)


def compare(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.counts.stored import open_counts
    from cooc.jobs.compare import job
    from cooc.jobs.compare.settings import CompareSettings

    settings = settings_from(arguments, CompareSettings)
    counts = open_counts(runtime.locate(arguments.counts), runtime.notify)
    summarise(job.compare(runtime, counts, arguments.out, settings, arguments.overwrite, arguments.reuse), runtime)


def run(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.jobs.study.file import read_study
    from cooc.jobs.study.job import run_study

    study = read_study(runtime, arguments.study, arguments.corpus, arguments.benchmarks, arguments.out)
    for stored in run_study(runtime, study):
        summarise(stored, runtime)


def phrases(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.jobs.phrases.job import phrases_of_files
    from cooc.jobs.phrases.settings import PhraseSettings

    settings = settings_from(arguments, PhraseSettings)
    stored = phrases_of_files(runtime, arguments.inputs, arguments.out, settings, arguments.overwrite, arguments.reuse)
    summarise(stored, runtime)


def coherence(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.jobs.coherence.job import coherence_of_files
    from cooc.jobs.coherence.settings import CoherenceSettings

    settings = settings_from(arguments, CoherenceSettings)
    stored = coherence_of_files(
        runtime, arguments.inputs, arguments.topics, arguments.out, settings, arguments.overwrite, arguments.reuse
    )
    summarise(stored, runtime)


def export(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.counts.stored import open_counts
    from cooc.export import job
    from cooc.export.settings import ExportSettings

    settings = settings_from(arguments, ExportSettings)
    counts = open_counts(runtime.locate(arguments.counts), runtime.notify)
    summarise_export(job.export(runtime, counts, arguments.out, settings, arguments.overwrite), runtime)
