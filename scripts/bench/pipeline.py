"""The suite for a daily job. Each of the corpus's files is a day."""

import os
import shutil
import sys
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from bench import corpora
from bench.results import against_rival, ratio
from bench.timing import Timing
from bench.workbench import RIVALS, WITH_POSITIONS, Workbench
from cooc.corpus.settings import ReadSettings
from cooc.kernels.tokenizer import Tokenizer
from cooc.scan.sampling import TaskSample, joined_samples, sample_of
from cooc.scan.task import CHUNK_TOKENS
from cooc.text.documents import Documents

_BY_DAY = ("--all-pairs", "--min-count", 1, "--group-by", "dt")


def pipeline(bench: Workbench) -> None:
    """leaving out copies, choosing a partition, adding a day to a total, and comparing two halves against DuckDB"""
    days = _partitioned(bench.corpus, Path("daily"))
    *earlier_days, last_day = days

    def count(label: str, corpus: object, out: str, *options: object) -> Timing:
        return bench.job(label, "count", corpus, *options, "--out", out, "--overwrite")

    plain = bench.positions(bench.engine)[bench.engine]
    sampling = _seconds_of_sampling(bench.corpus)
    ratio(f"CPU with / without the sample's {sampling:.2f} s", plain.cpu / (plain.cpu - sampling), "at most 1.03")
    deduplicated = count("all pairs with --deduplicate", bench.corpus, "deduplicated", *WITH_POSITIONS, "--deduplicate")
    ratio("with / without", deduplicated.wall / plain.wall, "at most 1.3")

    alone = count("one day's folder", f"daily/dt={last_day}", "day", *_BY_DAY)
    chosen = count("the same day by --where", "daily", "day", *_BY_DAY, "--where", f"dt={last_day}")
    ratio("by --where / its folder", chosen.wall / alone.wall, "at most 1.2")

    whole = count(f"all {len(days)} days, by day", "daily", "whole", *_BY_DAY)
    count(f"{len(earlier_days)} days, by day", "daily", "total", *_BY_DAY, "--where", f"dt!={last_day}")
    added = bench.job("adding the last day in place", "merge", "total", "day", "--out", "total", "--overwrite")
    ratio("counting and adding a day / counting all", (chosen.wall + added.wall) / whole.wall, "at most 0.33")

    middle = days[len(days) // 2 - 1]
    ours = bench.job("cooc compare", "compare", "whole", "--where", f"dt!=..{middle}", "--out", "changes")
    rival = bench.rival("DuckDB", sys.executable, RIVALS / "duckdb_compare.py", "whole", middle, "changes/rival")
    against_rival("comparing two halves", "DuckDB", rival, {bench.engine: ours.wall}, "at least 1")
    for folder in ("deduplicated", "whole", "total", "changes"):
        shutil.rmtree(folder)


def _seconds_of_sampling(corpus: Path) -> float:
    """Times the sample of documents by itself, since a count always draws it and varies by more than it takes."""
    tokenizer = Tokenizer(ReadSettings().spelling, None, Counter())
    seconds = 0.0
    samples: list[TaskSample] = []
    for chunk in tokenizer.chunks(map(Documents, corpora.texts_of(corpus)), CHUNK_TOKENS):
        started = time.process_time()
        samples = [joined_samples([*samples, sample_of(chunk)])]
        seconds += time.process_time() - started
    return seconds


def _partitioned(corpus: Path, folder: Path) -> list[date]:
    days = []
    for number, file in enumerate(sorted(corpus.glob("*.parquet"))):
        days.append(date(2026, 1, 1) + timedelta(days=number))
        partition = folder / f"dt={days[-1]}"
        partition.mkdir(parents=True)
        os.symlink(file, partition / file.name)
    return days
