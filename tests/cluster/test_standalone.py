"""A real standalone cluster on loopback: a master, two workers, and executors whose own Python has no cooc."""

import json
import time
from pathlib import Path

import pytest
from servers.processes import QUICK_JVM, Daemons
from servers.spark import start_standalone

from tests import reference
from tests.cluster.manual import finish, submit
from tests.harness import ROOT, scores, tables, write

pytestmark = pytest.mark.cluster


class Cluster:
    def __init__(self, daemons, archive):
        self._daemons = daemons
        self._instead = {
            "spark://master:7077": start_standalone(daemons),
            "dist/cooc-env.tar.gz#environment": f"{archive}#environment",
        }

    def submit(self, job, *arguments, cwd, properties=()):
        fitted = ["spark.sql.shuffle.partitions=2", "spark.ui.enabled=false", "spark.driver.host=127.0.0.1"]
        fitted += ["spark.scheduler.minRegisteredResourcesRatio=1", "spark.cores.max=4", "spark.task.cpus=2"]
        fitted += [f"spark.{role}.defaultJavaOptions={QUICK_JVM}" for role in ("driver", "executor")]
        options = [f"--conf={setting}" for setting in (*fitted, *properties)]
        return submit("Standalone", job, *arguments, cwd=cwd, instead=self._instead, options=options)

    def executors(self):
        return [
            child for worker in self._daemons.processes[1:] for child in worker.children() if child.name() == "java"
        ]


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, archive):
    with Daemons(tmp_path_factory.mktemp("standalone")) as daemons:
        yield Cluster(daemons, archive)


def test_the_three_jobs_equal_local_mode_with_no_writable_cache(cluster, cooc_on_spark, tmp_path):
    study = ROOT / "tests/fixtures/study"
    jobs = [
        (
            "count",
            study / "corpus.txt",
            "--benchmark",
            f"similarity:{study}/similar.csv",
            "--partitions",
            2,
            "--out",
            "{}/counts",
        ),
        ("score", "{}/counts", "--out", "{}/scores"),
        ("evaluate", "{}/scores", "--resamples", 20, "--out", "{}/results"),
    ]
    unwritable = [f"spark.executorEnv.{name}=/dev/null/none" for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR")]
    for job in jobs:
        cooc_on_spark(*(str(part).format("local") for part in job))
        finish(cluster.submit(*(str(part).format("cluster") for part in job), cwd=tmp_path, properties=unwritable))
    assert tables("cluster/counts") == tables("local/counts")
    assert scores("cluster/scores") == scores("local/scores")
    assert Path("cluster/results/results.csv").read_text() == Path("local/results/results.csv").read_text()


def test_counts_are_exact_with_speculation_and_a_killed_executor(cluster, tmp_path):
    corpus, copies = reference.random_corpus(seed=10), 3000
    write(tmp_path / "corpus.txt", reference.as_lines(corpus) * copies)
    (tmp_path / "events").mkdir()
    eager = (
        "=true",
        ".quantile=0.1",
        ".multiplier=0.1",
        ".minTaskRuntime=1ms",
        ".interval=10ms",
        ".efficiency.enabled=false",
    )
    logged = ("enabled=true", "compress=false", "rolling.enabled=false", f"dir={tmp_path}/events")
    properties = [f"spark.speculation{setting}" for setting in eager] + [
        f"spark.eventLog.{setting}" for setting in logged
    ]
    options = "--all-pairs --min-count 1 --spans 3,6,9 --sentence-window 2 --partitions 5 --out counts".split()
    process = cluster.submit(
        "count",
        "corpus.txt",
        *options,
        cwd=tmp_path,
        properties=[*properties, f"spark.executorEnv.XDG_CACHE_HOME={tmp_path}"],
    )
    wait_until(lambda: list(tmp_path.glob(".counts.*/.span_pairs-attempts")) or process.poll() is not None)
    for executor in cluster.executors()[:1]:
        executor.kill()
    finish(process)

    (log,) = (tmp_path / "events").glob("app-*")
    events = [json.loads(line) for line in log.read_text().splitlines()]
    assert any(event["Event"] == "SparkListenerExecutorRemoved" for event in events)
    assert any(event["Event"] == "SparkListenerTaskStart" and event["Task Info"]["Speculative"] for event in events)
    expected = reference.count(corpus, [3, 6, 9], width=2)
    assert tables(tmp_path / "counts") == {
        name: {
            key: tuple(n * copies for n in value) if name != "totals" else value * copies
            for key, value in table.items()
        }
        for name, table in expected.items()
    }


def test_an_executors_error_is_one_message(cluster, tmp_path):
    write(tmp_path / "corpus.jsonl", '{"text": "a"}\nbroken\n')
    said = finish(cluster.submit("count", "corpus.jsonl", "--all-pairs", "--out", "counts", cwd=tmp_path), code=2)
    assert "cooc: error: corpus.jsonl has a malformed" in said
    assert not any(sign in said for sign in ("Traceback", "\tat "))
