"""Outputs in each released format must open in every later release. The fixtures are never written again."""

import json
import math

import pytest

from tests import reference
from tests.harness import ROOT, scores, tables, write

CORPUS = [
    [reference.tokenize(sentence) for sentence in line.split(".")[:-1]]
    for line in (ROOT / "tests/fixtures/study/corpus.txt").read_text().splitlines()
]


@pytest.fixture(params=[1, 2])
def fixtures(request):
    return ROOT / f"tests/fixtures/format-{request.param}"


@pytest.mark.parametrize("scope", ["listed", "words", "all-pairs"])
def test_counts_can_be_scored_and_looked_up(cooc, fixtures, scope):
    expected = reference.count(CORPUS, [3, 10], width=3)
    stored = tables(fixtures / scope)
    assert (stored["totals"], stored["words"]) == (expected["totals"], expected["words"])
    c, f = expected["span_pairs"]["coffee", "tea", 10][0], expected["words"]
    pmi = math.log(c * expected["totals"]["tokens"] / f["tea"][0] / f["coffee"][0])
    bcm = reference.dn(CORPUS, 3, "tea", "coffee") * reference.dn(CORPUS, 3, "coffee", "tea")

    cooc("score", fixtures / scope, "--measures", "pmi,bcm", "--out", "scores")
    rows = scores("scores")
    looked_up = json.loads(cooc("pair", fixtures / scope, "tea", "coffee", "--format", "json").out)
    for row in (rows.get(("tea", "coffee", 10)) or rows["coffee", "tea", 10], looked_up):
        assert (row["pmi"], row["bcm"]) == pytest.approx((pmi, bcm))


def test_scores_can_be_evaluated(cooc, fixtures):
    said = cooc("evaluate", fixtures / "scores", "--resamples", 20, "--out", "results").out
    assert all(
        protocol in said for protocol in ("spearman_cv", "accuracy", "pearson", "forward_strength", "discrimination")
    )


def test_a_stored_total_knows_its_text_and_takes_more(cooc):
    """The sample's hashes and the lemmas must come out as they did when the total was stored."""
    stored = ROOT / "tests/fixtures/format-2-total"
    counting = "--all-pairs --min-count 1 --group-by dt --language en --lemma".split()
    text = (stored / "corpus/dt=2026-12-01/news.txt").read_text()
    cooc("count", write("dt=2026-12-03/again.txt", text), *counting, "--out", "again")
    assert "About 100% of a count" in cooc.refuses("merge", stored / "total", "again", "--out", "total")
    cooc("merge", stored / "total", stored / "empty", "again", "--where", "dt=2026-12-02..", "--out", "total")
    assert [row["f"] for row in cooc.json("trend", "total", "Teas", "--per", "dt")] == [1, 2]


def test_stored_text_gives_its_lines_and_takes_more(cooc):
    stored = ROOT / "tests/fixtures/format-2-text"
    lines = cooc.json("lines", stored / "plain", "--query", '[lemma="tea"] []', "--context", "sentence")
    assert [(line["document"], line["left"], line["node"], line["right"]) for line in lines] == [
        (1, "Don't pour 3.5 ", "teas—café", " is better."),
        (2, "“Hot ", "TEA, please", "!”"),
    ]
    (line,) = cooc.json("lines", stored / "tagged", "--query", '[lemma="go" & tag="VERB"]')
    assert (line["left"], line["node"], line["right"]) == ("She ", "went", " home.")

    counting = "--all-pairs --min-count 1 --group-by file --language en --lemma --keep-text".split()
    cooc("count", write("more.txt", "More tea."), *counting, "--out", "more")
    cooc("merge", stored / "plain", "more", "--out", "total")
    assert sorted(line["node"] for line in cooc.json("lines", "total", "--word", "tea")) == ["TEA", "tea", "teas"]
