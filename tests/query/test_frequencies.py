"""Frequency lists and dispersion, `lrc` among the collocates, and the trends of several words."""

import json
import math
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import binomtest

import cooc as api
from cooc.counts.stored import open_counts
from cooc.explorer.drawings import curve
from cooc.query.settings import TrendSettings
from cooc.query.trend import trend
from cooc.store.local import LocalPath
from tests import reference
from tests.harness import ROOT, divide_finely, write
from tests.query.concordance.kept import count, write_corpus

CORPUS = reference.random_corpus(seed=11, documents=15, words=14)


def described(documents, term):
    """f, its rate, d and dp, by their definitions."""
    times = [len(reference.occurrences(tokens, term)) for tokens in documents]
    f, size = sum(times), sum(map(len, documents))
    dp = sum(abs(own / f - len(tokens) / size) for own, tokens in zip(times, documents, strict=True)) / 2
    return f, f / size * 1e6, sum(map(bool, times)), dp


@pytest.mark.parametrize("max_doc_tokens", [None, 9])
@pytest.mark.parametrize(("where", "chosen"), [((), CORPUS), ("part=even", CORPUS[1::2])])
def test_the_list_equals_brute_force(tmp_path, monkeypatch, where, chosen, max_doc_tokens):
    divide_finely(monkeypatch, task_cost=10**9)
    counts = count(write_corpus(tmp_path / "c.jsonl", CORPUS), max_doc_tokens=max_doc_tokens, min_count=9)
    documents = reference.pieces_of(chosen, max_doc_tokens)
    frequencies = Counter(word for tokens in documents for word in tokens)
    found = counts.frequencies(all=True, where=where)
    assert list(found.columns) == ["word", "f", "per_million", "d", "dp"]
    assert list(found.word) == sorted(frequencies, key=lambda word: (-frequencies[word], word))
    for word, *values in found.values:
        assert values == pytest.approx(described(documents, word))
    assert counts.frequencies(n=3, where=where).values.tolist() == found.values.tolist()[:3]


def test_named_words_and_phrases_keep_their_order(tmp_path):
    counts, documents = count(write_corpus(tmp_path / "c.jsonl", CORPUS)), reference.pieces_of(CORPUS)
    rare, phrase, absent = counts.frequencies(["Я5", "w0 é1", "absent"]).values.tolist()
    assert rare == pytest.approx(["я5", *described(documents, "я5")])
    assert phrase == pytest.approx(["w0 é1", *described(documents, "w0 é1")])
    assert absent[:4] == ["absent", 0, 0, 0] and math.isnan(absent[4])


def test_counts_without_text_give_all_but_dp(cooc):
    cooc("count", write("c.txt", "the tea, the teas\nthe milk\nthe tea\n"), "--all-pairs", "--out", "counts")
    assert cooc.json("frequencies", "counts", "-n", 1) == [{"word": "the", "f": 4, "per_million": 500_000, "d": 3}]
    shown = cooc.json("frequencies", "counts", "--stop-words", "en")
    assert [(row["word"], row["f"]) for row in shown] == [("tea", 2), ("milk", 1), ("teas", 1)]
    (summed,) = cooc.json("frequencies", "counts", "tea*")
    assert (summed["f"], summed["d"]) == (3, None)  # the counts do not say which documents the forms share
    assert "--keep-text" in cooc.refuses("frequencies", "counts", "the tea")


def test_a_phrase_has_collocates_without_a_recount(cooc):
    write("c.txt", "the United States army\nthe united states\nunited we stand\n")
    cooc("count", "c.txt", "--all-pairs", "--min-count", 1, "--keep-text", "--out", "counts")
    found = cooc.json("top", "counts", "united states", "--measure", "frequency")
    assert [(row["y"], row["f_x"], row["n_left"], row["n_right"]) for row in found] == [
        ("the", 2, 2, 0),
        ("army", 2, 0, 1),
    ]
    assert cooc.json("top", "counts", "--query", "united states", "--measure", "frequency") == found


def test_lrc_of_a_collocate_is_the_near_end_of_an_exact_interval():
    """Of the 300 places after `green`, `tea` takes 200. Of the other 1,500, it takes 20. There are 5 words."""
    texts = ["green tea"] * 200 + ["green leaf"] * 100 + ["hot tea"] * 20 + ["hot milk"] * 580
    counts = api.count(texts, all_pairs=True)
    share = binomtest(200, 220).proportion_ci(1 - 0.05 / 5).low
    expected = math.log2(share / (1 - share) * 1500 / 300)
    assert counts.pair("green", "tea", window=(0, 1))["lrc"] == pytest.approx(expected)
    ranked = counts.top("green", window=(0, 1), measure="lrc")
    assert dict(zip(ranked.y, ranked.lrc, strict=True))["tea"] == pytest.approx(expected)
    assert counts.top("hot", window=(0, 1), measure="lrc").y.tolist() == ["milk"]  # `tea` is no evidence of anything


def test_a_phrases_collocates_are_compared_between_parts(cooc):
    write("c.jsonl", '{"text": "cold war ends", "year": 1}\n{"text": "cold war begins begins, war ends", "year": 2}\n')
    cooc("count", "c.jsonl", "--all-pairs", "--min-count", 1, "--group-by", "year", "--keep-text", "--out", "counts")
    found = cooc.json("keywords", "counts", "--where", "year=1", "--near", "cold war", "--window", 2, "--all-words")
    assert [(row["word"], row["f_focus"], row["f_reference"]) for row in found] == [("ends", 1, 0), ("begins", 0, 2)]
    assert "cooc lines" in cooc.refuses("pair", "counts", "cold war", "ends")
    assert [row["f"] for row in cooc.json("frequencies", "counts", "war,ends")] == [3, 2]


def test_a_phrase_gets_the_window_that_a_word_would():
    texts = pd.DataFrame({"text": ["cold war ends at last", "cold war begins anew today"], "year": [1, 2]})
    counts = count(texts, positions=2, group_by="year")
    found = counts.keywords(where="year=1", near="cold war", all_words=True)
    assert found.attrs["window"] == counts.top("cold war").attrs["window"] == (2, 2)
    assert set(found.word) == {"ends", "at", "begins", "anew"}


def test_a_trend_takes_several_words_and_phrases(cooc):
    write("c.jsonl", '{"text": "hot tea hot tea", "year": 1}\n{"text": "tea milk", "year": 2}\n')
    cooc("count", "c.jsonl", "--all-pairs", "--group-by", "year", "--keep-text", "--out", "counts")
    found = cooc.json("trend", "counts", "tea,milk,hot tea", "--per", "year")
    assert {(row["word"], int(row["year"])): row["per_million"] for row in found} == {
        ("tea", 1): 500_000,
        ("tea", 2): 500_000,
        ("milk", 1): 0,
        ("milk", 2): 500_000,
        ("hot tea", 1): 500_000,
        ("hot tea", 2): 0,
    }


@pytest.mark.slow
def test_figures_of_an_independent_implementation_on_the_speeches(data):
    reading = {"document": "file", "tokenizer": "letters", "keep_markup": True}
    counts = api.count(data / "sotu", all_pairs=True, keep_text=True, **reading)
    expected = [["freedom", 761, 418.474, 172, 0.5323], ["applause", 147, 80.835, 28, 0.8945]]
    expected.append(["the", 151_266, 83_181.194, 233, 0.0938])
    for row, values in zip(counts.frequencies(["freedom", "applause", "the"]).values.tolist(), expected, strict=True):
        assert row == pytest.approx(values, abs=6e-4)
    for query, hits in {'"freedom" "of" []': 101, '[word="free.*"]': 2248, '"war" []{0,3} "peace"': 34}.items():
        assert counts.lines(query=query).attrs["hits"] == hits
    matches = counts.frequencies(query='"freedom" "of" []', n=2)
    assert matches[["word", "f"]].values.tolist() == [["freedom of the", 22], ["freedom of speech", 9]]
    assert counts.lines("health", near="insurance").attrs["cooccurrences"] == 84


def test_a_period_in_which_a_pair_never_meets_is_a_gap_in_its_trend(cooc):
    texts = ["war terror", "war terror", "war", "war terror", "terror"]
    write("c.jsonl", "\n".join(json.dumps({"text": text, "year": year}) for year, text in enumerate(texts, 1)))
    cooc("count", "c.jsonl", "--all-pairs", "--min-count", 1, "--group-by", "year", "--out", "counts")
    (series,) = trend(open_counts(LocalPath("counts"), print), ["war"], "terror", TrendSettings(per=("year",))).series
    drawn = curve(series.points)
    assert [len(stretch) for stretch in drawn["stretches"]] == [2, 1] and len(drawn["gaps"]) == 2
    assert [label for _, label in drawn["ticks"]] == ["1", "2", "3", "4", "5"]
    cooc("trend", "counts", "war", "terror", "--per", "year", "--plot", "trend.svg")
    assert ">5</text>" in Path("trend.svg").read_text()


def test_a_range_of_years_is_no_end_of_a_range(cooc):
    write("c.jsonl", '{"text": "war", "year": 1995}\n{"text": "war", "year": 2020}\n')
    cooc("count", "c.jsonl", "--all-pairs", "--group-by", "year", "--out", "counts")
    assert "a range by itself" in cooc.refuses("frequencies", "counts", "--where", "year=1990-2000..")


def test_on_lemmas_a_form_is_neither_absent_nor_taken_for_its_lemma(cooc):
    stored = ROOT / "tests/fixtures/format-2-text"
    assert 'the query "went"' in cooc.refuses("frequencies", stored / "tagged", "went")
    assert [row["f"] for row in cooc.json("frequencies", stored / "tagged", "go", '"went"', "gone")] == [1, 1, 0]
    assert "2 hits of 'tea'" in cooc("lines", stored / "plain", "--word", "teas").err
