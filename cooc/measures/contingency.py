"""The 2×2 table that every measure starts from, over whichever arithmetic is at hand."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

Value = Any  # doubles: a Spark Column or a NumPy array


class Operations(NamedTuple):
    """All that a formula or a rule may use besides + - * / & | ~ and comparisons. Formulas need the first six."""

    ln: Callable[[Value], Value]  # -inf at 0
    ln1p: Callable[[Value], Value]
    sqrt: Callable[[Value], Value]
    least: Callable[[Value, Value], Value]
    greatest: Callable[[Value, Value], Value]
    where: Callable[[Value, Value, Value], Value]
    number: Callable[[Value | float | None], Value]  # as a double; None is null
    is_known: Callable[[Value], Value]  # not null
    is_always_known: Callable[[Value], bool]  # if that can be seen at once, it spares some work
    quietly: Callable[[], AbstractContextManager[Any]]  # no warning of a division by zero


@dataclass(frozen=True)
class Contingency:
    """Counts of tokens, documents or windows. `x`, `y` and `total` are positive; `both` may be 0."""

    ops: Operations
    delta: float
    both: Value
    x: Value
    y: Value
    total: Value
    max_x: Value = None  # for BCM: the strength of each word's strongest partner
    max_y: Value = None
    same_word: Value = None  # 1 for a word paired with itself

    @cached_property
    def expected(self) -> Value:
        return self.x * self.y / self.total

    @cached_property
    def smaller(self) -> Value:
        return self.ops.least(self.x, self.y)

    @cached_property
    def larger(self) -> Value:
        return self.ops.greatest(self.x, self.y)

    @cached_property
    def cells(self) -> list[tuple[Value, Value, Value]]:
        """Each cell's observed count, expected count, and their difference, which is the same but for its sign."""
        not_x = self.total - self.x
        not_y = self.total - self.y
        excess = self.both - self.expected
        return [
            (self.both, self.expected, excess),
            (self.x - self.both, self.x * not_y / self.total, -excess),
            (self.y - self.both, not_x * self.y / self.total, -excess),
            (not_x - self.y + self.both, not_x * not_y / self.total, excess),
        ]

    def ratio(self, top: Value, bottom: Value, zero_over_zero: float) -> Value:
        """Divides, and takes the limit at 0. Spark would raise an error under ANSI mode, and give null without it."""
        where = self.ops.where
        at_zero = where(top == 0, zero_over_zero, where(top > 0, math.inf, -math.inf))
        return where(bottom == 0, at_zero, top / bottom)
