"""The commands that hold a matrix in memory."""

from argparse import Namespace

from cooc.cli.arguments import settings_from
from cooc.cli.terminal import show, show_rows
from cooc.cli.terminal_runtime import TerminalRuntime
from cooc.export.settings import ExportSettings
from cooc.query.settings import SimilarSettings
from cooc.query.similar import nearest_words


def similar(runtime: TerminalRuntime, arguments: Namespace) -> None:
    settings = settings_from(arguments, SimilarSettings)
    show_rows(nearest_words(runtime, arguments.counts, arguments.word, settings), arguments.format)


def export(runtime: TerminalRuntime, arguments: Namespace) -> None:
    from cooc.export import job

    settings = settings_from(arguments, ExportSettings)
    stored = job.export(runtime, arguments.counts, arguments.out, settings, arguments.overwrite)
    size = ("{:,} words and {:,} links" if settings.format == "graphml" else "{:,} × {:,}").format(
        *stored.manifest["shape"]
    )
    show(f"Wrote {stored.folder} in {runtime.lap():.1f} s: {size}, in {' and '.join(stored.parts)}.")
