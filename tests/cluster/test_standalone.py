"""A real standalone cluster on loopback: a master, two workers, and executors whose own Python has no cooc."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from tests import reference
from tests.harness import BIN, ROOT, launch, run, scores, tables, write

pytestmark = [pytest.mark.slow, pytest.mark.spark]
BARE_PYTHON = Path(sys.base_prefix) / "bin" / "python3"


class Cluster:
    def __init__(self, folder, archive):
        self.folder, self._archive, self.daemons = folder, archive, []
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        self._url = f"spark://127.0.0.1:{self._port}"

    def start(self):
        self._daemon("master.Master", "127.0.0.1", "--port", self._port)
        # Two addresses, since Spark speculates only on another host.
        for host in ("127.0.0.1", "127.0.0.2"):
            self._daemon("worker.Worker", host, "--cores", 1, "--memory", "2g", "-d", self.folder / host, self._url)
        wait_until(lambda: (self.folder / "master.Master-127.0.0.1.log").read_text().count("Registering worker") == 2)

    def _daemon(self, role, host, *arguments):
        import pyspark

        home = Path(pyspark.__file__).parent
        env = {"PATH": os.defpath + os.pathsep + os.path.dirname(shutil.which("java")), "SPARK_HOME": str(home)}
        env |= {
            "SPARK_LOCAL_IP": host,
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
        }
        command = [
            home / "bin/spark-class",
            f"org.apache.spark.deploy.{role}",
            "--host",
            host,
            "--webui-port",
            0,
            *arguments,
        ]
        with open(self.folder / f"{role}-{host}.log", "w") as log:
            self.daemons.append(psutil.Popen(list(map(str, command)), env=env, stdout=log, stderr=subprocess.STDOUT))

    def submit(self, job, *arguments, cwd, properties=()):
        fitted = [
            "spark.executor.cores=1",
            "spark.executor.memory=1g",
            "spark.sql.shuffle.partitions=2",
            "spark.ui.enabled=false",
        ]
        fitted += ["spark.driver.host=127.0.0.1", "spark.scheduler.minRegisteredResourcesRatio=1", "spark.cores.max=2"]
        return launch(
            *(BIN / "spark-submit", "--master", self._url, "--properties-file", ROOT / "conf/cluster.properties"),
            *("--archives", f"{self._archive}#environment"),
            *(part for setting in (*fitted, *properties) for part in ("--conf", setting)),
            *(ROOT / f"jobs/{job}.py", *arguments),
            cwd=cwd,
            env={
                "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
                "PYSPARK_DRIVER_PYTHON": sys.executable,
                "PYSPARK_PYTHON": "./environment/bin/python",
            },
        )

    def executors(self):
        return [child for worker in self.daemons[1:] for child in worker.children() if child.name() == "java"]

    def stop(self):
        for process in [member for daemon in self.daemons for member in (*daemon.children(recursive=True), daemon)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


def wait_until(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def finish(process, code=0):
    out, err = process.communicate(timeout=900)
    assert process.returncode == code, (out + err)[-3000:]
    return out + err


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    assert run(BARE_PYTHON, "-c", "import cooc", cwd=folder).code == 1
    packed = run(ROOT / "scripts/pack", folder / "env.tar.gz", cwd=folder, env={"PYTHON": str(BARE_PYTHON)})
    assert packed.code == 0, packed.err
    cluster = Cluster(folder, folder / "env.tar.gz")
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()


def test_the_three_jobs_equal_local_mode_with_no_writable_cache(cluster, cooc, tmp_path):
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
        cooc(*(str(part).format("local") for part in job))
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
