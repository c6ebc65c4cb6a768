"""The commands that hold a matrix in memory."""

from argparse import Namespace

from cooc.cli.arguments import settings_from
from cooc.cli.terminal import show, show_rows
from cooc.cli.terminal_runtime import TerminalRuntime
from cooc.measures.catalog import CONTEXT_MEASURES, MEASURES
from cooc.settings import ContextSettings, check_delta, check_measure
from cooc.stages.vectors import export_stage, nearest_words


def similar(runtime: TerminalRuntime, arguments: Namespace) -> None:
    if arguments.measure:
        check_measure(arguments.measure, list(CONTEXT_MEASURES))
    settings = settings_from(arguments, ContextSettings)
    rows = nearest_words(
        runtime, arguments.counts, arguments.word, arguments.measure, arguments.span, arguments.n, settings
    )
    show_rows(rows, arguments.format)


def export(runtime: TerminalRuntime, arguments: Namespace) -> None:
    check_measure(arguments.measure, [*MEASURES, *CONTEXT_MEASURES])
    check_delta(arguments.delta)
    choices = arguments.measure, arguments.span, arguments.delta, settings_from(arguments, ContextSettings)
    folder, manifest, _ = export_stage(runtime, arguments.counts, arguments.out, *choices, arguments.overwrite)
    rows, columns = manifest["shape"]
    show(f"Wrote {folder} in {runtime.lap():.1f} s: {rows:,} × {columns:,}, in {' and '.join(manifest['contents'])}.")
