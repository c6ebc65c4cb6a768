"""The count job's tables against brute force, in every scope and however the work is divided."""

import random
from itertools import combinations

import pytest
from pyspark.sql import functions as F

from cooc.engine.spark.rows import keys_by_partition
from cooc.scan import first_pass
from tests import reference
from tests.harness import divide_finely, keyed, scores, tables, write

CORPUS = reference.random_corpus(seed=1)
WORDS = sorted({word for document in CORPUS for sentence in document for word in sentence})


@pytest.fixture(params=["one task", "seven tasks, small chunks, many buckets"])
def division(request, monkeypatch):
    if request.param == "one task":
        return ["--partitions", 1]
    divide_finely(monkeypatch, task_cost=1500)
    return ["--partitions", 7]


def assert_bcm_runs_over_the_whole_vocabulary(cooc, pairs, width):
    write("scored.csv", "".join(f"{x},{y}\n" for x, y in pairs))
    cooc("score", "counts", "--pairs", "scored.csv", "--measures", "dn_xy,dn_yx,bcm", "--out", "scores")
    found = {key[:2]: (row["dn_xy"], row["dn_yx"], row["bcm"]) for key, row in scores("scores").items()}
    for x, y in pairs:
        forward, backward = reference.dn(CORPUS, width, x, y), reference.dn(CORPUS, width, y, x)
        assert found[x, y] == pytest.approx((forward, backward, forward * backward))


def test_listed_pairs_and_phrases(cooc, division):
    singles = random.Random(2).sample(list(combinations(WORDS, 2)), 25)
    pairs = [
        *singles,
        ("w0 w0", "é1"),
        ("w0", "w0 é1"),
        ("é1 w0", "w0 é1"),
        ("w0", "w0"),
        ("w0", "absent"),
        ("no such", "w0"),
    ]
    write("pairs.csv", "".join(f"{y},{x}\n" for x, y in pairs))
    cooc(
        "count",
        write("c.txt", reference.as_lines(CORPUS)),
        "--pairs",
        "pairs.csv",
        "--spans",
        "2,5,20",
        "--out",
        "counts",
        *division,
    )
    assert tables("counts") == reference.count(CORPUS, [2, 5, 20], width=3, pairs=pairs)
    seen = [len(reference.occurrences(document, "w0 é1")) for document in reference.pieces_of(CORPUS)]
    assert keyed("counts/phrases", 1)["w0 é1"] == (sum(seen), sum(map(bool, seen)), None)
    assert_bcm_runs_over_the_whole_vocabulary(cooc, singles, 3)


def test_all_pairs_with_cut_offs(cooc, division):
    options = "--all-pairs --spans 3,8 --sentence-window 2 --min-count 9 --min-pair-count 2 --max-doc-tokens 11".split()
    cooc("count", write("c.txt", reference.as_lines(CORPUS)), *options, "--out", "counts", *division)
    expected = reference.count(CORPUS, [3, 8], width=2, min_count=9, min_pair_count=2, max_doc_tokens=11)
    assert tables("counts") == expected
    assert_bcm_runs_over_the_whole_vocabulary(cooc, list(expected["window_pairs"])[:40], 2)


def test_listed_words_against_all(cooc, division):
    listed = ["w3", "é1", "я2", "я29", "absent"]
    options = "--words words.txt --spans 4 --sentence-window 3".split()
    write("words.txt", "\n".join(listed))
    cooc("count", write("c.txt", reference.as_lines(CORPUS)), *options, "--out", "counts", *division)
    expected = reference.count(CORPUS, [4], width=3, words=listed, min_count=5)
    assert tables("counts") == expected
    assert_bcm_runs_over_the_whole_vocabulary(cooc, list(expected["window_pairs"])[:40], 3)


def test_a_vocabulary_beyond_the_limit_is_refused(cooc, monkeypatch):
    monkeypatch.setattr(first_pass, "MAX_VOCABULARY", 2)
    assert "Raise --min-count" in cooc.refuses(
        "count", write("c.txt", "a b c"), "--all-pairs", "--min-count", 1, "--out", "o"
    )


@pytest.mark.parametrize("partitions", [1, 7, 200])
def test_every_bucket_gets_a_partition_of_its_own(spark, partitions):
    keys = F.explode(F.expr(f"array({', '.join(map(str, keys_by_partition(partitions)))})")).alias("key")
    placed = spark.range(1).select(keys).select(F.pmod(F.hash("key"), F.lit(partitions))).collect()
    assert [row[0] for row in placed] == list(range(partitions))
