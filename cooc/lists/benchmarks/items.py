"""One shape for the items of every kind of benchmark, and the word pairs that they need scored."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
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
        """The number of items as the set's authors count them."""
        if self.kind == "synonyms":
            return len({item.group for item in self.items})
        return sum(item.label != DISTRACTOR or self.kind != "associations" for item in self.items)

    def pairs(self) -> Iterator[tuple[str, str]]:
        for item in self.items:
            if self.kind == "sentences":
                yield from _word_pairs(item.x.split(), item.y.split())
            elif self.kind == "topics":  # their pairs have windows of their own
                yield from ((word, word) for word in item.x.split(TOPIC_JOINT))
            else:
                yield item.x, item.y

    def topics(self) -> list[list[str]]:
        return [item.x.split(TOPIC_JOINT) for item in self.items if self.kind == "topics"]


def _word_pairs(first: list[str], second: list[str]) -> Iterator[tuple[str, str]]:
    """Each word that a sentence lacks against that sentence's words; and each word with itself, for its f."""
    for word in dict.fromkeys(first + second):
        yield word, word
        for sentence in (first, second):
            if word not in sentence:
                yield from ((word, other) for other in sentence)


_TEXT = pa.string()
_SCHEMA = pa.schema(
    {"benchmark": _TEXT, "kind": _TEXT, "group": pa.int64(), "x": _TEXT, "y": _TEXT, "gold": pa.float64()}
    | {"label": _TEXT, "x_text": _TEXT, "y_text": _TEXT}
)


def to_table(benchmarks: list[Benchmark]) -> pa.Table:
    rows = [(benchmark.name, benchmark.kind, *item) for benchmark in benchmarks for item in benchmark.items]
    return pa.table(list(map(list, zip(*rows, strict=True))), schema=_SCHEMA)


def from_table(table: pa.Table) -> list[Benchmark]:
    rows = zip(*(table[name].to_pylist() for name in _SCHEMA.names), strict=True)
    return [
        Benchmark(name, kind, [Item(*row[2:]) for row in members])
        for (name, kind), members in groupby(rows, key=lambda row: row[:2])
    ]
