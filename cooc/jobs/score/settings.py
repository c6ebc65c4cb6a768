"""What is scored."""

from dataclasses import dataclass

from cooc.counts.settings import BENCHMARK_FORM
from cooc.counts.view import ViewSettings
from cooc.errors import CoocError
from cooc.measures.catalog import (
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
class ScoreSettings(ViewSettings, ContextSettings):
    pairs: tuple[str, ...] = option((), "score the pairs in this list", metavar="FILE", repeatable=True)
    benchmark: tuple[str, ...] = option((), "score what this benchmark needs", metavar=BENCHMARK_FORM, repeatable=True)
    measures: tuple[str, ...] = option(
        None,
        "the columns to compute (default: the papers' 29, or all that `window` has)",
        metavar="M,M",
        commas=True,
        check=checked_measure,
    )
    delta: float = option(
        DEFAULT_DELTA, "δ of cpmi, spmi, cpmid and spmid: above 0, at most 1", float, metavar="δ", check=checked_delta
    )
    top_k: int | None = option(None, "keep each word's best N partners", int, low=1, high=2**31 - 1)
    by: str | None = option(None, "the measure that `top_k` ranks by", metavar="MEASURE", check=checked_measure)
    min_pair_count: int | None = option(None, "leave out pairs seen less often (default: keep all)", int, low=1)
    seed: int | None = option(None, "for the benchmarks' random distractors (default: the count's)", int, low=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.top_k is None) != (self.by is None):
            raise CoocError("`top_k` and `by` go together, as in `top_k=20` `by='log_dice'`.")
        if self.drops_rows and self.benchmark:
            flag = "`top_k`" if self.top_k else "`min_pair_count`"
            raise CoocError(f"{flag} would drop pairs that `benchmark` needs. Use one or the other.")
        named = (POSITION_MEASURES if self.window else DEFAULT_MEASURES) if self.measures is None else self.measures
        self._settle("measures", tuple(dict.fromkeys(filter(None, [*named, self.by]))))
        if not self.measures:
            raise CoocError("`measures` needs at least one measure; `measures()` lists them.")

    @property
    def drops_rows(self) -> bool:
        return bool(self.top_k or self.min_pair_count)

    @property
    def context_measures(self) -> list[str]:
        return [name for name in self.measures if name in CONTEXT_MEASURES]
