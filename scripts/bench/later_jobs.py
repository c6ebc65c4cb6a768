"""The suites for the jobs that read counts."""

import shutil
import sys
from pathlib import Path

from bench import corpora
from bench.results import against_rival, ratios, seconds_of
from bench.workbench import AT_SPAN_11, RIVALS, Workbench

_BEST_PARTNERS = ("--top-k", 20, "--by", "log_dice")
_SCORING = {"top": (*_BEST_PARTNERS, "--measures", "log_dice"), "every": ("--measures", "pmi,log_dice")}


def partners(bench: Workbench) -> None:
    """each word's 20 best partners at span 11 against DuckDB, which writes one measure; and with all of cooc's"""
    bench.span_11(bench.engine)
    _score(bench, "each word's 20 best partners", "span-11", "top", "at least 2")
    bench.run("span-11-top-with-all-measures", "score", [Path("span-11")], _BEST_PARTNERS, keep=False)


def measures(bench: Workbench) -> None:
    """two measures on every pair at span 11 against DuckDB"""
    bench.span_11(bench.engine)
    _score(bench, "two measures on every pair", "span-11", "every", "at least 1.5")


def four_spans(bench: Workbench) -> None:
    """the same at four spans"""
    bench.run("four-spans", "count", [bench.corpus], ("--all-pairs", "--spans", "5,11,21,41"), [bench.engine])
    _score(bench, "two measures on every pair, at four spans", "four-spans", "every", "at least 1.5")
    shutil.rmtree("four-spans")


def merging(bench: Workbench) -> None:
    """merging two halves of the corpus against counting them, both with --min-count 1"""
    halves, counted = [], []
    for half in (0, 1):
        corpus = corpora.some_files(bench.corpus, slice(half, None, 2), Path(f"corpus-half-{half}"))
        halves.append(Path(f"half-{half}"))
        counted.append(bench.run(f"half-{half}", "count", [corpus], (*AT_SPAN_11, "--min-count", 1)))
    merged = bench.run("halves", "merge", halves, (), keep=False)
    ratios("merging two halves / counting them", seconds_of(merged), seconds_of(*counted), "at most 0.35")


def _score(bench: Workbench, work: str, counts: str, task: str, target: str) -> None:
    ours = bench.run(f"{counts}-{task}", "score", [Path(counts)], _SCORING[task], keep=False)
    rival = bench.rival("DuckDB", sys.executable, RIVALS / "duckdb_scores.py", counts, task, "rival.parquet")
    Path("rival.parquet").unlink(missing_ok=True)
    against_rival(work, "DuckDB", rival, seconds_of(ours), target)
