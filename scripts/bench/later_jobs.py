"""The suites for whatever reads counts."""

import shutil
import sys
from pathlib import Path

from bench.timing import median_seconds, ratio, timed
from bench.workbench import AT_SPAN_11, COOC, RIVALS, ROOT, Workbench
from cooc.settings.toml import parse_toml

_SCORING = {"top": ("--top-k", 20, "--by", "log_dice"), "every": ("--measures", "pmi,log_dice")}


def scoring(bench: Workbench) -> None:
    """each word's best partners, and two measures on every pair, against DuckDB"""
    _ = bench.all_pairs_once
    bench.count("cooc, all pairs, spans 5,11,21,41", bench.corpus, "four-spans", "--all-pairs", "--spans", "5,11,21,41")
    for counts, targets in (("pairs-1", (0.5, 0.6)), ("four-spans", (1.2, 1))):
        for (task, options), target in zip(_SCORING.items(), targets, strict=True):
            label, out = f"cooc score {counts} {' '.join(map(str, options))}", f"{counts}-{task}"
            ours = bench.logged(label, out, "score", counts, *options)
            shutil.rmtree(out)
            rival = timed("DuckDB", sys.executable, RIVALS / "duckdb_scores.py", counts, task, "rival.parquet")
            Path("rival.parquet").unlink()
            ratio("DuckDB / cooc", rival.wall / ours.wall, f"at least {target}")
    shutil.rmtree("four-spans")


def merging(bench: Workbench) -> None:
    """merging two halves of the corpus against counting them"""
    files, seconds = sorted(bench.corpus.glob("*.parquet")), 0.0
    for half in (0, 1):
        options = (*AT_SPAN_11, "--min-count", 1, "--out", f"half-{half}")
        seconds += bench.job("cooc, all pairs of one half, --min-count 1", "count", *files[half::2], *options).wall
    ratio(
        "merge / count", bench.logged("cooc merge", "merged", "merge", "half-0", "half-1").wall / seconds, "at most 0.6"
    )


def study(bench: Workbench) -> None:
    """all benchmark sets: count, score and evaluate"""
    file = ROOT / "conf" / "all-benchmarks.toml"
    specs = parse_toml(file.name, file.read_bytes())["benchmarks"]
    sets = [f"--benchmark={spec.replace(':', f':{bench.benchmarks}/', 1)}" for spec in specs]
    bench.count("cooc count: all sets, 8 spans, windows, BCM", bench.corpus, "study/counts", *sets)
    bench.job("cooc score", "score", "study/counts", "--out", "study/scores")
    timed("cooc evaluate", COOC, "evaluate", "study/scores", "--out", "study/results")


def lookup(bench: Workbench) -> None:
    """cooc top against DuckDB fetching the word's rows (medians of five)"""
    _ = bench.all_pairs_once
    query = "FROM read_parquet($1) WHERE x = $2 OR y = $2"
    query = f"import duckdb, sys; duckdb.execute('{query}', sys.argv[1:]).fetchall()"
    for word in ("aardvark", "coffee", "water", "the"):
        ours = median_seconds(COOC, "top", "pairs-1", word)
        rival = median_seconds(sys.executable, "-c", query, "pairs-1/span_pairs/*.parquet", word)
        ratio(f"{word}: cooc {ours:.2f} s / DuckDB {rival:.2f} s", ours / rival, "at most 2")
