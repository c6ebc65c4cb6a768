"""The stored counts that these tests ask, and figures worked out by hand from their corpus."""

import math

from tests.harness import ROOT

STORED, STUDY = ROOT / "tests/fixtures/format-2", ROOT / "tests/fixtures/study"
GROUPED = ROOT / "tests/fixtures/format-2-groups/counts"
MEASURES = """pmi npmi pmi2 pmi_sig pmis pmi_sig_log pmis_log cpmi spmi pmid cpmid spmid chi2 llr dice
log_dice jaccard ochiai simpson sci ttest ngd pmi_window ngd_window nss dn_xy dn_yx bcm""".split()
COLUMNS = "x y span status f_x f_y f_xy d_x d_y d_xy w_x w_y w_xy".split()
TEA, COFFEE, BOTH, TOKENS = 5, 5, 1, 135  # BOTH is at span 3


def cpmi(both, x, y, total, delta):
    return math.log(both / (x * y / total + math.sqrt(x) * math.sqrt(math.log(delta) / -2)))
