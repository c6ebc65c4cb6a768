"""The frequency list: of all words, or of what a query matches."""

from cooc.explorer.controls import settings_in
from cooc.explorer.pages.page import Page
from cooc.explorer.panels import Panel
from cooc.query.frequencies import frequencies
from cooc.query.refusals import require_known
from cooc.query.settings import FrequencySettings


class FrequenciesPage(Page):
    template = "frequencies"
    panels = ("frequencies",)
    usual_rows = 50
    carried_by_search = ("view", "where", "n")

    def link_to_counted(self, word: str) -> str | None:
        """Returns the address of the lines behind a row."""
        if self.entry:
            return self.link_to_lines(self.entry, match=word)
        if "tag" in self.address and not self.site.tags:  # a word is then counted only where the text has the tag
            return None
        return self.link_to_lines(word)

    def frequencies(self) -> Panel:
        counts = self.site.counts
        extent = {"n": None, "all": True} if self.is_download else {"n": self.rows}
        words = []
        if not self.entry:
            settings = settings_in(self.address, FrequencySettings, stop_words=self.stop_words, **extent)
        elif counts.has_kept_text:
            settings = settings_in(self.address, FrequencySettings, query=self.entry, **extent)
        else:
            settings = settings_in(self.address, FrequencySettings, n=None)
            words = [self.entry]
        answer = frequencies(self.site.environment, counts, words, settings)
        if self.entry and not any(row["f"] for row in answer.rows):
            require_known(counts, self.entry)
        return Panel(answer, self._command("frequencies", words, settings, needs_text=True))
