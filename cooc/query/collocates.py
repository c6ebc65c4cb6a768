"""The look-ups of pairs. They fetch a few rows, and hand them to the score job's rules."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from cooc.counts.rows import Columns, Names, by_selection, pair_rows
from cooc.counts.rules import STATUSES, count_columns
from cooc.counts.stored import StoredCounts
from cooc.counts.terms import Terms
from cooc.errors import CoocError
from cooc.limits import MAX_POSITIONS
from cooc.measures.catalog import (
    DEFAULT_DELTA,
    DEFAULT_MEASURES,
    LOOK_LIKE_TESTS,
    MEASURES,
    POSITION_MEASURES,
    TOKENS,
    is_distance,
    uses_sliding_windows,
)
from cooc.query.nodes import Node, require_paired, unknown_word
from cooc.query.settings import TopSettings
from cooc.store.buffers import Array

Row = dict[str, Any]
_USUAL_LEAST = 3
_WORTH_NO_SORT = 50  # rows of one node


def usual_measure(counts: StoredCounts) -> str:
    return (
        "lift"
        if counts.settings.format == "baskets" and counts.settings.sliding_window and not counts.window
        else "log_dice"
    )


def usual_measures(counts: StoredCounts) -> tuple[str, ...]:
    has_other_windows = counts.settings.sliding_window and not counts.settings.sentence_window
    return POSITION_MEASURES if counts.window else DEFAULT_MEASURES + ("lift", "npmi_window") * bool(has_other_windows)


def caveat(counts: StoredCounts, measures: Sequence[str], nodes: Sequence[Node] = ()) -> str | None:
    """What spans cannot do: their E takes no account of their width, and they cannot be added up exactly."""
    notes = []
    if named := [name for name in measures if name in LOOK_LIKE_TESTS]:
        notes.append(f"{', '.join(named)} can rank pairs, but not test significance")
    if any(len(node.words) > 1 for node in nodes):
        notes.append("a sum over several words can count an occurrence twice")
    way = "use `window=5`" if counts.settings.positions else "count with `positions=10` and use `window=5`"
    return f"On spans, {'; and '.join(notes)}. To avoid that, {way}." if notes and not counts.window else None


class Collocates:
    """The stored rows of some nodes, fetched once.

    The methods take views of `counts`: with any reach, and with selections among its groups that do not overlap.
    """

    def __init__(
        self, counts: StoredCounts, nodes: Sequence[Node], span: int | None, only: Sequence[Node] | None = None
    ) -> None:
        """With `only`, no other partner is looked for."""
        self._counts, self._nodes, self._only, self._span = counts, nodes, only, counts.choose_span(span)
        self._names = Names()
        self._members = {int(self._names.numbers_of([name])[0]): words for name, words in (*nodes, *(only or ()))}
        self._rows = cache(self._fetch)
        self._last_terms: tuple[Array, Terms] | None = None

    def best(
        self, views: Sequence[StoredCounts], settings: TopSettings, is_hidden: Callable[[str], bool] | None = None
    ) -> list[list[Row]]:
        """For each view, each node's best partners. Unless told, it takes pairs seen three times, if there are any."""
        counts, measure = views[0], settings.measure or usual_measure(views[0])
        counts.require_inputs_of(measure)
        self._require_sums_for(measure)
        stored = self._rows(counts.table_for(measure))
        if len(self._nodes) == 1 and (not stored or counts.has("listed_words")):
            require_paired(self._counts, self._nodes[0])
        spelled = list(self._names)
        if stored and is_hidden:
            is_shown = ~np.array(list(map(is_hidden, spelled)))[stored["y"]]
            stored = {name: values[is_shown] for name, values in stored.items()}
        parts = by_selection(stored, [view.chosen for view in views])
        pairs = [
            _frequent(_summed(rows, view), settings.min_pair_count) for rows, view in zip(parts, views, strict=True)
        ]
        needed = np.unique(np.concatenate([rows["y"] for rows in pairs]))
        terms = self._terms(views, needed)
        both, of_x, of_y = MEASURES[measure].inputs[:3]
        kinds = count_columns(counts.window) if counts.window else dict.fromkeys((of_x, of_y, both), int)
        span = {} if counts.window else {"span": None if uses_sliding_windows(measure) else self._span}

        def best_in(view: int, found: Columns) -> list[Row]:
            x, y = found.pop("x"), found.pop("y")
            if not len(x):
                return []
            rows = terms.score_rows(views[view], view, x, y, found)
            scores = rows.measure(measure, settings.delta)
            return [
                {"x": spelled[x[at]], "y": spelled[y[at]], **span}
                | {name: _plain(rows[name], at, kind) for name, kind in kinds.items()}
                | {measure: _plain(scores, at, float)}
                for at in _first_of_each(x, y, scores if is_distance(measure) else -scores, spelled, settings.n)
            ]

        return [best_in(view, found) for view, found in enumerate(pairs)]

    def describe(self, views: Sequence[StoredCounts], measures: Sequence[str], delta: float) -> list[Row]:
        """For each view, the row of the first node with the first of `only`."""
        assert self._only
        counts, first, second = views[0], self._nodes[0], self._only[0]
        for name in measures if counts.window else ():
            counts.require_inputs_of(name)
        if not counts.window and first.words != second.words and set(first.words) & set(second.words):
            raise CoocError(
                f"{first.name!r} and {second.name!r} share a word, which on spans cannot meet itself. Use `window`."
            )
        x, y = (self._names.numbers_of([node.name]) for node in (first, second))
        found: list[Columns] = [{} for _ in views]
        for table in ["position_pairs"] if counts.window else ["span_pairs", "window_pairs"]:
            for number, some in enumerate(by_selection(self._rows(table), [view.chosen for view in views])):
                sums = _summed(some, views[number]).items()
                found[number] |= {name: n for name, n in sums if "_" in name and len(n)}
        terms, described = Terms(views, self._names, y, self._members), []
        for number, stored in enumerate(found):
            are_sums = len(first.words) + len(second.words) > 2
            rows = terms.score_rows(
                views[number], number, x, y, {name: n for name, n in stored.items() if name[0] in "fn" or not are_sums}
            )
            described.append(
                {"x": first.name, "y": second.name, **({} if counts.window else {"span": self._span})}
                | {"status": STATUSES[_plain(rows.status(), 0, int)]}
                | {name: _plain(rows[name], 0, kind) for name, kind in count_columns(counts.window).items()}
                | {name: _plain(rows.measure(name, delta), 0, float) for name in measures}
            )
        return described

    def pair(self, measures: Sequence[str], delta: float) -> Row:
        """The same for the counts as a whole, where an unknown word is a mistake."""
        (row,) = self.describe([self._counts], measures or usual_measures(self._counts), delta)
        if row["status"] == "unknown_word":
            is_phrase = self._counts.spelling.is_phrase  # one that was not sought has no f either
            x_is_known = row["f_x"] or (is_phrase(row["x"]) and not (row["f_y"] or is_phrase(row["y"])))
            raise unknown_word(self._counts, (self._only or ())[0] if x_is_known else self._nodes[0])
        return row

    def frequencies(self) -> dict[str, float]:
        """How often one node meets each partner."""
        pairs = _frequent(_summed(self._rows(self._counts.table_for("frequency")), self._counts), least=1)
        if not len(pairs["y"]):
            return {}
        spelled, x, y = list(self._names), pairs.pop("x"), pairs.pop("y")
        rows = Terms([self._counts], self._names, y, self._members).score_rows(self._counts, 0, x, y, pairs)
        return dict(zip((spelled[at] for at in y), rows.count_behind(None).tolist(), strict=True))

    def by_distance(self) -> list[Row]:
        """How often the one partner stands at each distance from the node."""
        rows, farthest = self._rows("position_pairs"), self._counts.settings.positions or 0
        sums = np.zeros(2 * MAX_POSITIONS + 1, np.int64)
        if rows:
            np.add.at(sums, rows["distance"], rows["n"])
        is_covered = self.pair(["frequency"], DEFAULT_DELTA)["status"] == "ok" or bool(rows)
        distances = filter(None, range(-farthest, farthest + 1))
        return [{"distance": distance, "n": int(sums[distance]) if is_covered else None} for distance in distances]

    def _terms(self, views: Sequence[StoredCounts], needed: Array) -> Terms:
        """A narrower reach asks about some of the same words, which need not be read again."""
        if len(views) > 1 or views[0].chosen is not self._counts.chosen:
            return Terms(views, self._names, needed, self._members)
        if not (self._last_terms and np.isin(needed, self._last_terms[0]).all()):
            self._last_terms = needed, Terms(views, self._names, needed, self._members)
        return self._last_terms[1]

    def _fetch(self, table: str) -> Columns:
        own, others = (
            None if nodes is None else {word: self._names[node.name] for node in nodes for word in node.words}
            for nodes in (self._nodes, self._only)
        )
        span = self._span if table == "span_pairs" else None
        rows = pair_rows(self._counts.parts[table], own or {}, span, self._names, others, self._counts.chosen)
        if (
            rows and table != "position_pairs"
        ):  # which alone counts a word with itself, and so a node with its own words
            node_of = np.arange(len(self._names))
            for node in (node for node in self._nodes if len(node.words) > 1):
                node_of[[self._names[word] for word in node.words if word in self._names]] = self._names[node.name]
            is_other = node_of[rows["y"]] != rows["x"]
            return {name: values[is_other] for name, values in rows.items()}
        return rows

    def _require_sums_for(self, measure: str) -> None:
        for node in self._nodes:
            if len(node.words) > 1 and MEASURES[measure].inputs != TOKENS:
                raise CoocError(
                    f"{measure} counts documents or windows, which cannot be added up over the words "
                    f"of {node.name!r}. Give one, such as {node.words[0]!r}, or use `measure='log_dice'`."
                )


def _summed(rows: Columns, counts: StoredCounts) -> Columns:
    """One row for each pair, over the groups, the node's words and the distances within reach."""
    if not rows:
        return dict.fromkeys("xy", np.empty(0, np.int64))
    if len(rows["x"]) > _WORTH_NO_SORT and rows["x"].min() == rows["x"].max():
        has_met = np.bincount(rows["y"]) > 0
        keys, places = rows["x"][0] << 32 | np.flatnonzero(has_met), (np.cumsum(has_met) - 1)[rows["y"]]
    else:
        keys, places = np.unique(rows["x"] << 32 | rows["y"], return_inverse=True)
    amounts = counts.amounts_in(rows)
    return {"x": keys >> 32, "y": keys & 0xFFFFFFFF} | {name: np.bincount(places, n) for name, n in amounts.items()}


def _seen(pairs: Columns) -> Array:
    return sum(
        (pairs[name] for name in ("f_xy", "w_xy", "n_left", "n_right") if name in pairs), np.zeros(len(pairs["x"]))
    )


def _frequent(pairs: Columns, least: int | None) -> Columns:
    seen = _seen(pairs)
    are_frequent = seen >= (least or _USUAL_LEAST) if least != 1 else seen > 0
    if least is None:
        are_frequent |= (seen > 0) & ~np.isin(pairs["x"], np.unique(pairs["x"][are_frequent]))
    return {name: values[are_frequent] for name, values in pairs.items()}


def _first_of_each(x: Array, y: Array, keys: Array, spelled: list[str], limit: int) -> list[int]:
    """For each node, the places with the lowest keys. Ties go by the alphabet."""
    chosen = []
    for places in np.split(np.arange(len(x)), np.flatnonzero(np.diff(x)) + 1):
        own = np.nan_to_num(keys[places], nan=np.inf, posinf=np.inf, neginf=-np.inf)
        near = own <= np.partition(own, min(limit, len(own)) - 1)[min(limit, len(own)) - 1]
        ranked = sorted(
            zip(own[near].tolist(), (spelled[at] for at in y[places[near]]), places[near].tolist(), strict=True)
        )
        chosen += [place for _, _, place in ranked[:limit]]
    return chosen


def _plain(values: Array, at: int, kind: type) -> Any:
    value = values[at] if np.ndim(values) else values
    return None if np.isnan(value) else kind(value)
