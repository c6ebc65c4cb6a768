"""The trend, which a word's page and a pair's page both have."""

from functools import cached_property
from typing import Any

from cooc.explorer.controls import settings_in
from cooc.explorer.pages.page import Page
from cooc.explorer.panels import Panel
from cooc.query.settings import TrendSettings
from cooc.query.trend import trend
from cooc.query.words import needs_the_text


class PageWithTrend(Page):
    def trend(self) -> Panel:
        counts, settings = self.site.counts, self._trend_settings
        answer = trend(counts, [self.entry], self.partner or None, settings)
        operands = [self.entry, self.partner] if self.partner else [self.entry]
        return Panel(answer, self._command("trend", operands, settings, needs_the_text(counts, self.entry)))

    def links_of_trend(self, panel: Panel) -> list[str | None]:
        """Returns for each row the address of the lines that it has counted."""
        counts, settings = self.site.counts, self._trend_settings
        if not counts.has_kept_text or "word_column" in panel.about:
            return [None] * len(panel.rows)
        subcorpora = counts.where(settings.where).apart(settings.per, settings.bin).subcorpora
        # A row's own range lies within the one that was set, and so takes its place.
        ranges = [field for field in self.site.fields if field.is_range and field.name in settings.per]
        kept = [one for one in settings.where if not any(field.ends_in(one) for field in ranges)]
        parts = [list(dict.fromkeys([*kept, *own])) for own in counts.groups.conditions_of(subcorpora)]
        if self.partner:
            return [self.link_to_meetings(self.entry, self.partner, panel.about, where=part) for part in parts]
        return [self.link_to_lines(self.entry, where=part) for part in parts]

    @cached_property
    def _trend_settings(self) -> TrendSettings:
        changes: dict[str, Any] = {}
        if "per" not in self.address:
            changes["per"] = self.site.default_field
        if not self.partner:  # the controls of the collocates mean nothing for a word's rate
            changes |= dict.fromkeys(("measure", "window", "weight", "span"))
        return settings_in(self.address, TrendSettings, **changes)
