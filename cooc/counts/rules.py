"""What a stored count means: when an absent one is 0 and when null, a word with itself, the status, and BCM's maxima.

Like the formulas, the rules are written once over `Operations`, and so serve Spark columns and NumPy arrays alike.
"""

from collections.abc import Callable

from cooc.counts.stored import StoredCounts
from cooc.measures.catalog import MEASURES, UNSCALED, apply_measure
from cooc.measures.contingency import Operations, Value
from cooc.measures.formulas import strength
from cooc.measures.window import CollocationWindow

COUNT_COLUMNS = ("f_x", "f_y", "f_xy", "d_x", "d_y", "d_xy", "w_x", "w_y", "w_xy")
POSITION_COLUMNS = ("f_x", "f_y", "n_left", "n_right", "n_xy")  # in their place, with --window
STATUSES = ("ok", "not_counted", "unknown_word")


class ScoreRows:
    """Rows of the score table. A column is worked out when it is first asked for.

    `stored` gives, by name, what the tables hold for these pairs, with null where they hold nothing:
    the nine counts, or `n_left` and `n_right`; `corpus_x` and `corpus_y`, which are f whatever groups are chosen;
    `max_x` and `max_y`, from `strongest`; and the conditions `same_word`, `phrase_x`, `phrase_y`, `listed_x`,
    `listed_y` and `pair_is_listed`.
    """

    def __init__(self, ops: Operations, counts: StoredCounts, stored: Callable[[str], Value]) -> None:
        self._ops, self._counts, self._stored = ops, counts, stored
        self._known: dict[str, Value] = {name: ops.number(total) for name, total in counts.totals.items()}

    def __getitem__(self, name: str) -> Value:
        """A count, a total, or another input of the measures."""
        if name not in self._known:
            if name == "n_xy":
                self._known[name] = self["n_left"] + self["n_right"]
            elif name in ("n_left", "n_right"):
                self._known[name] = self._in_reach(name)
            elif name not in COUNT_COLUMNS:
                self._known[name] = self._stored(name)
            else:
                self._known[name] = self._of_pair(name[0]) if name.endswith("xy") else self._of_term(name)
        return self._known[name]

    def measure(self, name: str, delta: float) -> Value:
        return measure_of(self._ops, self._counts.window, name, self.__getitem__, delta)

    def count_behind(self, measure: str | None) -> Value:
        return self["n_xy" if self._counts.window else MEASURES[measure].inputs[0] if measure else "f_xy"]

    def status(self) -> Value:
        """An index into STATUSES. It speaks of the span counts, or of --window's."""
        where = self._ops.where
        is_unknown = self.is_unknown("x") | self.is_unknown("y")
        return where(is_unknown, 2, where(self._ops.is_known(self.count_behind(None)), 0, 1))

    def are_frequent(self, by: str | None, least: int) -> Value:
        """Whether each pair was seen that often, by the count behind the measure."""
        return self.count_behind(by) >= least if least > 1 else self.count_behind(by) > 0  # a weight may be below 1

    def _of_term(self, name: str) -> Value:
        """A phrase that was sought and never found is stored with 0."""
        return self._ops.where(self._stored(name) > 0, self._stored(name), self._ops.number(None))

    def _of_pair(self, kind: str) -> Value:
        ops, stored = self._ops, self._stored(f"{kind}_xy")
        if ops.is_always_known(stored):
            return stored
        both_have_one = (self[f"{kind}_x"] > 0) & (self[f"{kind}_y"] > 0)  # a phrase has no w
        never_met = ops.where(
            both_have_one & self._was_sought(self._counts.settings.min_pair_count), 0, ops.number(None)
        )
        when_absent = ops.where(self["same_word"], self[f"{kind}_x"], never_met)
        return ops.where(ops.is_known(stored), stored, when_absent)

    def _in_reach(self, name: str) -> Value:
        """Positions have no pair cut-off and no phrases, and do count a word with itself."""
        ops, stored = self._ops, self._stored(name)
        if ops.is_always_known(stored):
            return stored
        are_words = (self["f_x"] > 0) & (self["f_y"] > 0) & ~self._stored("phrase_x") & ~self._stored("phrase_y")
        return ops.where(ops.is_known(stored), stored, ops.where(are_words & self._was_sought(1), 0, ops.number(None)))

    def _was_sought(self, min_pair_count: int) -> Value:
        """Whether the count looked for the pair, and no cut-off can have removed it."""
        least = self._counts.settings.min_count
        are_paired = (self._stored("corpus_x") >= least) & (self._stored("corpus_y") >= least)
        is_covered = min_pair_count == 1 and self._counts.scope.covers(self._stored)
        return self._ops.where(are_paired, is_covered, False)  # Spark 3.5 cannot take `column & True`

    def is_unknown(self, side: str) -> Value:
        """The word table has every word of the corpus, but a phrase has a row only if it was sought."""
        f = self._stored(f"f_{side}")
        return self._ops.where(self._ops.is_known(f), f == 0, ~self._stored(f"phrase_{side}"))


def measure_of(
    ops: Operations, window: CollocationWindow | None, name: str, column: Callable[[str], Value], delta: float
) -> Value:
    """With --window each token has k places around it, so the table's margins and total are k times as large."""
    if window is None:
        return apply_measure(ops, name, column, delta)
    places = 1.0 if name in UNSCALED else window.places
    return apply_measure(ops, name, lambda key: column("n_xy") if key == "f_xy" else column(key) * places, delta)


def count_columns(window: CollocationWindow | None) -> dict[str, type]:
    """The counts in a row of scores, and whether each is an int or a float."""
    if window is None:
        return dict.fromkeys(COUNT_COLUMNS, int)
    return {name: int if window.is_whole or name[0] == "f" else float for name in POSITION_COLUMNS}


def strongest(ops: Operations, counts: StoredCounts, shared: Value, partner: Value) -> Value:
    """BCM's denominator, from a word's w_xt and w_t. A word without a row there shares no window with any other."""
    if not counts.has("window_maxima"):
        return ops.number(None)
    return ops.where(ops.is_known(shared), strength(ops, shared, partner, ops.number(counts.totals["windows"])), 0.0)
