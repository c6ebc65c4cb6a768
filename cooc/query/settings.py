"""What the look-ups can be asked."""

from dataclasses import dataclass
from functools import partial

from cooc.counts.view import ViewSettings, WhereSettings
from cooc.errors import CoocError
from cooc.measures.catalog import CONTEXT_MEASURES, DEFAULT_DELTA, MEASURES, checked_delta, checked_measure
from cooc.settings.options import Settings, option
from cooc.vectors.settings import ContextSettings

KEYNESS = ("lrc", "llr_signed", "log_ratio", "simple_maths")
_of_a_pair = partial(checked_measure, known=MEASURES)


@dataclass(frozen=True)
class _Span(Settings):
    span: int | None = option(None, "which one (default: the counted span nearest to 10)", int, metavar="S")


@dataclass(frozen=True)
class _Limit(Settings):
    n: int = option(20, "how many", int, low=1)


@dataclass(frozen=True)
class _Hiding(Settings):
    tag: tuple[str, ...] = option(
        (), "only words with one of these tags; NN* has a wildcard", metavar="TAG,TAG", commas=True
    )
    stop_words: str | None = option(None, "hide the words in this list", metavar="FILE")


@dataclass(frozen=True)
class _Scoring(ViewSettings, _Span):
    delta: float = option(DEFAULT_DELTA, "δ of cpmi, spmi, cpmid and spmid", float, metavar="δ", check=checked_delta)


@dataclass(frozen=True)
class PairSettings(_Scoring):
    measures: tuple[str, ...] = option(
        (), "those to show (default: as `score()`)", metavar="M,M", commas=True, check=_of_a_pair
    )


@dataclass(frozen=True)
class MeasureSettings(_Scoring):
    measure: str | None = option(None, "(default: log_dice, or lift for baskets)", metavar="MEASURE", check=_of_a_pair)


@dataclass(frozen=True)
class TopSettings(_Hiding, _Limit, MeasureSettings):
    min_pair_count: int | None = option(
        None,
        "leave out pairs with a lower count, after any `weight` (default: 3, or 1 if that leaves none)",
        int,
        low=1,
        alias="min_count",
    )


@dataclass(frozen=True)
class PerSettings(Settings):
    per: str | None = option(None, "apart for each value of this field", metavar="FIELD")
    bin: float | None = option(None, "join numbers or years in steps of N", float, metavar="N", low=0.000001)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bin and not self.per:
            raise CoocError("`bin` goes with `per`, as in `per='year'` `bin=10`.")


@dataclass(frozen=True)
class KeywordSettings(_Hiding, _Limit, ViewSettings, _Span):
    against: tuple[str, ...] = option(
        (), "the groups to compare with (default: all others)", metavar="FIELD=VALUE", repeatable=True
    )
    near: str | None = option(None, "compare the collocates of this word", metavar="WORD")
    measure: str = option(KEYNESS[0], "what to rank by", choices=KEYNESS)
    reverse: bool = option(False, "those that are typical of the other part first", bool)

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.window or self.span) and not self.near:
            raise CoocError("`window` and `span` say what is near a word. Name that with `near`.")


@dataclass(frozen=True)
class SimilarSettings(ContextSettings, _Limit, WhereSettings, _Span):
    measure: str | None = option(
        None,
        "ppmi_cosine (the default), svd_cosine, embedding_cosine or relatedness",
        metavar="MEASURE",
        check=partial(checked_measure, known=CONTEXT_MEASURES),
    )
