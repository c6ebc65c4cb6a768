"""What is counted."""

from dataclasses import dataclass, replace

from cooc.counts.conditions import field_of
from cooc.counts.scopes import AllPairs, ListedPairs, ListedWords, Scope
from cooc.counts.text_settings import TextSettings
from cooc.errors import CoocError
from cooc.limits import MAX_POSITIONS, MAX_SENTENCE_WINDOW, MAX_SPAN, MAX_TOKEN_WINDOW
from cooc.settings.options import option

BENCHMARK_FORM = "[NAME=]KIND:PATH"
GROUP_COLUMNS = ("group_id", "tokens", "documents", "windows")  # of the table of groups, before the fields


@dataclass(frozen=True)
class CountSettings(TextSettings):
    """A setting whose default depends on the others is None until `with_defaults` fills it in.

    After that, None in `positions` means that there are none, as it does in every stored manifest.
    """

    pairs: tuple[str, ...] = option((), "count the pairs in this list", metavar="FILE", repeatable=True)
    benchmark: tuple[str, ...] = option((), "count what this benchmark needs", metavar=BENCHMARK_FORM, repeatable=True)
    words: str | None = option(None, "count these words against all others", metavar="FILE")
    all_pairs: bool = option(False, "count every pair of words", bool)
    spans: tuple[int, ...] = option(
        None,
        "count co-occurrences fewer than S tokens apart that do not overlap, as Damani & Ghonge do; for the usual "
        "±N see `positions` (default: 5,10,15,20,25,30,40,50 for listed pairs, else 10)",
        int,
        metavar="S,S",
        low=2,
        high=MAX_SPAN,
        commas=True,
        must_agree=True,
    )
    sentence_window: int = option(
        None,
        "sentences in a sliding window, which measures such as bcm need; 0 turns that off "
        "(default: 3 for listed pairs, else 0)",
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
        "count each distance up to K, which allows any `window` later; 0 turns that off "
        "(default: 10, or 0 with `spans` or listed pairs)",
        int,
        metavar="K",
        low=0,
        high=MAX_POSITIONS,
        must_agree=True,
    )
    within_sentences: bool = option(False, "positions do not cross a sentence's end", bool, must_agree=True)
    phrases: str | None = option(None, "count each phrase in this list as one token", metavar="FILE")
    group_by: tuple[str, ...] = option(
        (), "also count each combination of these fields apart", metavar="FIELD,FIELD", commas=True, must_agree=True
    )
    max_doc_tokens: int | None = option(
        None, "for spans and document counts, cut documents every N tokens", int, low=1, high=2**31, must_agree=True
    )
    min_count: int = option(None, "with `words` or `all_pairs`, pair no rarer word (default: 5)", int, low=1)
    min_pair_count: int = option(
        None, "with `words` or `all_pairs`, keep no rarer pair of spans or sliding windows (default: 1)", int, low=1
    )
    keep_text: bool = option(
        False, "store the text too, for lines and queries; whoever gets the counts can read it", bool, must_agree=True
    )
    seed: int = option(0, "for the benchmarks' random distractors", int, low=0)
    allow_empty: bool = option(False, "write empty counts if there is no text, instead of stopping", bool)

    def __post_init__(self) -> None:
        super().__post_init__()
        scopes = [self.pairs or self.benchmark, self.words, self.all_pairs]
        if sum(map(bool, scopes)) > 1:
            raise CoocError(
                "Choose one scope: `pairs` and `benchmark`, or `words`, or `all_pairs`. "
                "The last two take pairs and benchmarks later, in `score()`."
            )
        for cut_off in ("min_count", "min_pair_count"):
            if self.scope.knows_its_pairs and getattr(self, cut_off) not in (None, 1):
                raise CoocError(f"`{cut_off}` needs `words` or `all_pairs`: listed pairs are never cut off.")
        if sum(map(bool, (self.sentence_window, self.token_window, self.document_window))) > 1:
            raise CoocError("Choose one of `sentence_window`, `token_window` and `document_window`.")
        for name in self.group_by:
            if not name or name in GROUP_COLUMNS:
                raise CoocError(f"`group_by` cannot take a field called {name!r}. Rename it in the corpus.")
        if (self.path_pattern or self.metadata) and not self.fields:
            raise CoocError("`path_pattern` and `metadata` only supply fields. Name some with `group_by` or `where`.")
        self._settle("group_by", tuple(dict.fromkeys(self.group_by)))
        if self.spans:
            self._settle("spans", tuple(sorted(set(self.spans))))
        if self.positions == 0 and self.spans is not None:  # a manifest spells "no positions" as null
            self._settle("positions", None)

    @classmethod
    def for_reading(cls, settings: TextSettings) -> "CountSettings":
        """Returns the settings for a job that runs only the first pass, from those of its own that bear on that."""
        shared = {name: getattr(settings, name) for name in cls.options() if name in settings.options()}
        return cls(all_pairs=True, sentence_window=0, **shared)

    def with_defaults(self) -> "CountSettings":
        """Fills in what the user left open. The tokenizer must have been settled, since it tells baskets from text."""
        scope = self.scope
        settings = replace(self, min_count=self.min_count or scope.min_count, min_pair_count=self.min_pair_count or 1)
        if self.format == "baskets" or self.has_baskets:
            for name in ("spans", "positions", "within_sentences", "sentence_window", "token_window", "max_doc_tokens"):
                if getattr(self, name):
                    raise meaningless_for_baskets(name)
            return replace(settings, spans=(), positions=0, sentence_window=0, document_window=True)

        if self.spans == ():
            raise CoocError("`spans` needs at least one span.")
        positions, sentence_window = self.positions, self.sentence_window
        if positions is None and self.spans is None:
            positions = scope.positions
        if sentence_window is None:
            sentence_window = 0 if self.token_window or self.document_window else scope.sentence_window
        if self.within_sentences and not positions:
            raise CoocError("`within_sentences` applies to positions alone. Add `positions=10`.")
        spans = self.spans or scope.spans
        return replace(settings, spans=spans, positions=positions, sentence_window=sentence_window)

    @property
    def fields(self) -> tuple[str, ...]:
        """The fields that have to be read: those to group by, and those of the conditions."""
        return tuple(dict.fromkeys([*self.group_by, *map(field_of, self.where)]))

    @property
    def has_baskets(self) -> bool:
        """Whether the documents are sets of ready-made items, each counted as a whole."""
        return self.document_window and (self.format == "baskets" or self.tokenizer == "items")

    @property
    def sliding_window(self) -> tuple[int, str] | None:
        """The width of the windows that w counts, and whether that is in sentences, tokens or documents."""
        if self.sentence_window:
            return self.sentence_window, "sentence"
        if self.token_window:
            return self.token_window, "token"
        return (1, "document") if self.document_window else None

    @property
    def shows_text(self) -> bool:
        return self.keep_text

    @property
    def needs_sentences(self) -> bool:
        return bool(self.sentence_window or self.within_sentences or self.phrases or self.keep_text)

    @property
    def scope(self) -> Scope:
        if self.all_pairs:
            return AllPairs()
        return ListedWords() if self.words else ListedPairs()


def meaningless_for_baskets(setting: str) -> CoocError:
    return CoocError(f"A basket's items have no order, so baskets are counted whole. Drop `{setting}`.")
