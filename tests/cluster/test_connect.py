"""A real Spark Connect server. Clients run in processes of their own, since one cannot also have a classic session."""

import os
import sys

import pytest
from servers.processes import HOST, Daemons, free_ports
from servers.s3 import BUCKET
from servers.spark import start_connect

from tests import reference
from tests.harness import BIN, run, scores, tables, write

pytestmark = pytest.mark.cluster
CLIENT = """
import sys, cooc
from pyspark.sql import SparkSession

spark = SparkSession.builder.remote(sys.argv[1]).getOrCreate()
before = spark.conf.getAll
documents = spark.createDataFrame([(line,) for line in open("c.txt")], "text string")
counts = cooc.count(documents, "counts", all_pairs=True, min_count=1, spans=[3, 6], sentence_window=2)
asked = spark.createDataFrame([("W0", "é1")], "x string, y string")
for name, frame in {
    "every": cooc.score(counts),
    "best": cooc.score(counts, top_k=2, by="bcm"),
    "listed": cooc.score(cooc.open_counts(spark, "counts"), [("W0", "é1")], measures=["pmi", "ppmi_cosine"]),
    "frame": cooc.score(counts, asked),
}.items():
    frame.write.parquet(f"{sys.argv[2]}/{name}/scores")
assert counts.words.count() and spark.conf.getAll == before
"""


@pytest.fixture(scope="module")
def url(tmp_path_factory, s3):
    with Daemons(tmp_path_factory.mktemp("connect")) as daemons:
        started = start_connect(
            daemons, s3.environment() | {name: os.environ[name] for name in ("HOME", "NUMBA_BOUNDSCHECK")}
        )
        assert daemons.addresses() == {HOST}
        yield started


def test_the_api_gives_the_classic_sessions_results(cooc_on_spark, url, tmp_path):
    corpus = reference.random_corpus(seed=13)
    write("c.txt", reference.as_lines(corpus))
    outcome = run(sys.executable, "-c", CLIENT, url, tmp_path, cwd=tmp_path, env={"JAVA_HOME": "/none"})
    assert outcome.code == 0, outcome.err
    assert tables("counts") == reference.count(corpus, [3, 6], width=2)
    listed = f"--pairs {write('p.csv', 'w0,é1')}"
    options = {
        "every": "",
        "best": "--top-k 2 --by bcm",
        "listed": f"{listed} --measures pmi,ppmi_cosine",
        "frame": listed,
    }
    for name, chosen in options.items():
        cooc_on_spark("score", "counts", *chosen.split(), "--out", f"classic/{name}")
        assert scores(name) == scores(f"classic/{name}")


@pytest.mark.parametrize("place", ["folder", "s3"])
def test_a_study_runs_remotely(url, s3, local, tmp_path, place):
    out = f"s3://{BUCKET}/connect" if place == "s3" else "out"
    env = s3.environment() | {"JAVA_HOME": "/none"}
    outcome = run(BIN / "cooc", "run", local / "study.toml", "--remote", url, "--out", out, cwd=tmp_path, env=env)
    assert outcome.code == 0, outcome.err
    if place == "s3":
        results = s3.client().open_input_file(f"{BUCKET}/connect/results/results.csv").read().decode()
    else:
        results = (tmp_path / "out/results/results.csv").read_text()
        assert tables(tmp_path / "out/counts") == tables(local / "out/counts")
    assert results == (local / "out/results/results.csv").read_text()


def test_what_cannot_work_is_one_message(url, tmp_path):
    write(tmp_path / "c.jsonl", '{"text": "a"}\nbroken\n')
    for corpus, remote, message in (
        (f"hdfs://{HOST}:1/corpus", url, "cooc.count(spark.read"),
        ("c.jsonl", url, "c.jsonl has a malformed"),
        ("c.jsonl", f"sc://{HOST}:{free_ports(1)[0]}/;token=secret", "No Spark Connect server answers"),
        ("c.jsonl", HOST, "--remote takes"),
    ):
        outcome = run(BIN / "cooc", "count", corpus, "--all-pairs", "--remote", remote, "--out", "o", cwd=tmp_path)
        assert (outcome.code, message in outcome.err.splitlines()[-1]) == (2, True), outcome.err
        assert not any(sign in outcome.err for sign in ("Traceback", "secret"))
    assert [path.name for path in tmp_path.iterdir()] == ["c.jsonl"]
