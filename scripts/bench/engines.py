"""The suites that set the in-process engine beside local Spark, whatever --engines says."""

import statistics
import sys
from pathlib import Path

from bench.results import ratio, result
from bench.timing import median_seconds, timed
from bench.workbench import COOC, RIVALS, Workbench

_BOTH = ("process", "spark")


def start(bench: Workbench) -> None:
    """a count of nine lines: in process, before the kernels are compiled, and on Spark against a bare script"""
    count = (COOC, "count", bench.tiny, "--all-pairs", "--overwrite", "--out", "tiny")
    result("in process, the median of five", f"{median_seconds(*count):.2f} s", "at most 2 s")
    first = timed("the very first count", "env", f"NUMBA_CACHE_DIR={Path('no-kernels').absolute()}", *count)
    result("the very first count", f"{first.wall:.1f} s", "at most 20 s")
    ours = statistics.median(timed("on Spark", *count, "--engine", "spark").wall for _ in range(3))
    if bench.runs_rivals:
        script = (sys.executable, RIVALS / "bare_spark.py")
        bare = statistics.median(timed("a bare Spark script", *script).wall for _ in range(3))
        ratio("on Spark / bare, medians", ours / bare, "at most 1.3")


def engines(bench: Workbench) -> None:
    """time and memory in process against local Spark, on --speeches and the corpus; and memory on four copies"""
    if bench.speeches:
        options = ("--all-pairs", "--document", "file")
        process, spark = bench.run("speeches", "count", [bench.speeches], options, _BOTH, keep=False).values()
        ratio("the speeches' time, in process / on Spark", process.wall / spark.wall, "at most 0.35")
    process, spark = bench.positions(*_BOTH).values()
    ratio("the corpus's time, in process / on Spark", process.wall / spark.wall, "at most 0.8")
    ratio("its memory, in process / on Spark", process.total_bytes / spark.total_bytes, "at most 1")
    single = bench.span_11("process")["process"]
    ratio("time, with positions / without", process.wall / single.wall, "at most 1.5")
    fourfold = bench.span_11_fourfold("process")["process"]
    ratio("memory, four copies / one", fourfold.total_bytes / single.total_bytes, "under 1.5")
