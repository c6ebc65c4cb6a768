"""A stored count, as the later jobs see it."""

from dataclasses import dataclass
from functools import cached_property

from cooc.errors import CoocError
from cooc.measures.catalog import CONTEXT_MEASURES, MAXIMA, MEASURES, uses_windows
from cooc.settings import CountSettings, ScoreSettings
from cooc.store.location import Location
from cooc.store.manifest import Manifest


@dataclass(frozen=True)
class StoredCounts:
    folder: Location
    manifest: Manifest

    @cached_property
    def settings(self) -> CountSettings:
        known = CountSettings.options()
        return CountSettings.of({name: value for name, value in self.manifest["settings"].items() if name in known})

    @property
    def totals(self) -> dict[str, int]:
        """tokens, documents and windows; the last is None where windows were off."""
        return self.manifest["totals"]

    def has(self, table: str) -> bool:
        return table in self.manifest["contents"]

    def choose_span(self, span: int | None) -> int:
        """The span asked for, or else the counted one nearest to 10."""
        spans = self.settings.spans
        if span is None:
            return min(spans, key=lambda counted: abs(counted - 10))
        if span not in spans:
            raise CoocError(f"{self.folder} has no span {span}. Choose --span from {', '.join(map(str, spans))}.")
        return span

    def require_all_pairs(self, purpose: str) -> None:
        if self.settings.scope != "all_pairs":
            raise CoocError(f"{purpose} needs every pair, and {self.folder} has only some. Count with --all-pairs.")

    def require_inputs_of(self, measure: str) -> None:
        if uses_windows(measure) and not self.settings.sentence_window:
            raise CoocError(f"{measure} needs windows, which {self.folder} lacks. Count with --sentence-window 3.")
        if MEASURES[measure].inputs == MAXIMA and not self.has("window_maxima"):
            raise CoocError(
                f"{measure} needs BCM's maxima, which merging had to leave out of {self.folder}. Count anew."
            )

    def require_scorable(self, settings: ScoreSettings, has_pairs: bool) -> None:
        if context := [name for name in settings.measures if name in CONTEXT_MEASURES]:
            self.require_all_pairs(context[0])
            if not has_pairs or settings.by in CONTEXT_MEASURES:
                raise CoocError(f"{context[0]} scores given pairs: pass --pairs or --benchmark, or see cooc similar.")
        if settings.by:
            self.require_inputs_of(settings.by)
