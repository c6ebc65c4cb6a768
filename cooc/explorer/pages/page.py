"""What all pages share: their controls, their panels, and the links from a number to its lines."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from cooc.errors import CoocError
from cooc.explorer.address import Address
from cooc.explorer.controls import CONTROLS, Part, check_controls, part_in, whole_number
from cooc.explorer.panels import Panel, command_line
from cooc.explorer.site import Site
from cooc.settings.options import Settings

MOST_ROWS = 1000  # of a table on a page
_VIEWS = (None, "lines", "frequencies", "keywords")


class Page:
    """Each name in `panels` is a method that asks one question."""

    template: str
    usual_rows = 20
    hides_function_words = False  # unless the address says otherwise
    carried: tuple[str, ...] = ("where",)  # to another word's page
    carried_by_search: tuple[str, ...] = ("where",)

    def __init__(self, site: Site, address: Address) -> None:
        self.site, self.address = site, address
        self.entry, self.partner = address.text("word"), address.text("with")
        self.is_download = "csv" in address
        self._asked: dict[str, Panel] = {}

    @property
    def panels(self) -> tuple[str, ...]:
        raise NotImplementedError

    def check(self) -> None:
        """Refuses a mistake in the address."""
        if self.address.one("view") not in _VIEWS:
            raise CoocError(f"There is no view {self.address.text('view')!r}. Choose lines, frequencies or keywords.")
        for name in ("word", "with"):
            self.address.one(name)
        check_controls(self.address, self.site.fields)

    def ask(self, name: str) -> Panel:
        if name not in self._asked:
            self._asked[name] = getattr(self, name)()
        return self._asked[name]

    def answers(self) -> dict[str, Panel]:
        """Returns every panel. A mistake in the first is the whole page's, and any other says its own."""
        first, *others = self.panels
        panels = {first: self.ask(first)}
        for name in others:
            try:
                panels[name] = self.ask(name)
            except CoocError as error:
                panels[name] = Panel(problem=str(error))
        return panels

    @property
    def rows(self) -> int:
        """How many rows a table has. A download has them all."""
        return sys.maxsize if self.is_download else self.shown_rows

    @property
    def shown_rows(self) -> int:
        return whole_number(CONTROLS["n"], self.address.one("n") or str(self.usual_rows), 1, MOST_ROWS)

    @property
    def stop_words(self) -> str | None:
        """The language whose function words are hidden, if they are."""
        usual = "hide" if self.hides_function_words else "show"
        return self.site.language if (self.address.text("function_words") or usual) == "hide" else None

    def part(self, name: str) -> Part:
        return part_in(self.address, name, self.site.fields)

    def link_to_word(self, word: str) -> str:
        return self.address.link(*self.carried, word=word)

    def link_to_more(self, panel: Panel) -> str | None:
        """Returns the address of a longer table, or None if the page can show no more of it."""
        if len(panel.rows) >= min(panel.about["total_rows"], MOST_ROWS):
            return None
        return self.address.changed(n=next(rows for rows in (20, 50, 200, MOST_ROWS) if rows > len(panel.rows)))

    def link_to_lines(self, word: str, **changes: object) -> str | None:
        """Returns the address of a word's lines in the chosen groups, or None if there is no text."""
        if not self.site.counts.has_kept_text:
            return None
        return self.address.link("where", view="lines", word=word, **changes)

    def link_to_meetings(
        self, word: str, partner: str, about: Mapping[str, Any], side: str | None = None, **changes: object
    ) -> str | None:
        """Returns the address of the lines that an answer has counted. Sliding windows are no lines, and get None."""
        if about["counted_by"] == "window":
            left, right = about["window"]
            changes["window"] = f"{0 if side == 'right' else left},{0 if side == 'left' else right}"
        elif about["counted_by"] == "span":
            changes["span"] = about["span"]
        elif about["counted_by"] != "baskets":
            return None
        return self.link_to_lines(word, with_=partner, **changes)

    def _command(self, name: str, operands: Sequence[str], settings: Settings, needs_text: bool = False) -> str:
        command = command_line(name, [self.site.path, *operands], settings)
        return f"{command} # on counts with --keep-text" if needs_text and self.site.has_read_corpus else command
