"""Puts the periods of a corpus in the order of time, and tests a word's or a pair's scores in them for a trend."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cooc.counts.conditions import Ordinal, ordinals_of, shown
from cooc.counts.groups import Subcorpora
from cooc.measures.trend import mann_kendall_p, poisson_growth
from cooc.query.answer import plural
from cooc.store.buffers import Array

_FEWEST_PERIODS = 3
# A date in years: where each of its parts starts, and how many make a year. Every month is as long as any other.
_DATE_STARTS = (0, 1, 1, 0, 0, 0)
_DATE_UNITS = (1, 12, 372, 372 * 24, 372 * 1440, 372 * 86400)


class Observations(NamedTuple):
    """What a word or a pair has in each subcorpus."""

    counts: Array  # occurrences or co-occurrences
    scores: Array
    ranks: Array  # what the test of trend orders the periods by; NaN for one that takes no part


class Series(NamedTuple):
    """The periods that differ only in the field of numbers or dates."""

    name: str  # its values in the other fields, or ""
    members: list[int]  # the numbers of its subcorpora
    points: list[tuple[float, float]]  # the time and the score, which is NaN where there is no finite one
    p_value: float | None
    growth: float | None

    @property
    def has_scores(self) -> bool:
        return any(not math.isnan(score) for _, score in self.points)


class Periods:
    """Subcorpora, each at the time that their first field of numbers or dates gives it."""

    def __init__(self, subcorpora: Subcorpora, sizes: Array) -> None:
        self._subcorpora, self._sizes = subcorpora, sizes
        self._time_field = _time_field(subcorpora)
        self.field = subcorpora.fields[self._time_field or 0]  # that the trend runs over
        self._ordinals: Sequence[Ordinal | None] = [None] * len(subcorpora.values)
        if self._time_field is not None:
            self._ordinals = ordinals_of([values[self._time_field] for values in subcorpora.values])

    def series_of(self, observed: Observations) -> list[Series]:
        """Returns a series for each combination of values in the other fields."""
        fields = self._subcorpora.fields
        others = [] if self._time_field is None else [at for at in range(len(fields)) if at != self._time_field]
        members: dict[str, list[int]] = {}
        for number, values in enumerate(self._subcorpora.values):
            name = " and ".join(f"{fields[at]}={shown(values[at])}" for at in others)
            members.setdefault(name, []).append(number)
        return [self._tested(name, own, observed) for name, own in members.items()]

    def verdict_on(self, series: Series, is_pair: bool) -> str:
        start = f"{series.name}: " if series.name else ""
        if series.p_value is None:
            return f"{start}No test of trend, which needs at least {plural(_FEWEST_PERIODS, 'number')} or dates."
        rate = "The rate of their co-occurrence" if is_pair else "The rate"
        if series.growth is None:
            change = "is 0 throughout"
        elif series.growth == math.inf:
            change = "is 0 until the last period"
        elif series.growth == -1:
            change = "is 0 after the first period"
        else:
            has_dates = any(ordinal and len(ordinal) > 1 for ordinal in self._ordinals)
            step = "a year" if has_dates else f"for each step of 1 in {self.field}"
            change = f"{'grows' if series.growth >= 0 else 'falls'} by {abs(series.growth) * 100:.3g}% {step}"
        tested = " for the score" if is_pair else ""
        return f"{start}{rate} {change}. Mann-Kendall's p{tested}: {series.p_value:.3g}."

    def _tested(self, name: str, members: list[int], observed: Observations) -> Series:
        time_of = {member: _time(ordinal) for member in members if (ordinal := self._ordinals[member])}
        timed, times = np.array(list(time_of), np.int64), np.array(list(time_of.values()))
        counts, scores, ranks = (values[timed] for values in observed)
        points = list(zip(times.tolist(), np.where(np.isfinite(scores), scores, np.nan).tolist(), strict=True))
        takes_part = ~np.isnan(ranks)
        if len(set(times[takes_part].tolist())) < _FEWEST_PERIODS:
            return Series(name, members, points, None, None)
        p_value = mann_kendall_p(times[takes_part], ranks[takes_part])
        return Series(name, members, points, p_value, poisson_growth(times, counts, self._sizes[timed]))


def _time_field(subcorpora: Subcorpora) -> int | None:
    """Returns the index of the first field that has numbers or dates."""
    for index in range(len(subcorpora.fields)):
        places = list(filter(None, ordinals_of([values[index] for values in subcorpora.values])))
        # Seasons and weeks, such as 1998-99, only look like months.
        if places and all(len(place) == 1 or 1 <= place[1] <= 12 for place in places):
            return index
    return None


def _time(ordinal: Ordinal) -> float:
    return sum((part - start) / unit for part, start, unit in zip(ordinal, _DATE_STARTS, _DATE_UNITS, strict=False))
