"""Every measure by name. Adding one takes a function in `formulas` and a line here."""

import operator
from collections.abc import Callable, Collection
from functools import reduce
from typing import NamedTuple

from cooc.errors import CoocError, suggest
from cooc.measures import formulas as f
from cooc.measures.contingency import Contingency, Operations, Value

DEFAULT_DELTA = 0.9

# The inputs of a measure, in the order of Contingency's fields.
TOKENS = ("f_xy", "f_x", "f_y", "tokens")
DOCUMENTS = ("d_xy", "d_x", "d_y", "documents")
WINDOWS = ("w_xy", "w_x", "w_y", "windows")
MAXIMA = (*WINDOWS, "max_x", "max_y", "same_word")

_DG = "Damani & Ghonge 2013"
_NHV = "Neubauer et al. 2013"
_WM = "Washtell & Markert 2009"
_CV = "Cilibrasi & Vitányi 2007"


class Measure(NamedTuple):
    formula: Callable[[Contingency], Value]
    inputs: tuple[str, ...]
    written: str
    source: str
    has_delta: bool = False
    is_distance: bool = False
    is_default: bool = True  # otherwise it is given only when named, or with a collocation window


MEASURES = {
    "pmi": Measure(f.pmi, TOKENS, "ln(c/E)", "Church & Hanks 1989"),
    "npmi": Measure(f.npmi, TOKENS, "pmi / ln(W/c)", "Bouma 2009"),
    "pmi2": Measure(f.pmi2, TOKENS, "ln(c² / (f(x)·f(y)))", "Daille 1994"),
    "pmi_sig": Measure(f.pmi_sig, TOKENS, "(c/E)·sqrt(min(f(x),f(y)))", _WM),
    "pmis": Measure(f.pmis, TOKENS, "(c/E)·sqrt(max(f(x),f(y)))", _DG),
    "pmi_sig_log": Measure(f.pmi_sig_log, TOKENS, "ln(c/E)·sqrt(min(f(x),f(y)))", f"{_DG}, as printed"),
    "pmis_log": Measure(f.pmis_log, TOKENS, "ln(c/E)·sqrt(max(f(x),f(y)))", f"{_DG}, as printed"),
    "cpmi": Measure(f.cpmi, TOKENS, "ln(c / (E + sqrt(f(x))·h))", "Damani 2013", has_delta=True),
    "spmi": Measure(f.spmi, TOKENS, "ln(c / (E + sqrt(max(f(x),f(y)))·h))", _DG, has_delta=True),
    "pmid": Measure(f.pmi, DOCUMENTS, "ln(d(x,y)/Ed)", "Damani 2013"),
    "cpmid": Measure(f.cpmi, DOCUMENTS, "ln(d(x,y) / (Ed + sqrt(d(x))·h))", "Damani 2013", has_delta=True),
    "spmid": Measure(f.spmi, DOCUMENTS, "ln(d(x,y) / (Ed + sqrt(max(d(x),d(y)))·h))", _DG, has_delta=True),
    "chi2": Measure(f.chi2, TOKENS, "Σ (O−E)²/E over the 2×2 table", "Pearson's χ²"),
    "llr": Measure(f.llr, TOKENS, "2 Σ O·ln(O/E) over the 2×2 table", "Dunning 1993"),
    "llr_signed": Measure(f.llr_signed, TOKENS, "llr·sign(c−E)", "Dunning 1993, signed", is_default=False),
    "dice": Measure(f.dice, TOKENS, "2c / (f(x)+f(y))", "Dice 1945"),
    "log_dice": Measure(f.log_dice, TOKENS, "14 + log2(dice)", "Rychlý 2008"),
    "jaccard": Measure(f.jaccard, TOKENS, "c / (f(x)+f(y)−c)", "Jaccard 1912"),
    "ochiai": Measure(f.ochiai, TOKENS, "c / sqrt(f(x)·f(y))", "Janson & Vegelius 1981"),
    "simpson": Measure(f.simpson, TOKENS, "c / min(f(x),f(y))", "Simpson 1943"),
    "sci": Measure(f.sci, TOKENS, "c / (f(x)·sqrt(f(y)))", _WM),
    "ttest": Measure(f.ttest, TOKENS, "(c−E) / sqrt(c·(1−c/W))", f"as in {_DG}"),
    "ngd": Measure(f.ngd, DOCUMENTS, "ln(max(d(x),d(y))/d(x,y)) / ln(D/min(d(x),d(y)))", _CV, is_distance=True),
    "pmi_window": Measure(f.pmi_in_bits, WINDOWS, "log2(w(x,y)·M / (w(x)·w(y)))", "Turney 2001"),
    "ngd_window": Measure(f.ngd, WINDOWS, "ngd on w and M", _CV, is_distance=True),
    "nss": Measure(f.nss, WINDOWS, "1 − ngd_window", "Lindsey et al. 2007"),
    "dn_xy": Measure(f.dn_xy, MAXIMA, "w(x,y)·idf(y) / max over t≠x of w(x,t)·idf(t)", _NHV),
    "dn_yx": Measure(f.dn_yx, MAXIMA, "w(x,y)·idf(x) / max over t≠y of w(y,t)·idf(t)", _NHV),
    "bcm": Measure(f.bcm, MAXIMA, "dn_xy·dn_yx", _NHV),
    "frequency": Measure(f.frequency, TOKENS, "c", "the count itself", is_default=False),
    "mi": Measure(f.pmi_in_bits, TOKENS, "log2(c/E)", "Church & Hanks 1990", is_default=False),
    "mi3": Measure(f.mi3, TOKENS, "log2(c³/E)", "Daille 1994", is_default=False),
    "t_score": Measure(f.t_score, TOKENS, "(c−E) / sqrt(c)", "Church et al. 1991", is_default=False),
    "z_score": Measure(f.z_score, TOKENS, "(c−E) / sqrt(E)", "Berry-Rogghe 1973", is_default=False),
    "delta_p": Measure(f.delta_p, TOKENS, "c/f(x) − (f(y)−c)/(W−f(x))", "Gries 2013", is_default=False),
    "log_ratio": Measure(f.log_ratio, TOKENS, "log2((c/f(x)) / ((f(y)−c)/(W−f(x))))", "Hardie 2014", is_default=False),
    "lift": Measure(f.lift, WINDOWS, "w(x,y)·M / (w(x)·w(y))", "Brin et al. 1997", is_default=False),
    "npmi_window": Measure(f.npmi, WINDOWS, "npmi on w and M", "Bouma 2009", is_default=False),
}
DEFAULT_MEASURES = tuple(name for name, measure in MEASURES.items() if measure.is_default)

# Those that a collocation window offers. All but the two Dice measures scale the margins by the window's size.
UNSCALED = ("dice", "log_dice")
POSITION_MEASURES: tuple[str, ...] = ("frequency", *UNSCALED, "mi", "mi3", "t_score", "z_score", "delta_p", "log_ratio")
POSITION_MEASURES += ("pmi", "npmi", "llr", "llr_signed", "chi2", "ttest")
# Spark has no quantile of the beta distribution, so only the look-ups offer this one.
LRC = "lrc"
LRC_DESCRIPTION = ("the end nearer to 0 of log_ratio's interval, or 0; in look-ups with a window", "Evert 2022")
WINDOW_MEASURES = (*POSITION_MEASURES, LRC)
# A span's E takes no account of its width. The papers use these all the same, so a named span allows them.
MISLEADING_ON_SPANS = ("llr", "chi2", "ttest")
# The papers do not use these, so they are never worked out on spans.
NEED_TRUE_EXPECTATION = ("llr_signed", "mi", "mi3", "t_score", "z_score", "delta_p", "log_ratio", LRC)
UNSIGNED = ("llr", "chi2")  # as large for a pair that avoids each other as for one that attracts
# These give the same to the last bit when x and y change places, so a ranking works them out once for both words.
SYMMETRIC = {"frequency", "pmi", "npmi", "pmi2", "spmi", "pmid", "spmid", "lift", "pmi_window", "npmi_window"}
SYMMETRIC |= {"dice", "log_dice", "jaccard", "ochiai", "simpson"}
BASKET_MEASURES = ("frequency", "lift", *DEFAULT_MEASURES, "llr_signed", "npmi_window")

# These compare two words' whole rows, so they are no formula of one pair's counts. See cooc.vectors.
CONTEXT_MEASURES = {
    "ppmi_cosine": ("cosine of the words' PPMI vectors, contexts smoothed by 0.75", "Levy et al. 2015"),
    "svd_cosine": ("cosine of those vectors after a truncated SVD", "Levy et al. 2015"),
    "embedding_cosine": ("cosine of embeddings of the positions up to 10", "cooc"),
    "relatedness": ("that cosine, plus a twentieth of any positive pmi within 10 tokens", "cooc"),
}
FROM_POSITIONS = ("embedding_cosine", "relatedness")  # these have no span

LEGEND = (
    "W, D, M: tokens, documents and windows in the corpus. f, d, w: those that are or hold a word or pair.\n"
    "c = f(x,y), E = f(x)·f(y)/W, Ed = d(x)·d(y)/D, h = sqrt(ln δ / −2), idf(t) = ln(M/w(t)).\n"
    "In a collocation window c = n_xy, and f(x), f(y) and W are multiplied by its size, except for Dice."
)


def apply_measure(ops: Operations, name: str, column_of: Callable[[str], Value], delta: float) -> Value:
    """Works out a measure. The result is null wherever an input is null or a word's count is 0."""
    measure = MEASURES[name]
    # Doubles from the start: a product of two corpus counts overflows a long.
    both, x, y, total, *extras = (ops.number(column_of(key)) for key in measure.inputs)
    conditions = [both >= 0, x > 0, y > 0, *map(ops.is_known, extras)]
    with ops.quietly():
        value = measure.formula(Contingency(ops, delta, both, x, y, total, *extras))
    null = ops.number(None)
    # The total is usually one number for all rows, and NumPy is slow to combine such a condition with the others.
    return ops.where(total > 0, ops.where(reduce(operator.and_, conditions), value, null), null)


def checked_measure(name: str, known: Collection[str] = (*MEASURES, *CONTEXT_MEASURES)) -> str:
    if name not in known and name in CONTEXT_MEASURES:
        raise CoocError(f"{name} compares two words' contexts. Use it with `similar()`, `score()` or `export()`.")
    if name not in known and name == LRC:
        raise CoocError(
            "lrc is for look-ups, such as `top()` and `pair()`. For every pair, use log_ratio or llr_signed."
        )
    if name not in known and name in MEASURES:
        raise CoocError(f"{name} measures how often two words meet. Use it with `top()`. {suggest(name, known)}")
    if name not in known:
        raise CoocError(f"Unknown measure {name!r}. {suggest(name, known)} `list_measures()` lists them all.")
    return name


def checked_delta(delta: float) -> float:
    if not 0 < delta <= 1:
        raise CoocError(f"`delta` must be above 0 and at most 1, not {delta}.")
    return delta


def uses_sliding_windows(name: str) -> bool:
    return name in MEASURES and MEASURES[name].inputs[0] == "w_xy"


def is_distance(name: str) -> bool:
    return name in MEASURES and MEASURES[name].is_distance
