"""The front page."""

from itertools import islice

from cooc.explorer.pages.page import Page
from cooc.explorer.panels import Panel
from cooc.query.answer import Answer
from cooc.query.hiding import hiding
from cooc.query.settings import HidingSettings

_SHOWN = 60


class FrontPage(Page):
    template = "front"
    panels = ("commonest",)
    hides_function_words = True
    carried = carried_by_search = ()

    def commonest(self) -> Panel:
        is_hidden = hiding(self.site.environment, self.site.counts, HidingSettings(stop_words=self.stop_words))
        rows = (row for batch in self.site.commonest.to_batches(_SHOWN) for row in batch.to_pylist())
        shown = list(islice((row for row in rows if not (is_hidden and is_hidden(row["word"]))), _SHOWN))
        return Panel(Answer(["word", "f"], shown, f"The first {len(shown)} in the whole corpus, by their occurrences."))
