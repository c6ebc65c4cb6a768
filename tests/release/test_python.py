"""The Python names that the manual of release 0.3 shows. Programs rely on them.

A test here changes only together with an upgrade step in CHANGELOG.md.
"""

import math

import pandas as pd
import pytest
from pyspark.sql import functions as F
from scipy import sparse

import cooc as api
from tests.harness import rows, write
from tests.release.stored import BOTH, COFFEE, COLUMNS, GROUPED, MEASURES, STORED, TEA, TOKENS, cpmi

pytestmark = pytest.mark.spark


def test_the_public_names():
    for name in ("CoocError", "Counts", "coherence", "count", "measure", "open_counts", "score"):
        assert name in api.__all__
        assert callable(getattr(api, name))


def test_a_notebook(spark):
    texts = ["Green tea is hot.", "Hot tea, cold milk.", "Milk in hot coffee."]
    counts = api.count(texts, all_pairs=True, positions=5, min_count=1)
    best = counts.top("tea", window=(2, 0), measure="frequency")
    assert isinstance(best, pd.DataFrame)
    assert dict(zip(best.y, best.n_left, strict=True)) == {"green": 1, "hot": 1}
    pair = counts.pair("tea", "hot", span=10)
    assert isinstance(pair, pd.Series)
    assert pair["log_dice"] == pytest.approx(14 + math.log2(2 * 2 / (2 + 3)))
    matrix, words = counts.matrix("npmi", window=2)
    assert isinstance(matrix, sparse.csr_array)
    assert (matrix.shape, words[0]) == ((8, 8), "hot")
    topics = api.coherence(texts, [["tea", "hot", "milk"]])
    assert list(topics) == ["topic", "coverage", "c_npmi", "c_uci", "c_v", "u_mass"]


def test_questions_take_their_commands_options():
    counts = api.open_counts(GROUPED)
    whole, recent = (counts.top("tea", window=2, where=where) for where in ([], ["year=2000.."]))
    assert 0 < recent.f_x[0] < whole.f_x[0]


def test_counting_from_python(spark, tmp_path):
    documents = spark.createDataFrame([("a b. c",), ("b a",)], "body string")
    options = {"text_column": "body", "spans": [2], "sentence_window": 1, "min_count": 1, "partitions": 1}
    words = write(tmp_path / "words.txt", "a\n")
    counts = api.count(documents=documents, out=tmp_path / "c", pairs=None, words=words, overwrite=True, **options)
    assert isinstance(counts, api.Counts)
    assert counts.totals == counts.manifest["totals"] == {"tokens": 5, "documents": 2, "windows": 3}
    assert sorted(map(tuple, counts.words.collect())) == [("a", 2, 2, 2), ("b", 2, 2, 2), ("c", 1, 1, 1)]
    assert [row.asDict() for row in counts.span_pairs.collect()] == rows(tmp_path / "c/span_pairs")
    assert list(map(tuple, counts.window_pairs.collect())) == [("a", "b", 2)]
    assert "5 tokens" in repr(counts)
    with pytest.raises(api.CoocError, match="already exists"):
        api.count(documents, str(tmp_path / "c"), pairs=[("a", "b")], text_column="body")


def test_scoring_from_python(spark, tmp_path):
    counts = api.open_counts(spark=spark, path=STORED / "all-pairs")
    for pairs in (write(tmp_path / "p.csv", "tea,coffee\n"), [("Tea", "coffee")]):
        (row,) = api.score(counts=counts, pairs=pairs, measures=["cpmi"], delta=0.5).where("span = 3").collect()
        assert row.cpmi == pytest.approx(cpmi(BOTH, TEA, COFFEE, TOKENS, 0.5))
    assert api.score(counts).columns == [*COLUMNS, *MEASURES]
    best = api.score(counts, top_k=1, by="dice", measures="pmi", min_pair_count=1)
    assert best.columns == [*COLUMNS, "pmi", "dice", "rank"]
    assert [(row.y, row["rank"]) for row in best.where("x = 'ice' AND span = 3").collect()] == [("cream", 1)]


def test_a_measure_from_python(spark):
    frame = spark.createDataFrame([(4, 5, 8)], "f_xy long, n long, m long")
    column = api.measure(name="cpmi", delta=0.5, f_x="n", f_y=F.col("m"), tokens=100)
    assert frame.select(column).first().cpmi == pytest.approx(cpmi(4, 5, 8, 100, 0.5))
    bcm = api.measure("bcm", w_xy="f_xy", w_x="n", w_y="m", windows=100, max_x=20.0, max_y=30.0)
    assert frame.select(bcm).first().bcm == pytest.approx(4 * math.log(100 / 8) / 20 * 4 * math.log(100 / 5) / 30)
