"""The commands that answer at once."""

from argparse import Namespace

from cooc.cli.terminal import show, show_record, show_rows, tell
from cooc.counting.stored import open_counts
from cooc.engine.runtime import Runtime
from cooc.measures.catalog import CONTEXT_MEASURES, LEGEND, MEASURES, checked_delta, checked_measure


def top(runtime: Runtime, arguments: Namespace) -> None:
    from cooc.lookup.collocates import top_partners

    checked_measure(arguments.measure, MEASURES)
    checked_delta(arguments.delta)
    counts = open_counts(runtime.locate(arguments.counts), runtime.notify)
    span, least = counts.choose_span(arguments.span), arguments.min_pair_count
    rows = top_partners(counts, arguments.word, arguments.measure, span, arguments.n, least, arguments.delta)
    if counts.scope.knows_its_pairs:
        runtime.notify(f"{counts.folder} has only listed pairs. Count with --all-pairs or --words for every collocate.")
    if not rows:
        tell(f"{arguments.word!r} has no counted partner{f' seen {least} times' if least else ''}.")
    show_rows(rows, arguments.format, None if rows else ["x", "y"])


def pair(runtime: Runtime, arguments: Namespace) -> None:
    from cooc.lookup.collocates import describe_pair

    checked_delta(arguments.delta)
    counts = open_counts(runtime.locate(arguments.counts), runtime.notify)
    row = describe_pair(counts, (arguments.x, arguments.y), counts.choose_span(arguments.span), arguments.delta)
    if row["status"] == "not_counted":
        runtime.notify(f"{counts.folder} does not cover this pair. cooc count --pairs counts any pair or phrase.")
    if not counts.settings.sentence_window and arguments.format == "table":
        tell("The window measures and BCM are blank: they need a count with --sentence-window 3.")
    show_record(row, arguments.format)


def measures(runtime: Runtime, arguments: Namespace) -> None:
    described = {
        name: (measure.written + " (a distance)" * measure.is_distance, measure.source)
        for name, measure in MEASURES.items()
    }
    rows = [
        {"measure": name, "formula": text, "source": source}
        for name, (text, source) in (described | CONTEXT_MEASURES).items()
    ]
    show_rows(rows, arguments.format)
    if arguments.format == "table":
        for line in ("", *LEGEND.splitlines(), "The last two need --all-pairs counts, and are scored only when named."):
            show(line)
