"""The formulas. No smoothing: words that never meet take the formula's limit."""

import math

from cooc.measures.contingency import Contingency, Operations, Value


def lift(t: Contingency) -> Value:
    """Rounds only once, so that pairs with equal ratios tie."""
    return t.both * t.total / (t.x * t.y)


def pmi(t: Contingency) -> Value:
    return t.ops.ln(lift(t))


def pmi_in_bits(t: Contingency) -> Value:
    return pmi(t) / math.log(2)


def npmi(t: Contingency) -> Value:
    normalised = t.ratio(pmi(t), -t.ops.ln(t.both / t.total), zero_over_zero=1.0)
    return t.ops.where(t.both == 0, -1.0, t.ops.greatest(t.ops.least(normalised, 1.0), -1.0))


def pmi2(t: Contingency) -> Value:
    return t.ops.ln(t.both * t.both / (t.x * t.y))


def pmi_sig(t: Contingency) -> Value:
    """Leaves out the logarithm that the paper prints, since only this form gives its Table 4."""
    return lift(t) * t.ops.sqrt(t.smaller)


def pmis(t: Contingency) -> Value:
    return lift(t) * t.ops.sqrt(t.larger)


def pmi_sig_log(t: Contingency) -> Value:
    return pmi(t) * t.ops.sqrt(t.smaller)


def pmis_log(t: Contingency) -> Value:
    return pmi(t) * t.ops.sqrt(t.larger)


def _pmi_beyond_chance(t: Contingency, trials: Value) -> Value:
    """Adds to the expected count the excess that Hoeffding's bound allows with probability δ."""
    return t.ops.ln(t.both / (t.expected + t.ops.sqrt(trials) * math.sqrt(math.log(t.delta) / -2)))


def cpmi(t: Contingency) -> Value:
    return _pmi_beyond_chance(t, t.x)


def spmi(t: Contingency) -> Value:
    return _pmi_beyond_chance(t, t.larger)


def chi2(t: Contingency) -> Value:
    return sum(t.ops.where(expected > 0, excess * excess / expected, 0.0) for _, expected, excess in t.cells)


def llr(t: Contingency) -> Value:
    # ln(O/E) as ln1p((O-E)/E): in the largest cell O/E is too close to 1 for a double.
    terms = (
        t.ops.where((observed > 0) & (expected > 0), observed * t.ops.ln1p(excess / expected), 0.0)
        for observed, expected, excess in t.cells
    )
    return t.ops.greatest(2 * sum(terms), 0.0)


def llr_signed(t: Contingency) -> Value:
    return llr(t) * t.ops.where(t.both < t.expected, -1.0, 1.0)


def dice(t: Contingency) -> Value:
    return 2 * t.both / (t.x + t.y)


def log_dice(t: Contingency) -> Value:
    return 14 + t.ops.ln(dice(t)) / math.log(2)


def jaccard(t: Contingency) -> Value:
    return t.both / (t.x + t.y - t.both)


def ochiai(t: Contingency) -> Value:
    return t.both / t.ops.sqrt(t.x * t.y)


def simpson(t: Contingency) -> Value:
    return t.both / t.smaller


def sci(t: Contingency) -> Value:
    return t.both / (t.x * t.ops.sqrt(t.y))


def ttest(t: Contingency) -> Value:
    return t.ratio(t.both - t.expected, t.ops.sqrt(t.both * (1 - t.both / t.total)), zero_over_zero=0.0)


def frequency(t: Contingency) -> Value:
    return t.both


def mi3(t: Contingency) -> Value:
    return t.ops.ln(t.both * t.both * lift(t)) / math.log(2)


def t_score(t: Contingency) -> Value:
    return t.ratio(t.both - t.expected, t.ops.sqrt(t.both), zero_over_zero=0.0)


def z_score(t: Contingency) -> Value:
    return (t.both - t.expected) / t.ops.sqrt(t.expected)


def delta_p(t: Contingency) -> Value:
    return t.both / t.x - t.ratio(t.y - t.both, t.total - t.x, zero_over_zero=0.0)


def log_ratio(t: Contingency) -> Value:
    # Hardie counts half an occurrence where there is none.
    near = t.ops.where(t.both > 0, t.both, 0.5)
    elsewhere = t.ops.where(t.y - t.both > 0, t.y - t.both, 0.5)
    return t.ops.ln(near / t.x * (t.total - t.x) / elsewhere) / math.log(2)


def ngd(t: Contingency) -> Value:
    return t.ratio(0.0 - t.ops.ln(t.both / t.larger), t.ops.ln(t.total / t.smaller), zero_over_zero=0.0)


def nss(t: Contingency) -> Value:
    return 1 - ngd(t)


def strength(ops: Operations, shared: Value, partner: Value, total: Value) -> Value:
    """Returns the shared windows times the partner's inverse window frequency."""
    return shared * ops.ln(total / partner)


def _normalised_strength(t: Contingency, partner: Value, strongest: Value) -> Value:
    share = t.ratio(strength(t.ops, t.both, partner, t.total), strongest, zero_over_zero=0.0)
    return t.ops.where(t.same_word == 1, 1.0, t.ops.least(share, 1.0))


def dn_xy(t: Contingency) -> Value:
    return _normalised_strength(t, t.y, t.max_x)


def dn_yx(t: Contingency) -> Value:
    return _normalised_strength(t, t.x, t.max_y)


def bcm(t: Contingency) -> Value:
    return dn_xy(t) * dn_yx(t)
