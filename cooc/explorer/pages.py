"""The explorer's pages. Each method named in `panels` asks one question, with the settings in the address."""

import re
import shlex
from dataclasses import replace
from functools import cached_property
from typing import Any

from cooc.corpus.settings import ReadSettings
from cooc.counts.choice import default_window
from cooc.errors import CoocError
from cooc.explorer.controls import Query, given, settings_in
from cooc.explorer.panels import Panel, command_line
from cooc.explorer.site import Site
from cooc.limits import MAX_SPAN
from cooc.measures.catalog import POSITION_MEASURES
from cooc.query.answer import Answer
from cooc.query.concordance.settings import LineSettings
from cooc.query.keywords import keywords
from cooc.query.lines import lines
from cooc.query.network import network
from cooc.query.pair import pair
from cooc.query.settings import (
    KeywordSettings,
    PairSettings,
    RankingSettings,
    SimilarSettings,
    TopSettings,
    TrendSettings,
)
from cooc.query.similar import has_kept_vectors, similar
from cooc.query.top import top
from cooc.query.trend import trend

_NETWORK_WORDS, _SIMILAR_WORDS, _COMMONEST = 12, 15, 60
_TOKENS_FOR_QUICK_VECTORS = 300_000
_LINE_WIDTH = 55


class Page:
    """The front page."""

    template = "front"
    panels: tuple[str, ...] = ("commonest",)

    def __init__(self, site: Site, query: Query) -> None:
        self.site, self.query = site, query

    def check(self) -> None:
        """Refuses what would spoil every panel."""

    def commonest(self) -> Panel:
        columns = ["word", "f", "d"]
        rows = self.site.commonest.select(columns)[:_COMMONEST].to_pylist()
        sql = f"SELECT word, f, d FROM '{self.site.path}/words/*.parquet' ORDER BY f DESC, word LIMIT {_COMMONEST}"
        is_plain_path = re.fullmatch(r"[\w ./:-]+", self.site.path)
        command = f'duckdb -c "{sql}"' if is_plain_path else shlex.join(["duckdb", "-c", sql])
        return Panel(Answer(columns, rows, f"The first {len(rows)} by their occurrences."), command)


class _WordsPage(Page):
    """A page about one word, or two."""

    @property
    def entries(self) -> list[str]:
        return [entry for name in ("word", "with") if (entry := given(self.query, name))]

    def trend(self) -> Panel:
        first, *others = self.entries
        changes: dict[str, Any] = {}
        if "per" not in self.query:
            changes["per"] = self.site.default_field
        if not others:  # the controls of the collocates mean nothing for a word's rate
            changes |= dict.fromkeys(("measure", "window", "weight", "span"))
        settings = settings_in(self.query, TrendSettings, **changes)
        answer = trend(self.site.counts, [first], others[0] if others else None, settings)
        return Panel(answer, command_line("trend", [self.site.path, *self.entries], settings))

    def lines(self) -> Panel:
        if not self.site.corpus:
            raise CoocError("Lines come from the text itself. Start `explore()` with `corpus=INPUT` to see them.")
        word, *others = self.entries
        nearness = {"near": others[0], "window": self._window_of_lines()} if others else {"near": None, "window": None}
        settings = settings_in(self.query, LineSettings, **self._reading(), **nearness, word=word, width=_LINE_WIDTH)
        answer = lines(self.site.environment, self.site.corpus, settings)
        return Panel(answer, command_line("lines", self.site.corpus, settings))

    @cached_property
    def _pair(self) -> Panel:
        settings = settings_in(self.query, PairSettings, measures=self.query.get("measure"))
        answer = pair(self.site.counts, self.entries[0], self.entries[1], settings)
        return Panel(answer, command_line("pair", [self.site.path, *self.entries], settings))

    def _reading(self) -> dict[str, Any]:
        """Returns the settings with which the corpus was read, as far as the lines need them."""
        reading = {name: getattr(self.site.counts.settings, name) for name in ReadSettings.options()}
        reading["where"] = (*self.site.counts.settings.where, *self.query.get("where", ()))
        if not reading["where"]:
            del reading["path_pattern"], reading["metadata"]
        if reading["tokenizer"] == "unicode":
            del reading["tokenizer"]
        return reading

    def _window_of_lines(self) -> Any:
        """Returns the window that the address names, or else the places in which the pair was counted."""
        if named := given(self.query, "window"):
            return named
        about = self._pair.about
        if about["counted_by"] == "baskets":
            return MAX_SPAN
        return about["window"] if about["counted_by"] == "window" else about["span"] - 1


class WordPage(_WordsPage):
    template = "word"
    panels = ("collocates", "left", "right", "network", "similar", "trend")

    def check(self) -> None:
        _ = self._collocates

    def collocates(self) -> Panel:
        return self._collocates

    def left(self) -> Panel:
        return self._one_side("left")

    def right(self) -> Panel:
        return self._one_side("right")

    def network(self) -> Panel:
        settings = settings_in(self.query, RankingSettings, n=min(self._settings.n, _NETWORK_WORDS))
        answer = network(self.site.environment, self.site.counts, self.entries, settings)
        more = ["--format", "graphml", f"--word={self.entries[0]}", "--out", "network"]
        return Panel(answer, command_line("export", [self.site.path], settings, more))

    def similar(self) -> Panel:
        """Returns the panel of similar words. A large corpus's vectors take minutes, so they wait for a request."""
        counts = self.site.counts
        settings = settings_in(self.query, SimilarSettings, measure=None, span=None, n=_SIMILAR_WORDS)
        command = command_line("similar", [self.site.path, self.entries[0]], settings)
        if not has_kept_vectors(counts, settings):
            if counts.totals["tokens"] >= _TOKENS_FOR_QUICK_VECTORS and "vectors" not in self.query:
                return Panel(command=command, is_waiting=True)
            with self.site.making_vectors:
                return Panel(similar(self.site.environment, counts, self.entries[0], settings), command)
        return Panel(similar(self.site.environment, counts, self.entries[0], settings), command)

    @cached_property
    def _settings(self) -> TopSettings:
        return settings_in(self.query, TopSettings, per=None, bin=None)  # those two are for the trend

    @cached_property
    def _collocates(self) -> Panel:
        return self._top(self._settings)

    def _one_side(self, side: str) -> Panel:
        """Asks about one side of the collocates' window. A side that the window leaves out is as wide as the other."""
        usual = default_window(self.site.counts)
        left, right = self._collocates.about.get("window", (usual.left, usual.right))
        window = (left or right, 0) if side == "left" else (0, right or left)
        measure = self._settings.measure if self._settings.measure in POSITION_MEASURES else None
        return self._top(replace(self._settings, window=window, span=None, measure=measure))

    def _top(self, settings: TopSettings) -> Panel:
        answer = top(self.site.environment, self.site.counts, self.entries[0], settings)
        return Panel(answer, command_line("top", [self.site.path, self.entries[0]], settings))


class PairPage(_WordsPage):
    template = "pair"
    panels = ("measures", "distances", "trend", "lines")

    def check(self) -> None:
        _ = self._pair

    def measures(self) -> Panel:
        return self._pair

    def distances(self) -> Panel:
        settings = PairSettings(where=tuple(self.query.get("where", ())), by_distance=True)
        answer = pair(self.site.counts, self.entries[0], self.entries[1], settings)
        return Panel(answer, command_line("pair", [self.site.path, *self.entries], settings))


class LinesPage(_WordsPage):
    template = "lines"
    panels = ("lines",)


class KeywordsPage(Page):
    """Two parts of the corpus, each against the other."""

    template = "keywords"
    panels = ("focus", "reference")

    def check(self) -> None:
        _ = self.site.counts.groups

    def focus(self) -> Panel:
        return self._typical(settings_in(self.query, KeywordSettings))

    def reference(self) -> Panel:
        return self._typical(settings_in(self.query, KeywordSettings, reverse=True))

    def _typical(self, settings: KeywordSettings) -> Panel:
        if not settings.where:
            return Panel()
        answer = keywords(self.site.environment, self.site.counts, None, settings)
        return Panel(answer, command_line("keywords", [self.site.path], settings))


def page_for(site: Site, query: Query) -> Page:
    view = given(query, "view")
    if view == "keywords":
        return KeywordsPage(site, query)
    if view not in (None, "lines"):
        raise CoocError(f"There is no view {view!r}. Choose keywords or lines.")
    if "word" not in query:
        return Page(site, query)
    if view == "lines":
        return LinesPage(site, query)
    return PairPage(site, query) if "with" in query else WordPage(site, query)
