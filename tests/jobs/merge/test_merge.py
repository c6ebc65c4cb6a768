import json
import shutil
from pathlib import Path

import pytest

from cooc.counts import row_groups
from tests import reference
from tests.harness import ROOT, keyed, manifest, scores, tables, write

FIXTURES = ROOT / "tests/fixtures/format-1"


@pytest.mark.parametrize("seed", [6, 7])
def test_all_pairs_merge_to_one_count_over_the_union(cooc, monkeypatch, seed):
    monkeypatch.setattr(row_groups, "_SMALLEST_TASK_ROWS", 1)
    parts = [reference.random_corpus(seed * 10 + n, documents=8, words=10 + 5 * n) for n in range(seed - 4)]
    for n, part in enumerate(parts):
        options = "--all-pairs --min-count 1 --spans 3,6 --sentence-window 2".split()
        cooc("count", write(f"{n}.txt", reference.as_lines(part)), *options, "--out", n)
    cooc("merge", *range(len(parts)), "--out", "merged")
    union = [document for part in parts for document in part]
    assert tables("merged") == reference.count(union, [3, 6], width=2)
    for x, y in list(tables("merged")["window_pairs"])[::9]:
        found = json.loads(cooc("pair", "merged", x, y, "--format", "json").out)
        assert found["dn_xy"] == pytest.approx(reference.dn(union, 2, x, y))
    assert "the same count" in cooc.refuses("merge", "merged", 1, "--out", "again")


def test_listed_pairs_merge_without_bcm(cooc):
    parts, pairs = [reference.random_corpus(seed) for seed in (8, 9)], [("w0", "é1"), ("w0 w0", "я2")]
    write("p.csv", "".join(f"{x},{y}\n" for x, y in pairs))
    for n, part in enumerate(parts):
        cooc("count", write(f"{n}.txt", reference.as_lines(part)), "--pairs", "p.csv", "--spans", 4, "--out", n)
    assert "BCM's maxima are left out" in cooc("merge", 0, 1, "--out", "merged").err
    assert tables("merged") == reference.count(parts[0] + parts[1], [4], width=3, pairs=pairs)
    seen = [len(reference.occurrences(piece, "w0 w0")) for piece in reference.pieces_of(parts[0] + parts[1])]
    assert keyed("merged/phrases", 1) == {"w0 w0": (sum(seen), sum(map(bool, seen)), None)}
    cooc("score", "merged", "--measures", "nss,bcm", "--out", "scores")
    row = scores("scores")["w0", "é1", 4]
    assert (row["nss"] is None, row["bcm"] is None) == (False, True)


@pytest.mark.parametrize(
    ("changed", "settings", "message"),
    [
        ({}, {}, "the same count"),
        ({"id": "other"}, {}, "both counted"),
        ({}, {"spans": [5]}, "differ in --spans: [3, 10] and [5]"),
        ({}, {"keep_case": True}, "differ in --keep-case"),
        ({}, {"turkish": True}, "differ in --turkish"),
        ({}, {"min_count": 5}, "with --min-count 1"),
        ({}, {"min_pair_count": 2}, "with --min-pair-count 1"),
    ],
)
def test_what_would_not_be_exact_is_refused(cooc, changed, settings, message):
    shutil.copytree(FIXTURES / "all-pairs", "other")
    content = manifest("other") | changed
    Path("other/manifest.json").write_text(json.dumps(content | {"settings": content["settings"] | settings}))
    assert message in cooc.refuses("merge", FIXTURES / "all-pairs", "other", "--out", "merged")


@pytest.mark.parametrize("order", [1, -1])
def test_counts_under_different_token_rules_are_refused(cooc, order):
    shutil.copytree(FIXTURES / "all-pairs", "old")
    write("old/manifest.json", json.dumps(manifest("old") | {"inputs": []}))
    parts = ["old", FIXTURES.parent / "format-2/all-pairs"][::order]
    assert "old was counted under older token rules" in cooc.refuses("merge", *parts, "--out", "mixed")


def test_a_stored_mixed_merge_opens_but_is_merged_no_further(cooc):
    for name in ("mixed", "day"):
        cooc("count", write(f"{name}.txt", f"tea cup {name}\n"), "--all-pairs", "--min-count", 1, "--out", name)
    write("mixed/manifest.json", json.dumps(manifest("mixed") | {"mixes_token_rules": True}))
    assert cooc.json("pair", "mixed", "tea", "cup")["n_xy"] == 1
    assert "mixed was merged from counts of different token rules" in cooc.refuses(
        "merge", "day", "mixed", "--out", "o"
    )


def test_a_difference_in_positions_names_a_way_out_that_works(cooc):
    options = ("--all-pairs", "--min-count", 1)
    cooc("count", write("a.txt", "tea cup\n"), *options, "--spans", 10, "--out", "total")
    cooc("count", write("b.txt", "cup of tea\n"), *options, "--out", "day")
    assert "Count day again with --positions 0, or total with --positions 10" in cooc.refuses(
        "merge", "total", "day", "--out", "sum"
    )
    cooc("count", "b.txt", *options, "--positions", 0, "--out", "day", "--overwrite")
    cooc("merge", "total", "day", "--out", "sum")
    assert tables("sum")["span_pairs"]["cup", "tea", 10] == (2, 2)
