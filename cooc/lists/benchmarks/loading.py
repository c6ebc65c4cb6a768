"""From `[NAME=]KIND:PATH` to benchmarks."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cooc.errors import CoocError, Notify, suggest
from cooc.lists.benchmarks.items import Benchmark, Item
from cooc.lists.benchmarks.rated import read_rated, read_sentences, usual_thirty, with_distractors
from cooc.lists.benchmarks.relations import read_relations
from cooc.lists.benchmarks.synonyms import read_synonyms
from cooc.lists.benchmarks.topics import read_rated_topics
from cooc.store.location import Location
from cooc.text.terms import Spelling

KINDS: dict[str, Callable[[Location, Spelling, Notify], list[Item]]] = {
    "similarity": read_rated,
    "synonyms": read_synonyms,
    "sentences": read_sentences,
    "associations": read_rated,
    "relations": read_relations,
    "topics": read_rated_topics,
}
_NOT_ITEMS = re.compile(r"readme|licen[cs]e|.*\.ans$", re.IGNORECASE)


class Spec(NamedTuple):
    name: str | None
    kind: str
    path: str

    def __str__(self) -> str:
        unnamed = f"{self.kind}:{self.path}"
        return unnamed if self.name is None else f"{self.name}={unnamed}"


def parse_spec(text: str) -> Spec:
    match = re.fullmatch(rf"(?:(.+?)=)??({'|'.join(KINDS)}):(.+)", text, re.DOTALL)
    if not match:
        kind = re.match(r"(?:[^=:]+=)?(\w+):", text)
        hint = suggest(kind[1] if kind else "", KINDS)
        raise CoocError(f"`benchmark` takes [NAME=]KIND:PATH, and {text!r} lacks a known KIND or a PATH. {hint}")
    return Spec(match[1], match[2], match[3])


def load_benchmarks(
    specs: Sequence[tuple[Spec, Location]], spelling: Spelling, seed: int, notify: Notify
) -> list[Benchmark]:
    """Returns each benchmark, followed by those of its subsets that are reported apart."""
    benchmarks = []
    for spec, location in specs:
        name = spec.name or _default_name(location)
        items = _read_files(spec.kind, location, spelling, notify)
        if spec.kind == "associations":
            items = list(with_distractors(items, seed))
        benchmark = Benchmark(name, spec.kind, items)
        benchmarks += [benchmark, *_subsets_of(benchmark)]
    names = [benchmark.name for benchmark in benchmarks]
    if twice := [name for name in names if names.count(name) > 1]:
        raise CoocError(f"Two benchmarks are both called {twice[0]!r}. Name them apart, with NAME=KIND:PATH.")
    return benchmarks


def _subsets_of(benchmark: Benchmark) -> Iterator[Benchmark]:
    if benchmark.kind == "sentences" and (thirty := usual_thirty(benchmark.items)):
        yield Benchmark(f"{benchmark.name}-30", benchmark.kind, thirty)
    if benchmark.kind == "topics":
        domains = dict.fromkeys(item.label for item in benchmark.items)
        if len(domains) > 1:
            for domain in domains:
                items = [item for item in benchmark.items if item.label == domain]
                yield Benchmark(f"{benchmark.name}-{domain}", benchmark.kind, items)


def _default_name(location: Location) -> str:
    entry = location.stat()
    if entry is None:  # a glob
        return location.parent.name
    return location.name if entry.is_folder else os.path.splitext(location.name)[0]


def _read_files(kind: str, location: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    """Returns the items of a file, or of all the files of a folder or glob. A file's copy is left out."""
    files = [entry.location for entry in location.files()]
    if len(files) > 1:
        files = [file for file in files if not _NOT_ITEMS.match(file.name)]
    items: list[Item] = []
    pairs_by_file: dict[str, set[tuple[str, str]]] = {}
    for file in files:
        own_items = KINDS[kind](file, spelling, notify)
        pairs = {(item.x, item.y) for item in own_items}
        if originals := [other for other, held in pairs_by_file.items() if held == pairs]:
            notify(f"{file} has the same items as {originals[0]}, and is left out.")
            continue
        for other, held in pairs_by_file.items():
            if len(pairs & held) > len(pairs) / 2:
                raise CoocError(f"{file} repeats most of its items from {other}. Name one file, not all of {location}.")
        pairs_by_file[str(file)] = pairs
        offset = max((item.group for item in items), default=-1) + 1
        items += [item._replace(group=item.group + offset) for item in own_items]
    if not items:
        raise CoocError(f"{location} has no {kind} items. Check the path and the kind.")
    return items
