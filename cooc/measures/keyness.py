"""How typical a word is of one part of a corpus against another."""

import numpy as np
from scipy.special import betaincinv

from cooc.measures.arrays import measure_array
from cooc.measures.catalog import DEFAULT_DELTA
from cooc.measures.contingency import Value

ALPHA = 0.05
KEYNESS_COLUMNS = ("llr_signed", "log_ratio", "simple_maths", "lrc")


def keyness(focus: Value, reference: Value, focus_total: float, reference_total: float, tests: int) -> dict[str, Value]:
    """Returns each keyness measure, given some words' frequencies in the focus and in the reference corpus.

    `tests` is the number of all words that are compared, among which the error of `lrc` is shared out.
    """
    table = {"f_xy": focus, "f_x": focus_total, "f_y": focus + reference, "tokens": focus_total + reference_total}
    return {
        "llr_signed": measure_array("llr_signed", table, DEFAULT_DELTA),
        "log_ratio": measure_array("log_ratio", table, DEFAULT_DELTA),
        "simple_maths": (focus / focus_total * 1e6 + 1) / (reference / reference_total * 1e6 + 1),
        "lrc": conservative_log_ratio(focus, reference, focus_total, reference_total, ALPHA / max(1, tests)),
    }


def conservative_log_ratio(
    focus: Value, reference: Value, focus_total: Value, reference_total: Value, alpha: Value
) -> Value:
    """Returns the end of the log ratio's interval that is nearer to 0, or 0 if the interval holds it (Evert 2022)."""
    is_overused = focus * reference_total >= reference * focus_total
    more, fewer = np.where(is_overused, [focus, reference], [reference, focus])
    share = _beta_quantile(more, fewer + 1, alpha / 2)
    sizes = np.where(is_overused, reference_total / focus_total, focus_total / reference_total)
    bound = np.maximum(np.log2(sizes * share / (1 - share)), 0)
    return np.where(is_overused, bound, -bound) + 0.0  # adding 0.0 turns -0.0 into 0.0


def _beta_quantile(a: Value, b: Value, probability: Value) -> Value:
    if np.ndim(probability):
        return betaincinv(a, b, probability)
    # The quantile is slow, and most words have the same two counts as some other. As one complex number, the two
    # counts are quick to tell apart.
    distinct, places = np.unique(a.astype(np.complex128) + 1j * b, return_inverse=True)
    return betaincinv(distinct.real, distinct.imag, probability)[places]
