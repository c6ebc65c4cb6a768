"""Score tables that answer a plain WHERE: both orders, and a field as a column."""

import pytest

from tests import reference
from tests.harness import close_to, divide_finely, rows, write
from tests.jobs.days import COUNTING, write_day

DAYS = {
    day: reference.random_corpus(seed, documents=6, words=8 + seed)
    for seed, day in enumerate(["2026-11-30", "2026-12-01", "2026-12-02"])
}


def count(cooc, scope="--all-pairs"):
    for day, documents in DAYS.items():
        write_day(day, documents)
    write("words.txt", "w0\nw3\n")
    write("pairs.csv", "w0,é1\nw3,w0\nw9,w0\nabsent,w0\n")
    cooc("count", "corpus", *scope.split(), *COUNTING[1:], "--out", "counts")


def scored(cooc, *options):
    cooc("score", "counts", *options, "--out", "scores", "--overwrite")
    return sorted(rows("scores/scores"), key=lambda row: (row["x"], row["y"]))


@pytest.mark.parametrize("scope", ["--all-pairs", "--words words.txt", "--pairs pairs.csv"])
@pytest.mark.parametrize("scoring", ["", "--window 2,1", "--top-k 2 --by pmi --span 3 --min-pair-count 2"])
def test_each_part_has_the_scores_of_that_part_alone(cooc, monkeypatch, scope, scoring):
    count(cooc, scope)
    divide_finely(monkeypatch, task_cost=30_000)
    together = scored(cooc, *scoring.split(), "--per", "dt:month")
    assert next(iter(together[0])) == "dt:month" and {row["dt:month"] for row in together} == {"2026-11", "2026-12"}
    for month in ("2026-11", "2026-12"):
        alone = scored(cooc, *scoring.split(), "--where", f"dt={month}")
        assert [row for row in together if row["dt:month"] == month] == [
            close_to({"dt:month": month} | row) for row in alone
        ]


@pytest.mark.parametrize("scope", ["--all-pairs", "--words words.txt", "--pairs pairs.csv"])
def test_both_orders_put_every_partner_under_x(cooc, scope):
    count(cooc, scope)
    how = "as it was listed" if "--pairs" in scope else "once"
    assert f"A pair stands {how}," in cooc("score", "counts", "--out", "once").out
    assert "A pair stands" not in cooc("score", "counts", "--both-orders", "--out", "both").out
    once = rows("once/scores")
    both = {(row["x"], row["y"]): row for row in rows("both/scores")}
    assert len(both) == len(rows("both/scores")) == 2 * len(once)
    for row in once:
        mirrored = both[row["y"], row["x"]]
        assert both[row["x"], row["y"]] == row
        assert [mirrored[name] for name in ("f_x", "f_xy", "dn_xy")] == [row[name] for name in ("f_y", "f_xy", "dn_yx")]
