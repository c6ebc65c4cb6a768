"""The linguist's questions, on the stored counts of tests/fixtures/format-2-groups, against its corpus."""

import json
import math
import random
import shutil
import tracemalloc
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest
from scipy import stats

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
    found = cooc.json("keywords", "counts", "--where", "party=a", "--all-words", "-n", 999)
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
    assert (
        cooc.json(
            "keywords", "counts", "counts", "--where", "party=a", "--against", "party=b", "--all-words", "-n", 999
        )
        == found
    )


def test_keywords_near_a_word(cooc):
    found = cooc.json(
        "keywords", "counts", "--where", "party=b", "--near", "hot", "--window", "0,1", "--all-words", "-n", 99
    )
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
    assert found[0]["p_value"] == pytest.approx(stats.kendalltau(years, rates)[1])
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


def count_records(cooc, field, texts):
    records = (json.dumps({"text": text, field: value}) for value, text in texts.items())
    cooc(
        "count",
        write("c.jsonl", "\n".join(records)),
        *f"--all-pairs --min-count 1 --out own --group-by {field}".split(),
    )


def test_seasons_are_not_taken_for_months(cooc):
    count_records(
        cooc, "season", {season: "a" + " tea" * n for n, season in enumerate(["1998-99", "1999-00", "2000-01"])}
    )
    assert {(row["p_value"], row["growth"]) for row in cooc.json("trend", "own", "tea", "--per", "season")} == {
        (None, None)
    }


def test_a_period_in_which_a_pair_never_meets_ranks_lowest(cooc):
    apart = "health a b c d e f care "
    count_records(
        cooc,
        "year",
        {2000 + n: "x" if n == 1 else apart + "z " * 6 + "health care z z z z z " * max(0, n - 3) for n in range(7)},
    )
    found = cooc.json("trend", "own", "health", "care", "--per", "year")
    assert [row["n_xy"] for row in found] == [0, 0, 0, 0, 1, 2, 3]
    assert found[0]["p_value"] == pytest.approx(stats.kendalltau([0, 2, 3, 4, 5, 6], [0, 0, 0, 1, 2, 3]).pvalue)


def test_a_rate_that_doubles_grows_by_all_of_itself(cooc):
    count_records(cooc, "year", {2000 + n: "tea " * 2**n + "x " * (16 - 2**n) for n in range(4)})
    assert cooc.json("trend", "own", "tea", "--per", "year")[0]["growth"] == pytest.approx(1)
    assert "grows by 100% for each step of 1 in year" in cooc("trend", "own", "tea", "--per", "year").out


@pytest.mark.timeout(60)
def test_a_trend_over_the_most_groups_takes_little_memory(cooc):
    count_records(cooc, "day", {number: "tea x" if number % 3 else "x y" for number in range(10_000)})
    cooc("trend", "own", "tea", "--per", "day")  # so that no import is traced
    tracemalloc.start()
    found = cooc.json("trend", "own", "tea", "x", "--per", "day")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (sum(row["n_xy"] for row in found), peak < 80_000_000) == (6666, True)


def test_a_fields_name_stays_text(cooc):
    count_records(cooc, "=f\x1b\uffff", {1: "tea x", 2: "tea tea x"})
    for question in (("trend", "own", "tea", "--plot", "plot.svg", "--overwrite"), ("top", "own", "tea")):
        for style in ("table", "csv"):
            said = cooc(*question, "--per", "=f\x1b\uffff", "--format", style)
            assert "\x1b" not in said.out + said.err
            assert style == "table" or said.out.startswith("'=f")
    assert ElementTree.parse("plot.svg").getroot().tag.endswith("svg")


def test_parts_without_a_reliable_difference_have_no_keywords(cooc):
    count_records(cooc, "year", {2019: "tea a b c", 2020: "tea tea a d"})
    (said,) = cooc("keywords", "own", "--where", "year=2020", "--against", "year=2019").out.splitlines()
    assert "no reliable difference" in said


def test_two_counts_are_compared_only_by_what_both_know(cooc):
    for name, text, least in (("a", "tea milk. tea cup. " * 9, 1), ("b", "tea cup. " * 9 + "tea milk", 5)):
        cooc("count", write(f"{name}.txt", text), "--all-pairs", "--min-count", least, "--out", name)
    assert {row["word"] for row in cooc.json("keywords", "a", "b", "--near", "tea", "--all-words")} == {"tea", "cup"}
    cooc("count", "a.txt", "b.txt", "--all-pairs", "--out", "both")
    assert "cannot be its own reference" in cooc.refuses("keywords", "a", "both")


def test_glove_gets_its_own_weights_by_default(cooc):
    count_records(cooc, "year", {1: "a b c"})
    cooc("export", "own", "--format", "glove", "--out", "glove")
    assert Path("glove/vocab.txt").read_text() == "a 1\nb 1\nc 1\n"
    records = np.fromfile("glove/cooccurrence.bin", "i4,i4,f8").tolist()
    assert sorted(records) == [(1, 2, 1), (1, 3, 0.5), (2, 1, 1), (2, 3, 1), (3, 1, 0.5), (3, 2, 1)]


def test_by_a_distance_the_closest_link_is_the_heaviest(cooc):
    cooc("export", "plain", *"--format graphml --word tea --measure ngd --min-pair-count 1 --out network".split())
    links = sorted(
        (edge["ngd"], -edge["weight"]) for *_, edge in networkx.read_graphml("network/network.graphml").edges(data=True)
    )
    assert [weight for _, weight in links] == sorted(weight for _, weight in links)
    assert links[0] < links[-1]


def test_similar_takes_the_best_measure_that_the_counts_allow(cooc):
    assert [list(cooc.json("similar", counts, "tea")[0])[-1] for counts in ("counts", "plain")] == [
        "embedding_cosine",
        "svd_cosine",
    ]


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
        ("top counts tea --window 2 --measure bcm", "Drop any --window"),
        ("top counts tea --per party --bin 5", "numbers or dates"),
        ("pair counts drink drink/VERB --span 10", "Use --window 5"),
        ("top counts zz*", "wider pattern"),
        ("keywords counts --where year=0..", "--against"),
        ("keywords counts --where party=a --against party=a", "--against"),
        ("keywords counts plain", "differ in --tokenizer"),
        ("top plain tea --measure llr", "--positions 10"),
        ("pair plain tea milk --measures chi2", "--span 10"),
        ("score plain --top-k 3 --by ttest --out o", "--positions 10"),
        ("score counts --measures mi --out o", "--window 5"),
        ("export plain --measure llr --out o", "--positions 10"),
        ("export plain --format glove --out o", "--positions 10"),
        ("top counts tea --measure llr_signed --span 10", "--window 5"),
        ("top counts govern* --span 10", "--window 5"),
        ("top plain c*", "--positions 10"),
        ("top counts tea --where year=1996..199O", "Check its spelling"),
        ("top counts tea --where year=199O..", "Check its spelling"),
        ("top counts tea --where party=a,year=1998..", "a --where of its own"),
        ("top counts tea --window 2 --window 3", "given twice"),
        ("top counts tea --window 2 --span 10", "Give one of them"),
        ("trend counts tea --per year --weight harmonic", "Give a second word"),
        ("trend counts tea", "year, party"),
        ("similar plain tea --measure embedding_cosine", "--positions 10"),
    ],
)
def test_what_the_counts_cannot_answer_names_the_way_out(cooc, command, way_out):
    assert way_out in cooc.refuses(*command.split())


def test_a_statistic_on_spans_is_given_only_with_its_span_named(cooc):
    assert not {"llr", "llr_signed", "chi2", "ttest"} & set(cooc.json("pair", "plain", "tea", "milk"))
    assert {"llr", "chi2", "ttest"} <= set(cooc.json("pair", "plain", "tea", "milk", "--span", 10))
    assert "at span 10" in cooc("top", "plain", "tea", "--measure", "llr", "--span", 10).out


def test_the_lines_of_a_pair_take_in_the_whole_basket(cooc):
    write("b.csv", "tea," + ",".join(f"item{n}" for n in range(30)) + ",milk\ntea,bread\nmilk,tea\n")
    asked = ("lines", "b.csv", "--format", "baskets", "--word", "tea", "--near", "milk")
    assert [line.split()[-1] for line in cooc(*asked).out.splitlines()] == ["b.csv:1", "b.csv:3"]
    assert len(cooc(*asked, "--window", 5).out.splitlines()) == 1


def test_similar_finds_the_like_items_of_a_small_vocabulary(cooc):
    """Each of 12 aisles has 8 items, and a basket is filled in one aisle."""
    rng = random.Random(1)
    aisles = [[f"aisle{aisle} item{item}" for item in range(8)] for aisle in range(12)]
    write("b.csv", "".join(",".join(rng.sample(rng.choice(aisles), 3)) + "\n" for _ in range(2000)))
    cooc("count", "b.csv", "--format", "baskets", "--all-pairs", "--out", "own")
    nearest = cooc.json("similar", "own", aisles[3][0], "-n", 7)
    assert {row["y"] for row in nearest} == set(aisles[3][1:]) and nearest[-1]["svd_cosine"] > 0.9
    assert "Near spellings: aisle3 item" in cooc.refuses("top", "own", "aisle3")


def test_an_answer_tells_of_the_words_that_were_not_paired(cooc):
    cooc("count", write("c.txt", "north carolina\n" * 4 + "north sea\n" * 5), "--all-pairs", "--out", "own")
    assert "all 1 seen at least 3 times. Words that occur fewer than 5 times" in cooc("top", "own", "north").out
    assert "give the corpus" in cooc.refuses("lines", "own", "--word", "north")
    stop_words = write("stop.txt", "the\nnorth sea\n")
    assert "the phrase 'north sea'" in cooc.refuses("top", "own", "north", "--stop-words", stop_words)


def test_reversed_keywords_keep_the_parts_in_the_order_of_the_columns(cooc):
    count_records(cooc, "party", {"a": "tea " * 90 + "x", "b": "tea " * 9 + "x " * 90})
    headline, _, row = cooc("keywords", "own", "--where", "party=a", "--reverse").out.splitlines()
    assert headline.startswith("Underused words of party=a (91 tokens) against") and row.split()[:3] == ["x", "1", "90"]
    assert "has no >=" in cooc.refuses("keywords", "own", "--where", "party>=a")
