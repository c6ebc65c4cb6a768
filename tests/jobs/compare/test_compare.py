"""What changed, against brute force and the published formulas."""

import math
from collections import Counter

import pytest
from scipy import stats

from tests import reference
from tests.harness import divide_finely, keyed, manifest, write
from tests.jobs.days import COUNTING, write_day

DAYS = [reference.random_corpus(seed, documents=25, words=9 + seed) for seed in (1, 2, 3)]
DAYS[2] += [[["w3", "é4"]]] * 60  # a change that is more than chance
SIDES = ("--where", "dt=2026-12-03", "--against", "dt=2026-12-01")


@pytest.fixture
def counts(cooc, monkeypatch):
    for number, documents in enumerate(DAYS, 1):
        write_day(f"2026-12-0{number}", documents)
    divide_finely(monkeypatch, task_cost=30_000)
    cooc("count", "corpus", *COUNTING, "--out", "counts")


def expected_row(one, other, tests):
    sizes = [sum(map(len, reference.pieces_of(DAYS[day]))) for day in (2, 0)]
    table = [[one, other], [sizes[0] - one, sizes[1] - other]]
    llr = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    sign = 1 if one / sizes[0] >= other / sizes[1] else -1
    more, fewer = (one, other)[::sign]
    share = stats.beta.ppf(0.05 / 2 / tests, more, fewer + 1)
    lrc = sign * max(0, math.log2((sizes[1] / sizes[0]) ** sign * share / (1 - share)))
    log_ratio = math.log2((one or 0.5) / sizes[0] / ((other or 0.5) / sizes[1]))
    simple_maths = (one / sizes[0] * 1e6 + 1) / (other / sizes[1] * 1e6 + 1)
    return pytest.approx((one, other, sign * llr, log_ratio, simple_maths, lrc), abs=1e-9)


def expected_rows(focus, other, tests):
    return {key: expected_row(focus.get(key, 0), other.get(key, 0), tests) for key in {*focus, *other}}


def in_window(documents, left, right, weight):
    counted = reference.positions(documents, 2)
    sums = {(x, y): sum(reference.in_window(counted, x, y, left, right, weight)[:2]) for x, y, _ in counted}
    return {pair: n for pair, n in sums.items() if n}


def test_every_word_has_the_columns_of_keywords(cooc, counts):
    cooc("compare", "counts", *SIDES, "--out", "changes")
    focus, other = (Counter(word for piece in reference.pieces_of(DAYS[day]) for word in piece) for day in (2, 0))
    found = keyed("changes/words", 1)
    assert found == expected_rows(focus, other, len(focus | other))
    keywords = cooc.json("keywords", "counts", *SIDES)
    assert keywords and all(found[row.pop("word")] == pytest.approx(tuple(row.values())) for row in keywords)


@pytest.mark.parametrize(("left", "right", "weight"), [(2, 2, "flat"), (0, 1, "flat"), (2, 1, "harmonic")])
def test_every_pair_in_a_window_stands_under_both_words(cooc, counts, left, right, weight):
    cooc("compare", "counts", *SIDES, "--window", f"{left},{right}", "--weight", weight, "--out", "changes")
    focus, other = (in_window(DAYS[day], left, right, weight) for day in (2, 0))
    tests = len({frozenset(pair) if left == right else pair for pair in focus | other})
    found = keyed("changes/pairs", 2)
    assert found == expected_rows(focus, other, tests)
    assert found["w3", "é4"][-1] > 0


def test_pairs_at_a_span(cooc, counts):
    said = cooc("compare", "counts", *SIDES, "--span", 3, "--out", "once").out
    focus, other = (
        {key[:2]: f for key, (f, _) in reference.count(DAYS[day], [3])["span_pairs"].items()} for day in (2, 0)
    )
    once = keyed("once/pairs", 2)
    assert (once, "stands once" in said) == (expected_rows(focus, other, len(focus | other)), True)
    cooc("compare", "counts", *SIDES, "--span", 3, "--both-orders", "--min-pair-count", 5, "--out", "both")
    frequent = {pair: row for pair, row in once.items() if row[0] + row[1] >= 5}
    assert keyed("both/pairs", 2) == frequent | {(y, x): row for (x, y), row in frequent.items()}


def test_baskets_are_compared_by_their_number(cooc):
    write("b/dt=1/b.csv", "tea,milk\ntea,milk,bread\n")
    write("b/dt=2/b.csv", "tea,milk\n" + "bread,jam\n" * 3)
    cooc("count", "b", "--format", "baskets", "--all-pairs", "--min-count", 1, "--group-by", "dt", "--out", "counts")
    cooc("compare", "counts", "--where", "dt=1", "--out", "changes")
    f_focus, f_reference, _, log_ratio, _, _ = keyed("changes/pairs", 2)["milk", "tea"]
    assert (f_focus, f_reference, log_ratio) == (2, 1, pytest.approx(2))
    assert [part["name"] for part in manifest("changes")["parts"]] == ["dt=1", "the rest"]
    assert "--where" in cooc.refuses("compare", "counts", "--out", "none")
