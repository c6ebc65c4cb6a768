"""What a merge keeps of its parts."""

from dataclasses import dataclass

from cooc.counts.view import WhereSettings
from cooc.settings.options import option


@dataclass(frozen=True)
class MergeSettings(WhereSettings):
    replace: tuple[str, ...] = option(
        (), "a later part's groups take the place of earlier ones with the same value", metavar="FIELD", commas=True
    )
    min_count: int = option(1, "pair no word that the sum has less often", int, low=1)
    min_pair_count: int = option(1, "keep no pair of spans or sliding windows that the sum has less often", int, low=1)
    allow_overlap: bool = option(False, "add parts up even if they share their text", bool)
    allow_empty: bool = option(False, "write empty counts if `where` leaves no group, instead of stopping", bool)

    @property
    def cuts_off(self) -> bool:
        return self.min_count > 1 or self.min_pair_count > 1
