import math

import cooc as api
from cooc.measures.catalog import DEFAULT_MEASURES
from tests import reference
from tests.harness import ROOT, manifest, scores, write

COUNTS = ["f_x", "f_y", "f_xy", "d_x", "d_y", "d_xy", "w_x", "w_y", "w_xy"]
CORPUS = reference.random_corpus(seed=4, documents=15, words=20)


def pick(row, names):
    return [row[name] for name in names.split()]


def test_never_met_is_not_unknown(cooc_on_each_engine):
    cooc = cooc_on_each_engine
    write("p.csv", 'A,b\na,zzz\na,a\nc,a\na,c\na,b\n"?",a\na c,b\nc a,b\n')
    cooc("count", write("c.txt", "a c\nb c\n"), "--pairs", "p.csv", "--spans", 5, "--out", "counts")
    cooc("score", "counts", "--out", "scores")
    rows = {key[:2]: row for key, row in scores("scores").items()}
    assert len(rows) == 8
    assert list(rows["a", "b"]) == ["x", "y", "span", "status", *COUNTS, *DEFAULT_MEASURES]
    assert pick(rows["a", "b"], "status f_xy w_xy npmi dice pmi bcm") == ["ok", 0, 0, -1, 0, -math.inf, 0]
    assert pick(rows["a", "a"], "status f_xy d_xy w_xy dn_xy bcm") == ["ok", 1, 1, 1, 1, 1]
    assert (pick(rows["c", "a"], "f_x f_y sci"), pick(rows["a", "c"], "f_x f_y")) == ([2, 1, 0.5], [1, 2])
    assert pick(rows["a c", "b"], "status f_x f_xy w_x w_xy bcm") == ["ok", 1, 0, None, None, None]
    for unknown in (("a", "zzz"), ("", "a"), ("c a", "b")):
        assert pick(rows[unknown], "status f_xy") == ["unknown_word", None]
        assert {rows[unknown][name] for name in DEFAULT_MEASURES} == {None}

    cooc("score", "counts", "--pairs", write("later.csv", "b,c\nb,a\nb c,a\n"), "--measures", "pmi", "--out", "later")
    later = {key[:2]: pick(row, "status f_xy w_xy") for key, row in scores("later").items()}
    assert later == {
        ("b", "c"): ["not_counted", None, None],
        ("b", "a"): ["ok", 0, 0],
        ("b c", "a"): ["not_counted", None, None],
    }
    assert pick(manifest("later"), "delta measures") == [0.9, ["pmi"]]


def test_only_what_the_wider_scopes_covered_is_zero(cooc_on_each_engine):
    cooc = cooc_on_each_engine
    write("c.txt", "a b\na b\nc d\nc d\nrare a\n")
    cooc("count", "c.txt", "--words", write("w.txt", "b\n"), "--min-count", 2, "--out", "counts")
    cooc(
        "score",
        "counts",
        "--pairs",
        write("p.csv", "a,b\nc,b\nc,d\nb,rare\n"),
        "--measures",
        "dice,bcm",
        "--out",
        "asked",
    )
    assert {key[:2]: pick(row, "status dice bcm") for key, row in scores("asked").items()} == {
        ("a", "b"): ["ok", 0.8, None],
        ("c", "b"): ["ok", 0, None],
        ("c", "d"): ["not_counted", None, None],
        ("b", "rare"): ["not_counted", None, None],
    }
    cooc("score", "counts", "--measures", "dice", "--out", "every")
    assert list(scores("every")) == [("b", "a", 10)]


def test_every_counted_pair_and_the_best_of_them(cooc):
    options = "--all-pairs --min-count 2 --spans 2,6 --sentence-window 2".split()
    cooc("count", write("c.txt", reference.as_lines(CORPUS)), *options, "--out", "counts")
    expected = reference.count(CORPUS, [2, 6], width=2, min_count=2)
    met = {key[:2] for key in [*expected["span_pairs"], *expected["window_pairs"]]}
    cooc("score", "counts", "--measures", "dice", "--out", "every")
    assert {key: row["f_xy"] for key, row in scores("every").items()} == {
        (x, y, span): expected["span_pairs"].get((x, y, span), [0])[0] for x, y in met for span in (2, 6)
    }

    cooc("score", "counts", "--top-k", 3, "--by", "sci", "--min-pair-count", 1, "--measures", "pmi", "--out", "best")
    f, ranked = {word: counts[0] for word, counts in expected["words"].items()}, {}
    for (a, b, span), (c, _) in expected["span_pairs"].items():
        for x, y in ((a, b), (b, a)):
            ranked.setdefault((x, span), []).append((-c / (f[x] * math.sqrt(f[y])), y))
    assert {key: row["rank"] for key, row in scores("best").items()} == {
        (x, y, span): rank
        for (x, span), partners in ranked.items()
        for rank, (_, y) in enumerate(sorted(partners)[:3], 1)
    }


def test_measures_are_native_expressions(spark, capsys):
    api.score(api.open_counts(spark, ROOT / "tests/fixtures/format-1/listed")).explain()
    plan = capsys.readouterr().out
    assert "Project" in plan
    assert not any(operator in plan for operator in ("EvalPython", "MapInArrow", "MapInPandas"))
