"""What is counted."""

from dataclasses import dataclass

from cooc.corpus.settings import ReadSettings
from cooc.counting.scopes import AllPairs, ListedPairs, ListedWords, Scope
from cooc.errors import CoocError
from cooc.limits import MAX_SENTENCE_WINDOW, MAX_SPAN
from cooc.settings.options import flag_of, option

BENCHMARK_FORM = "[NAME=]KIND:PATH"


@dataclass(frozen=True)
class CountSettings(ReadSettings):
    """Settings whose default depends on the scope are filled in on creation."""

    pairs: tuple[str, ...] = option((), "count the pairs in this list", metavar="FILE", repeatable=True)
    benchmark: tuple[str, ...] = option((), "count what this benchmark needs", metavar=BENCHMARK_FORM, repeatable=True)
    words: str | None = option(None, "count these words against all others", metavar="FILE")
    all_pairs: bool = option(False, "count every pair of words", bool)
    spans: tuple[int, ...] = option(
        None,
        "words co-occur when their distance is less than the span (default: 5,10,15,20,25,30,40,50 for "
        "listed pairs, else 10)",
        int,
        metavar="S,S",
        low=2,
        high=MAX_SPAN,
        commas=True,
        must_agree=True,
    )
    sentence_window: int = option(
        None,
        "sentences in a window; 0 turns windows and BCM off (default: 3 for listed pairs, else 0)",
        int,
        metavar="K",
        low=0,
        high=MAX_SENTENCE_WINDOW,
        must_agree=True,
    )
    max_doc_tokens: int | None = option(None, "cut documents every N tokens", int, low=1, high=2**31, must_agree=True)
    min_count: int = option(None, "with --words or --all-pairs, pair no rarer word (default: 5)", int, low=1)
    min_pair_count: int = option(None, "with --words or --all-pairs, keep no rarer pair (default: 1)", int, low=1)
    seed: int = option(0, "for the benchmarks' random distractors", int, low=0)
    partitions: int | None = option(None, "tasks that read the corpus (default: by its size)", int, low=1, high=10**6)

    def __post_init__(self) -> None:
        super().__post_init__()
        scope = self.scope
        if self.all_pairs + bool(self.words) + bool(self.pairs or self.benchmark) > 1:
            raise CoocError(
                "Choose one scope: --pairs and --benchmark, or --words, or --all-pairs. "
                "The last two take pairs and benchmarks later, in cooc score."
            )
        for cut_off in ("min_count", "min_pair_count"):
            if scope.knows_its_pairs and getattr(self, cut_off) not in (None, 1):
                raise CoocError(f"{flag_of(cut_off)} needs --words or --all-pairs: listed pairs are never cut off.")
        if self.spans == ():
            raise CoocError("--spans needs at least one span.")
        self._settle("spans", tuple(sorted(set(self.spans or scope.spans))))
        self._settle("min_count", self.min_count or scope.min_count)
        self._settle("min_pair_count", self.min_pair_count or 1)
        if self.sentence_window is None:
            self._settle("sentence_window", scope.sentence_window)

    @property
    def scope(self) -> Scope:
        return AllPairs() if self.all_pairs else ListedWords() if self.words else ListedPairs()
