"""The suites that show how the Spark path grows, with its executors and with its text."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from servers.processes import HOST, QUICK_JVM, SPARK_HOME, Daemons
from servers.spark import start_standalone

from bench import corpora
from bench.results import ratio
from bench.timing import timed
from bench.workbench import AT_SPAN_11, ROOT, Workbench

_ZIPFIAN_TOKENS = (50_000_000, 500_000_000)
_PAIRS = "distinct pairs"
_BOUND_BY_PAIRS = ("bytes shuffled", "bytes of the Python driver")


class _EventLog:
    """What Spark records of one application, which must be given these `options`."""

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(dir=".")).absolute()
        settings = ("enabled=true", "compress=false", "rolling.enabled=false", f"dir={self._folder}")
        self.options = [f"--conf=spark.eventLog.{setting}" for setting in settings]

    def bytes_shuffled(self) -> int:
        return sum(task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in self._tasks())

    def seconds_of_tasks(self) -> float:
        """Returns the time from the start of the first to the end of the last."""
        tasks = [task["Task Info"] for task in self._tasks()]
        return (max(task["Finish Time"] for task in tasks) - min(task["Launch Time"] for task in tasks)) / 1000

    def _tasks(self) -> list[dict[str, Any]]:
        (log,) = self._folder.glob("[!.]*")  # beside it lies a hidden checksum
        with log.open() as lines:
            return [event for event in map(json.loads, lines) if event["Event"] == "SparkListenerTaskEnd"]


def executors(bench: Workbench) -> None:
    """all pairs at span 11 on four copies, on a standalone cluster: two executors of one core against one"""
    # The executors start in a bare environment, but must find the same cooc and its compiled kernels.
    passed_on = [name for name in ("HOME", "PYTHONPATH", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR") if name in os.environ]
    properties = [f"executorEnv.{name}={os.environ[name]}" for name in passed_on]
    properties += [f"driver.host={HOST}", "ui.enabled=false", f"pyspark.python={sys.executable}"]
    properties += ["driver.memory=3g", "executor.memory=3g", "executor.cores=1"]
    properties += ["scheduler.minRegisteredResourcesRatio=1"]  # so that the job is planned for all its executors
    # With the optimising compiler, three JVMs would take from the second executor the core that it is meant to add.
    properties += [f"{role}.defaultJavaOptions={QUICK_JVM}" for role in ("driver", "executor")]
    job = (ROOT / "jobs/count.py", bench.copies(4).absolute(), *AT_SPAN_11, "--min-count", 20)
    out = Path("submitted").absolute()
    whole, working = {}, {}
    with Daemons(Path("standalone").absolute()) as daemons:
        submit = ("env", f"SPARK_HOME={SPARK_HOME}", SPARK_HOME / "bin/spark-submit")
        # A lone executor would otherwise run its JVM on one core and its Python worker on the other.
        master = f"--master={start_standalone(daemons, is_pinned=True)}"
        for number in (1, 2):
            log = _EventLog()
            options = [f"--conf=spark.{setting}" for setting in (*properties, f"cores.max={number}")]
            label = f"executors: {number} (CPU and memory are the driver's)"
            whole[number] = timed(label, *submit, master, *options, *log.options, *job, "--out", out).wall
            working[number] = log.seconds_of_tasks()
            shutil.rmtree(out)
    ratio("two executors / one", whole[2] / whole[1], "at most 0.6")
    ratio(f"from the first task to the last, {working[2]:.1f} s / {working[1]:.1f} s", working[2] / working[1], "none")


def zipfian(bench: Workbench) -> None:
    """what grows with the distinct pairs, at span 11 on local Spark, from 50M to 500M tokens of generated text"""
    corpus = Path("zipfian")
    runs = []
    for tokens in _ZIPFIAN_TOKENS:
        corpora.extend_zipfian(corpus, tokens)
        runs.append(_figures_of_count(bench, corpus, f"count {tokens:,} tokens"))
        for name, value in runs[-1].items():
            print(f"     {name:<52}{value:>16,.0f}{value / runs[0][name]:8.2f}× the first")
    shutil.rmtree(corpus)
    growth = {name: runs[-1][name] / runs[0][name] for name in runs[0]}
    for name, factor in growth.items():
        if name != _PAIRS:
            target = "at most 1" if name in _BOUND_BY_PAIRS else "none"
            ratio(f"growth of the {name} / of the {_PAIRS}", factor / growth[_PAIRS], target)


def _figures_of_count(bench: Workbench, corpus: Path, label: str) -> dict[str, float]:
    out, log = Path("zipfian-counts"), _EventLog()
    timing = bench.job(label, "count", corpus, *AT_SPAN_11, *log.options, "--out", out, engine="spark")
    figures = {
        "tokens": json.loads((out / "manifest.json").read_text())["totals"]["tokens"],
        "distinct words": _rows(out / "words"),
        _PAIRS: _rows(out / "span_pairs"),
        "bytes shuffled": log.bytes_shuffled(),
        "bytes of the Python driver": timing.own_bytes,
        "bytes of the JVM, which is driver and executor": timing.jvm_bytes,
        "bytes of all processes": timing.total_bytes,
        "CPU seconds": timing.cpu,
        "bytes stored": corpora.parquet_bytes(out),
    }
    shutil.rmtree(out)
    return figures


def _rows(table: Path) -> int:
    return sum(pq.read_metadata(file).num_rows for file in table.glob("*.parquet"))
