"""The linguist's questions, on the stored counts of tests/fixtures/format-2-groups, against its corpus."""

import math
import shutil
from collections import Counter
from pathlib import Path

import networkx
import numpy as np
import pytest
from scipy import stats

from cooc.query.trend import Trend
from tests.harness import ROOT, write
from tests.query import tagged


@pytest.fixture
def cooc(cooc):
    shutil.copytree(ROOT / "tests/fixtures/format-2-groups/counts", "counts")
    shutil.copytree(ROOT / "tests/fixtures/format-2/all-pairs", "plain")
    return cooc


def test_adjectives_before_a_word_with_its_tags_added_up(cooc):
    found = cooc.json(
        "top", "counts", "Drink", "--window", "2,0", "--tag", "adj", "--measure", "frequency", "--min-count", 1
    )
    expected = tagged.near(lambda word: word.startswith("drink/"), 2, 0)
    assert {row["y"]: row["n_xy"] for row in found} == {
        word: n for word, n in expected.items() if word.endswith("/ADJ")
    }
    assert found[0]["f_x"] == tagged.frequencies()["drink/NOUN"] + tagged.frequencies()["drink/VERB"]


def test_wildcards_and_stop_words(cooc):
    options = "--window 3 --measure frequency --min-count 1 -n 99 --stop-words stop.txt".split()
    write("stop.txt", "The\r\nof\r\n")
    expected = tagged.near(lambda word: word.startswith("govern"), 3, 3)
    found = {row["y"]: row["n_xy"] for row in cooc.json("top", "counts", "govern*", *options)}
    assert found == {word: n for word, n in expected.items() if word not in ("the/DET", "of/ADP")}
    assert "cannot be added up" in cooc.refuses("top", "counts", "govern*", "--measure", "pmid")


def test_a_pair_by_distance(cooc):
    found = cooc.json("pair", "counts", "tea", "hot", "--by-distance")
    before = [tagged.near("tea/NOUN".__eq__, left, 0)["hot/ADJ"] for left in range(3)]
    assert [row["n"] for row in found if row["distance"] in (-2, -1)] == [before[2] - before[1], before[1]]


def test_keywords_by_their_definitions(cooc):
    focus, rest = (tagged.frequencies(lambda fields, p=party: fields["party"] == p) for party in "ab")
    found = cooc.json("keywords", "counts", "--where", "party=a", "-n", 999)
    sizes, words = (focus.total(), rest.total()), len(focus + rest)
    assert len(found) == words and found[0]["word"] == "tea/NOUN" and found[-1]["lrc"] < 0
    for row in found:
        a, b = focus[row["word"]], rest[row["word"]]
        g2 = stats.chi2_contingency([[a, sizes[0] - a], [b, sizes[1] - b]], False, "log-likelihood").statistic
        interval = stats.binomtest(a, a + b).proportion_ci(1 - 0.05 / words)
        with np.errstate(divide="ignore"):
            low, high = np.log2(sizes[1] / sizes[0] * np.array(interval) / (1 - np.array(interval)))
        assert list(row.values())[1:] == pytest.approx(
            [
                a,
                b,
                math.copysign(g2, a / sizes[0] - b / sizes[1]),
                math.log2((a or 0.5) / sizes[0] / ((b or 0.5) / sizes[1])),
                (a / sizes[0] * 1e6 + 1) / (b / sizes[1] * 1e6 + 1),
                max(low, 0) + min(high, 0),
            ],
            abs=1e-6,
        )
    assert cooc.json("keywords", "counts", "counts", "--where", "party=a", "--against", "party=b", "-n", 999) == found


def test_keywords_near_a_word(cooc):
    found = cooc.json("keywords", "counts", "--where", "party=b", "--near", "hot", "--window", "0,1", "-n", 99)
    near = [tagged.near("hot/ADJ".__eq__, 0, 1, lambda fields, p=party: fields["party"] == p) for party in "ba"]
    assert {row["word"]: (row["f_focus"], row["f_reference"]) for row in found} == {
        w: (near[0][w], near[1][w]) for w in near[0] + near[1]
    }


def test_trends_and_collocates_for_each_value(cooc):
    found = cooc.json("trend", "counts", "jobs", "--per", "year", "--bin", 2, "--plot", "jobs.svg")
    years = [1996, 1998, 2000, 2002]
    counted = [tagged.frequencies(lambda fields, y=year: int(fields["year"]) // 2 == y // 2) for year in years]
    rates = [1e6 * own["jobs/NOUN"] / own.total() for own in counted]
    assert [(row["year"], row["per_million"]) for row in found] == [
        (str(y), pytest.approx(r)) for y, r in zip(years, rates, strict=True)
    ]
    assert (found[0]["p_value"], found[0]["slope"]) == pytest.approx(
        (stats.kendalltau(years, rates)[1], stats.theilslopes(rates, years)[0])
    )
    assert "per million" in Path("jobs.svg").read_text()
    side_by_side = cooc.json("top", "counts", "hot", "--per", "party", "--window", 2, "-n", 3)
    apart = [
        {"party": p} | row
        for p in "ab"
        for row in cooc.json("top", "counts", "hot", "--where", f"party={p}", "--window", 2, "-n", 3)
    ]
    assert side_by_side == apart and len(apart) == 6
    pair = cooc.json("trend", "counts", "hot", "tea", "--per", "party", "--window", 2)
    assert pair[0]["log_dice"] == next(row["log_dice"] for row in apart if row["y"] == "tea/NOUN")


def test_seasons_are_not_taken_for_months():
    rows = [{"value": season, "f": n} for n, season in enumerate(["1998-99", "1999-00", "2000-01", "2001-02"])]
    assert Trend("tea", "season", "f", rows).statistics() == {"p_value": None, "slope": None}


def test_the_files_for_glove_and_gephi(cooc):
    cooc("export", "counts", "--window", 2, "--weight", "harmonic", "--format", "glove", "--out", "glove")
    vocabulary = [line.split() for line in Path("glove/vocab.txt").read_text().splitlines()]
    assert [int(f) for _, f in vocabulary] == sorted(tagged.frequencies().values(), reverse=True)
    records = np.fromfile("glove/cooccurrence.bin", "i4,i4,f8").tolist()
    expected = Counter()
    for word, _ in vocabulary:
        for reach in (1, 2):
            expected.update({(word, y): n / 2 for y, n in tagged.near(word.__eq__, reach, reach).items()})
    assert sorted(((vocabulary[x - 1][0], vocabulary[y - 1][0]), n) for x, y, n in records) == sorted(expected.items())

    cooc("export", "counts", "--format", "graphml", "--word", "tea", "-n", 4, "--out", "network")
    graph = networkx.read_graphml("network/network.graphml")
    assert {y: edge["weight"] for y, edge in graph["tea"].items()} == {
        r["y"]: r["log_dice"] for r in cooc.json("top", "counts", "tea", "-n", 4)
    }


@pytest.mark.parametrize(
    ("command", "way_out"),
    [
        ("top counts tea --window 11", "--positions 11"),
        ("top plain tea --window 2", "--positions 2"),
        ("top plain tea --tag ADJ", "--tags"),
        ("top counts tea --tag ADV", "ADJ, ADP"),
        ("top plain tea --where year=1", "--group-by"),
        ("top counts tea --where yaer=1", "grouped by year, party"),
        ("top counts tea --where party=a,c", "Its values are a, b"),
        ("top counts tea --where year=1996 --where year=1997..", "at once"),
        ("top counts tea --window 2 --measure bcm", "Drop --window"),
        ("top counts tea --per party --bin 5", "numbers or dates"),
        ("pair counts drink drink/VERB", "Use --window"),
        ("top counts zz*", "wider pattern"),
        ("keywords counts --where year=0..", "--against"),
        ("trend counts tea", "year, party"),
        ("similar plain tea --measure embedding_cosine", "--positions 10"),
    ],
)
def test_what_the_counts_cannot_answer_names_the_way_out(cooc, command, way_out):
    assert way_out in cooc.refuses(*command.split())


def test_span_statistics_say_that_they_are_no_test(cooc):
    assert "not test significance" in cooc("top", "counts", "tea/NOUN", "--measure", "llr").err
    assert not cooc("top", "counts", "tea/NOUN", "--measure", "llr", "--window", 2).err
