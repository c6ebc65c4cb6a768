"""One shape for the items of every kind of benchmark, and the word pairs that they need scored."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

DISTRACTOR = "distractor"
TOPIC_JOINT = "\t"  # between the terms of a topic, which is an item's x


class Item(NamedTuple):
    """A pair of terms, or of sentences, in the corpus's spelling."""

    group: int  # the question, cue or concept; for other kinds, the item's own number
    x: str
    y: str
    gold: float  # a rating or a forward strength; else 1 for a right answer or true relatum, and 0
    label: str  # a relation, or DISTRACTOR
    x_text: str  # as the file has it
    y_text: str


@dataclass(frozen=True)
class Benchmark:
    name: str
    kind: str
    items: list[Item]

    @property
    def size(self) -> int:
        """Returns the number of items as the set's authors count them."""
        if self.kind == "synonyms":
            return len({item.group for item in self.items})
        if self.kind == "associations":
            return sum(item.label != DISTRACTOR for item in self.items)
        return len(self.items)

    def pairs(self) -> Iterator[tuple[str, str]]:
        """Yields the pairs of terms whose scores the items need."""
        for item in self.items:
            if self.kind == "sentences":
                yield from _word_pairs(item.x.split(), item.y.split())
            elif self.kind == "topics":  # their pairs have windows of their own
                yield from ((word, word) for word in item.x.split(TOPIC_JOINT))
            else:
                yield item.x, item.y

    def topics(self) -> list[list[str]]:
        if self.kind != "topics":
            return []
        return [item.x.split(TOPIC_JOINT) for item in self.items]


def _word_pairs(first: list[str], second: list[str]) -> Iterator[tuple[str, str]]:
    """Yields each word with itself, for its frequency, and with each word of a sentence that lacks it."""
    for word in dict.fromkeys(first + second):
        yield word, word
        for sentence in (first, second):
            if word not in sentence:
                yield from ((word, other) for other in sentence)


_SCHEMA = pa.schema(
    {
        "benchmark": pa.string(),
        "kind": pa.string(),
        "group": pa.int64(),
        "x": pa.string(),
        "y": pa.string(),
        "gold": pa.float64(),
        "label": pa.string(),
        "x_text": pa.string(),
        "y_text": pa.string(),
    }
)


def to_table(benchmarks: list[Benchmark]) -> pa.Table:
    """Returns a table with a row for each item."""
    rows = [(benchmark.name, benchmark.kind, *item) for benchmark in benchmarks for item in benchmark.items]
    columns = [list(column) for column in zip(*rows, strict=True)]
    return pa.table(columns, schema=_SCHEMA)


def from_table(table: pa.Table) -> list[Benchmark]:
    """Returns the benchmarks that `to_table` has stored."""
    columns = [table[name].to_pylist() for name in _SCHEMA.names]
    items: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for name, kind, *values in zip(*columns, strict=True):
        items[name, kind].append(Item(*values))
    return [Benchmark(name, kind, own) for (name, kind), own in items.items()]
