"""On 69M tokens of Wikipedia, against the figures of an independent plain implementation."""

import csv

import pandas as pd
import pyarrow.parquet as pq
import pytest

from tests.harness import BIN, ROOT, run, scores

pytestmark = pytest.mark.slow
FIVE, WINDOWS = "pmi pmi_sig pmis spmid dice", "pmi_window nss bcm"


def cooc_in(folder, *arguments):
    outcome = run(BIN / "cooc", *arguments, cwd=folder, env={"NUMBA_BOUNDSCHECK": "0"})
    assert outcome.code == 0, outcome.err


@pytest.fixture(scope="module")
def study(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wikipedia")
    sets = ("--corpus", data / "wiki-core", "--benchmarks", data / "benchmarks")
    cooc_in(folder, "run", ROOT / "conf/all-benchmarks.toml", *sets, "--out", ".")
    return folder


@pytest.mark.parametrize(
    ("benchmark", "protocol", "measures", "expected", "tolerance"),
    [
        ("wordsim353", "spearman", "pmi npmi pmi_sig pmis cpmid", (0.690, 0.695, 0.690, 0.678, 0.693), 0.01),
        ("wordsim353", "spearman", "spmid dice ochiai simpson ttest", (0.688, 0.609, 0.629, 0.597, 0.419), 0.01),
        ("li", "pearson", FIVE, (0.649, 0.812, 0.841, 0.822, 0.822), 0.02),
        ("li-30", "pearson", FIVE, (0.824, 0.823, 0.847, 0.828, 0.844), 0.02),
        ("toefl", "accuracy", FIVE, (0.592, 0.592, 0.592, 0.578, 0.578), 0.02),
        ("esl", "accuracy", FIVE, (0.445, 0.425, 0.485, 0.425, 0.405), 0.02),
        ("wordsim353", "spearman_grouped", FIVE, (0.537, 0.573, 0.549, 0.566, 0.573), 0.02),
        ("wordsim353", "spearman_cv", "pmi spmid", (0.670, 0.676), 0.02),
        ("wordsim353", "spearman", WINDOWS, (0.694, 0.718, 0.621), 0.02),
        ("usf", "discrimination", WINDOWS, (0.774, 0.780, 0.801), 0.02),
        ("usf", "forward_strength", WINDOWS, (0.229, 0.249, 0.285), 0.02),
        ("bless", "discrimination", WINDOWS, (0.733, 0.733, 0.726), 0.02),
        ("toefl", "accuracy", WINDOWS, (0.654, 0.642, 0.679), 0.02),
    ],
)
def test_reference_figures(study, benchmark, protocol, measures, expected, tolerance):
    rows = pd.read_csv(study / "results/results.csv").query("benchmark == @benchmark and protocol == @protocol")
    if not protocol.endswith("_cv"):
        rows = rows[rows.span.fillna(20) == 20]
    assert tuple(rows.set_index("measure").value[measures.split()]) == pytest.approx(expected, abs=tolerance)


def test_all_pairs_equal_the_listed_ones(study, data):
    cooc_in(study, "count", data / "wiki-core", "--all-pairs", "--spans", 10, "--sentence-window", 3, "--out", "all")
    cooc_in(study, "score", "all", "--pairs", data / "benchmarks/wordsim353/combined.csv", "--out", "asked")
    above = {key: row for key, row in scores(study / "asked").items() if min(row["f_x"], row["f_y"]) >= 5}
    assert len(above) > 345
    wanted = [("span", "=", 10), ("x", "in", {x for x, _, _ in above}), ("y", "in", {y for _, y, _ in above})]
    listed = pq.read_table(study / "scores/scores", filters=wanted).to_pylist()
    assert above == {key: row for row in listed if (key := (row["x"], row["y"], 10)) in above}


def test_coherence_agrees_with_the_ratings(data, tmp_path):
    rated = pd.read_csv(data / "topics/lau2016.tsv", sep="\t", quoting=csv.QUOTE_NONE)
    # The independent implementation knew no phrases, so to it a term such as e-mail was a word that never occurs.
    topics = [
        " ".join(word if word.isalnum() else f"absent{word.encode().hex()}" for word in topic.split())
        for topic in rated.topic
    ]
    file = tmp_path / "topics.txt"
    file.write_text("\n".join(topics))
    cooc_in(tmp_path, "coherence", data / "wiki-core", "--topics", file, "--tokenizer", "letters", "--out", "found")
    found = pd.read_csv(tmp_path / "found/coherence.csv")
    assert (found.c_npmi[0], found.c_v[0]) == pytest.approx((0.1270, 0.6983), abs=5e-5)
    ranked = found[["c_npmi", "c_v"]]
    for domain, expected in {"wiki": (0.550, 0.609), "news": (0.618, 0.654)}.items():
        agreement = ranked[rated.domain == domain].corrwith(rated["top-10"], method="spearman")
        assert tuple(agreement) == pytest.approx(expected, abs=0.002)
