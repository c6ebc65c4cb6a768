"""A stored count, as the questions and the later jobs see it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from cooc.counts.groups import Groups, Subcorpora
from cooc.counts.scopes import Scope
from cooc.counts.settings import CountSettings
from cooc.counts.vocabulary import frequent_words, selected_words
from cooc.errors import CoocError, Notify
from cooc.measures.catalog import (
    CONTEXT_MEASURES,
    FROM_POSITIONS,
    LRC,
    MAXIMA,
    MEASURES,
    NEED_TRUE_EXPECTATION,
    WINDOW_MEASURES,
    uses_sliding_windows,
)
from cooc.measures.window import EMBEDDING_WINDOW, CollocationWindow
from cooc.store.buffers import Array, numbers
from cooc.store.location import Location
from cooc.store.manifest import damaged_manifest
from cooc.store.output import open_output
from cooc.store.stored import Stored, read_row_groups
from cooc.store.tables import (
    PAIR_TABLES,
    POSITION_PAIRS,
    SLIDING_WINDOW_PAIRS,
    TEXT_TABLES,
    WORD_TABLES,
    PairTable,
    grouped,
    span_pairs,
)
from cooc.text.terms import LETTER_RULES, Spelling

_SHARED_BY_VIEWS = ("settings", "spelling", "groups")


@dataclass(frozen=True)
class StoredCounts(Stored):
    """With `chosen`, `window` or `span` it is a view: the counts of some groups, in a window or at one span.

    `window` is always a collocation window, which comes from the positions. The other kind, behind the table
    window_pairs, is called a sliding window. A function that needs a window or a span calls its parameter `view`.
    """

    chosen: Array | None = field(default=None, compare=False)  # for each group, whether the view has it
    window: CollocationWindow | None = None
    span: int | None = None
    per: Subcorpora | None = field(default=None, compare=False)  # that the chosen groups are kept apart in

    @classmethod
    def of(cls, stored: Stored) -> "StoredCounts":
        return cls(stored.folder, stored.manifest, stored.parts)

    @cached_property
    def settings(self) -> CountSettings:
        known = CountSettings.options()
        values = {name: value for name, value in self.manifest["settings"].items() if name in known}
        if values["tokenizer"] == "unicode" and self.token_rules <= LETTER_RULES:
            values["tokenizer"] = "letters"  # today's name for the rule that made them
        try:
            return CountSettings.of(values)
        except CoocError as error:
            raise damaged_manifest(self.folder, str(error).rstrip(".")) from None

    @property
    def scope(self) -> Scope:
        return self.settings.scope

    @property
    def is_empty(self) -> bool:
        return not self.manifest["totals"]["tokens"]

    @property
    def has_kept_text(self) -> bool:
        return self.has(TEXT_TABLES[0])

    @property
    def token_rules(self) -> int:
        return self.manifest.get("token_rules", 1)

    @cached_property
    def spelling(self) -> Spelling:
        phrases = self.read("joined_phrases")["word"].to_pylist() if self.has("joined_phrases") else ()
        return replace(self.settings.spelling, rules=self.token_rules, phrases=frozenset(phrases))

    @cached_property
    def groups(self) -> Groups:
        if not self.has("groups"):
            raise CoocError(f"{self.folder} has no groups. Count it with `group_by=FIELD`.")
        return Groups(self.read("groups"))

    @cached_property
    def totals(self) -> dict[str, Any]:
        return self.manifest["totals"] if self.chosen is None else self.groups.totals(self.chosen)

    @property
    def subcorpora(self) -> Subcorpora:
        """The parts that are kept apart, or else the whole view as the only one."""
        return self.per or self.as_a_whole

    @property
    def as_a_whole(self) -> Subcorpora:
        """The whole view as one subcorpus, even where parts are kept apart."""
        return Subcorpora.single(self.totals, self.chosen)

    @property
    def spans(self) -> tuple[int, ...]:
        """The spans of this view. Baskets have none, even where an earlier release stored some."""
        if self.window or self.settings.has_baskets:
            return ()
        return (self.span,) if self.span else self.settings.spans

    @property
    def default_span(self) -> int:
        return min(self.settings.spans, key=lambda span: abs(span - 10))

    @property
    def pair_tables(self) -> list[str]:
        """The names of the tables that hold this view's pairs."""
        if self.window:
            return ["position_pairs"]
        return ["span_pairs", "window_pairs"] if self.spans else ["window_pairs"]

    def where(self, conditions: Sequence[str]) -> "StoredCounts":
        """Returns the view of the groups that meet all the conditions."""
        return self.of_groups(self.groups.select(conditions)) if conditions else self

    def of_groups(self, chosen: Array) -> "StoredCounts":
        """Returns a view in which the grouped tables stand in for the usual ones. Readers add up the chosen rows."""
        parts = {name: parts for name, parts in self.parts.items() if name not in ("window_maxima", "topic_windows")}
        for name in (*WORD_TABLES, *PAIR_TABLES):
            if self.has(grouped(name)):
                parts[name] = self.parts[grouped(name)]
        return self._changed(parts=parts, chosen=chosen)

    def apart(self, fields: Sequence[str], bin_width: float | None) -> "StoredCounts":
        """Returns the view that has a subcorpus for each combination of these fields' values, if any are named."""
        if not fields:
            return self
        chosen = np.ones(self.groups.size, np.bool_) if self.chosen is None else self.chosen
        return self.of_groups(chosen)._changed(per=self.groups.subcorpora(fields, bin_width, chosen))

    def within(self, window: CollocationWindow, purpose: str = "This `window`") -> "StoredCounts":
        """Returns the view of a collocation window. `purpose` starts the message if the positions do not suffice."""
        if self.settings.has_baskets:
            raise CoocError(f"{purpose} needs the order of words, and a basket's items have none.")
        counted = self.settings.positions or 0
        needed = max(window.left, window.right)
        if needed > counted:
            held = f"has them up to {counted}" if counted else "has none"
            from_text = " A word's collocates can also come from the text, as a `query`." if self.has_kept_text else ""
            raise CoocError(
                f"{purpose} needs positions up to {needed}, and {self.folder} {held}. "
                f"Count it with `positions={needed}`.{from_text}"
            )
        return self._changed(window=window, span=None)

    def within_text(self, window: CollocationWindow) -> "StoredCounts":
        """Returns the view of a collocation window that is counted from the kept text, and so needs no positions."""
        if self.settings.has_baskets:
            raise CoocError("A basket's items have no order, so a query has no collocates. Give one item.")
        return self._changed(window=window, span=None)

    def at_span(self, span: int) -> "StoredCounts":
        if span not in self.settings.spans:
            counted = ", ".join(map(str, self.settings.spans))
            raise CoocError(f"{self.folder} has no span {span}. Choose `span` from {counted}.")
        return self._changed(span=span, window=None)

    def terms(self, table: str, least: int) -> Iterator[pa.Table]:
        """Yields the rows of `words` or `phrases` that occur this often in the whole corpus.

        f is 0 for a term that the chosen groups lack.
        """
        parts = self.parts.get(table, [])
        return frequent_words(parts, least) if self.chosen is None else selected_words(parts, least, self.chosen)

    def amounts_in(self, rows: Mapping[str, Array]) -> dict[str, Array]:
        """Returns what each stored row of a pair table adds to its pair's counts in this view."""
        if self.window:
            return {f"n_{side}": rows["n"] * self.window.weights(side)[rows["distance"]] for side in ("left", "right")}
        return {name: values for name, values in rows.items() if name.endswith("_xy")}

    def pair_table(self, span: int | None) -> PairTable:
        """Returns the table that holds this view's pairs at a span. With no span, it is that of the sliding windows."""
        if self.window:
            return POSITION_PAIRS
        return SLIDING_WINDOW_PAIRS if span is None else span_pairs(span)

    def table_for(self, measure: str) -> PairTable:
        return self.pair_table(None if uses_sliding_windows(measure) else self.span)

    def advice_on_positions(self) -> str:
        """Returns a sentence that says how to get the counts of a collocation window."""
        if self.settings.positions:
            return f"Use `window={min(5, self.settings.positions)}`, without `span`."
        return f"Count {self.folder} again with `positions=10`, and use `window=5`."

    def require_text(self) -> None:
        if self.is_empty:
            raise CoocError(f"{self.folder} holds no text, so it has no answers. Merge it with counts that have some.")

    def require_kept_text(self, purpose: str) -> None:
        if not self.has_kept_text:
            raise CoocError(f"{purpose} needs the text, which {self.folder} lacks. Count with `keep_text=True`.")

    def require_all_pairs(self, purpose: str) -> None:
        if not self.scope.has_whole_rows:
            raise CoocError(
                f"{purpose} needs every pair, and {self.folder} has only some. Count with `all_pairs=True`."
            )

    def require_defined(self, measure: str) -> None:
        """Refuses a measure that has no meaning on this view's kind of count."""
        if self.window and measure not in WINDOW_MEASURES:
            offered = ", ".join(WINDOW_MEASURES)
            raise CoocError(f"{measure} is not defined on a window. Drop any `window` and `weight`, or use {offered}.")
        if measure == LRC and self.settings.has_baskets:
            raise CoocError("lrc needs a window of words, and a basket's items have no order. Use llr_signed or lift.")
        if self.spans and measure in NEED_TRUE_EXPECTATION:
            raise CoocError(f"{measure} needs a true expected count, which spans lack. {self.advice_on_positions()}")

    def require_inputs_of(self, measure: str) -> None:
        """Refuses a measure that would be null for every pair."""
        self.require_defined(measure)
        if measure == LRC:
            return
        if measure in CONTEXT_MEASURES:
            self.require_all_pairs(measure)
            if measure in FROM_POSITIONS:
                self.within(EMBEDDING_WINDOW, measure)
            return
        needs_maxima = MEASURES[measure].inputs == MAXIMA
        if needs_maxima and self.chosen is not None:
            raise CoocError(f"{measure} needs each word's strongest partner, which groups lack. Count them apart.")
        if lack := self.lack_of_windows([measure]):
            raise CoocError(lack)
        if needs_maxima and not self.has("window_maxima"):
            raise CoocError(f"{measure} needs each word's strongest partner, which a merge left out. Count anew.")

    def lack_of_windows(self, measures: Iterable[str]) -> str:
        """Returns why one of these measures is null for want of sliding windows, or "" if none is."""
        for measure in measures:
            if uses_sliding_windows(measure) and not self.settings.sliding_window:
                return f"{measure} needs windows, which {self.folder} lacks. Count with `sentence_window=3`."
        return ""

    def _changed(self, **changes: Any) -> "StoredCounts":
        """Returns a view that shares what has been read already."""
        view = replace(self, **changes)
        vars(view).update({name: value for name, value in vars(self).items() if name in _SHARED_BY_VIEWS})
        return view


def open_counts(folder: Location, notify: Notify) -> StoredCounts:
    counts = StoredCounts.of(open_output(folder, "counts", notify))
    needed = ["words", "span_pairs", "window_pairs"]
    if counts.scope.list_table:
        needed.append(counts.scope.list_table)
    if counts.settings.positions:
        needed.append("position_pairs")
    if counts.settings.group_by:
        needed.append("groups")
    if counts.settings.keep_text:
        needed += TEXT_TABLES
    windows_fit = (counts.totals["windows"] is not None) == bool(counts.settings.sliding_window)
    spans_fit = bool(counts.settings.spans) or counts.settings.has_baskets
    if not (all(map(counts.has, needed)) and windows_fit and spans_fit):
        raise damaged_manifest(folder, "its tables, totals and settings do not fit together")
    if "check" not in counts.manifest and not _totals_fit_the_words(counts):
        raise damaged_manifest(folder, f"its totals do not fit {folder / 'words'}, which may be another's")
    return counts


def _totals_fit_the_words(counts: StoredCounts) -> bool:
    """Checks a manifest of format 1, which has no digest, against the word table."""
    tokens, documents, windows = (counts.totals[name] or 0 for name in ("tokens", "documents", "windows"))
    summed = 0
    for rows in filter(len, read_row_groups(counts.parts["words"], ["f", "d", "w"])):
        f, d, w = (column.chunk(0) for column in rows.columns)
        summed += int(numbers(f).sum())
        if numbers(d).max() > documents or (windows and numbers(w).max() > windows):
            return False
    return summed == tokens and max(documents, windows) <= tokens
