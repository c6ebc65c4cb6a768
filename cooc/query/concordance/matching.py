"""Finds a query's hits in a segment, for all candidates at once.

The rarest required word gives the positions at which a hit could start. A pass forward through the steps finds the
positions that each step can reach, and a pass backward the earliest end that can be reached from each.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.counts.text.segment import Segment
from cooc.errors import CoocError
from cooc.query.concordance.steps import ANY_TOKEN, AllOf, AnyOf, Condition, Not, Query, Step, Test
from cooc.query.concordance.time_limit import check_time
from cooc.store.buffers import Array

_NO_END = np.iinfo(np.int32).max
_MOST_POSITIONS_TRIED = 150_000_000  # in a segment, which takes a few seconds


class Hits(NamedTuple):
    """Stretches of tokens, in the order of their starts."""

    starts: Array
    ends: Array  # the position after the last token
    documents: Array

    def take(self, places: Array) -> "Hits":
        return Hits(*(column[places] for column in self))


def find_hits(segment: Segment, query: Query, chosen: Array | None, within_sentences: bool) -> Hits:
    """Returns each start's shortest hit, if that lies within one document, or with `within_sentences` one sentence.

    `chosen` says of each group whether it counts.
    """
    starts, ends = _Matcher(segment, query).shortest_matches()
    if not len(starts):
        return Hits(starts, ends, starts)
    documents = stretch_of(starts, segment.bounds)
    is_wanted = ends <= segment.bounds[1:][documents]
    if within_sentences:
        is_wanted &= ends <= segment.sentence_bounds[1:][stretch_of(starts, segment.sentence_bounds)]
    if chosen is not None:
        is_wanted &= chosen[segment.groups][documents]
    hits = Hits(starts, ends, documents)
    return hits if is_wanted.all() else hits.take(is_wanted)


def stretch_of(positions: Array, bounds: Array) -> Array:
    """Returns the document or sentence in which each of the ascending positions lies."""
    if len(positions) < len(bounds):
        return np.searchsorted(bounds, positions, "right") - 1
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(np.searchsorted(positions, bounds)))


def distinct(values: Array) -> Array:
    """Returns the different values in ascending order. np.unique takes several times as long."""
    values = np.sort(values)
    return values[np.append(True, values[1:] != values[:-1])] if len(values) else values


class _Matcher:
    def __init__(self, segment: Segment, query: Query) -> None:
        self._segment, self._query = segment, query
        self._positions: dict[Test, Array] = {}
        self._tried = 0

    def shortest_matches(self) -> tuple[Array, Array]:
        """Returns where the matches start and end. They may still run on from one document into the next."""
        starts, anchor = self._possible_starts()
        if any(step.least != step.most for step in self._query):
            return self._matches_of_any_length(starts)
        length = 0
        for step in self._query:
            is_settled = step is anchor and isinstance(step.condition, Test) and step.most == 1
            for _ in range(step.most):
                if step.condition != ANY_TOKEN and not is_settled:
                    starts = starts[self._holds(step.condition, starts + length)]
                length += 1
        return starts, starts + length

    def _possible_starts(self) -> tuple[Array, Step | None]:
        """Returns the positions from which the rarest required word can be reached, and its step."""
        fewest: tuple[int, Array, range, Step] | None = None
        least = most = 0
        for step in self._query:
            if step.least and (positions := self._superset(step.condition)) is not None:
                distances = range(least, most + 1)
                size = len(positions) * len(distances)
                if fewest is None or size < fewest[0]:
                    fewest = size, positions, distances, step
            least, most = least + step.least, most + step.most
        if fewest is None:
            return np.arange(self._segment.size, dtype=np.int32), None
        size, positions, distances, anchor = fewest
        self._spend(size)
        starts = _union([positions - distance for distance in distances])
        return starts[np.searchsorted(starts, 0) :], anchor

    def _matches_of_any_length(self, starts: Array) -> tuple[Array, Array]:
        reached = [starts]
        for step in self._query:
            self._spend(len(reached[-1]) * step.most)
            reached.append(_union([reached[-1][places] + times for places, times in self._repeats(step, reached[-1])]))

        earliest_ends = reached[-1]
        for at in reversed(range(len(self._query))):
            own = np.full(len(reached[at]), _NO_END, np.int32)
            for places, times in self._repeats(self._query[at], reached[at]):
                following = np.searchsorted(reached[at + 1], reached[at][places] + times)
                own[places] = np.minimum(own[places], earliest_ends[following])
            earliest_ends = own
        has_end = earliest_ends != _NO_END
        return starts[has_end], earliest_ends[has_end]

    def _repeats(self, step: Step, positions: Array) -> Iterator[tuple[Array, int]]:
        """Yields each number of times that the step may repeat, with the places in `positions` from which it does."""
        places = np.arange(len(positions))
        for times in range(step.most + 1):
            if times >= step.least:
                yield places, times
            if times < step.most and step.condition != ANY_TOKEN:
                places = places[self._holds(step.condition, positions[places] + times)]
            check_time()

    def _holds(self, condition: Condition, at: Array) -> Array:
        """Returns whether the token at each position meets the condition."""
        if isinstance(condition, Test):
            self._spend(len(at))
            positions = self._positions_of(condition)
            if not len(positions):
                return np.zeros(len(at), np.bool_)
            return positions.take(np.searchsorted(positions, at), mode="clip") == at
        if isinstance(condition, Not):
            return ~self._holds(condition.condition, at)
        combine = np.logical_and if isinstance(condition, AllOf) else np.logical_or
        holds = np.full(len(at), combine.identity)
        for inner in condition.conditions:
            holds = combine(holds, self._holds(inner, at))
        return holds

    def _superset(self, condition: Condition) -> Array | None:
        """Returns positions outside which the condition cannot hold, or None if it might hold anywhere."""
        if isinstance(condition, Test):
            return self._positions_of(condition)
        if isinstance(condition, Not):
            return None
        known = [found for found in map(self._superset, condition.conditions) if found is not None]
        if isinstance(condition, AnyOf):
            return _union(known) if len(known) == len(condition.conditions) else None
        return min(known, key=len, default=None)

    def _positions_of(self, test: Test) -> Array:
        if test not in self._positions:
            self._positions[test] = self._segment.positions(test)
            self._spend(len(self._positions[test]))
        return self._positions[test]

    def _spend(self, positions: int) -> None:
        check_time()
        self._tried += positions
        if self._tried > _MOST_POSITIONS_TRIED:
            raise CoocError(
                "This query leaves so much open that it would run away. Add a rarer word, or narrow its gaps."
            )


def _union(sets: list[Array]) -> Array:
    return sets[0] if len(sets) == 1 else distinct(np.concatenate(sets))
