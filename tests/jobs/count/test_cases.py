"""Small inputs on which co-occurrence tools go wrong, with values worked by hand. `/` parts the documents."""

import math
import os
import resource

import numpy as np
import pyarrow.parquet as pq
import pytest
from pyspark import TaskContext

import cooc as api
from cooc.scan.balance import equal_ranges, summing_costs
from tests import reference
from tests.harness import BIN, run, scores, tables, write

EVERYTHING = ("--all-pairs", "--min-count", 1)


def count(cooc, text, *options):
    scope = ("--all-pairs",) if "--min-count" in options else EVERYTHING
    cooc("count", write("c.txt", text.replace(" / ", "\n")), "--out", "counts", *scope, *options)
    return tables("counts")


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a b c d", "--spans 2,3", {"ab2": 1, "bc2": 1, "cd2": 1, "ab3": 1, "bc3": 1, "cd3": 1, "ac3": 1, "bd3": 1}),
        ("a b a b a", "--spans 4", {"ab4": 2}),
        ("x y / y x / y x", "--spans 2", {"xy2": 3}),
        ("a r b / a / b", "--spans 2 --min-count 2", {}),
        ("a b / c d", "--spans 6 --partitions 7", {"ab6": 1, "cd6": 1}),
    ],
)
def test_span_counts(cooc, text, options, expected):
    found = count(cooc, text, *options.split())["span_pairs"]
    assert {f"{x}{y}{span}": f for (x, y, span), (f, _) in found.items()} == expected


def test_number_of_windows(cooc):
    found = count(cooc, "a. b. a. c. / z", "--sentence-window", 3)
    assert (found["totals"]["windows"], found["words"]["a"], found["words"]["z"]) == (2 + 1, (2, 1, 2), (1, 1, 1))
    assert found["window_pairs"] == {("a", "b"): (2,), ("a", "c"): (1,), ("b", "c"): (1,)}


def test_cut_offs_leave_the_totals_alone(cooc):
    found = count(cooc, "a b / a b / a b / c d / c d", "--min-pair-count", 3)
    assert (found["span_pairs"], found["totals"]["tokens"]) == ({("a", "b", 10): (3, 3)}, 10)
    cooc("score", "counts", "--pairs", write("p.csv", "b,a\nc,d\n"), "--measures", "pmi", "--out", "scores")
    rows = scores("scores")
    assert rows["b", "a", 10]["pmi"] == pytest.approx(1.203973)
    assert [rows["c", "d", 10][name] for name in ("status", "f_x", "f_xy", "pmi")] == ["not_counted", 2, None, None]


@pytest.mark.timeout(180)
def test_one_frequent_word_with_many_partners(cooc):
    cooc("count", write("c.txt", "".join(f"the w{i}\n" for i in range(200_000))), *EVERYTHING, "--out", "counts")
    cooc("score", "counts", "--measures", "pmi", "--out", "scores")
    assert pq.read_table("scores/scores")["pmi"].to_numpy() == pytest.approx(np.full(200_000, math.log(2)))


def test_ranges_of_a_zipfian_vocabulary_hold_equal_work():
    frequencies = np.random.default_rng(0).permutation(10**8 // np.arange(1, 200_001))
    costs = summing_costs(frequencies, neighbours=20, batches=30)
    work = np.add.reduceat(costs, equal_ranges(costs, cores=2)[:-1])
    assert len(work) > 10
    assert work.max() < 1.5 * np.median(work)


def test_retried_tasks_count_once(spark, tmp_path):
    def fail_on_the_first_attempt(batches):
        yield from batches
        if TaskContext.get().attemptNumber() == 0:
            (tmp_path / f"failed-{TaskContext.get().partitionId()}").touch()
            raise RuntimeError("lost")

    corpus = reference.random_corpus(seed=3)
    lines = spark.createDataFrame([(line,) for line in reference.as_lines(corpus).splitlines()], "text string")
    api.count(lines.mapInArrow(fail_on_the_first_attempt, "text string"), tmp_path / "c", all_pairs=True, min_count=1)
    assert len(list(tmp_path.glob("failed-*"))) == 2
    assert tables(tmp_path / "c") == reference.count(corpus, [10])


@pytest.mark.slow
@pytest.mark.parametrize("scope", [EVERYTHING, ("--pairs", "p.csv")])
def test_one_huge_document(cooc_on_each_engine, scope):
    write("p.csv", "a,b\n")
    outcome = cooc_on_each_engine(
        "count", write("c.txt", "a b " * 20_000_000), *scope, "--spans", 11, "--out", "counts"
    )
    assert tables("counts")["span_pairs"] == {("a", "b", 11): (20_000_000, 1)}
    assert "--max-doc-tokens" in outcome.err


@pytest.mark.parametrize("engine", ["process", pytest.param("spark", marks=[pytest.mark.spark, pytest.mark.slow])])
def test_many_small_files_from_an_inactive_environment(tmp_path, engine):
    """Also: the installed command runs by its full path, from another folder, and keeps Spark quiet."""
    for number in range(2000):
        write(tmp_path / "corpus" / f"{number}.txt", "a b")
    path = os.pathsep.join(part for part in os.environ["PATH"].split(os.pathsep) if part != str(BIN))
    write(tmp_path / "p.csv", "a,b")
    outcome = run(
        *(BIN / "cooc", "count", "corpus", "--pairs", "p.csv", "--spans", 2, "--engine", engine, "--out=counts"),
        cwd=tmp_path,
        env={"PATH": path, "PYSPARK_PYTHON": "/no/such/python"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024)),
    )
    assert outcome.code == 0, outcome.err
    assert "4,000 tokens, 2,000 documents" in outcome.out
    assert all(" ..." in line for line in outcome.err.splitlines())
    assert tables(tmp_path / "counts")["span_pairs"] == {("a", "b", 2): (2000, 2000)}
