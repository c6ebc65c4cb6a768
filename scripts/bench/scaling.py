"""The suites that show how the Spark path grows, with its executors and with its text."""

import json
import os
import shutil
import sys
from pathlib import Path

import pyarrow.parquet as pq
from servers.processes import HOST, SPARK_HOME, Daemons
from servers.spark import start_standalone

from bench import corpora
from bench.results import ratio
from bench.timing import timed
from bench.workbench import AT_SPAN_11, ROOT, Workbench

_ZIPFIAN_TOKENS = (50_000_000, 150_000_000, 500_000_000)
_PAIRS = "distinct pairs"
_BOUND_BY_PAIRS = ("bytes shuffled", "bytes of the Python driver")


def executors(bench: Workbench) -> None:
    """all pairs at span 11 on four copies, on a standalone cluster: two executors of one core against one"""
    # The executors start in a bare environment, but must find the same cooc and its compiled kernels.
    passed_on = [name for name in ("HOME", "PYTHONPATH", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR") if name in os.environ]
    properties = [f"executorEnv.{name}={os.environ[name]}" for name in passed_on]
    properties += [f"driver.host={HOST}", "ui.enabled=false", f"pyspark.python={sys.executable}"]
    properties += ["driver.memory=3g", "executor.memory=3g", "executor.cores=1"]
    properties += ["scheduler.minRegisteredResourcesRatio=1"]  # so that the job is planned for all its executors
    job = (ROOT / "jobs/count.py", bench.copies(4).absolute(), *AT_SPAN_11, "--min-count", 20)
    out = Path("submitted").absolute()
    seconds = {}
    with Daemons(Path("standalone").absolute()) as daemons:
        submit = ("env", f"SPARK_HOME={SPARK_HOME}", SPARK_HOME / "bin/spark-submit")
        master = f"--master={start_standalone(daemons)}"
        for number in (1, 2):
            options = [f"--conf=spark.{setting}" for setting in (*properties, f"cores.max={number}")]
            label = f"executors: {number} (CPU and memory are the driver's)"
            seconds[number] = timed(label, *submit, master, *options, *job, "--out", out).wall
            shutil.rmtree(out)
    ratio("two executors / one", seconds[2] / seconds[1], "at most 0.6")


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
    out, events = Path("zipfian-counts"), Path("events").absolute()
    events.mkdir()
    logged = ("enabled=true", "compress=false", "rolling.enabled=false", f"dir={events}")
    options = (*AT_SPAN_11, *(f"--conf=spark.eventLog.{setting}" for setting in logged))
    timing = bench.job(label, "count", corpus, *options, "--out", out, engine="spark")
    figures = {
        "tokens": json.loads((out / "manifest.json").read_text())["totals"]["tokens"],
        "distinct words": _rows(out / "words"),
        _PAIRS: _rows(out / "span_pairs"),
        "bytes shuffled": _bytes_shuffled(events),
        "bytes of the Python driver": timing.own_bytes,
        "bytes of the JVM, which is driver and executor": timing.jvm_bytes,
        "bytes of all processes": timing.total_bytes,
        "CPU seconds": timing.cpu,
        "bytes stored": corpora.parquet_bytes(out),
    }
    shutil.rmtree(out)
    shutil.rmtree(events)
    return figures


def _rows(table: Path) -> int:
    return sum(pq.read_metadata(file).num_rows for file in table.glob("*.parquet"))


def _bytes_shuffled(events: Path) -> int:
    (log,) = events.glob("local-*")
    with log.open() as lines:
        tasks = (event for event in map(json.loads, lines) if event["Event"] == "SparkListenerTaskEnd")
        return sum(task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)
