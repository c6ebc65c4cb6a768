"""Which lines are wanted."""

from dataclasses import dataclass

from cooc.corpus.settings import ReadSettings
from cooc.counts.view import WhereSettings
from cooc.errors import CoocError
from cooc.limits import MAX_SPAN
from cooc.settings.options import option


@dataclass(frozen=True)
class LineSettings(ReadSettings, WhereSettings):
    word: str = option("", "a word or a phrase; * and ? are wildcards", metavar="X")
    near: str | None = option(None, "only lines that also have this word", metavar="Y")
    window: tuple[int, ...] | None = option(
        None,
        "how near: tokens to the left and right (default: 5, or the whole basket)",
        int,
        metavar="L,R",
        low=0,
        high=MAX_SPAN,
        commas=True,
    )
    n: int = option(20, "how many", int, low=1)
    width: int = option(45, "characters on each side", int, low=1, high=10_000)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window is None:
            return
        if not self.near or len(self.window) > 2 or not any(self.window):
            raise CoocError(
                "`window` takes one or two numbers and goes with `near`, as in `near='tea'` `window=(3, 0)`."
            )
