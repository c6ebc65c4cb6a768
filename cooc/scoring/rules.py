"""What a stored count means: when an absent one is 0 and when null, a word with itself, the status, and BCM's maxima.

Like the formulas, the rules are written once over `Operations`, and so serve Spark columns and NumPy arrays alike.
"""

from collections.abc import Callable

import pyarrow as pa

from cooc.counting.stored import StoredCounts
from cooc.measures.catalog import MEASURES, apply_measure
from cooc.measures.contingency import Operations, Value
from cooc.measures.formulas import strength
from cooc.scoring.settings import ScoreSettings

COUNT_COLUMNS = ("f_x", "f_y", "f_xy", "d_x", "d_y", "d_xy", "w_x", "w_y", "w_xy")
STATUSES = ("ok", "not_counted", "unknown_word")


class ScoreRows:
    """Rows of the score table. A column is worked out when it is first asked for.

    `stored` gives, by name, what the tables hold for these pairs, with null where they hold nothing:
    the nine counts; `max_x` and `max_y`, from `strongest`; and the conditions `same_word`, `phrase_x`, `phrase_y`,
    `listed_x`, `listed_y` and `pair_is_listed`.
    """

    def __init__(self, ops: Operations, counts: StoredCounts, stored: Callable[[str], Value]) -> None:
        self._ops, self._counts, self._stored = ops, counts, stored
        self._known: dict[str, Value] = {name: ops.number(total) for name, total in counts.totals.items()}

    def __getitem__(self, name: str) -> Value:
        """A count, a total, or another input of the measures."""
        if name not in self._known:
            if name not in COUNT_COLUMNS:
                self._known[name] = self._stored(name)
            else:
                self._known[name] = self._of_pair(name[0]) if name.endswith("xy") else self._of_term(name)
        return self._known[name]

    def measure(self, name: str, delta: float) -> Value:
        return apply_measure(self._ops, name, self.__getitem__, delta)

    def status(self) -> Value:
        """An index into STATUSES. It speaks of the span counts."""
        where = self._ops.where
        is_unknown = self.is_unknown("x") | self.is_unknown("y")
        return where(is_unknown, 2, where(self._ops.is_known(self["f_xy"]), 0, 1))

    def are_frequent(self, by: str | None, least: int) -> Value:
        """Whether each pair was seen that often, by the count behind the measure."""
        return self[MEASURES[by].inputs[0] if by else "f_xy"] >= least

    def _of_term(self, name: str) -> Value:
        """A phrase that was sought and never found is stored with 0."""
        return self._ops.where(self._stored(name) > 0, self._stored(name), self._ops.number(None))

    def _of_pair(self, kind: str) -> Value:
        ops, stored = self._ops, self._stored(f"{kind}_xy")
        if ops.is_always_known(stored):
            return stored
        both_have_one = (self[f"{kind}_x"] > 0) & (self[f"{kind}_y"] > 0)  # a phrase has no w
        never_met = ops.where(both_have_one & self._was_sought(), 0, ops.number(None))
        when_absent = ops.where(self["same_word"], self[f"{kind}_x"], never_met)
        return ops.where(ops.is_known(stored), stored, when_absent)

    def _was_sought(self) -> Value:
        """Whether the count looked for the pair, and no cut-off can have removed it."""
        settings = self._counts.settings
        are_paired = (self["f_x"] >= settings.min_count) & (self["f_y"] >= settings.min_count)
        is_covered = settings.min_pair_count == 1 and self._counts.scope.covers(self._stored)
        return self._ops.where(are_paired, is_covered, False)  # Spark 3.5 cannot take `column & True`

    def is_unknown(self, side: str) -> Value:
        """The word table has every word of the corpus, but a phrase has a row only if it was sought."""
        f = self._stored(f"f_{side}")
        return self._ops.where(self._ops.is_known(f), f == 0, ~self._stored(f"phrase_{side}"))


def strongest(ops: Operations, counts: StoredCounts, shared: Value, partner: Value) -> Value:
    """BCM's denominator, from a word's w_xt and w_t. A word without a row there shares no window with any other."""
    if not counts.has("window_maxima"):
        return ops.number(None)
    return ops.where(ops.is_known(shared), strength(ops, shared, partner, ops.number(counts.totals["windows"])), 0.0)


def score_schema(settings: ScoreSettings) -> pa.Schema:
    text, whole = pa.string(), pa.int64()
    columns = {"x": text, "y": text, "span": whole, "status": text} | dict.fromkeys(COUNT_COLUMNS, whole)
    return pa.schema(
        columns | dict.fromkeys(settings.measures, pa.float64()) | ({"rank": whole} if settings.by else {})
    )
