"""The page of two words."""

from typing import Any

from cooc.explorer.controls import settings_in
from cooc.explorer.pages.lines import PageWithLines
from cooc.explorer.pages.trend import PageWithTrend
from cooc.explorer.panels import Panel
from cooc.query.pair import pair
from cooc.query.settings import PairSettings


class PairPage(PageWithLines, PageWithTrend):
    template = "pair"
    carried = carried_by_search = ("where", "window", "weight", "span", "per", "bin")

    @property
    def panels(self) -> tuple[str, ...]:
        distances = () if self.site.counts.settings.has_baskets else ("distances",)
        return ("measures", "lines", *distances, "trend")

    def measures(self) -> Panel:
        return self._pair(settings_in(self.address, PairSettings, measures=self.address.all("measure")))

    def distances(self) -> Panel:
        return self._pair(PairSettings(where=tuple(self.address.all("where")), by_distance=True))

    def _pair(self, settings: PairSettings) -> Panel:
        answer = pair(self.site.counts, self.entry, self.partner, settings)
        return Panel(answer, self._command("pair", [self.entry, self.partner], settings))

    def _nearness(self) -> dict[str, Any]:
        """Returns the window or the span in which the pair was counted."""
        about = self.ask("measures").about
        return {"near": self.partner, "window": about.get("window"), "span": about.get("span"), "distance": None}
