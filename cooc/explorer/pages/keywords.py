"""Two parts of the corpus, each against the other."""

from cooc.explorer.controls import settings_in
from cooc.explorer.pages.page import Page
from cooc.explorer.panels import Panel
from cooc.query.keywords import keywords
from cooc.query.settings import KeywordSettings


class KeywordsPage(Page):
    template = "keywords"
    panels = ("focus", "reference")

    def check(self) -> None:
        super().check()
        _ = self.site.counts.groups

    def focus(self) -> Panel:
        return self._typical(reverse=False)

    def reference(self) -> Panel:
        return self._typical(reverse=True)

    def link_to_counted(self, word: str, panel: Panel, where: list[str]) -> str | None:
        """Returns the address of the lines behind a word's count in one part, unless no conditions choose that."""
        if not where:
            return None
        if near := self.address.text("near"):
            return self.link_to_meetings(near, word, panel.about, where=where)
        return self.link_to_lines(word, where=where)

    def _typical(self, reverse: bool) -> Panel:
        settings = settings_in(self.address, KeywordSettings, reverse=reverse, n=self.rows, stop_words=self.stop_words)
        if not (settings.where or settings.against):
            return Panel()
        answer = keywords(self.site.environment, self.site.counts, None, settings)
        return Panel(answer, self._command("keywords", [], settings))
