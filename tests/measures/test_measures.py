"""Every check runs three ways: in Spark with ANSI mode on and off, and on NumPy arrays."""

import math
import random
from math import inf, log, sqrt

import numpy as np
import pytest
from nltk.metrics import BigramAssocMeasures as Nltk
from scipy.stats import chi2_contingency

import cooc
from cooc.engine.spark.configuration import configured
from cooc.measures.arrays import measure_array
from cooc.measures.catalog import DEFAULT_MEASURES, SYMMETRIC

INPUTS = [f"{kind}_{of}" for kind in "fdw" for of in ("xy", "x", "y")] + ["tokens", "documents", "windows"]


@pytest.fixture(params=["ansi", "legacy", "numpy"])
def measure(request, spark):
    """From rows of (both, x, y, total), which serve as token, document and window counts alike."""

    def compute(tables, names=(*DEFAULT_MEASURES, "llr_signed"), delta=0.9, maxima=(40.0, 50.0)):
        rows = [(*table[:3] * 3, *table[3:] * 3, *maxima) for table in tables]
        if request.param == "numpy":
            columns = dict(zip([*INPUTS, "max_x", "max_y"], np.array(rows, float).T, strict=True)) | {"same_word": 0}
            values = np.column_stack([measure_array(name, columns, delta) for name in names])
            return [{name: None if np.isnan(v) else v for name, v in zip(names, row, strict=True)} for row in values]
        frame = spark.createDataFrame(
            rows, ", ".join(f"{name} long" for name in INPUTS) + ", max_x double, max_y double"
        )
        with configured(spark, {"spark.sql.ansi.enabled": request.param == "ansi"}):
            return [
                row.asDict() for row in frame.select(*(cooc.measure(name, delta=delta) for name in names)).collect()
            ]

    return compute


def test_every_formula_by_hand(measure):
    h = sqrt(log(0.5) / -2)  # c = 10, f(x) = 25, f(y) = 100, W = 1000, so E = 2.5
    g2 = 2 * (10 * log(4) + 15 * log(15 / 22.5) + 90 * log(90 / 97.5) + 885 * log(885 / 877.5))
    expected = {
        **dict.fromkeys(["pmi", "pmid"], log(4)),
        **dict.fromkeys(["cpmi", "cpmid"], log(10 / (2.5 + 5 * h))),
        **dict.fromkeys(["spmi", "spmid"], log(10 / (2.5 + 10 * h))),
        **dict.fromkeys(["ngd", "ngd_window"], log(10) / log(40)),
        **dict.fromkeys(["llr", "llr_signed"], g2),
        "npmi": log(4) / log(100),
        "pmi2": log(0.04),
        "pmi_sig": 20,
        "pmis": 40,
        "pmi_sig_log": 5 * log(4),
        "pmis_log": 10 * log(4),
        "chi2": 1000 * 7500**2 / (25 * 100 * 975 * 900),
        "dice": 0.16,
        "log_dice": 14 + math.log2(0.16),
        "jaccard": 10 / 115,
        "ochiai": 0.2,
        "simpson": 0.4,
        "sci": 0.04,
        "ttest": 7.5 / sqrt(9.9),
        "pmi_window": 2,
        "nss": 1 - log(10) / log(40),
        "dn_xy": log(10) / 4,
        "dn_yx": log(40) / 5,
        "bcm": log(10) * log(40) / 20,
    }
    assert len(expected) == 29
    assert measure([(10, 25, 100, 1000)], delta=0.5) == [pytest.approx(expected)]


def test_against_scipy_and_nltk(measure):
    rng = random.Random(0)
    margins = [(rng.randint(1, 10**power), rng.randint(1, 10**power), 10 ** (power + 2)) for power in (1, 3, 5) * 15]
    tables = [(rng.randint(1, min(x, y)), x, y, total) for x, y, total in margins] + [(1, 400, 500, 1000)]
    for (c, x, y, total), found in zip(tables, measure(tables), strict=True):
        cells, marginals = [[c, x - c], [y - c, total - x - y + c]], (c, (x, y), total)
        g2 = chi2_contingency(cells, correction=False, lambda_="log-likelihood").statistic
        expected = {
            "chi2": chi2_contingency(cells, correction=False).statistic,
            "llr": g2,
            "llr_signed": math.copysign(g2, c - x * y / total),
            "pmi": Nltk.pmi(*marginals) * log(2),
            "pmi_window": Nltk.pmi(*marginals),
            "pmi2": log(Nltk.mi_like(*marginals, power=2)),
            "dice": Nltk.dice(*marginals),
            "jaccard": Nltk.jaccard(*marginals),
            "ttest": Nltk.student_t(*marginals) / sqrt(1 - c / total),  # NLTK approximates the variance by c
        }
        assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-6, abs=1e-7)
        assert found["llr"] == pytest.approx(Nltk.likelihood_ratio(*marginals), rel=1e-5, abs=1e-6)


def test_table_4_of_damani_and_ghonge(measure):
    # f(x), f(y), f(z), f(x,y), f(x,z); then PMI_sig and PMIs for (x,y) and (x,z).
    published = [
        (15923, 125088, 24985, 228, 75, 14, 24, 40, 30),
        (11407, 153, 2047, 1, 9, 7, 17, 61, 41),
        (2091, 12453, 1186, 5, 1, 9, 14, 21, 18),
        (90398, 1595, 43321, 14, 189, 4, 10, 29, 15),
        (1998, 19673, 11689, 8, 6, 9, 11, 29, 28),
        (7687, 47299, 5232, 76, 12, 18, 22, 45, 26),
        (33580, 2994, 4462, 13, 17, 7, 8, 24, 21),
        (20470, 20979, 586581, 20, 194, 7, 2, 7, 12),
    ]
    total = 1_240_000_000
    tables = [table for x, y, z, xy, xz, *_ in published for table in ((xy, x, y, total), (xz, x, z, total))]
    found = measure(tables, ["pmi_sig", "pmis"])
    for row, with_y, with_z in zip(published, found[::2], found[1::2], strict=True):
        assert (
            tuple(round(1e6 * pair[name] / total) for name in ("pmi_sig", "pmis") for pair in (with_y, with_z))
            == row[5:]
        )


def test_edges(measure):
    never_met = dict.fromkeys(DEFAULT_MEASURES, -inf) | {"npmi": -1, "ngd": inf, "ngd_window": inf}
    never_met |= dict.fromkeys("pmi_sig pmis dice jaccard ochiai simpson sci dn_xy dn_yx bcm".split(), 0)
    g2 = 2 * (2 * log(4 / 3) + 2 * log(8 / 9))
    cases = {
        (0, 1, 1, 4): never_met | {"chi2": 4 / 9, "llr": g2, "llr_signed": -g2},
        (1, 4, 1, 5): {"llr": 0.505343},
        (3, 3, 3, 6): {"llr": 8.317766, "npmi": 1},
        (10**9, 4 * 10**9, 4 * 10**9, 10**11): {"pmi": 1.832581},
        (2, 2, 2, 2): {"npmi": 1, "ngd": 0, "ngd_window": 0, "nss": 1, "ttest": 0, "chi2": 0, "llr": 0, "dn_xy": 0},
        (1, 2, 2, 2): {"ngd": inf, "nss": -inf},
        (None, 2, 2, 9): dict.fromkeys(DEFAULT_MEASURES),
        (1, 2, None, 9): dict.fromkeys(DEFAULT_MEASURES),
    }
    for expected, found in zip(cases.values(), measure(list(cases), maxima=(0.0, 0.0)), strict=True):
        assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-6)


def test_no_possible_table_gives_nan_or_null(measure):
    tables = [
        (c, x, y, n)
        for n in range(1, 7)
        for x in range(1, n + 1)
        for y in range(1, n + 1)
        for c in range(min(x, y) + 1)
    ]
    for found in measure(tables, delta=1):
        assert all(value is not None and not math.isnan(value) for value in found.values())
        assert -1 <= found["npmi"] <= 1


@pytest.mark.parametrize("name", sorted(SYMMETRIC))
def test_a_symmetric_measure_is_the_same_to_the_last_bit(name):
    generator = np.random.default_rng(0)
    x, y = generator.integers(1, 10**9, (2, 1000))
    both = generator.integers(0, np.minimum(x, y) + 1)
    forwards, backwards = (
        measure_array(name, dict(zip(INPUTS, [both, *margins] * 3 + [10**10] * 3, strict=True)), delta=0.9)
        for margins in ((x, y), (y, x))
    )
    assert forwards.tolist() == backwards.tolist()


@pytest.mark.parametrize("name", ["lift", "pmi"])
def test_pairs_with_equal_ratios_tie(name):
    """Each y occurs only with x, so each lift is 10593/39."""
    f_y = np.arange(1, 40)
    counts = {"f_xy": f_y, "f_x": 39, "f_y": f_y, "tokens": 10593, "w_xy": f_y, "w_x": 39, "w_y": f_y, "windows": 10593}
    scores = measure_array(name, counts, 0.9)
    assert len(set(scores)) == 1
