"""Which pairs a count covers. A scope knows its defaults, its tables, and what a missing row means."""

from collections.abc import Callable
from typing import Any


class Scope:
    """The defaults here are those of the scopes that pair the whole vocabulary."""

    name: str
    spans: tuple[int, ...] = (10,)
    positions = 10
    sentence_window = 0
    min_count = 5
    knows_its_pairs = False  # beforehand: it then needs one pass only, and has no cut-offs
    has_whole_rows = False  # every word's partners are all there, as vectors and a merge's maxima need
    list_table: str | None = None  # records what was listed

    def covers(self, stored: Callable[[str], Any]) -> Any:
        """Returns whether the count looked for a pair, so that a missing row means 0.

        `stored` gives a fetched column by its name, as `cooc.counts.rules` describes.
        """
        raise NotImplementedError


class ListedPairs(Scope):
    name = "listed"
    spans = (5, 10, 15, 20, 25, 30, 40, 50)
    positions = 0
    sentence_window = 3
    min_count = 1
    knows_its_pairs = True
    list_table = "listed_pairs"

    def covers(self, stored: Callable[[str], Any]) -> Any:
        return stored("pair_is_listed")


class ListedWords(Scope):
    name = "words"
    list_table = "listed_words"

    def covers(self, stored: Callable[[str], Any]) -> Any:
        return stored("listed_x") | stored("listed_y")


class AllPairs(Scope):
    name = "all_pairs"
    has_whole_rows = True

    def covers(self, stored: Callable[[str], Any]) -> Any:
        return True
