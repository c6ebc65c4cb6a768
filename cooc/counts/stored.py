"""A stored count, as the later jobs see it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pyarrow as pa

from cooc.counts.groups import Groups
from cooc.counts.scopes import Scope
from cooc.counts.settings import CountSettings
from cooc.counts.view import WhereSettings
from cooc.counts.vocabulary import frequent_words, selected_words
from cooc.errors import CoocError, Notify
from cooc.measures.catalog import (
    CONTEXT_MEASURES,
    FROM_POSITIONS,
    MAXIMA,
    MEASURES,
    POSITION_MEASURES,
    uses_sliding_windows,
)
from cooc.measures.window import EMBEDDING_WINDOW, CollocationWindow
from cooc.store.buffers import Array, numbers
from cooc.store.location import Location
from cooc.store.manifest import damaged_manifest
from cooc.store.output import open_output
from cooc.store.stored import Stored, read_row_groups
from cooc.store.tables import PAIR_TABLES, POSITION_PAIRS, WINDOW_PAIRS, WORD_TABLES, PairTable, grouped, span_pairs
from cooc.text.terms import Spelling

_SHARED_BY_VIEWS = ("settings", "spelling", "groups")


@dataclass(frozen=True)
class StoredCounts(Stored):
    """With `chosen` or `window` it is a view: the counts of some groups, or of a window over the positions."""

    chosen: Array | None = field(default=None, compare=False)  # for each group
    window: CollocationWindow | None = None

    @classmethod
    def of(cls, stored: Stored) -> "StoredCounts":
        return cls(stored.folder, stored.manifest, stored.parts)

    @cached_property
    def settings(self) -> CountSettings:
        known = CountSettings.options()
        try:
            return CountSettings.of({name: value for name, value in self.manifest["settings"].items() if name in known})
        except CoocError as error:
            raise damaged_manifest(self.folder, str(error).rstrip(".")) from None

    @property
    def scope(self) -> Scope:
        return self.settings.scope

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

    def view(self, settings: WhereSettings) -> "StoredCounts":
        counts = self.of_groups(self.groups.select(settings.where)) if settings.where else self
        return counts.within(window) if (window := getattr(settings, "collocation_window", None)) else counts

    def of_groups(self, chosen: Array) -> "StoredCounts":
        """The grouped tables stand in for the usual ones, and their readers add up the chosen rows."""
        tables = {name: self.parts[grouped(name)] for name in (*WORD_TABLES, *PAIR_TABLES) if self.has(grouped(name))}
        parts = {name: parts for name, parts in self.parts.items() if name not in ("window_maxima", "topic_windows")}
        return self._changed(parts=parts | tables, chosen=chosen)

    def within(self, window: CollocationWindow, purpose: str = "This `window`") -> "StoredCounts":
        counted, needed = self.settings.positions or 0, max(window.left, window.right)
        if needed > counted:
            held = f"has them up to {counted}" if counted else "has none"
            raise CoocError(
                f"{purpose} needs positions up to {needed}, and {self.folder} {held}. "
                f"Count it with `positions={needed}`."
            )
        return self._changed(window=window)

    def _changed(self, **changes: Any) -> "StoredCounts":
        view = replace(self, **changes)
        vars(view).update({name: value for name, value in vars(self).items() if name in _SHARED_BY_VIEWS})
        return view

    def terms(self, table: str, least: int) -> Iterator[pa.Table]:
        """The rows of `words` or `phrases` that occur this often in the whole corpus. f is 0 where a view lacks one."""
        parts = self.parts.get(table, [])
        return frequent_words(parts, least) if self.chosen is None else selected_words(parts, least, self.chosen)

    def amounts_in(self, rows: Mapping[str, Array]) -> dict[str, Array]:
        """What each stored row of a pair table adds to its pair's counts in this view."""
        if self.window:
            return {f"n_{side}": rows["n"] * self.window.weights(side)[rows["distance"]] for side in ("left", "right")}
        return {name: values for name, values in rows.items() if name.endswith("_xy")}

    @property
    def spans(self) -> tuple[int, ...]:
        """The counted spans. Baskets have none, even where an earlier release stored some."""
        return () if self.settings.has_baskets else self.settings.spans

    def pair_table(self, span: int | None) -> PairTable:
        """Returns the table that holds this view's pairs at a span. With no span, it is that of the sliding windows."""
        if self.window:
            return POSITION_PAIRS
        return WINDOW_PAIRS if span is None else span_pairs(span)

    def table_for(self, measure: str) -> str:
        return "position_pairs" if self.window else "window_pairs" if uses_sliding_windows(measure) else "span_pairs"

    def choose_span(self, span: int | None) -> int:
        """The span asked for, or else the counted one nearest to 10."""
        spans = self.settings.spans
        if span is not None and self.window:
            raise CoocError("`span` and `window` are two ways of counting. Give one of them.")
        if span is None:
            return min(spans, key=lambda counted: abs(counted - 10))
        if span not in spans:
            raise CoocError(f"{self.folder} has no span {span}. Choose `span` from {', '.join(map(str, spans))}.")
        return span

    def require_all_pairs(self, purpose: str) -> None:
        if not self.scope.has_whole_rows:
            raise CoocError(
                f"{purpose} needs every pair, and {self.folder} has only some. Count with `all_pairs=True`."
            )

    def require_inputs_of(self, measure: str) -> None:
        if measure in CONTEXT_MEASURES and not self.window:
            self.require_all_pairs(measure)
            if measure in FROM_POSITIONS:
                self.within(EMBEDDING_WINDOW, measure)
            return
        if self.window and measure not in POSITION_MEASURES:
            raise CoocError(
                f"{measure} is not defined on a window. Drop `window`, or use {', '.join(POSITION_MEASURES)}."
            )
        if MEASURES[measure].inputs == MAXIMA and self.chosen is not None:
            raise CoocError(f"{measure} needs BCM's maxima, which groups lack. Count those documents by themselves.")
        if uses_sliding_windows(measure) and not self.settings.sliding_window:
            raise CoocError(f"{measure} needs windows, which {self.folder} lacks. Count with `sentence_window=3`.")
        if MEASURES[measure].inputs == MAXIMA and not self.has("window_maxima"):
            raise CoocError(
                f"{measure} needs BCM's maxima, which merging had to leave out of {self.folder}. Count anew."
            )


def open_counts(folder: Location, notify: Notify) -> StoredCounts:
    counts = StoredCounts.of(open_output(folder, "counts", notify))
    settings = counts.settings
    optional = {counts.scope.list_table: True, "position_pairs": settings.positions, "groups": settings.group_by}
    needed = ["words", "span_pairs", "window_pairs", *(name for name, is_due in optional.items() if name and is_due)]
    if not all(map(counts.has, needed)) or bool(counts.totals["windows"]) != bool(counts.settings.sliding_window):
        raise damaged_manifest(folder, "its tables, totals and settings do not fit together")
    if "check" not in counts.manifest:
        _compare_totals_with_words(counts)
    return counts


def _compare_totals_with_words(counts: StoredCounts) -> None:
    """Format 1 has no check over its manifest, but the word table bears on the totals."""
    tokens, documents, windows = (counts.totals[name] or 0 for name in ("tokens", "documents", "windows"))
    summed, fits = 0, max(documents, windows) <= tokens
    for rows in filter(len, read_row_groups(counts.parts["words"], ["f", "d", "w"])):
        f, d, w = (column.chunk(0) for column in rows.columns)
        summed += int(numbers(f).sum())
        fits = fits and numbers(d).max() <= documents and (not windows or numbers(w).max() <= windows)
    if summed != tokens or not fits:
        raise damaged_manifest(
            counts.folder, f"its totals do not fit {counts.folder / 'words'}, which may be another's"
        )
