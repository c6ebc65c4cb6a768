"""The commands that hold a matrix in memory."""

from argparse import Namespace

from cooc.cli.arguments import settings_from
from cooc.cli.terminal import show, show_rows
from cooc.cli.terminal_runtime import TerminalRuntime
from cooc.lookup.similar import nearest_words
from cooc.measures.catalog import CONTEXT_MEASURES, checked_delta, checked_measure
from cooc.vectors import export as job
from cooc.vectors.settings import ContextSettings


def similar(runtime: TerminalRuntime, arguments: Namespace) -> None:
    if arguments.measure:
        checked_measure(arguments.measure, CONTEXT_MEASURES)
    settings = settings_from(arguments, ContextSettings)
    rows = nearest_words(
        runtime, arguments.counts, arguments.word, arguments.measure, arguments.span, arguments.n, settings
    )
    show_rows(rows, arguments.format)


def export(runtime: TerminalRuntime, arguments: Namespace) -> None:
    checked_measure(arguments.measure)
    checked_delta(arguments.delta)
    choices = arguments.measure, arguments.span, arguments.delta, settings_from(arguments, ContextSettings)
    stored = job.export(runtime, arguments.counts, arguments.out, *choices, arguments.overwrite)
    rows, columns = stored.manifest["shape"]
    show(f"Wrote {stored.folder} in {runtime.lap():.1f} s: {rows:,} × {columns:,}, in {' and '.join(stored.parts)}.")
