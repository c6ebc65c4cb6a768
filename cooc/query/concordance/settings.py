"""Which lines are wanted."""

import sys
from dataclasses import dataclass

from cooc.corpus.settings import ReadSettings
from cooc.counts.view import WhereSettings
from cooc.errors import CoocError
from cooc.limits import MAX_SPAN
from cooc.settings.options import option

WIDEST = 10_000
BY_WORDS = ("left", "right", "node")  # what `sort` takes besides a field
_DEFAULT_LINES = 20


@dataclass(frozen=True)
class ConcordanceSettings(WhereSettings):
    word: str | None = option(None, "a word or a phrase; * and ? are wildcards", metavar="X")
    query: str | None = option(None, """words in a row, or CQL such as '"freedom" "of" []'""", metavar="Q")
    match: str | None = option(None, "only the hits of `query` that its frequencies list as this", metavar="TEXT")
    near: str | None = option(None, "only lines that also have this word", metavar="Y")
    window: tuple[int, ...] | None = option(
        None,
        "how near: tokens to the left and right (default: as the counts' look-ups, or 5, or the whole basket)",
        int,
        metavar="L,R",
        low=0,
        high=MAX_SPAN,
        commas=True,
        is_pair=True,
    )
    span: int | None = option(None, "or: the lines that this span counts", int, metavar="S", low=2, high=MAX_SPAN)
    distance: int | None = option(
        None, "or: just so many tokens after, or if negative before", int, metavar="D", low=-MAX_SPAN, high=MAX_SPAN
    )
    sample: int | None = option(None, "so many lines, drawn at random from all", int, low=1)
    seed: int = option(0, "of the sample", int, low=0)
    sort: str | None = option(
        None, "by the words on one side, by the hit, or by a field", metavar="left|right|node|FIELD"
    )
    n: int | None = option(None, "how many (default: 20, or the whole sample)", int, low=1)
    skip: int = option(0, "leave out so many lines first, for the next page", int, low=0)
    all: bool = option(False, "every line", bool)
    context: str = option("width", "what surrounds a hit", choices=("width", "sentence"))
    width: int = option(45, "characters on each side", int, low=1, high=WIDEST)

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.word is None) == (self.query is None):
            raise CoocError("Say what to look for, with either `word` or `query`.")
        if self.window is not None and (not self.near or len(self.window) > 2 or not any(self.window)):
            raise CoocError(
                "`window` takes one or two numbers and goes with `near`, as in `near='tea'` `window=(3, 0)`."
            )
        if self.span and (self.window or not self.near):
            raise CoocError("`span` goes with `near`, in the place of `window`.")
        if self.distance is not None and (self.window or self.span or not (self.near and self.distance)):
            raise CoocError("`distance` goes with `near`, in the place of `window` or `span`, and is not 0.")
        if self.match and self.query is None:
            raise CoocError("`match` chooses among the hits of a `query`. Give that in the place of `word`.")
        if self.all and (self.n or self.sample):
            raise CoocError("`all` gives every line. Drop it, or drop `n` and `sample`.")
        if self.seed and not self.sample:
            raise CoocError("`seed` is for a sample. Say how large with `sample`.")
        if self.context == "sentence" and self.width != ConcordanceSettings.width:
            raise CoocError("`context='sentence'` shows whole sentences. Drop it, or drop `width`.")

    @property
    def field_to_sort_by(self) -> str | None:
        return None if self.sort in BY_WORDS else self.sort

    @property
    def page(self) -> slice:
        """The lines to show, among all or among the sample."""
        if self.all or (self.sample and not self.n):
            return slice(self.skip, sys.maxsize)
        return slice(self.skip, self.skip + (self.n or _DEFAULT_LINES))

    @property
    def lines_needed(self) -> int:
        """How many lines have to be found before the page can be cut from them."""
        return self.sample or self.page.stop


@dataclass(frozen=True)
class LineSettings(ConcordanceSettings, ReadSettings):
    """Counts know how their text was read. For a corpus, that has to be said."""

    phrases: str | None = option(None, "join each phrase in this list into one token, as a count does", metavar="FILE")
    within_sentences: bool = option(False, "no window and no hit crosses a sentence's end", bool)

    @property
    def fields_to_sort_by(self) -> tuple[str, ...]:
        return (self.field_to_sort_by,) if self.field_to_sort_by else ()

    @property
    def shows_text(self) -> bool:
        return True
