"""Chooses the counts that an answer comes from: whole baskets, a collocation window, or a span."""

from collections.abc import Sequence

from cooc.counts.settings import meaningless_for_baskets
from cooc.counts.stored import StoredCounts
from cooc.counts.view import ViewSettings
from cooc.errors import CoocError
from cooc.measures.catalog import MISLEADING_ON_SPANS, NEED_TRUE_EXPECTATION, WINDOW_MEASURES
from cooc.measures.window import CollocationWindow

DEFAULT_WINDOW = 5
DEFAULT_MIN_PAIR_COUNT = 3  # without a minimum, the best partners by most measures are pairs seen once


def choose_view(
    counts: StoredCounts, settings: ViewSettings, measures: Sequence[str] = (), prefers_spans: bool = False
) -> StoredCounts:
    """Returns the view that answers a question. `measures` are those that the user named.

    What the user names comes first. Otherwise it is the usual window if positions were counted, and else the span
    nearest to 10. `prefers_spans` is for a question that positions cannot answer, as one about a listed phrase.
    """
    view = named_view(counts, settings)
    if not (view.window or view.span or view.settings.has_baskets):
        needs_positions = any(name in NEED_TRUE_EXPECTATION for name in measures)
        suits_positions = all(name in WINDOW_MEASURES for name in measures) and not prefers_spans
        if suits_positions and (view.settings.positions or needs_positions):
            view = view.within(default_window(view), measures[0] if measures else "This question")
        else:
            view = view.at_span(view.default_span)
    for name in measures:
        view.require_defined(name)
        if name in MISLEADING_ON_SPANS and view.span and settings.span is None:
            raise CoocError(
                f"On spans, {name} mistakes frequent words for strong partners, since its expected count ignores the "
                f"span's width. {view.advice_on_positions()} For the papers' value, name `span={view.span}`."
            )
    return view


def named_view(counts: StoredCounts, settings: ViewSettings) -> StoredCounts:
    """Returns the view with just the groups, and the window or the span, that the settings name."""
    view = counts.where(settings.where)
    if counts.settings.has_baskets:
        for name in ("window", "weight", "span"):
            if getattr(settings, name) is not None:
                raise meaningless_for_baskets(name)
        return view
    if settings.span is not None:
        return view.at_span(settings.span)
    if settings.window:
        return view.within(window_of(view, settings))
    if settings.weight:
        return view.within(window_of(view, settings), "`weight`")
    return view


def window_of(counts: StoredCounts, settings: ViewSettings) -> CollocationWindow:
    """Returns the window that the settings name, or else the usual one, with their weight."""
    weight = settings.weight or "flat"
    if settings.window:
        return CollocationWindow(settings.window[0], settings.window[-1], weight)
    return default_window(counts, weight)


def default_window(counts: StoredCounts, weight: str = "flat") -> CollocationWindow:
    size = min(DEFAULT_WINDOW, counts.settings.positions or DEFAULT_WINDOW)
    return CollocationWindow(size, size, weight)


def default_measure(counts: StoredCounts) -> str:
    return "lift" if counts.settings.has_baskets else "log_dice"
