"""Every setting of the jobs."""

import codecs
from dataclasses import dataclass

from cooc.errors import CoocError, suggest
from cooc.limits import MAX_SENTENCE_WINDOW, MAX_SPAN
from cooc.measures.catalog import CONTEXT_MEASURES, MEASURES
from cooc.options import Settings, flag_of, option
from cooc.text.terms import Spelling

FORMATS = ("text", "jsonl", "parquet", "csv", "tsv", "wikiextractor", "mediawiki", "vrt", "conllu")
LISTED_SPANS = (5, 10, 15, 20, 25, 30, 40, 50)
DEFAULT_DELTA = 0.9
_BENCHMARK = "[NAME=]KIND:PATH"


@dataclass(frozen=True)
class ReadSettings(Settings):
    """How files become documents, sentences and words."""

    format: str | None = option(None, "read every file as this, whatever it looks like", choices=FORMATS)
    text_column: str | None = option(None, "the column or key that holds the text", metavar="NAME")
    encoding: str | None = option(None, "of files without a byte order mark (default: UTF-8)", metavar="NAME")
    document: str = option("line", "what a document is in plain text", choices=("line", "paragraph", "file"))
    lemma: bool = option(False, "count lemmas in vertical and CoNLL-U files", bool)
    lemma_column: int | None = option(None, "the lemma's column in vertical files (default: detected)", int, low=1)
    skip_bad_records: bool = option(False, "tally malformed records instead of stopping", bool)
    tokenizer: str = option("unicode", "whitespace suits tokenized text", choices=("unicode", "whitespace"))
    keep_case: bool = option(False, "do not lower the words", bool)
    sentences: str = option("auto", "line ends a sentence at line breaks alone", choices=("auto", "line"))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.lemma_column:
            self._settle("lemma", True)
        if self.encoding is not None:
            try:
                b"\xff a".decode(self.encoding, "replace")
                self._settle("encoding", codecs.lookup(self.encoding).name)
            except (LookupError, UnicodeError):
                raise CoocError(f"--encoding {self.encoding} is unknown. Try a name such as cp1252.") from None

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.tokenizer == "whitespace", self.keep_case)


@dataclass(frozen=True)
class CountSettings(ReadSettings):
    """What is counted. Settings whose default depends on the scope are filled in on creation."""

    pairs: tuple[str, ...] = option((), "count the pairs in this list", metavar="FILE", repeatable=True)
    benchmark: tuple[str, ...] = option((), "count what this benchmark needs", metavar=_BENCHMARK, repeatable=True)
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
    )
    sentence_window: int = option(
        None,
        "sentences in a window; 0 turns windows and BCM off (default: 3 for listed pairs, else 0)",
        int,
        metavar="K",
        low=0,
        high=MAX_SENTENCE_WINDOW,
    )
    max_doc_tokens: int | None = option(None, "cut documents every N tokens", int, low=1, high=2**31)
    min_count: int = option(None, "with --words or --all-pairs, pair no rarer word (default: 5)", int, low=1)
    min_pair_count: int = option(None, "with --words or --all-pairs, keep no rarer pair (default: 1)", int, low=1)
    seed: int = option(0, "for the benchmarks' random distractors", int, low=0)
    partitions: int | None = option(None, "tasks that read the corpus (default: by its size)", int, low=1, high=10**6)

    def __post_init__(self) -> None:
        super().__post_init__()
        is_listed = self.scope == "listed"
        if self.all_pairs + bool(self.words) + bool(self.pairs or self.benchmark) > 1:
            raise CoocError(
                "Choose one scope: --pairs and --benchmark, or --words, or --all-pairs. "
                "The wider scopes take pairs and benchmarks later, in cooc score."
            )
        for cut_off in ("min_count", "min_pair_count"):
            if is_listed and getattr(self, cut_off) not in (None, 1):
                raise CoocError(f"{flag_of(cut_off)} needs --words or --all-pairs: listed pairs are never cut off.")
        if self.spans == ():
            raise CoocError("--spans needs at least one span.")
        self._settle("spans", tuple(sorted(set(self.spans or (LISTED_SPANS if is_listed else [10])))))
        self._settle("min_count", self.min_count or (1 if is_listed else 5))
        self._settle("min_pair_count", self.min_pair_count or 1)
        if self.sentence_window is None:
            self._settle("sentence_window", 3 if is_listed else 0)

    @property
    def scope(self) -> str:
        return "all_pairs" if self.all_pairs else "words" if self.words else "listed"


@dataclass(frozen=True)
class ContextSettings(Settings):
    """The vectors behind context similarity."""

    dimensions: int = option(500, "of the SVD embeddings", int, low=1, high=5000)
    context_words: int = option(50_000, "the most frequent words that serve as contexts", int, low=2)


@dataclass(frozen=True)
class ScoreSettings(ContextSettings):
    pairs: tuple[str, ...] = option((), "score the pairs in this list", metavar="FILE", repeatable=True)
    benchmark: tuple[str, ...] = option((), "score what this benchmark needs", metavar=_BENCHMARK, repeatable=True)
    measures: tuple[str, ...] = option(
        tuple(MEASURES), "the columns to compute (default: all but context similarity)", metavar="M,M", commas=True
    )
    delta: float = option(DEFAULT_DELTA, "δ of cpmi, spmi, cpmid and spmid: above 0, at most 1", float, metavar="δ")
    top_k: int | None = option(None, "keep each word's best N partners", int, low=1, high=2**31 - 1)
    by: str | None = option(None, "the measure that --top-k ranks by", metavar="MEASURE")
    seed: int | None = option(None, "for the benchmarks' random distractors (default: the count's)", int, low=0)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_delta(self.delta)
        if (self.top_k is None) != (self.by is None):
            raise CoocError("--top-k and --by go together, as in --top-k 20 --by log_dice.")
        if self.top_k and self.benchmark:
            raise CoocError("--top-k would drop pairs that --benchmark needs. Use one or the other.")
        names = tuple(dict.fromkeys([*self.measures, *([self.by] if self.by else [])]))
        if not names:
            raise CoocError("--measures needs at least one measure; cooc measures lists them.")
        for name in names:
            check_measure(name, [*MEASURES, *CONTEXT_MEASURES])
        self._settle("measures", names)


@dataclass(frozen=True)
class EvaluateSettings(Settings):
    seed: int = option(0, "for the folds and the bootstrap", int, low=0)
    resamples: int = option(1000, "in the bootstrap", int, low=10, high=20_000)
    semantic_threshold: float = option(0.2, "least word similarity in a semantic vector", float, low=0, high=1)
    order_threshold: float = option(0.4, "least word similarity in an order vector", float, low=0, high=1)
    semantic_weight: float = option(0.85, "share of meaning, against order, in a sentence score", float, low=0, high=1)


def check_delta(delta: float) -> None:
    if not 0 < delta <= 1:
        raise CoocError(f"--delta must be above 0 and at most 1, not {delta}.")


def check_measure(name: str, known: list[str]) -> None:
    if name not in known:
        raise CoocError(f"Unknown measure {name!r}. {suggest(name, known)} cooc measures lists them all.")
