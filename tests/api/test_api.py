from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from chispa import assert_df_equality

import cooc as api
from tests import reference
from tests.harness import tables

CORPUS = reference.random_corpus(seed=11)


@pytest.fixture
def documents(spark):
    return spark.createDataFrame(
        [(line,) for line in [*reference.as_lines(CORPUS).splitlines(), None]], "`my.body` string"
    )


def test_counting_a_dataframe_leaves_the_session_as_it_was(spark, documents, tmp_path):
    spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", "777")
    before = dict(spark.sql("SET").collect())
    counts = api.count(documents, tmp_path / "c", text_column="my.body", pairs=[("W0", "é1")], spans=[4], partitions=7)
    api.score(counts, measures=["pmi"]).collect()
    assert dict(spark.sql("SET").collect()) == before
    assert not spark.sparkContext._jsc.getPersistentRDDs()
    assert tables(tmp_path / "c") == reference.count(CORPUS, [4], width=3, pairs=[("w0", "é1")])
    spark.conf.unset("spark.sql.execution.arrow.maxRecordsPerBatch")


def test_pairs_as_a_list_or_a_dataframe(spark, tmp_path):
    documents = spark.createDataFrame([("a b",), ("a c",)], "text string")
    api.count(documents, tmp_path / "c", words=["A"], min_count=1)
    counts, pairs = api.open_counts(spark, tmp_path / "c"), [("B", "a"), ("b", "a"), ("b", "c")]
    expected = spark.createDataFrame(
        [("b", "a", "ok", 0.5), ("b", "c", "not_counted", None)], "x string, y string, status string, jaccard double"
    )
    for asked in (pairs, spark.createDataFrame(pairs, "x string, y string")):
        found = api.score(counts, asked, measures="jaccard").select(*expected.columns)
        assert_df_equality(found, expected, ignore_row_order=True, ignore_nullable=True)
    assert (counts.totals["tokens"], counts.words.count(), counts.span_pairs.count(), counts.window_pairs.count()) == (
        4,
        3,
        2,
        0,
    )


def test_mistakes_raise_the_one_exception(documents, tmp_path):
    mistakes = {
        "Columns found: 'my.body'": lambda: api.count(documents, tmp_path / "c", all_pairs=True),
        "`min_count` must be at least 1": lambda: api.count(documents, tmp_path / "c", all_pairs=True, min_count=0),
        "two strings": lambda: api.count(documents, tmp_path / "c", pairs=["ab"]),
        "`lemma` needs the language": lambda: api.count(documents, tmp_path / "c", all_pairs=True, lemma=True),
        "`document` is for files": lambda: api.count(documents, tmp_path / "c", all_pairs=True, document="paragraph"),
        "'ice cream' is none": lambda: api.count(
            documents, tmp_path / "c", words=["tea", "ice cream"], text_column="my.body"
        ),
        "`words` is empty": lambda: api.count(documents, tmp_path / "c", words=[], all_pairs=True),
        "Did you mean 'pmi'": lambda: api.measure("pmmi"),
    }
    for message, mistake in mistakes.items():
        with pytest.raises(api.CoocError, match=message):
            mistake()
    assert not list(tmp_path.iterdir())


def test_two_counts_at_once_leave_the_session_as_it_was(spark, documents, tmp_path):
    before = dict(spark.sql("SET").collect())

    def count(name):
        return api.count(documents, tmp_path / name, text_column="my.body", all_pairs=True, min_count=1)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(count, "ab"))
    assert dict(spark.sql("SET").collect()) == before
    assert tables(tmp_path / "a") == tables(tmp_path / "b") == reference.count(CORPUS, [10])


@pytest.mark.parametrize("engine", ["process", pytest.param("spark", marks=pytest.mark.spark)])
def test_a_notebooks_documents_and_questions(request, engine):
    texts = ["Green tea is hot.", "Hot tea, hot milk.", None]
    if engine == "spark":
        request.getfixturevalue("spark")
    options = {"all_pairs": True, "positions": 2, "min_count": 1}
    frame = pd.DataFrame({"text": texts, "year": [1990, None, 2000]})
    counts = api.count(frame, group_by=["year"], **options)
    assert counts.top("tea", window=(1, 0), measure="frequency")[["y", "n_left"]].values.tolist() == [
        ["green", 1],
        ["hot", 1],
    ]
    assert counts.pair("tea", "hot", window=2, where="year=1990")[["n_left", "n_right"]].tolist() == [0, 1]
    matrix, words = counts.matrix(window=2)
    assert (words[:2], matrix[0, 1], matrix[0, 0]) == (["hot", "tea"], 3, 2)

    baskets = api.count([["Green Tea ", "milk"], ["green tea"]], all_pairs=True, document_window=True, min_count=1)
    assert baskets.pair("green tea", "milk")[["w_x", "w_xy", "lift"]].tolist() == [2, 1, 1.0]
    with pytest.raises(api.CoocError, match="does not exist"):
        api.count(["texts/a.txt", "texts/b.txt"], **options)


def test_a_tiny_corpus_names_the_keyword_to_change():
    texts = ["Green tea is hot.", "Hot tea, cold milk.", "Milk in hot coffee."]
    with pytest.raises(api.CoocError, match="Count with `min_count=2`"):
        api.count(texts, all_pairs=True).top("tea")
    assert api.count(texts, all_pairs=True, min_count=2).top("tea").y.tolist() == ["hot", "milk"]


def test_groups_are_chosen_by_value_list_and_range():
    frame = pd.DataFrame({"text": ["a", "a a", "a a a a"], "a.b": ["x,y", None, "z"], "year": [1990, 2000, 2010]})
    corpus = api.Corpus(frame)
    counts = corpus.count(all_pairs=True, min_count=1, group_by=["a.b", "year"])
    views = [counts.where({"a.b": value}) for value in ("x,y", None, ["x,y", "z"])]
    views += [counts.where(year=(None, 2000)), counts.where(year=range(2000, 2011, 10)).where({"a.b": "z"})]
    assert [view.totals["tokens"] for view in views] == [1, 2, 5, 3, 4]
    assert len(corpus.lines("a", where={"year": (2000, None)})) == 6
    with pytest.raises(api.CoocError, match="takes the whole corpus"):
        api.merge([views[0], counts])
