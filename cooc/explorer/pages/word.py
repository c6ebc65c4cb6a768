"""The page of a word, a phrase or a query."""

from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any

from cooc.errors import CoocError
from cooc.explorer.controls import settings_in
from cooc.explorer.pages.lines import PageWithLines
from cooc.explorer.pages.trend import PageWithTrend
from cooc.explorer.panels import Panel, command_line
from cooc.measures.catalog import WINDOW_MEASURES
from cooc.query.network import network
from cooc.query.refusals import UnpairedWord
from cooc.query.settings import RankingSettings, SimilarSettings, TopSettings
from cooc.query.similar import has_kept_vectors, similar
from cooc.query.top import top
from cooc.query.words import is_query, needs_the_text

_SETTINGS = ("where", "measure", "window", "weight", "span", "min_pair_count", "tag", "per", "bin", "n")
_NETWORK_WORDS, _SAMPLED_LINES = 12, 5
_TOKENS_FOR_QUICK_VECTORS = 300_000


class WordPage(PageWithLines, PageWithTrend):
    template = "word"
    hides_function_words = True
    carried = carried_by_search = (*_SETTINGS, "function_words")
    is_unpaired = False  # the count left the word out of its pairs, as `collocates` finds

    @property
    def panels(self) -> tuple[str, ...]:
        """What rests on stored pairs gives way to the lines, where the entry has none."""
        has_collocates = not self.ask("collocates").problem
        sides = ("left", "right") if has_collocates and not self.site.counts.settings.has_baskets else ()
        if self.has_pairs:
            return ("collocates", *sides, "network", "similar", "trend")
        return ("collocates", *sides, "lines", "trend")

    @property
    def has_pairs(self) -> bool:
        return not (self.is_unpaired or self._needs_the_text)

    def collocates(self) -> Panel:
        counts = self.site.counts
        if is_query(counts, self.entry) and not counts.has_kept_text and not counts.has("phrases"):
            raise CoocError(
                "A phrase or a query needs the text. Count with `keep_text=True`, or start `explore()` with `corpus`."
            )
        try:
            return self._top(self._settings)
        except UnpairedWord as error:
            self.is_unpaired = True
            if counts.has_kept_text and not counts.settings.has_baskets:
                return self._top(self._settings)
            return Panel(problem=str(error))

    def left(self) -> Panel:
        return self._one_side("left")

    def right(self) -> Panel:
        return self._one_side("right")

    def network(self) -> Panel:
        size = min(self.shown_rows, _NETWORK_WORDS)
        settings = settings_in(self.address, RankingSettings, n=size, stop_words=self.stop_words)
        answer = network(self.site.environment, self.site.counts, [self.entry], settings)
        more = ["--format", "graphml", f"--word={self.entry}", "--out", "network"]
        return Panel(answer, command_line("export", [self.site.path], settings, more))

    def similar(self) -> Panel:
        """Returns the panel of similar words. A large corpus's vectors take minutes, so they wait for a request."""
        counts = self.site.counts
        settings = settings_in(self.address, SimilarSettings, measure=None, span=None, n=self.rows)
        command = self._command("similar", [self.entry], settings)
        has_vectors = has_kept_vectors(counts, settings)
        if not has_vectors and counts.totals["tokens"] >= _TOKENS_FOR_QUICK_VECTORS and "vectors" not in self.address:
            return Panel(command=command, is_waiting=True)
        with nullcontext() if has_vectors else self.site.making_vectors:
            return Panel(similar(self.site.environment, counts, self.entry, settings), command)

    @cached_property
    def _needs_the_text(self) -> bool:
        return needs_the_text(self.site.counts, self.entry)

    @cached_property
    def _settings(self) -> TopSettings:
        for_the_trend = dict.fromkeys(("per", "bin"))
        return settings_in(self.address, TopSettings, n=self.rows, stop_words=self.stop_words, **for_the_trend)

    def _which_lines(self) -> dict[str, Any]:
        return super()._which_lines() if self.is_download else {"n": None, "sample": _SAMPLED_LINES}

    def _one_side(self, side: str) -> Panel:
        """Asks about one side of the collocates' window. A side that the window leaves out is as wide as the other."""
        left, right = self.ask("collocates").about.get("window", [self.site.usual_side] * 2)
        window = (left or right, 0) if side == "left" else (0, right or left)
        measure = self._settings.measure if self._settings.measure in WINDOW_MEASURES else None
        return self._top(replace(self._settings, window=window, span=None, measure=measure))

    def _top(self, settings: TopSettings) -> Panel:
        environment, counts = self.site.environment, self.site.counts
        if self.is_unpaired:
            settings = replace(settings, query=self.entry)
            return Panel(top(environment, counts, None, settings), self._command("top", [], settings, needs_text=True))
        command = self._command("top", [self.entry], settings, self._needs_the_text)
        return Panel(top(environment, counts, self.entry, settings), command)
