"""The explorer's pages. Each method named in `panels` asks one look-up, with settings taken from the address."""

import re
import shlex
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from cooc.corpus.settings import ReadSettings
from cooc.counts.stored import StoredCounts
from cooc.errors import CoocError
from cooc.explorer.panels import Panel, command_line
from cooc.explorer.site import Site
from cooc.limits import MAX_SPAN
from cooc.measures.catalog import MEASURES, POSITION_MEASURES
from cooc.measures.window import EMBEDDING_WINDOW, CollocationWindow
from cooc.query.collocates import Collocates, Row, caveat, usual_measure
from cooc.query.concordance.search import concordance
from cooc.query.concordance.settings import LineSettings
from cooc.query.keywords import keywords
from cooc.query.network import with_inner_links
from cooc.query.nodes import Node, hiding, node_of, require_paired
from cooc.query.settings import (
    KeywordSettings,
    MeasureSettings,
    PairSettings,
    PerSettings,
    SimilarSettings,
    TopSettings,
)
from cooc.query.similar import nearest_in
from cooc.query.trend import trend_of
from cooc.settings.options import Settings
from cooc.vectors.kept import kept_vectors

S = TypeVar("S", bound=Settings)
Query = dict[str, list[str]]
# No other parameter reaches a look-up, so no address can name a file.
CONTROLS = (
    "measure",
    "window",
    "weight",
    "span",
    "min_pair_count",
    "tag",
    "where",
    "against",
    "near",
    "n",
    "per",
    "bin",
)
_USUAL_REACH, _NETWORK_WORDS, _SIMILAR_WORDS, _COMMONEST = 5, 12, 15, 60
_TOKENS_FOR_QUICK_VECTORS = 300_000


class Page:
    """The front page."""

    template = "front"
    panels: tuple[str, ...] = ("commonest",)

    def __init__(self, site: Site, query: Query) -> None:
        self.site, self.query = site, query

    def check(self) -> None:
        """Refuses what would spoil every panel."""

    def commonest(self) -> Panel:
        query = f"SELECT word, f, d FROM '{self.site.path}/words/*.parquet' ORDER BY f DESC, word LIMIT {_COMMONEST}"
        rows = self.site.frequent.select(["word", "f", "d"])[:_COMMONEST].to_pylist()
        return Panel(
            rows,
            f'duckdb -c "{query}"'
            if re.fullmatch(r"[\w ./:-]+", self.site.path)
            else shlex.join(["duckdb", "-c", query]),
        )

    def given(self, name: str) -> str | None:
        return self.query[name][-1] if name in self.query else None

    def _settings(self, kind: type[S], **changes: Any) -> S:
        options = kind.options()
        named = [name for name in CONTROLS if name in options and name in self.query]
        return kind.of(
            {name: self.query[name] if options[name].repeatable else self.given(name) for name in named} | changes
        )


class _NodePage(Page):
    """Where the counts have positions, a window takes the place of the span unless the address says otherwise."""

    @property
    def entries(self) -> list[str]:
        return [entry for name in ("word", "with") if (entry := self.given(name))]

    @cached_property
    def window(self) -> str | None:
        counts = self.site.counts
        fits = (self.given("measure") or usual_measure(counts)) in POSITION_MEASURES and not self.given("span")
        usual = str(min(_USUAL_REACH, counts.settings.positions)) if counts.settings.positions and fits else None
        return self.given("window") or usual

    def trend(self) -> Panel:
        counts, is_pair = self.site.counts, len(self.entries) > 1
        per = self._settings(
            PerSettings, per=self.given("per") or self.site.usual_field or next(iter(counts.groups.fields))
        )
        for_a_word = dict.fromkeys(("measure", "window", "weight", "span"))
        settings = self._settings(MeasureSettings, **({"window": self.window} if is_pair else for_a_word))
        found = trend_of(counts.view(settings), self.entries, per, settings)
        command = command_line("trend", [self.site.path, *self.entries], settings, per)
        return Panel(found.records(), command, found.verdict(), details={"trend": found})

    def lines(self) -> Panel:
        site, counted = self.site, self.site.counts.settings
        if not site.corpus:
            raise CoocError("Lines come from the text itself. Start cooc explore with --corpus INPUT to see them.")
        unneeded = () if "where" in self.query else ("path_pattern", "metadata")
        reading = {name: getattr(counted, name) for name in ReadSettings.options() if name not in unneeded}
        reading["tokenizer"] = None if counted.tokenizer == "unicode" else counted.tokenizer
        word, *near = self.entries
        reach = self.window or site.counts.choose_span(self._settings(PairSettings, window=None, weight=None).span) - 1
        if counted.format == "baskets" and not self.window:
            reach = MAX_SPAN
        chosen = {"near": near[0], "window": reach} if near else {"near": None, "window": None}
        settings = self._settings(LineSettings, **reading, **chosen, word=word, width=55)
        return Panel(concordance(site.environment, site.corpus, settings), command_line("lines", site.corpus, settings))


class WordPage(_NodePage):
    template = "word"
    panels = ("collocates", "left", "right", "network", "similar", "trend")

    def check(self) -> None:
        require_paired(self._counts, self.node)

    @cached_property
    def settings(self) -> TopSettings:
        return self._settings(TopSettings, window=self.window)

    @cached_property
    def node(self) -> Node:
        return node_of(self._counts, self.entries[0])

    @cached_property
    def _counts(self) -> StoredCounts:
        return self.site.counts.view(self.settings)

    @cached_property
    def _collocates(self) -> Collocates:
        return Collocates(self._counts, [self.node], self.settings.span)

    @cached_property
    def _best(self) -> Panel:
        return self._top(self.settings, self._counts)

    def collocates(self) -> Panel:
        return self._best

    def left(self) -> Panel:
        return self._one_side(0)

    def right(self) -> Panel:
        return self._one_side(1)

    def network(self) -> Panel:
        settings = replace(self.settings, n=min(self.settings.n, _NETWORK_WORDS))
        links = with_inner_links(self._counts, self._best.rows[: settings.n], settings)
        more = ["--format", "graphml", f"--word={self.entries[0]}", "--out", "network"]
        return Panel(links, command_line("export", [self.site.path], settings, more=more), details=self._best.details)

    def similar(self) -> Panel:
        """Vectors of a large corpus take minutes, so they are worked out only on request."""
        counts, settings = self.site.counts, SimilarSettings(n=_SIMILAR_WORDS)
        counts.require_all_pairs("Finding similar words")
        has_positions = (counts.settings.positions or 0) >= EMBEDDING_WINDOW.left
        is_small, span = counts.totals["tokens"] < _TOKENS_FOR_QUICK_VECTORS, counts.choose_span(None)
        measures = ["embedding_cosine"] * has_positions + ["ppmi_cosine", "svd_cosine"]
        kept = next((name for name in measures if kept_vectors(counts, name, span, settings)), None)
        settings = replace(settings, measure=kept or measures[0])
        command = command_line("similar", [self.site.path, self.entries[0]], settings)
        if not (kept or is_small or "vectors" in self.query):
            return Panel([], command, details={"is_waiting": True})
        with nullcontext() if kept else self.site.making_vectors:
            rows = nearest_in(self.site.environment, counts, self.entries[0], settings)
        return Panel(rows, command, details={"measure": settings.measure})

    def _one_side(self, side: int) -> Panel:
        own, counted = self.settings.window, self._counts.settings.positions
        size = (own and (own[-side] or max(own))) or min(_USUAL_REACH, counted or _USUAL_REACH)
        measure = self.settings.measure if self.settings.measure in POSITION_MEASURES else None
        settings = replace(self.settings, window=(0, size) if side else (size, 0), span=None, measure=measure)
        assert settings.collocation_window
        return self._top(settings, self._counts.within(settings.collocation_window, "Telling left from right"))

    def _top(self, settings: TopSettings, counts: StoredCounts) -> Panel:
        measure = settings.measure or usual_measure(counts)
        (rows,) = self._collocates.best([counts], settings, hiding(self.site.environment, counts, settings.tag, None))
        listed = "These counts have only listed pairs. --all-pairs or --words would give every collocate."
        note = listed if counts.scope.knows_its_pairs else caveat(counts, [measure], [self.node])
        together = "n_xy" if counts.window else MEASURES[measure].inputs[0]
        command = command_line("top", [self.site.path, self.entries[0]], settings)
        return Panel(rows, command, note, details={"measure": measure, "together": together})


class PairPage(_NodePage):
    template = "pair"
    panels = ("measures", "distances", "trend", "lines")

    def check(self) -> None:
        _ = self._row

    @cached_property
    def settings(self) -> PairSettings:
        return self._settings(PairSettings, window=self.window, measures=() if self.window else tuple(MEASURES))

    @cached_property
    def _collocates(self) -> Collocates:
        counts = self.site.counts.view(self.settings)
        x, y = (node_of(counts, entry) for entry in self.entries)
        return Collocates(counts, [x], self.settings.span, only=[y])

    @cached_property
    def _row(self) -> Row:
        return self._collocates.pair(self.settings.measures, self.settings.delta)

    def measures(self) -> Panel:
        note = caveat(self.site.counts.view(self.settings), list(self._row))
        if self._row["status"] == "not_counted":
            note = "These counts do not cover this pair. cooc count --pairs counts any pair or phrase."
        return Panel([self._row], command_line("pair", [self.site.path, *self.entries], self.settings), note)

    def distances(self) -> Panel:
        counts = self.site.counts
        counts.within(
            CollocationWindow(farthest := counts.settings.positions or _USUAL_REACH, farthest), "A plot by distance"
        )
        rows = self._collocates.by_distance()
        settings = PairSettings(where=self.settings.where)
        return Panel(rows, command_line("pair", [self.site.path, *self.entries], settings, more=["--by-distance"]))


class LinesPage(_NodePage):
    template = "lines"
    panels = ("lines",)


class KeywordsPage(Page):
    """Two selections, each against the other."""

    template = "keywords"
    panels = ("focus", "reference")

    def check(self) -> None:
        _ = self.site.counts.groups

    def focus(self) -> Panel:
        return self._typical(self._settings(KeywordSettings))

    def reference(self) -> Panel:
        settings = self._settings(KeywordSettings)
        if settings.against and settings.where:
            return self._typical(replace(settings, where=settings.against, against=settings.where))
        return self._typical(replace(settings, reverse=True))

    def _typical(self, settings: KeywordSettings) -> Panel:
        if not settings.where:
            return Panel()
        rows = keywords(self.site.environment, self.site.counts, None, settings)
        return Panel(rows, command_line("keywords", [self.site.path], settings), details={"measure": settings.measure})


def page_for(site: Site, query: Query) -> Page:
    view = query.get("view", [None])[-1]
    if view == "keywords":
        return KeywordsPage(site, query)
    if view not in (None, "lines"):
        raise CoocError(f"There is no view {view!r}. Choose keywords or lines.")
    if "word" not in query:
        return Page(site, query)
    return (LinesPage if view else PairPage if "with" in query else WordPage)(site, query)
