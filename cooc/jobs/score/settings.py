"""What is scored, and the defaults that depend on the counts."""

from dataclasses import dataclass, replace

from cooc.counts.choice import DEFAULT_MIN_PAIR_COUNT, choose_view, named_view
from cooc.counts.settings import BENCHMARK_FORM
from cooc.counts.stored import StoredCounts
from cooc.counts.view import PerSettings, ViewSettings
from cooc.errors import CoocError
from cooc.measures.catalog import (
    BASKET_MEASURES,
    CONTEXT_MEASURES,
    DEFAULT_DELTA,
    DEFAULT_MEASURES,
    POSITION_MEASURES,
    checked_delta,
    checked_measure,
)
from cooc.settings.options import option
from cooc.vectors.settings import ContextSettings


@dataclass(frozen=True)
class ScoreSettings(PerSettings, ViewSettings, ContextSettings):
    pairs: tuple[str, ...] = option((), "score the pairs in this list", metavar="FILE", repeatable=True)
    benchmark: tuple[str, ...] = option((), "score what this benchmark needs", metavar=BENCHMARK_FORM, repeatable=True)
    measures: tuple[str, ...] = option(
        None,
        "the columns to compute (default: the papers' 28, or all that a window has)",
        metavar="M,M",
        commas=True,
        check=checked_measure,
    )
    delta: float = option(
        DEFAULT_DELTA, "δ of cpmi, spmi, cpmid and spmid: above 0, at most 1", float, metavar="δ", check=checked_delta
    )
    top_k: int | None = option(None, "keep each word's best N partners", int, low=1, high=2**31 - 1)
    by: str | None = option(None, "the measure that `top_k` ranks by", metavar="MEASURE", check=checked_measure)
    min_pair_count: int | None = option(
        None, "leave out pairs seen less often (default: 3 with `top_k`, else keep all)", int, low=1
    )
    both_orders: bool = option(False, "each pair under either word, so that a query on x finds all its partners", bool)
    seed: int | None = option(None, "for the benchmarks' random distractors (default: the count's)", int, low=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.top_k is None) != (self.by is None):
            raise CoocError("`top_k` and `by` go together, as in `top_k=20` `by='log_dice'`.")
        if self.drops_rows and self.benchmark:
            name = "top_k" if self.top_k else "min_pair_count"
            raise CoocError(f"`{name}` would drop pairs that `benchmark` needs. Use one or the other.")
        if self.per and (self.benchmark or self.context_measures):
            name = "`benchmark`" if self.benchmark else self.context_measures[0]
            raise CoocError(f"{name} takes one part of the corpus at a time. Drop `per`, and choose it with `where`.")
        if self.measures == () and not self.by:
            raise CoocError("`measures` needs at least one measure; `list_measures()` lists them.")

    @property
    def drops_rows(self) -> bool:
        return bool(self.top_k or self.min_pair_count)

    @property
    def context_measures(self) -> list[str]:
        return [name for name in self.measures or () if name in CONTEXT_MEASURES]


def settled(counts: StoredCounts, settings: ScoreSettings) -> tuple[StoredCounts, ScoreSettings]:
    """Returns the view to score, and the settings with their defaults filled in.

    A ranking comes from the same counts as `top` does. Any other table has the papers' columns, at every span.
    """
    view = named_view(counts, settings)
    if settings.by:
        # A further column that only spans can give decides the matter too, but the ranking must suit them.
        needs_spans = any(name not in POSITION_MEASURES for name in settings.measures or ())
        ranked = choose_view(counts, settings, [settings.by], prefers_spans=needs_spans)
        if ranked.window:
            view = ranked
        settings = replace(settings, min_pair_count=settings.min_pair_count or DEFAULT_MIN_PAIR_COUNT)
    if view.window:
        settings = replace(settings, window=(view.window.left, view.window.right))
    measures = list(_default_measures(view) if settings.measures is None else settings.measures)
    if settings.by:
        measures.append(settings.by)
    for name in measures:
        view.require_defined(name)
    return view.apart(settings.per, settings.bin), replace(settings, measures=tuple(dict.fromkeys(measures)))


def _default_measures(view: StoredCounts) -> tuple[str, ...]:
    if view.window:
        return POSITION_MEASURES
    return BASKET_MEASURES if view.settings.has_baskets else DEFAULT_MEASURES
