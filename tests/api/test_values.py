"""What a notebook passes in is either understood or refused by its keyword, and what comes out fits its frames."""

from urllib.request import ProxyHandler, build_opener

import numpy as np
import pandas as pd
import pytest

import cooc

NOTES = pd.DataFrame(
    {
        "text": ["Green tea is hot.", "Hot tea, cold milk.", "", "Ice cream in hot tea."],
        "year": [1990, 2000, 2000, 2010],
        "code": ["007", "7", "7", "8"],
        "is_new": [False, False, True, True],
        "price": pd.array([1.5, None, 2, 2], "Float64"),
    }
)
EVERYTHING = {"all_pairs": True, "min_count": 1}


@pytest.fixture(scope="module")
def counts():
    return cooc.count(NOTES, group_by=["year", "code", "is_new", "price"], engine="process", **EVERYTHING)


def test_numbers_come_back_as_numbers_and_codes_as_text(counts):
    assert counts.trend("tea", per="year").merge(NOTES, on="year").f.tolist() == [1, 1, 1, 1]
    assert counts.top("tea", per="year", bin=20, n=1).year.tolist() == [1980, 2000]
    assert counts.trend("tea", per="price").price.dropna().tolist() == [1.5, 2]
    assert sorted(counts.trend("tea", per="code").code) == ["007", "7", "8"]


@pytest.mark.parametrize(
    ("fields", "tokens"), [({"is_new": np.True_}, 5), ({"price": pd.NA}, 4), ({"year": range(1985, 2001)}, 8)]
)
def test_groups_are_chosen_by_the_values_of_pandas(counts, fields, tokens):
    assert counts.where(**fields).totals["tokens"] == tokens


def test_lists_can_be_given_in_memory(counts):
    assert counts.top("tea", window=(1, 0), stop_words=["hot", "word"]).y.tolist() == ["green"]
    joined = cooc.count(NOTES, phrases=pd.Series(["ice cream"]), engine="process", **EVERYTHING)
    assert joined.totals["tokens"] == 12
    asked = pd.DataFrame({"y": ["hot"], "x": ["tea"]})
    assert counts.score(pairs=asked, measures="dice").to_pandas("dice").dice.tolist() == [1.0]


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda counts: counts.where(is_new=("false", "true")), r"give the list \['false', 'true'\]"),
        (lambda counts: counts.where(NOTES.year > 1995), "chosen by their fields"),
        (lambda counts: counts.top(["tea", "hot"]), "`word` has"),
        (lambda counts: counts.pair("tea", 2020), "`y` has 2020"),
        (lambda counts: counts.trend("tea", per="year", plot=True), "`plot` takes a path"),
        (lambda counts: counts.top("tea", measure="svd_cosine"), r"Use it with `similar\(\)`"),
        (lambda counts: counts.similar("tea", measure="pmi"), r"Use it with `top\(\)`"),
        (lambda counts: counts.score(measures="pmi").to_pandas(["x", "dice"]), "no column 'dice'"),
        (lambda counts: cooc.evaluate(counts), "Score them first"),
        (lambda counts: cooc.merge(counts, counts), "as one list"),
        (lambda counts: cooc.run("study.toml", corpus=NOTES), "`corpus` takes a path"),
        (lambda counts: cooc.count(NOTES, words=["tea", np.nan]), "`words` has nan"),
        (lambda counts: cooc.count("tea " * 50, all_pairs=True), "put it in a list"),
        (lambda counts: cooc.count(NOTES[["text", "year", "year"]], all_pairs=True), "several columns called 'year'"),
        (lambda counts: cooc.Corpus("texts", metadata=NOTES), "`metadata` takes a file's path"),
    ],
)
def test_a_slip_is_named(counts, slip, message):
    with pytest.raises(cooc.CoocError, match=message):
        slip(counts)


def test_counts_that_were_replaced_say_so(tmp_path):
    earlier = cooc.count(NOTES, tmp_path / "c", engine="process", **EVERYTHING)
    cooc.count(NOTES[:1], tmp_path / "c", overwrite=True, engine="process", **EVERYTHING)
    with pytest.raises(cooc.CoocError, match="have been replaced"):
        earlier.top("tea")


def test_inspect_and_lines_number_the_documents_alike():
    corpus = cooc.Corpus(NOTES)
    assert corpus.inspect().document.tolist() == corpus.lines("tea").document.tolist() == [1, 2, 4]


def test_the_explorer_shows_the_lines_of_a_frame(counts):
    explorer = counts.explore(NOTES, port=0)
    try:
        page = build_opener(ProxyHandler({})).open(f"{explorer.address}&view=lines&word=milk&csv=lines").read()
    finally:
        explorer.stop()
    assert b"Hot tea, cold" in page
