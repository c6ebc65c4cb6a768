"""The tables and manifests that the manual of release 0.3 shows, read with pyarrow alone. Analysts rely on them.

A test here changes only together with an upgrade step in CHANGELOG.md.
"""

from pathlib import Path

import pyarrow.parquet as pq
import pytest

from tests.harness import manifest, rows, write
from tests.release.stored import COLUMNS, MEASURES, STORED, STUDY

TEXT_COLUMNS = {"word", "x", "y", "status", "phrase", "file"}


def assert_columns(table, names, doubles=()):
    expected = [
        (name, "string" if name in TEXT_COLUMNS else "double" if name in doubles else "int64") for name in names.split()
    ]
    assert [(field.name, str(field.type)) for field in pq.read_table(table).schema] == expected


def test_counts(cooc):
    options = "--all-pairs --sentence-window 3 --positions 2 --group-by file --phrases phrases.txt --out counts"
    write("phrases.txt", "ice cream\n")
    cooc("count", STUDY / "corpus.txt", *options.split())
    for table, names in {
        "words": "word f d w",
        "span_pairs": "x y span f_xy d_xy",
        "window_pairs": "x y w_xy",
        "position_pairs": "x y distance n",
        "window_maxima": "word w_xt w_t",
        "joined_phrases": "word",
        "groups": "group_id tokens documents windows file",
        "group_words": "word f d w f_corpus group_id",
        "group_span_pairs": "x y span f_xy d_xy group_id",
        "group_window_pairs": "x y w_xy group_id",
        "group_position_pairs": "x y distance n group_id",
    }.items():
        assert_columns(f"counts/{table}", names)
    assert all(row["x"].encode() < row["y"].encode() for row in rows("counts/span_pairs"))
    described = manifest("counts")
    assert set(described) >= {*"format_version totals settings token_rules inputs skipped repaired files check".split()}
    assert set(described["totals"]) == {"tokens", "documents", "windows"}
    assert set(described["files"][0]) == {"path", "size", "rows", "check"}


@pytest.mark.parametrize(
    ("option", "entries", "tables"),
    [
        ("--pairs", "tea,ice cream", {"listed_pairs": "x y", "asked_pairs": "x y", "phrases": "word f d w"}),
        ("--words", "tea", {"listed_words": "word"}),
    ],
)
def test_what_a_count_covered(cooc, option, entries, tables):
    cooc("count", STUDY / "corpus.txt", option, write("list.csv", entries), "--out", "counts")
    for table, names in tables.items():
        assert_columns(f"counts/{table}", names)


def test_scores_and_results(cooc):
    cooc("score", STORED / "listed", "--out", "scores")
    assert_columns("scores/scores", " ".join([*COLUMNS, *MEASURES]), doubles=MEASURES)
    assert (manifest("scores")["delta"], manifest("scores")["measures"]) == (0.9, MEASURES)
    cooc("evaluate", "scores", "--resamples", 10, "--out", "results")
    header = "benchmark,protocol,measure,span,delta,value,low,high,p_value,coverage,items\n"
    assert Path("results/results.csv").read_text().startswith(header)


def test_scores_of_a_window(cooc):
    cooc("count", STUDY / "corpus.txt", "--all-pairs", "--positions", 5, "--out", "counts")
    cooc("score", "counts", *"--window 5 --top-k 20 --by log_dice --measures log_dice --out best".split())
    assert_columns("best/scores", "x y status f_x f_y n_left n_right n_xy log_dice rank", doubles=["log_dice"])


def test_phrases_and_coherence(cooc):
    cooc("phrases", STUDY / "corpus.txt", "--max-length", 2, "--min-count", 2, "--out", "phrases")
    assert_columns("phrases/phrases", "phrase length f d score", doubles=["score"])
    assert Path("phrases/phrases.txt").is_file()
    cooc("coherence", STUDY / "corpus.txt", "--topics", write("t.txt", "tea coffee milk\n"), "--top-n", 2, "--out", "c")
    assert Path("c/coherence.csv").read_text().startswith("topic,coverage,c_npmi,c_uci,c_v,u_mass\ntea coffee,1.0,")
