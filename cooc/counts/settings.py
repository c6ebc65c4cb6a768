"""What is counted."""

from dataclasses import dataclass

from cooc.corpus.settings import ReadSettings
from cooc.counts.scopes import AllPairs, ListedPairs, ListedWords, Scope
from cooc.errors import CoocError
from cooc.limits import MAX_POSITIONS, MAX_SENTENCE_WINDOW, MAX_SPAN, MAX_TOKEN_WINDOW
from cooc.settings.options import option

BENCHMARK_FORM = "[NAME=]KIND:PATH"
GROUP_COLUMNS = ("group_id", "tokens", "documents", "windows")  # of the table of groups, before the fields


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
    token_window: int | None = option(
        None,
        "windows of K tokens instead of sentences",
        int,
        metavar="K",
        low=2,
        high=MAX_TOKEN_WINDOW,
        must_agree=True,
    )
    document_window: bool = option(False, "each document is a window (default for baskets)", bool, must_agree=True)
    positions: int | None = option(
        None,
        "also count each distance up to K, which allows any `window` later",
        int,
        metavar="K",
        low=1,
        high=MAX_POSITIONS,
        must_agree=True,
    )
    within_sentences: bool = option(False, "positions do not cross a sentence's end", bool, must_agree=True)
    phrases: str | None = option(None, "count each phrase in this list as one token", metavar="FILE")
    group_by: tuple[str, ...] = option(
        (), "also count each combination of these fields apart", metavar="FIELD,FIELD", commas=True, must_agree=True
    )
    max_doc_tokens: int | None = option(None, "cut documents every N tokens", int, low=1, high=2**31, must_agree=True)
    min_count: int = option(None, "with `words` or `all_pairs`, pair no rarer word (default: 5)", int, low=1)
    min_pair_count: int = option(None, "with `words` or `all_pairs`, keep no rarer pair (default: 1)", int, low=1)
    seed: int = option(0, "for the benchmarks' random distractors", int, low=0)
    partitions: int | None = option(None, "tasks that read the corpus (default: by its size)", int, low=1, high=10**6)

    def __post_init__(self) -> None:
        super().__post_init__()
        scope = self.scope
        if self.all_pairs + bool(self.words) + bool(self.pairs or self.benchmark) > 1:
            raise CoocError(
                "Choose one scope: `pairs` and `benchmark`, or `words`, or `all_pairs=True`. "
                "The last two take pairs and benchmarks later, in `score()`."
            )
        for cut_off in ("min_count", "min_pair_count"):
            if scope.knows_its_pairs and getattr(self, cut_off) not in (None, 1):
                raise CoocError(f"`{cut_off}` needs `words` or `all_pairs`: listed pairs are never cut off.")
        if self.spans == ():
            raise CoocError("`spans` needs at least one span.")
        self._settle("spans", tuple(sorted(set(self.spans or scope.spans))))
        self._settle("min_count", self.min_count or scope.min_count)
        self._settle("min_pair_count", self.min_pair_count or 1)
        self._settle_windows()
        if self.within_sentences and not self.positions:
            raise CoocError("`within_sentences` applies to positions alone. Add `positions=10`.")
        if unfit := [name for name in self.group_by if not name or name in GROUP_COLUMNS]:
            raise CoocError(f"`group_by` cannot take a field called {unfit[0]!r}. Rename it in the corpus.")
        self._settle("group_by", tuple(dict.fromkeys(self.group_by)))
        if (self.path_pattern or self.metadata) and not self.group_by:
            raise CoocError("`path_pattern` and `metadata` only supply fields. Name those to count by with `group_by`.")

    @classmethod
    def for_reading(cls, settings: ReadSettings) -> "CountSettings":
        """For a job that runs the first pass only, with those of its settings that bear on it."""
        shared = {name: getattr(settings, name) for name in cls.options() if name in settings.options()}
        return cls(all_pairs=True, sentence_window=0, **shared)

    def _settle_windows(self) -> None:
        if sum(map(bool, (self.sentence_window, self.token_window, self.document_window))) > 1:
            raise CoocError("Choose one of `sentence_window`, `token_window` and `document_window`.")
        if self.sentence_window is None:
            if self.format == "baskets" and not self.token_window:
                self._settle("document_window", True)
            has_other = self.token_window or self.document_window
            self._settle("sentence_window", 0 if has_other else self.scope.sentence_window)

    @property
    def sliding_window(self) -> tuple[int, str] | None:
        """Their width, and what that is a number of."""
        widths = {"sentence": self.sentence_window, "token": self.token_window, "document": int(self.document_window)}
        return next(((width, unit) for unit, width in widths.items() if width), None)

    @property
    def needs_sentences(self) -> bool:
        return bool(self.sentence_window or self.within_sentences or self.phrases)

    @property
    def scope(self) -> Scope:
        return AllPairs() if self.all_pairs else ListedWords() if self.words else ListedPairs()
