"""What a stored count means: when an absent one is 0 and when null, a word with itself, baskets, and the status.

Like the formulas, the rules are written once over `Operations`, and so serve Spark columns and NumPy arrays alike.
"""

from collections.abc import Callable, Mapping

from cooc.counts.stored import StoredCounts
from cooc.measures.catalog import MEASURES, UNSCALED, UNSIGNED, apply_measure, is_distance
from cooc.measures.contingency import Operations, Value
from cooc.measures.formulas import strength
from cooc.measures.window import CollocationWindow

COUNT_COLUMNS = ("f_x", "f_y", "f_xy", "d_x", "d_y", "d_xy", "w_x", "w_y", "w_xy")
_COLUMNS_OF_BASKETS = {"f_x": "w_x", "f_y": "w_y", "f_xy": "w_xy", "d_x": "w_x", "d_y": "w_y", "d_xy": "w_xy"}
STATUSES = ("ok", "not_counted", "unknown_word")
_OK, _NOT_COUNTED, _UNKNOWN_WORD = range(3)
Column = Callable[[str], Value]  # gives a column by its name


class ScoreRows:
    """Rows of the score table. A column is worked out when it is first asked for.

    `stored` gives, by name, what the tables hold for these pairs, with null where they hold nothing:

    - the nine counts, or `n_left` and `n_right` in a collocation window;
    - `corpus_x` and `corpus_y`, which are f in the whole corpus whatever groups are chosen;
    - `max_x` and `max_y`, from `strongest`;
    - the conditions `same_word`, `phrase_x`, `phrase_y`, `listed_x`, `listed_y` and `pair_is_listed`.
    """

    def __init__(
        self, ops: Operations, counts: StoredCounts, stored: Column, totals: Mapping[str, Value] | None = None
    ) -> None:
        """Takes the totals of `counts`, unless the rows belong to different subcorpora and bring their own."""
        self._ops, self._counts, self._stored = ops, counts, stored
        self.window = counts.window
        totals = totals or counts.totals
        if counts.settings.has_baskets:  # every count is a number of baskets, which the window tables hold
            totals = dict.fromkeys(totals, totals["windows"])
            self._stored = lambda name: stored(_COLUMNS_OF_BASKETS.get(name, name))
        self._known: dict[str, Value] = {name: ops.number(total) for name, total in totals.items()}

    def __getitem__(self, name: str) -> Value:
        """Returns a count, a total, or another input of the measures."""
        if name not in self._known:
            self._known[name] = self._work_out(name)
        return self._known[name]

    def measure(self, name: str, delta: float) -> Value:
        return measure_of(self._ops, self.window, name, self.__getitem__, delta)

    def ranking(self, name: str, delta: float) -> Value:
        return ranking_of(self._ops, self.window, name, self.__getitem__, delta)

    def joint_frequency(self, measure: str | None = None) -> Value:
        """Returns how often each pair met, by the kind of count that the measure uses."""
        if self.window:
            return self["n_xy"]
        return self[MEASURES[measure].inputs[0] if measure else "f_xy"]

    def status(self) -> Value:
        """Returns an index into STATUSES. It does not speak of the sliding windows."""
        where = self._ops.where
        is_unknown = self.is_unknown("x") | self.is_unknown("y")
        return where(is_unknown, _UNKNOWN_WORD, where(self._ops.is_known(self.joint_frequency()), _OK, _NOT_COUNTED))

    def are_frequent(self, measure: str | None, least: int) -> Value:
        return reaches_minimum(self.joint_frequency(measure), least)

    def is_unknown(self, side: str) -> Value:
        """Tells whether the corpus lacks the term. Every word has a row, but a phrase only if it was sought."""
        f = self._stored(f"f_{side}")
        return self._ops.where(self._ops.is_known(f), f == 0, ~self._stored(f"phrase_{side}"))

    def _work_out(self, name: str) -> Value:
        if name == "n_xy":
            return self["n_left"] + self["n_right"]
        if name in ("n_left", "n_right"):
            return self._count_in_window(name)
        if name in ("f_xy", "d_xy", "w_xy"):
            return self._count_of_pair(name.removesuffix("_xy"))
        if name in COUNT_COLUMNS:  # a phrase that was sought and never found is stored with 0
            return self._ops.where(self._stored(name) > 0, self._stored(name), self._ops.number(None))
        return self._stored(name)

    def _count_of_pair(self, kind: str) -> Value:
        """Returns f_xy, d_xy or w_xy, where `kind` is f, d or w."""
        ops = self._ops
        stored = self._stored(f"{kind}_xy")
        if ops.is_always_known(stored):
            return stored
        both_have_one = (self[f"{kind}_x"] > 0) & (self[f"{kind}_y"] > 0)  # a phrase has no w
        never_met = both_have_one & self._was_sought(self._counts.settings.min_pair_count)
        when_absent = ops.where(self["same_word"], self[f"{kind}_x"], ops.where(never_met, 0, ops.number(None)))
        return ops.where(ops.is_known(stored), stored, when_absent)

    def _count_in_window(self, name: str) -> Value:
        """Positions have no pair cut-off and no phrases, and they do count a word with itself."""
        ops = self._ops
        stored = self._stored(name)
        if ops.is_always_known(stored):
            return stored
        are_words = (self["f_x"] > 0) & (self["f_y"] > 0) & ~self._stored("phrase_x") & ~self._stored("phrase_y")
        when_absent = ops.where(are_words & self._was_sought(min_pair_count=1), 0, ops.number(None))
        return ops.where(ops.is_known(stored), stored, when_absent)

    def _was_sought(self, min_pair_count: int) -> Value:
        """Tells whether the count looked for the pair, and no cut-off can have removed it."""
        least = self._counts.settings.min_count
        are_paired = (self._stored("corpus_x") >= least) & (self._stored("corpus_y") >= least)
        is_covered = self._counts.scope.covers(self._stored) if min_pair_count == 1 else False
        return self._ops.where(are_paired, is_covered, False)  # Spark 3.5 cannot take `column & True`


def measure_of(ops: Operations, window: CollocationWindow | None, name: str, column: Column, delta: float) -> Value:
    """Works out a measure. In a window each token has k places around it, so margins and total are k times as large."""
    if window is None:
        return apply_measure(ops, name, column, delta)
    k = 1.0 if name in UNSCALED else window.total_weight

    def scaled(key: str) -> Value:
        return column("n_xy") if key == "f_xy" else column(key) * k

    return apply_measure(ops, name, scaled, delta)


def ranking_of(ops: Operations, window: CollocationWindow | None, name: str, column: Column, delta: float) -> Value:
    """Returns the measure as pairs are ranked by it: higher is always closer."""
    values = measure_of(ops, window, name, column, delta)
    if is_distance(name):
        return -values
    if name in UNSIGNED:
        is_below_chance = measure_of(ops, window, "z_score", column, delta) < 0
        return ops.where(is_below_chance, -values, values)
    return values


def reaches_minimum(joint_frequency: Value, minimum: int) -> Value:
    """Tells whether each pair met that often. A minimum of 1 keeps every pair that met, however little it weighs."""
    if minimum == 1:
        return joint_frequency > 0
    return joint_frequency >= minimum


def count_columns(window: CollocationWindow | None) -> dict[str, type]:
    """Returns the counts in a row of scores, and whether each is an int or a float."""
    if window is None:
        return dict.fromkeys(COUNT_COLUMNS, int)
    weighted = int if window.is_whole else float
    return {"f_x": int, "f_y": int, "n_left": weighted, "n_right": weighted, "n_xy": weighted}


def strongest(ops: Operations, counts: StoredCounts, shared: Value, partner: Value) -> Value:
    """Returns BCM's denominator from a word's w_xt and w_t. A word without them shares no window with any other."""
    if not counts.has("window_maxima"):
        return ops.number(None)
    return ops.where(ops.is_known(shared), strength(ops, shared, partner, ops.number(counts.totals["windows"])), 0.0)
