"""A stored count, as the later jobs see it."""

from dataclasses import dataclass, replace
from functools import cached_property

from cooc.counting.scopes import Scope
from cooc.counting.settings import CountSettings
from cooc.errors import CoocError, Notify
from cooc.measures.catalog import MAXIMA, MEASURES, uses_windows
from cooc.store.buffers import numbers
from cooc.store.location import Location
from cooc.store.manifest import damaged_manifest
from cooc.store.output import open_output
from cooc.store.stored import Stored, row_groups
from cooc.text.terms import Spelling


@dataclass(frozen=True)
class StoredCounts(Stored):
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

    @property
    def spelling(self) -> Spelling:
        return replace(self.settings.spelling, rules=self.token_rules)

    def choose_span(self, span: int | None) -> int:
        """The span asked for, or else the counted one nearest to 10."""
        spans = self.settings.spans
        if span is None:
            return min(spans, key=lambda counted: abs(counted - 10))
        if span not in spans:
            raise CoocError(f"{self.folder} has no span {span}. Choose --span from {', '.join(map(str, spans))}.")
        return span

    def require_all_pairs(self, purpose: str) -> None:
        if not self.scope.has_whole_rows:
            raise CoocError(f"{purpose} needs every pair, and {self.folder} has only some. Count with --all-pairs.")

    def require_inputs_of(self, measure: str) -> None:
        if uses_windows(measure) and not self.settings.sentence_window:
            raise CoocError(f"{measure} needs windows, which {self.folder} lacks. Count with --sentence-window 3.")
        if MEASURES[measure].inputs == MAXIMA and not self.has("window_maxima"):
            raise CoocError(
                f"{measure} needs BCM's maxima, which merging had to leave out of {self.folder}. Count anew."
            )


def open_counts(folder: Location, notify: Notify) -> StoredCounts:
    counts = StoredCounts.of(open_output(folder, "counts", notify))
    needed = filter(None, ("words", "span_pairs", "window_pairs", counts.scope.list_table))
    if not all(map(counts.has, needed)) or bool(counts.totals["windows"]) != bool(counts.settings.sentence_window):
        raise damaged_manifest(folder, "its tables, totals and settings do not fit together")
    if "check" not in counts.manifest:
        _compare_totals_with_words(counts)
    return counts


def _compare_totals_with_words(counts: StoredCounts) -> None:
    """Format 1 has no check over its manifest, but the word table bears on the totals."""
    tokens, documents, windows = (counts.totals[name] or 0 for name in ("tokens", "documents", "windows"))
    summed, fits = 0, max(documents, windows) <= tokens
    for rows in filter(len, row_groups(counts.parts["words"], ["f", "d", "w"])):
        f, d, w = (column.chunk(0) for column in rows.columns)
        summed += int(numbers(f).sum())
        fits = fits and numbers(d).max() <= documents and (not windows or numbers(w).max() <= windows)
    if summed != tokens or not fits:
        raise damaged_manifest(
            counts.folder, f"its totals do not fit {counts.folder / 'words'}, which may be another's"
        )
