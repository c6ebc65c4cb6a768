"""Positions, other windows and groups against brute force; and every reader's view of them."""

import json
import random
from collections import Counter
from itertools import combinations

import pytest

from tests import reference
from tests.harness import divide_finely, keyed, rows, tables, write

CORPUS = reference.random_corpus(seed=3, documents=36, words=14)
WORDS = sorted({word for document in CORPUS for sentence in document for word in sentence})
VALUES = ["a/b", "c=d", "é", "007", "7", "", None]
LABELS = [(VALUES[at % 7], str(1999 + at // 20)) for at in range(len(CORPUS))]
PAIRS = [*random.Random(1).sample(list(combinations(WORDS, 2)), 20), ("w0 w0", "é1"), ("no such", "w0"), ("w3", "w3")]
SCOPES = {
    "all": ("--all-pairs --min-count 1 --token-window 4", {}, ("token", 4)),
    "listed": ("--pairs pairs.csv --sentence-window 2 --within-sentences", {"pairs": PAIRS}, ("sentence", 2)),
    "words": (
        "--words words.txt --document-window --min-count 20 --min-pair-count 6 --max-doc-tokens 9",
        {"words": ["é1", "w3"], "max_doc_tokens": 9},
        ("document", 1),
    ),
}


def count(cooc, scope, out, members, *more):
    records = (
        {"text": reference.as_lines([CORPUS[at]]), "kind": LABELS[at][0], "year": int(LABELS[at][1])} for at in members
    )
    corpus = write(f"{out}.jsonl", '{"text": "!", "kind": "empty"}\n' + "\n".join(map(json.dumps, records)))
    write("pairs.csv", "".join(f"{x},{y}\n" for x, y in PAIRS))
    write("words.txt", "é1\nw3\n")
    options = f"{SCOPES[scope][0]} --spans 2,5 --positions 3 --group-by kind,year"
    cooc("count", corpus, *options.split(), "--out", out, *more)


def expected_of(scope, corpus):
    """With no cut-off."""
    _, listed, (unit, width) = SCOPES[scope]
    expected = reference.count(reference.in_units(corpus, unit), [2, 5], width, **listed)
    terms = {term for pair in PAIRS for term in pair}

    def is_covered(x, y):
        if scope == "listed":
            return (x, y) in PAIRS or (x == y and x in terms)
        return scope == "all" or bool({x, y} & set(listed["words"]))

    counted = reference.positions(corpus, 3, within_sentences=scope == "listed")
    return expected | {
        "position_pairs": {key: (n,) for key, n in counted.items() if key[0] <= key[1] and is_covered(*key[:2])}
    }


def cut(scope, expected):
    """Cut-offs test the totals of the whole corpus."""
    if scope != "words":
        return expected
    whole = expected_of(scope, CORPUS)

    def stays(table, key):
        are_paired = all(whole["words"][word][0] >= 20 for word in key[:2])
        return are_paired and (table == "position_pairs" or whole[table][key][0] >= 6)

    pairs = [name for name in expected if name.endswith("pairs")]
    return expected | {name: {key: n for key, n in expected[name].items() if stays(name, key)} for name in pairs}


def assert_tables_are_exact(scope, folder):
    assert tables(folder) | {"position_pairs": keyed(f"{folder}/position_pairs", 3)} == cut(
        scope, expected_of(scope, CORPUS)
    )
    groups = rows(f"{folder}/groups")
    assert Counter((group["kind"], group["year"]) for group in groups) == Counter(set(LABELS))
    widths = {"words": 1, "span_pairs": 3, "window_pairs": 2, "position_pairs": 3}
    stored = {name: [tuple(row.values()) for row in rows(f"{folder}/group_{name}")] for name in widths}
    for group in groups:
        part = [
            document for document, label in zip(CORPUS, LABELS, strict=True) if label == (group["kind"], group["year"])
        ]
        expected = cut(scope, expected_of(scope, part))
        assert {name: group[name] for name in expected["totals"]} == expected["totals"]
        for name, width in widths.items():
            own = sorted(row[: 4 if name == "words" else -1] for row in stored[name] if row[-1] == group["group_id"])
            assert own == sorted((*(key if width > 1 else [key]), *n) for key, n in expected[name].items())


def chosen_part():
    where = ["--where", r"kind=007,é,\N,,a/b", "--where", "year=..1999"]
    is_chosen = [kind in ("007", "é", None, "", "a/b") and year == "1999" for kind, year in LABELS]
    return where, [document for document, chosen in zip(CORPUS, is_chosen, strict=True) if chosen]


def assert_views_equal_a_count_of_the_chosen(cooc, scope):
    where, part = chosen_part()
    expected = cut(scope, expected_of(scope, part))
    cooc("score", "counts", *where, "--measures", "pmi,bcm", "--out", "scores")
    scored = rows("scores/scores")
    met = {
        (*sorted((row["x"], row["y"])), row["span"]): (row["f_xy"], row["d_xy"])
        for row in scored
        if row["f_xy"] and row["x"] != row["y"]
    }
    assert met == expected["span_pairs"]
    assert {row["bcm"] for row in scored} == {None}
    for row in random.Random(0).sample([row for row in scored if row["status"] == "ok" and " " not in row["x"]], 6):
        assert (row["f_x"], row["d_x"], row["w_x"]) == expected["words"][row["x"]]
        looked_up = cooc.json(
            "pair", "counts", row["x"], row["y"], "--span", row["span"], "--measures", "pmi,bcm", *where
        )
        assert looked_up | {"pmi": float(looked_up["pmi"])} == pytest.approx(row)

    window = ["--window", "3,1", "--weight", "linear", *where]
    counted, tokens = reference.positions(part, 3, scope == "listed"), expected["totals"]["tokens"]
    cooc("score", "counts", *window, "--out", "windows")
    found = {(row["x"], row["y"]): row for row in rows("windows/scores")}
    for (x, y), row in found.items():
        if " " in x:
            assert (row["status"], row["n_xy"]) == ("not_counted" if x == "w0 w0" else "unknown_word", None)
            continue
        left, right, k = reference.in_window(counted, x, y, 3, 1, "linear")
        chance = k * expected["words"][x][0] * expected["words"][y][0] / tokens
        assert (row["n_left"], row["n_right"], row["z_score"]) == pytest.approx(
            (left, right, (left + right - chance) / chance**0.5)
        )
    best = cooc.json("top", "counts", "w3", *window, "--min-pair-count", 1, "--measure", "z_score", "-n", 99)
    partners = {y if x == "w3" else x for x, y, _ in expected["position_pairs"] if "w3" in (x, y)}
    assert {row["y"] for row in best} == {y for y in partners if sum(reference.in_window(counted, "w3", y, 3, 1)[:2])}
    for row in best if scope != "listed" else ():
        assert row == pytest.approx({name: found["w3", row["y"]][name] for name in row})
    return best, window


@pytest.mark.parametrize("scope", ["listed", "words"])
def test_listed_scopes_in_small_chunks(cooc, monkeypatch, scope):
    divide_finely(monkeypatch, task_cost=20_000)
    count(cooc, scope, "counts", range(len(CORPUS)), "--partitions", 3)
    assert_tables_are_exact(scope, "counts")
    assert_views_equal_a_count_of_the_chosen(cooc, scope)


def test_all_pairs_merged_from_halves_with_other_groups(cooc, monkeypatch):
    count(cooc, "all", "first", range(25))
    divide_finely(monkeypatch, task_cost=20_000)
    count(cooc, "all", "second", range(25, len(CORPUS)), "--partitions", 2)
    cooc("merge", "second", "first", "--out", "counts")
    assert_tables_are_exact("all", "counts")
    best, window = assert_views_equal_a_count_of_the_chosen(cooc, "all")
    cooc("score", "counts", *window, "--top-k", 3, "--by", "z_score", "--out", "best")
    ranked = sorted((row["rank"], row["y"]) for row in rows("best/scores") if row["x"] == "w3")
    assert [y for _, y in ranked] == [row["y"] for row in best[:3]]


def test_phrases_are_joined_longest_first_within_sentences(cooc):
    phrases = ["w0 w0", "w0 w0 é1", "w0 é1", "é1 w0 w0 w0", "я2 absent"]
    write("phrases.txt", "\n".join(phrases).upper())
    options = "--all-pairs --min-count 1 --spans 3 --phrases phrases.txt --out counts"
    cooc("count", write("c.txt", reference.as_lines(CORPUS)), *options.split())
    expected = reference.count(reference.with_phrases_joined(CORPUS, phrases), [3])
    assert tables("counts") == expected
    assert cooc.json("pair", "counts", "W0 w0 é1", "w0")["f_x"] == expected["words"]["w0_w0_é1"][0]


def test_too_many_groups_and_unknown_fields_are_refused(cooc):
    corpus = write("c.jsonl", "".join(f'{{"text": "a b", "id": {n}, "year": {n % 3}}}\n' for n in range(10_001)))
    assert "'id' has at least 10,001" in cooc.refuses(
        "count", corpus, "--all-pairs", "--group-by", "year,id", "--out", "o"
    )
    assert "The first have file, id, year" in cooc.refuses(
        "count", corpus, "--all-pairs", "--group-by", "yaer", "--out", "o"
    )
