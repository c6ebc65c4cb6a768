"""What is compared."""

from dataclasses import dataclass

from cooc.counts.view import ComparisonSettings
from cooc.errors import CoocError
from cooc.settings.options import option


@dataclass(frozen=True)
class CompareSettings(ComparisonSettings):
    min_pair_count: int = option(1, "leave out pairs that the two parts together have less often", int, low=1)
    both_orders: bool = option(False, "each pair under either word, as it is anyway in a `window`", bool)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.where:
            raise CoocError("Say which part to compare with `where`, as in `where='dt=2026-12-21..'`.")
