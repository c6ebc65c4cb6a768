"""The suites that set the in-process engine beside local Spark."""

import shutil
import sys

from bench.timing import Timing, median_seconds, ratio, timed
from bench.workbench import COOC, RIVALS, Workbench


def start(bench: Workbench) -> None:
    """a count of nine lines: in process, before the kernels are compiled, and on Spark against a bare script"""
    count = (COOC, "count", bench.tiny, "--all-pairs", "--overwrite", "--out", "tiny")
    print(f"  in process, the median of five: {median_seconds(*count):.2f} s (target: at most 2)", flush=True)
    first = timed("the very first count", "env", f"NUMBA_CACHE_DIR={bench.work}/no-kernels", *count)
    ratio("its time / 20 s", first.wall / 20, "at most 1")
    ours = sorted(timed("on Spark", *count, "--engine", "spark") for _ in range(3))
    bare = sorted(timed("a bare Spark script", sys.executable, RIVALS / "bare_spark.py") for _ in range(3))
    ratio("on Spark / bare, medians", ours[1].wall / bare[1].wall, "at most 1.3")


def engines(bench: Workbench) -> None:
    """time and memory in process against local Spark, on --speeches, the corpus, and four times the corpus"""

    def count(what: str, engine: str, corpus: object, *options: object) -> Timing:
        timing = bench.count(f"{what}, {engine}", corpus, "compared", "--all-pairs", "--engine", engine, *options)
        shutil.rmtree("compared")
        return timing

    if bench.speeches:
        options = ("--document", "file")
        process, spark = (count("the speeches", engine, bench.speeches, *options) for engine in ("process", "spark"))
        ratio("time, in process / on Spark", process.wall / spark.wall, "at most 0.35")
    process, spark = (count("all pairs", engine, bench.corpus) for engine in ("process", "spark"))
    ratio("time, in process / on Spark", process.wall / spark.wall, "at most 0.8")
    ratio("memory, in process / on Spark", process.total_bytes / spark.total_bytes, "at most 1")
    spans = count("all pairs without positions", "process", bench.corpus, "--spans", 10)
    ratio("time, with positions / without", process.wall / spans.wall, "at most 1.5")
    fourfold = count("all pairs, corpus × 4", "process", bench.times(4), "--min-count", 20)
    ratio("memory, × 4 / × 1", fourfold.total_bytes / process.total_bytes, "under 1.5")
