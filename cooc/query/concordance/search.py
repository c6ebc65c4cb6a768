"""Searches one segment for lines. It counts all its hits, and keeps those that could be among the ones shown."""

import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from cooc.counts.conditions import sort_key
from cooc.counts.text.segment import Segment
from cooc.errors import CoocError
from cooc.limits import MAX_LINES
from cooc.query.concordance.matches import hits_with_match
from cooc.query.concordance.matching import Hits, distinct, find_hits
from cooc.query.concordance.meetings import Meetings, Nearness
from cooc.query.concordance.ordering import neighbours_of
from cooc.query.concordance.settings import BY_WORDS, ConcordanceSettings
from cooc.query.concordance.steps import Query
from cooc.store.buffers import Array

Fields = dict[str, str | None]


class Hit(NamedTuple):
    """Where a line lies in its segment."""

    document: int
    start: int  # in tokens from the start of the document, as are the others
    end: int
    partners: list[tuple[int, int]]


class Line(NamedTuple):
    source: str
    number: int  # of the document in its source
    hit: Hit
    segment: int
    fields: Fields
    draw: int  # the lines with the lowest make the sample
    key: Any  # what `sort` orders by


@dataclass
class Found:
    """What some segments hold."""

    hits: int = 0
    cooccurrences: int = 0
    documents: int = 0
    lines: list[Line] = field(default_factory=list)


@dataclass(frozen=True)
class Search:
    settings: ConcordanceSettings
    query: Query
    near: tuple[Query, Nearness] | None
    within_sentences: bool  # no hit crosses a sentence's end
    column_to_sort_by: str  # of the index
    column_of_matches: str

    def in_segment(self, segment: Segment, number: int, groups: Sequence[Fields], chosen: Array | None = None) -> Found:
        """`groups` has each group's fields, and `chosen` says of each whether it counts."""
        hits = find_hits(segment, self.query, chosen, self.within_sentences)
        if self.settings.match:
            hits = hits_with_match(segment, hits, self.column_of_matches, self.settings.match)
        if not len(hits.starts):
            return Found()
        partners, meetings = hits, Meetings(*np.zeros((2, 0), np.int64))
        places = np.arange(len(hits.starts))
        if self.near:
            query, nearness = self.near
            partners = find_hits(segment, query, None, self.within_sentences)
            meetings = nearness.meetings(segment, hits, partners)
            places = distinct(meetings.hits)
            hits = hits.take(places)
        found = Found(len(places), len(meetings.hits), int(np.count_nonzero(np.diff(hits.documents, prepend=-1))))
        if not found.hits:
            return found
        self._require_few_lines(found.hits)

        best = self._best(segment, hits, groups)
        hits, places = hits.take(best), places[best]
        sources, source_of = segment.sources
        firsts = segment.bounds[hits.documents]
        draws, keys = self._draws(segment, hits), self._keys(segment, hits, groups)
        lows, highs = (np.searchsorted(meetings.hits, places, side) for side in ("left", "right"))
        for at, (document, first) in enumerate(zip(hits.documents.tolist(), firsts.tolist(), strict=True)):
            near = meetings.partners[lows[at] : highs[at]].tolist()
            marked = [(int(partners.starts[one]) - first, int(partners.ends[one]) - first) for one in near]
            hit = Hit(document, int(hits.starts[at]) - first, int(hits.ends[at]) - first, marked)
            source, fields = sources[source_of[document]], groups[segment.groups[document]]
            found.lines.append(
                Line(source, int(segment.numbers[document]), hit, number, fields, int(draws[at]), keys[at])
            )
        return found

    def add(self, total: Found, more: Found) -> None:
        """Adds to a total, which keeps just the lines that could still be shown."""
        total.hits += more.hits
        total.cooccurrences += more.cooccurrences
        total.documents += more.documents
        self._require_few_lines(total.hits)
        total.lines += more.lines
        if len(total.lines) > 2 * self.settings.lines_needed:
            total.lines = self._needed_among(total.lines)

    def shown_among(self, lines: list[Line]) -> list[Line]:
        """Returns the lines that were asked for, in their order."""
        return sorted(self._needed_among(lines), key=_by_key)[self.settings.page]

    def _needed_among(self, lines: list[Line]) -> list[Line]:
        return sorted(lines, key=_by_draw if self.settings.sample else _by_key)[: self.settings.lines_needed]

    def _require_few_lines(self, hits: int) -> None:
        if min(hits, self.settings.lines_needed) > MAX_LINES:
            raise CoocError(f"There are more than {MAX_LINES:,} lines, which is the limit. Ask for a `sample` of them.")

    def _best(self, segment: Segment, hits: Hits, groups: Sequence[Fields]) -> Array:
        """Returns the places of the hits that `_needed_among` would keep, without making a line of each."""
        needed, sort = self.settings.lines_needed, self.settings.sort
        if len(hits.starts) <= needed:
            return np.arange(len(hits.starts))
        if self.settings.sample:
            draws = self._draws(segment, hits)
            return np.flatnonzero(draws <= np.partition(draws, needed - 1)[needed - 1])
        sources, source_of = segment.sources
        keys = [segment.numbers[hits.documents], _ranks_of(sources)[source_of][hits.documents]]
        if sort in BY_WORDS:
            keys += reversed(neighbours_of(segment, hits, sort, self.column_to_sort_by).ranks)
        elif sort:
            keys.append(_ranks_of([sort_key(fields[sort]) for fields in groups])[segment.groups][hits.documents])
        return np.sort(np.lexsort(keys)[:needed])

    def _keys(self, segment: Segment, hits: Hits, groups: Sequence[Fields]) -> list[Any]:
        sort = self.settings.sort
        if sort in BY_WORDS:
            return neighbours_of(segment, hits, sort, self.column_to_sort_by).spelled()
        if sort:
            return [sort_key(groups[group][sort]) for group in segment.groups[hits.documents].tolist()]
        return [()] * len(hits.starts)

    def _draws(self, segment: Segment, hits: Hits) -> Array:
        """Returns a random number for each hit. It depends on the seed and on where the hit stands, and on no cut."""
        if not self.settings.sample:
            return np.zeros(len(hits.starts), np.uint64)
        sources, source_of = segment.sources
        seeds = [zlib.crc32(f"{self.settings.seed} {os.path.basename(source)}".encode()) for source in sources]
        is_first = np.diff(hits.documents, prepend=-1) != 0
        documents = hits.documents[is_first]
        of_document = np.array(seeds, np.uint64)[source_of[documents]]
        for trait in (segment.numbers[documents], segment.bounds[documents + 1] - segment.bounds[documents]):
            of_document = _mixed(_mixed(of_document) + trait.astype(np.uint64))
        of_document -= segment.bounds[documents].astype(np.uint64)
        sizes = np.diff(np.flatnonzero(is_first), append=len(is_first))
        return _mixed(np.repeat(of_document, sizes) + hits.starts.astype(np.uint64))


def _by_key(line: Line) -> tuple[Any, ...]:
    return line.key, line.source, line.number, line.hit.start


def _by_draw(line: Line) -> tuple[Any, ...]:
    return line.draw, line.source, line.number, line.hit.start


def _ranks_of(values: Sequence[Any]) -> Array:
    rank_of = {value: rank for rank, value in enumerate(sorted(set(values)))}
    return np.array([rank_of[value] for value in values])


def _mixed(numbers: Array) -> Array:
    """Scrambles 64-bit numbers in place, as the generator SplitMix64 does."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        numbers ^= numbers >> np.uint64(shift)
        numbers *= np.uint64(factor)
    numbers ^= numbers >> np.uint64(31)
    return numbers
