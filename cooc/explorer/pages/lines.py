"""The lines of a word, a query or a pair, a page at a time."""

import math
from dataclasses import replace
from typing import Any

from cooc.errors import CoocError
from cooc.explorer.controls import settings_in, whole_number
from cooc.explorer.pages.page import Page
from cooc.explorer.panels import Panel
from cooc.limits import MAX_LINES
from cooc.query.concordance.parsing import is_cql
from cooc.query.concordance.settings import ConcordanceSettings
from cooc.query.lines import lines_of_counts
from cooc.query.refusals import require_known
from cooc.query.words import is_query

_WIDER_CONTEXT, _CONTEXT_IN_A_FILE = 350, 100  # characters on each side
_LINES_WITHIN_REACH = 50_000  # a later page has to put all the lines before it in order


class PageWithLines(Page):
    def lines(self) -> Panel:
        counts = self.site.counts
        if not counts.has_kept_text:
            raise CoocError("Lines need the text. Count with `keep_text=True`, or start `explore()` with `corpus`.")
        is_asked_as_query = "match" in self.address or (is_cql(self.entry) and is_query(counts, self.entry))
        sought = {"query" if is_asked_as_query else "word": self.entry}
        settings = settings_in(self.address, ConcordanceSettings, **sought, **self._nearness(), **self._which_lines())
        if self.is_download:
            return Panel(lines_of_counts(counts, replace(settings, width=_CONTEXT_IN_A_FILE)))
        answer = lines_of_counts(counts, replace(settings, width=_WIDER_CONTEXT))
        command = self._command("lines", [], replace(settings, width=_CONTEXT_IN_A_FILE), needs_text=True)
        return Panel(answer, command)

    @property
    def number(self) -> int:
        """Which page of the lines this is."""
        return whole_number("Page", self.address.one("page") or "1", 1, MAX_LINES)

    def pages_of(self, lines: Panel) -> int:
        return math.ceil(lines.about["total_rows"] / self.shown_rows)

    def can_reach_the_end_of(self, lines: Panel) -> bool:
        return lines.about["total_rows"] <= _LINES_WITHIN_REACH

    def _nearness(self) -> dict[str, Any]:
        if self.partner:
            return {"near": self.partner}
        # Their boxes stay filled when the second word is wiped.
        return dict.fromkeys(("near", "window", "span", "distance"))

    def _which_lines(self) -> dict[str, Any]:
        is_sample = "sample" in self.address
        which: dict[str, Any] = {} if is_sample else {"seed": None}
        if self.is_download:
            return which | {"n": None, "all": not is_sample}
        return which | {"n": self.rows, "skip": (self.number - 1) * self.rows}


class LinesPage(PageWithLines):
    template = "lines"
    panels = ("lines",)
    carried_by_search = ("view", "where", "sort", "sample", "n")

    def lines(self) -> Panel:
        panel = super().lines()
        if not panel.about["hits"]:
            for entry in filter(None, (self.entry, self.partner)):
                require_known(self.site.counts, entry)
        return panel
