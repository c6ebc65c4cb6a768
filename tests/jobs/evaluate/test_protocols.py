from math import inf, nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from cooc.jobs.evaluate import statistics
from cooc.jobs.evaluate.profile import relation_profile
from cooc.jobs.evaluate.protocols import protocols_of
from cooc.jobs.evaluate.resampling import Resampler, interval
from cooc.jobs.evaluate.sentences import SentenceComparer, scaled_to_unit
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.jobs.evaluate.tukey import tukey_hsd
from cooc.lists.benchmarks.items import DISTRACTOR, Benchmark, Item


def benchmark(kind, rows):
    """Rows of group, x, y, gold and label."""
    return Benchmark("test", kind, [Item(*row, row[1], row[2]) for row in rows])


def rated(gold):
    return benchmark("similarity", [(n, f"x{n}", f"y{n}", value, "") for n, value in enumerate(gold)])


def figures(items, scores):
    return {
        protocol.name: Resampler(protocol, 10, 0).estimate(protocol.outcome(np.array(scores, float))).value
        for protocol in protocols_of(items)
    }


def test_null_ranks_last_even_below_minus_infinity():
    assert figures(rated([1, 2, 3, 4]), [1, 2, 3, nan])["spearman"] == pytest.approx(-0.2)
    assert figures(rated([1, 2, 3]), [nan, -inf, -1e300])["spearman"] == pytest.approx(1)
    assert statistics.finite(np.array([nan, -inf, 2, 5])).tolist() == [2, 2, 2, 5]


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.integers(0, 3)), min_size=2, max_size=25))
def test_weighted_correlations_equal_scipy_on_the_repeated_items(rows):
    gold, scores, weights = np.array(rows).T
    x, y = np.repeat(gold, weights), np.repeat(scores, weights)
    for ours, theirs in ((statistics.spearman, stats.spearmanr), (statistics.pearson, stats.pearsonr)):
        (found,) = ours(np.array([gold, scores]) / 10, weights[None].astype(float))
        expected = nan if len(set(x)) < 2 else 0 if len(set(y)) < 2 else theirs(x, y).statistic
        assert found == pytest.approx(expected, nan_ok=True, abs=1e-9)


def test_p_values_and_tukey_equal_scipy():
    x, y, z = np.random.default_rng(0).normal([[0], [0.1], [0.9]], size=(3, 30))
    for test in (stats.spearmanr(x, y), stats.pearsonr(x, y)):
        assert statistics.correlation_p_value(test.statistic, 30) == pytest.approx(test.pvalue)
    assert statistics.accuracy_p_value(0.4, 50, 0.25) == pytest.approx(stats.binomtest(20, 50, 0.25, "greater").pvalue)
    assert statistics.mean_p_value(y, np.ones(30)) == pytest.approx(stats.ttest_1samp(y, 0).pvalue)
    expected = stats.tukey_hsd(x, y, z[:20])
    for found in tukey_hsd({0: x, 1: y, 2: z[:20]}):
        at, bounds = (found.first, found.second), expected.confidence_interval()
        assert (found.low, found.high) == pytest.approx((bounds.low[at], bounds.high[at]))
        assert found.significant == (expected.pvalue[at] < 0.05)


def test_the_bootstrap_interval_is_scipys():
    gold, noise = np.random.default_rng(1).normal(size=(2, 80))
    protocol = protocols_of(rated(gold))[0]
    found = interval(Resampler(protocol, 2000, 0).estimate(protocol.outcome(gold + noise)).resampled)
    expected = stats.bootstrap(
        (gold, gold + noise),
        lambda a, b: stats.spearmanr(a, b).statistic,
        paired=True,
        n_resamples=1000,
        method="percentile",
        random_state=0,
    )
    assert found == pytest.approx(tuple(expected.confidence_interval), abs=0.03)


def test_grouped_spearman_by_hand():
    # a: three pairs in order (1). b: two reversed (-1). k: constant gold, skipped. m: constant scores (0).
    pairs = [
        ("a", "b", 1),
        ("c", "a", 2),
        ("a", "d", 3),
        ("b", "e", 0),
        ("k", "p", 1),
        ("k", "q", 1),
        ("m", "r", 1),
        ("m", "s", 2),
    ]
    items = benchmark("similarity", [(n, *pair, "") for n, pair in enumerate(pairs)])
    assert figures(items, [1, 2, 3, 9, 1, 2, 5, 5])["spearman_grouped"] == pytest.approx((3 - 2 + 0) / 7)


@given(st.permutations(range(12)))
def test_ties_earn_expected_credit_wherever_the_options_stand(order):
    rows = [(n // 4, "q", f"o{n}", float(n % 4 == 0), "") for n in range(12)]
    scores = np.array([9, 1, 1, nan, 5, 5, 1, 1, nan, -inf, nan, nan])
    shuffled = benchmark("synonyms", [rows[at] for at in order])
    assert figures(shuffled, scores[order]) == {"accuracy": pytest.approx((1 + 0.5 + 0) / 3)}
    assert figures(shuffled, np.ones(12)) == figures(shuffled, np.full(12, nan)) == {"accuracy": 0.25}


def test_discrimination_and_forward_strength_by_hand():
    rows = [(0, "a", "t", 0.5, ""), (0, "a", "f", 0, DISTRACTOR)]
    rows += [(1, "b", "t", gold, "") for gold in (0.3, 0.2, 0.1)] + [(1, "b", "f", 0, DISTRACTOR)] * 3
    # b's top three: a true one, a false one, and one place shared by a true and a false one.
    found = figures(benchmark("associations", rows), [2, 1, 9, 0, 5, 8, 5, 1])
    assert found == pytest.approx(
        {"discrimination": (1 + 0.5) / 2, "discrimination_weighted": (1 + 1.5) / 4, "forward_strength": 0.5}
    )


def test_relation_profile_by_hand():
    rows = [(0, "c", "w", float(label != "random"), label) for label in ("mero", "mero", "hyper", "random")]
    found = relation_profile(benchmark("relations", rows), np.array([1, 5, 3, nan]))
    assert {relation: values.tolist() for relation, values in found.items()} == {
        "hyper": [0],
        "mero": [1],
        "random": [-1],
    }


def test_held_out_gold_never_reaches_the_tuning():
    rng = np.random.default_rng(2)
    gold, candidates = rng.normal(size=40), rng.normal(size=(6, 40))

    def tuned(gold):
        protocol = protocols_of(rated(gold))[0]
        resampler = Resampler(protocol, 10, 0)
        return resampler, [protocol.outcome(scores) for scores in candidates]

    resampler, outcomes = tuned(gold)
    chosen, held_out = resampler.tune(outcomes), []
    assert len(set(chosen)) > 1
    for index, fold in enumerate(resampler.held_out):
        changed, changed_outcomes = tuned(np.where(fold, rng.normal(size=40), gold))
        assert changed.tune(changed_outcomes)[index] == chosen[index]
        training = [stats.spearmanr(gold[~fold], scores[~fold]).statistic for scores in candidates]
        held_out.append(stats.spearmanr(gold[fold], candidates[np.argmax(training)][fold]).statistic)
    assert resampler.cross_validate(outcomes)[0].value == pytest.approx(np.mean(held_out))
    assert set(resampler.tune([outcomes[0]] * 3)) == {0}


def compare(first, second, similarities, information=None, **settings):
    first, second = first.split(), second.split()
    rows = {(x, y): n for n, (x, y) in enumerate((x, y) for x in {*first, *second} for y in {*first, *second})}
    comparer = SentenceComparer(
        [(first, second)], rows, dict.fromkeys(first + second, 1.0) | (information or {}), EvaluateSettings(**settings)
    )
    return comparer.compare(np.array([similarities.get(pair, 0.0) for pair in rows]))[0]


def test_sentence_similarity():
    swapped = ("a quick brown dog jumps over the lazy fox", "a quick brown fox jumps over the lazy dog", {})
    assert compare(*swapped, semantic_weight=0) == pytest.approx(0.785824, abs=1e-6)
    assert compare(*swapped) == pytest.approx(0.967874, abs=1e-6)
    # Joint set a, b, c. Meaning: (1, 4, 0.5·3·2) and (1, 0.3·2·3, 9). Order: (1, 2, 2) and (1, 0, 2).
    meaning, order = (1 + 4 * 1.8 + 27) / np.sqrt(26 * (1 + 1.8**2 + 81)), 1 - 2 / np.sqrt(24)
    found = compare("a b", "a c", {("c", "b"): 0.5, ("b", "c"): 0.3, ("b", "a"): 0.1}, {"b": 2.0, "c": 3.0})
    assert found == pytest.approx(0.85 * meaning + 0.15 * order)


def test_word_similarities_are_scaled_over_different_words():
    scores, differ = np.array([2, 4, 6, -inf, nan, 3, 99]), np.arange(7) < 6
    assert scaled_to_unit(scores, differ, np.arange(7) == 5)[:6].tolist() == [0, 0.5, 1, 0, 0, 0]
