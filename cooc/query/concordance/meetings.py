"""Finds where a second word stands near the hits, by the very rule of the count that is being looked into."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cooc.counts.text.segment import Segment
from cooc.query.concordance.matching import Hits, distinct, stretch_of
from cooc.store.buffers import Array


class Meetings(NamedTuple):
    """A row for each co-occurrence, in the order of the hits."""

    hits: Array  # indexes into the hits
    partners: Array  # and into those of the second word


@dataclass(frozen=True)
class InWindow:
    """Every partner within so many tokens to the left and right."""

    left: int
    right: int
    within_sentences: bool = False

    def reach(self, segment: Segment, hits: Hits) -> tuple[Array, Array]:
        """Returns for each hit where its document starts and ends, or with `within_sentences` its sentences."""
        if not self.within_sentences:
            return segment.bounds[hits.documents], segment.bounds[hits.documents + 1]
        bounds = segment.sentence_bounds
        return bounds[stretch_of(hits.starts, bounds)], bounds[np.searchsorted(bounds, hits.ends)]

    def meetings(self, segment: Segment, hits: Hits, partners: Hits) -> Meetings:
        low, high = self.reach(segment, hits)
        by_end = np.argsort(partners.ends, kind="stable")
        before, on_the_left = _within(partners.ends[by_end], hits.starts - self.left + 1, hits.starts + 1)
        after, on_the_right = _within(partners.starts, hits.ends, hits.ends + self.right)
        own, others = np.concatenate([before, after]), np.concatenate([by_end[on_the_left], on_the_right])
        is_in_reach = (partners.starts[others] >= low[own]) & (partners.ends[others] <= high[own])
        return _in_order(own[is_in_reach], others[is_in_reach])


@dataclass(frozen=True)
class AtDistance:
    """The partner that stands just so many tokens after, or if that is negative before."""

    distance: int
    within_sentences: bool = False

    def meetings(self, segment: Segment, hits: Hits, partners: Hits) -> Meetings:
        window = InWindow(max(0, -self.distance), max(0, self.distance), self.within_sentences)
        own, others = window.meetings(segment, hits, partners)
        is_at_distance = _distances(hits.take(own), partners.take(others)) == abs(self.distance)
        return Meetings(own[is_at_distance], others[is_at_distance])


@dataclass(frozen=True)
class AtSpan:
    """The most occurrences that are fewer than `span` tokens apart and do not overlap."""

    span: int
    max_doc_tokens: int | None = None

    def meetings(self, segment: Segment, hits: Hits, partners: Hits) -> Meetings:
        own, others = self._candidates(hits, partners)
        starts = np.minimum(hits.starts[own], partners.starts[others])
        ends = np.maximum(hits.ends[own], partners.ends[others])
        bounds = segment.cut_bounds(self.max_doc_tokens)
        candidates = np.flatnonzero(ends <= bounds[np.searchsorted(bounds, starts, "right")])
        candidates = candidates[np.lexsort((-starts[candidates], ends[candidates]))]

        taken = []  # taking each as soon as it is complete gives the most
        free_from = 0
        for candidate, start, end in np.column_stack([candidates, starts[candidates], ends[candidates]]).tolist():
            if start >= free_from:
                taken.append(candidate)
                free_from = end
        return _in_order(own[taken], others[taken])

    def _candidates(self, hits: Hits, partners: Hits) -> tuple[Array, Array]:
        """Returns each hit with its nearest partner on either side, if that is near enough."""
        by_end = np.argsort(partners.ends, kind="stable")
        before = np.searchsorted(partners.ends[by_end], hits.starts, "right") - 1
        after = np.searchsorted(partners.starts, hits.ends)
        own = np.concatenate([np.flatnonzero(before >= 0), np.flatnonzero(after < len(by_end))])
        others = np.concatenate([by_end[before[before >= 0]], after[after < len(by_end)]])
        is_near = _distances(hits.take(own), partners.take(others)) < self.span
        return own[is_near], others[is_near]


@dataclass(frozen=True)
class InBasket:
    """One meeting for each basket that holds both, however often."""

    def meetings(self, segment: Segment, hits: Hits, partners: Hits) -> Meetings:
        baskets = distinct(hits.documents)
        baskets = baskets[np.isin(baskets, partners.documents)]
        return Meetings(np.searchsorted(hits.documents, baskets), np.searchsorted(partners.documents, baskets))


Nearness = InWindow | AtDistance | AtSpan | InBasket


def _distances(hits: Hits, partners: Hits) -> Array:
    """Returns how far each hit stands from its partner, on whichever side. For neighbours that is 1."""
    return np.maximum(hits.starts - partners.ends, partners.starts - hits.ends) + 1


def _within(ascending: Array, lows: Array, highs: Array) -> tuple[Array, Array]:
    """Returns a row for each value in each range: the range's index, and the value's."""
    firsts = np.searchsorted(ascending, lows)
    sizes = np.searchsorted(ascending, highs) - firsts
    ranges = np.repeat(np.arange(len(sizes)), sizes)
    return ranges, np.arange(len(ranges)) + (firsts - np.cumsum(sizes) + sizes)[ranges]


def _in_order(hits: Array, partners: Array) -> Meetings:
    order = np.lexsort((partners, hits))
    return Meetings(hits[order], partners[order])
