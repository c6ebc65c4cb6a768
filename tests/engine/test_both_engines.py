"""Each job gives the same tables on Spark and in process. Other tests hold those tables against brute force."""

import json
import random
import shutil
from itertools import combinations
from pathlib import Path

import pytest

from tests import reference
from tests.harness import ROOT, close_to, divide_finely, manifest, rows, write


@pytest.fixture
def on_both(cooc, cooc_on_spark):
    """Runs a job on each engine, and compares all that they wrote. Later jobs go on from the in-process output."""

    def run(*command, out):
        assert " in process, " in cooc(*command, "--out", out).out
        assert " on Spark, " in cooc_on_spark(*command, "--out", f"spark/{out}").out
        assert_same_output(Path(out), Path("spark", out))

    return run


def assert_same_output(ours, theirs):
    assert manifest(ours)["totals"] == manifest(theirs)["totals"]
    assert manifest(ours)["contents"].keys() == manifest(theirs)["contents"].keys()
    for name in manifest(ours)["contents"]:
        if (ours / name).is_file():
            assert (ours / name).read_text() == (theirs / name).read_text()
            continue
        found, expected = (sorted(rows(folder / name), key=all_but_doubles) for folder in (ours, theirs))
        assert found == list(map(close_to, expected)), name


def all_but_doubles(row):
    return repr([value for value in row.values() if not isinstance(value, float)])


def write_corpus(name, seed):
    corpus = reference.random_corpus(seed, documents=20, words=16)
    records = ({"text": reference.as_lines([document]), "part": at % 3} for at, document in enumerate(corpus))
    write(name, "\n".join(map(json.dumps, records)))
    return sorted({word for document in corpus for sentence in document for word in sentence})


def write_pairs(name, words, rng):
    pairs = [rng.sample(pair, 2) for pair in rng.sample(list(combinations(words, 2)), 60)]
    pairs += [("w0", "w0"), ("w0 w0", "é1"), ("é1", "no such"), ("absent", "w0")]
    return write(name, "".join(f"{x},{y}\n" for x, y in pairs))


@pytest.mark.parametrize(
    ("seed", "scope"), [(1, "--all-pairs --min-count 1"), (2, "--pairs pairs.csv"), (3, "--words words.txt")]
)
def test_count_merge_and_score(on_both, cooc, monkeypatch, seed, scope):
    rng, words = random.Random(seed), write_corpus("a.jsonl", seed)
    write_corpus("b.jsonl", seed + 10)
    write_pairs("pairs.csv", words, rng)
    write("words.txt", "\n".join(rng.sample(words, 6)))
    divide_finely(monkeypatch, task_cost=30_000)
    monkeypatch.setattr("cooc.jobs.score.look_up._PAIRS_PER_TASK", 25)
    spans = ",".join(map(str, rng.sample(range(2, 9), 2)))
    windows = rng.choice(["--sentence-window 2", "--token-window 5"])
    options = f"{scope} --spans {spans} {windows} --positions 3 --group-by part --partitions {rng.randint(1, 3)}"
    on_both("count", "a.jsonl", *options.split(), out="counts")
    if "--words" not in scope:  # which has a cut-off here
        cooc("count", "b.jsonl", *options.split(), "--out", "more")
        on_both("merge", "counts", "more", out="merged")

    asked = f"--pairs {write_pairs('asked.csv', words, rng)}"
    window = f"--window {rng.randint(1, 3)},{rng.randint(0, 3)} --weight {rng.choice(['flat', 'linear'])}"
    best = f"--top-k {rng.randint(1, 3)} --by {rng.choice(['dice', 'simpson'])} --min-pair-count 2 --measures pmi"
    scorings = [
        "",
        f"{asked} --top-k 2 --by llr --measures frequency",
        best,
        f"{asked} {window} --where part=0,2",
        f"{asked} --where part=1.. {best}",
    ]
    if "--all-pairs" in scope:
        scorings.append(f"{asked} --measures bcm,ngd,ppmi_cosine")
    for number, scoring in enumerate(scorings):
        on_both("score", "counts", *scoring.split(), out=f"scores-{number}")
        assert rows(f"scores-{number}/scores")


def test_a_days_pipeline(on_both, cooc):
    words = write_corpus("a.jsonl", seed=6)
    write_corpus("b.jsonl", seed=7)
    shutil.copy("b.jsonl", "c.jsonl")
    options = "--all-pairs --min-count 1 --group-by part".split()
    cooc("count", "a.jsonl", *options, "--out", "total")
    on_both("count", "b.jsonl", "c.jsonl", *options, "--where", "part=2", "--deduplicate", "--partitions", 2, out="day")
    on_both("merge", "total", "day", "--replace", "part", out="merged")
    on_both("compare", "merged", "--where", "part=2", out="changes")
    on_both("score", "merged", "--per", "part", "--both-orders", "--measures", "pmi", out="scores")
    on_both("score", "merged", "--per", "part", "--pairs", write_pairs("p.csv", words, random.Random(6)), out="asked")


def test_baskets(on_both):
    words = write_corpus("a.jsonl", seed=5)
    rng = random.Random(5)
    write("b.csv", "\n".join(",".join(rng.sample(words, rng.randint(1, 13))) for _ in range(20)))
    on_both("count", "b.csv", "--format", "baskets", "--all-pairs", out="counts")
    on_both("score", "counts", "--pairs", write_pairs("asked.csv", words, rng), out="scores")


def test_phrases_and_coherence(on_both):
    words, rng = write_corpus("a.jsonl", seed=4), random.Random(4)
    on_both("phrases", "a.jsonl", "--min-count", 2, "--partitions", 2, out="phrases")
    write("topics.txt", "".join(" ".join(rng.sample(words, 4)) + "\n" for _ in range(5)))
    on_both("coherence", "a.jsonl", "--topics", "topics.txt", "--partitions", 2, out="coherence")


def test_a_study(cooc, cooc_on_spark):
    study = shutil.copytree(ROOT / "tests/fixtures/study", Path("study")) / "study.toml"
    cooc("run", study, "--out", "process")
    cooc_on_spark("run", study, "--out", "spark")
    for kind in ("counts", "scores"):
        assert_same_output(Path("process", kind), Path("spark", kind))
    assert Path("process/results/results.csv").read_text() == Path("spark/results/results.csv").read_text()
