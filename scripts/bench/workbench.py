"""What the suites share. Every time is that of a whole process, from its input to its output on disk."""

import json
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bench import corpora
from bench.timing import Timing, timed

ROOT, RIVALS = Path(__file__).parents[2], Path(__file__).parent / "rivals"
COOC = Path(sys.executable).parent / "cooc"
AT_SPAN_11 = ("--all-pairs", "--spans", 11)


@dataclass
class Workbench:
    work: Path
    engine: str
    corpus: Path
    benchmarks: Path
    glove: Path | None
    topics: Path | None
    speeches: Path | None
    treebank: Path | None = None

    def warm_up(self) -> None:
        """The kernels compile once, which is not what is being timed."""
        self.tiny.write_text("Love and sex. Tiger or café.\n" * 9)
        (self.work / "warm.toml").write_text(
            "[count]\nall_pairs = true\nspans = [3, 9]\nsentence_window = 2\npositions = 10\ngroup_by = 'file'\n"
            "[score]\ntop_k = 1\nby = 'pmi'"
        )
        timed("", COOC, "run", "warm.toml", "--corpus", self.tiny, "--out", "warm")
        (self.work / "other.txt").write_text("Tiger and love.\n" * 9)
        days = ("--all-pairs", "--min-count", 1, "--group-by", "file", "--deduplicate")
        for text, out in ((self.tiny, "warm-total"), ("other.txt", "warm-day")):
            timed("", COOC, "count", text, *days, "--out", out)
        timed("", COOC, "merge", "warm-total", "warm-day", "--out", "warm-total", "--overwrite")
        timed("", COOC, "compare", "warm-total", "--where", "file=other.txt", "--out", "warm-changes")
        timed("", COOC, "phrases", self.tiny, "--out", "warm-phrases")
        timed("", COOC, "export", "warm/counts", "--measure", "embedding_cosine", "--out", "warm-vectors")
        timed("", COOC, "run", ROOT / "tests/fixtures/study/study.toml", "--out", "warm-study")

    @property
    def tiny(self) -> Path:
        return self.work / "tiny.txt"

    @property
    def wordsim(self) -> Path:
        return self.benchmarks / "wordsim353" / "combined.csv"

    @cached_property
    def spark_sql(self) -> Timing:
        return timed("Spark SQL", sys.executable, RIVALS / "spark_sql.py", self.corpus, self.wordsim, "sql")

    @cached_property
    def listed_once(self) -> Timing:
        """The median of three, since so short a run is mostly start-up, which varies most."""
        return sorted(self.listed(1) for _ in range(3))[1]

    @cached_property
    def all_pairs_once(self) -> Timing:
        return self.all_pairs(1)

    @cached_property
    def positions_once(self) -> Timing:
        return self.logged(
            "cooc, all pairs, --positions 10", "positions", "count", self.corpus, "--all-pairs", "--positions", 10
        )

    def listed(self, times: int) -> Timing:
        options = ("--pairs", self.wordsim, "--sentence-window", 0, "--overwrite")
        return self.count(f"cooc, listed, 8 spans, corpus × {times}", self.times(times), f"listed-{times}", *options)

    def all_pairs(self, times: int) -> Timing:
        options = (*AT_SPAN_11, "--min-count", 5 * times)
        return self.logged(f"cooc, all pairs, corpus × {times}", f"pairs-{times}", "count", self.times(times), *options)

    def times(self, times: int) -> Path:
        return corpora.repeated(self.corpus, times, self.work / f"corpus-{times}")

    def count(self, label: str, corpus: object, out: object, *options: object) -> Timing:
        return self.job(label, "count", corpus, *options, "--out", out)

    def job(self, label: str, command: str, *arguments: object) -> Timing:
        """Runs a job on the chosen engine, unless its arguments name one."""
        engine = () if "--engine" in arguments else ("--engine", self.engine)
        return timed(label, COOC, command, *engine, *arguments)

    def logged(self, label: str, out: str, *arguments: object) -> Timing:
        """On Spark it also gives the bytes moved and stored, and the tasks' balance, from the event log."""
        if self.engine != "spark":
            return timed(label, COOC, *arguments, "--out", out)
        log = self.work / f"events-{out}"
        log.mkdir()
        logging = [f"--conf=spark.eventLog.{setting}" for setting in ("enabled=true", "compress=false", f"dir={log}")]
        timing = timed(label, COOC, *arguments, "--out", out, *logging)
        lines = (
            line for file in log.rglob("*local-*") if file.is_file() and file.suffix != ".crc" for line in file.open()
        )
        tasks = [event for event in map(json.loads, lines) if event["Event"] == "SparkListenerTaskEnd"]
        by_stage = defaultdict(list)
        for task in tasks:
            by_stage[task["Stage ID"]].append(task["Task Metrics"]["Executor Run Time"])
        long_stages = [times for times in by_stage.values() if sum(times) > 0.2 * sum(map(sum, by_stage.values()))]
        skew = max(max(times) / statistics.median(times) for times in long_stages)
        tokens = json.loads((self.work / out / "manifest.json").read_text())["totals"]["tokens"]
        shuffled = sum(task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)
        stored = sum(file.stat().st_size for file in (self.work / out).rglob("*.parquet"))
        print(
            f"     a token: {shuffled / tokens:.2f} B shuffled, {stored / tokens:.2f} stored ({stored / 1e9:.2f} GB); "
            f"the slowest task of a long stage took {skew:.2f}× the median"
        )
        return timing
