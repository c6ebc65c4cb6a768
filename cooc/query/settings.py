"""What each question can be asked."""

from dataclasses import dataclass
from functools import partial

from cooc.counts.view import ComparisonSettings, PerSettings, ViewSettings, WhereSettings
from cooc.errors import CoocError
from cooc.measures.catalog import CONTEXT_MEASURES, DEFAULT_DELTA, LRC, MEASURES, checked_delta, checked_measure
from cooc.settings.options import Settings, option
from cooc.vectors.settings import ContextSettings

KEYNESS = ("lrc", "llr_signed", "log_ratio", "simple_maths")
_checked_pair_measure = partial(checked_measure, known=(*MEASURES, LRC))


@dataclass(frozen=True)
class _Limit(Settings):
    n: int = option(20, "how many", int, low=1)


@dataclass(frozen=True)
class HidingSettings(Settings):
    tag: tuple[str, ...] = option(
        (), "only words with one of these tags; NN* has a wildcard", metavar="TAG,TAG", commas=True
    )
    stop_words: str | None = option(
        None, "hide the words in this list, or the function words of a language such as en", metavar="FILE"
    )


@dataclass(frozen=True)
class _Scoring(ViewSettings):
    delta: float = option(DEFAULT_DELTA, "δ of cpmi, spmi, cpmid and spmid", float, metavar="δ", check=checked_delta)


@dataclass(frozen=True)
class MeasureSettings(_Scoring):
    measure: str | None = option(
        None, "(default: log_dice, or lift for baskets)", metavar="MEASURE", check=_checked_pair_measure
    )

    @property
    def named_measures(self) -> list[str]:
        return [self.measure] if self.measure else []


@dataclass(frozen=True)
class RankingSettings(HidingSettings, _Limit, MeasureSettings):
    min_pair_count: int | None = option(
        None,
        "leave out pairs with a lower count, after any `weight` (default: 3, or 1 if that leaves none)",
        int,
        low=1,
        alias="min_count",
    )


@dataclass(frozen=True)
class _QuerySettings(Settings):
    query: str | None = option(
        None, """on kept text, the hits of words in a row or of CQL such as '"freedom" "of" []'""", metavar="Q"
    )


@dataclass(frozen=True)
class TopSettings(_QuerySettings, PerSettings, RankingSettings):
    pass


@dataclass(frozen=True)
class FrequencySettings(_QuerySettings, HidingSettings, WhereSettings):
    n: int | None = option(None, "how many (default: 20, or all the words that are named)", int, low=1)
    all: bool = option(False, "every row", bool)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.all and self.n:
            raise CoocError("`all` gives every row. Drop it, or drop `n`.")
        if self.query and (self.tag or self.stop_words):
            raise CoocError(
                """`tag` and `stop_words` hide single words. A `query` can say [tag="NOUN"] or [word!="the"]."""
            )


@dataclass(frozen=True)
class TrendSettings(PerSettings, MeasureSettings):
    pass


@dataclass(frozen=True)
class PairSettings(_Scoring):
    measures: tuple[str, ...] = option(
        (), "those to show (default: all that suit the counts)", metavar="M,M", commas=True, check=_checked_pair_measure
    )
    by_distance: bool = option(False, "how often Y stands at each distance from X instead", bool)

    def __post_init__(self) -> None:
        super().__post_init__()
        for name in ("measures", "span", "weight"):
            if self.by_distance and getattr(self, name):
                raise CoocError(f"`by_distance` gives plain counts of positions. Drop `{name}`.")


@dataclass(frozen=True)
class KeywordSettings(HidingSettings, _Limit, ComparisonSettings):
    near: str | None = option(None, "compare the collocates of this word", metavar="WORD")
    measure: str = option(KEYNESS[0], "what to rank by", choices=KEYNESS)
    reverse: bool = option(False, "those that are typical of the other part", bool)
    all_words: bool = option(False, "also list words whose difference could be chance, or goes the other way", bool)
    reference_tokens: int | None = option(
        None, "the size of the corpus behind a frequency list that lacks its rarer words", int, low=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.window or self.weight or self.span) and not self.near:
            raise CoocError("`window`, `weight` and `span` say what is near a word. Name that with `near`.")


@dataclass(frozen=True)
class SimilarSettings(ContextSettings, _Limit, WhereSettings):
    span: int | None = option(None, "of ppmi_cosine and svd_cosine (default: the nearest to 10)", int, metavar="S")
    measure: str | None = option(
        None,
        "embedding_cosine, relatedness, svd_cosine or ppmi_cosine (default: the first that the counts allow)",
        metavar="MEASURE",
        check=partial(checked_measure, known=CONTEXT_MEASURES),
    )
