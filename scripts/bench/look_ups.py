"""The suite for questions about one word."""

import sys

from bench.results import ratio
from bench.timing import median_seconds
from bench.workbench import COOC, Workbench

_FETCH = "import duckdb, sys; duckdb.execute('FROM read_parquet($1) WHERE x = $2 OR y = $2', sys.argv[1:]).fetchall()"


def look_ups(bench: Workbench) -> None:
    """cooc top at a span, in a window and among 100 groups, and DuckDB fetching the word's rows (medians of five)"""
    bench.span_11(bench.engine)
    bench.positions(bench.engine)
    bench.in_groups(100, bench.engine)
    for word in ("aardvark", "coffee", "water", "the"):
        at_span = median_seconds(COOC, "top", "span-11", word)
        print(f"  {word}, at a span: {at_span:.2f} s")
        for label, counts, options, target in (
            ("in a window", "positions", (), "at most 2"),
            ("in 50 groups", "100-groups", ("--where", "part=0..49"), "under 3"),
            ("in each group", "100-groups", ("--per", "part"), "under 3"),
        ):
            seconds = median_seconds(COOC, "top", counts, word, *options)
            ratio(f"{word}, {label} {seconds:.2f} s / at a span", seconds / at_span, target)
        if bench.runs_rivals:
            rival = median_seconds(sys.executable, "-c", _FETCH, "span-11/span_pairs/*.parquet", word)
            ratio(f"{word}, at a span / DuckDB {rival:.2f} s", at_span / rival, "at most 2")
