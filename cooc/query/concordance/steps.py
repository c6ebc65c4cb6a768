"""A query after parsing: a step for each token that it names, with a condition and how often that may repeat."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.counts.word_rows import FEW_WORDS
from cooc.errors import CoocError
from cooc.store.buffers import Array, numbers, positions_of
from cooc.text.annotation import PART_SEPARATOR
from cooc.text.terms import Spelling

IGNORING_CASE = "(?i)"  # at the start of a pattern


@dataclass(frozen=True)
class Test:
    """Holds where a column of the index is one of `values`, or else matches the whole of `pattern`."""

    column: str
    values: frozenset[str] | None = None
    pattern: str = ""  # for Arrow, whose engine never backtracks

    def rows_among(self, column: pa.Array) -> Array:
        """A contraction has the lemmas and the tags of all its words, and one of them is enough."""
        if self.column not in ("lemma", "tag"):
            return self._matching(column)
        import pyarrow.compute as pc  # deferred: plain words do without it

        parts = pc.split_pattern(column, PART_SEPARATOR)
        return np.unique(numbers(pc.list_parent_indices(parts))[self._matching(parts.flatten())])

    def _matching(self, column: pa.Array) -> Array:
        if self.values is None:
            import pyarrow.compute as pc  # deferred: plain words do without it

            return numbers(pc.indices_nonzero(pc.match_substring_regex(column, f"^(?:{self.pattern})$")))
        if len(self.values) > FEW_WORDS:
            return np.flatnonzero([value in self.values for value in column.to_pylist()])
        return np.sort(np.concatenate([positions_of(value, column) for value in self.values]))


@dataclass(frozen=True)
class Not:
    condition: "Condition"


@dataclass(frozen=True)
class AllOf:
    conditions: tuple["Condition", ...]


@dataclass(frozen=True)
class AnyOf:
    conditions: tuple["Condition", ...]


Condition = Test | Not | AllOf | AnyOf
ANY_TOKEN = AllOf(())


class Step(NamedTuple):
    condition: Condition
    least: int = 1
    most: int = 1


Query = tuple[Step, ...]


def one_token_among(column: str, values: Iterable[str]) -> Query:
    """Returns the query for a single token that has one of these values in a column of the index."""
    return (Step(Test(column, frozenset(values))),)


def column_of_forms(spelling: Spelling) -> str:
    """Returns the index's column of word forms. Its `word` is what was counted, which may be a lemma or have a tag."""
    return "form" if spelling.has_other_forms else "word"


class QueryError(CoocError):
    """A mistake at one place of a query, which the message marks."""

    def __init__(self, query: str, at: int, problem: str, advice: str) -> None:
        self.query, self.at = query, at
        place = "at its end" if at >= len(query.rstrip()) else f"at character {at + 1}"
        marked = " ".join(f"{query[:at][-60:]}▶{query[at:][:60]}".split())
        self.reason = f"The query has a mistake {place}: {problem}. {advice}"
        super().__init__(f"{self.reason} Here: {marked}")
