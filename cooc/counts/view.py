"""The settings with which any reader of counts chooses groups, and a collocation window or a span."""

from dataclasses import dataclass

from cooc.counts.conditions import field_of
from cooc.errors import CoocError
from cooc.limits import MAX_POSITIONS
from cooc.measures.window import WEIGHTS
from cooc.settings.options import Settings, option


@dataclass(frozen=True)
class WhereSettings(Settings):
    where: tuple[str, ...] = option(
        (),
        "only these groups; also A,B or LOW..HIGH, or != for all others; repeat it to narrow down",
        metavar="FIELD=VALUE",
        repeatable=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for condition in self.where:
            field_of(condition)


@dataclass(frozen=True)
class ViewSettings(WhereSettings):
    window: tuple[int, ...] | None = option(
        None,
        "every co-occurrence within L tokens to the left and R to the right; 5 is 5,5 (default for rankings: 5)",
        int,
        metavar="L,R",
        low=0,
        high=MAX_POSITIONS,
        commas=True,
        is_pair=True,
    )
    weight: str | None = option(None, "of distance d in `window`: 1, 1/d, or falling evenly", choices=WEIGHTS)
    span: int | None = option(None, "use the counts of this span instead, as Damani & Ghonge do", int, metavar="S")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window is not None and (len(self.window) > 2 or not any(self.window)):
            raise CoocError("`window` takes one or two numbers, not both 0, as in `window=5` or `window=(3, 0)`.")
        if self.span is not None and (self.window or self.weight):
            raise CoocError("`span` is one way of counting, and `window` with `weight` is another. Give one of them.")


@dataclass(frozen=True)
class PerSettings(Settings):
    per: tuple[str, ...] = option((), "apart for each value of these fields", metavar="FIELD,FIELD", commas=True)
    bin: float | None = option(None, "join numbers or years in steps of N", float, metavar="N", low=0.000001)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bin and not self.per:
            raise CoocError("`bin` goes with `per`, as in `per='year'` and `bin=10`.")
        self._settle("per", tuple(dict.fromkeys(self.per)))


@dataclass(frozen=True)
class ComparisonSettings(ViewSettings):
    against: tuple[str, ...] = option(
        (),
        "the groups to compare with; it keeps what `where` says of other fields (default: all other groups)",
        metavar="FIELD=VALUE",
        repeatable=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for condition in self.against:
            field_of(condition)
