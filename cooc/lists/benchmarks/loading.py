"""From `[NAME=]KIND:PATH` to benchmarks."""

import os
import re
from collections.abc import Callable, Sequence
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


class Spec(NamedTuple):
    name: str | None
    kind: str
    path: str

    def __str__(self) -> str:
        return f"{self.name}=" * (self.name is not None) + f"{self.kind}:{self.path}"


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
    benchmarks = []
    for spec, location in specs:
        name = spec.name or _default_name(location)
        items = _read_files(spec.kind, location, spelling, notify)
        if spec.kind == "associations":
            items = list(with_distractors(items, seed))
        benchmarks.append(Benchmark(name, spec.kind, items))
        if spec.kind == "sentences" and (thirty := usual_thirty(items)):
            benchmarks.append(Benchmark(f"{name}-30", spec.kind, thirty))
        if spec.kind == "topics" and len(subsets := dict.fromkeys(item.label for item in items)) > 1:
            benchmarks += [
                Benchmark(f"{name}-{subset}", spec.kind, [item for item in items if item.label == subset])
                for subset in subsets
            ]
    names = [benchmark.name for benchmark in benchmarks]
    if twice := [name for name in names if names.count(name) > 1]:
        raise CoocError(f"Two benchmarks are both called {twice[0]!r}. Name them apart, with NAME=KIND:PATH.")
    return benchmarks


def _default_name(location: Location) -> str:
    entry = location.stat()
    if entry is None:  # a glob
        return location.parent.name
    return location.name if entry.is_folder else os.path.splitext(location.name)[0]


def _read_files(kind: str, location: Location, spelling: Spelling, notify: Notify) -> list[Item]:
    files = [entry.location for entry in location.files()]
    if len(files) > 1:
        files = [file for file in files if not re.match(r"(?i)readme|licen[cs]e|.*\.ans$", file.name)]
    items: list[Item] = []
    earlier: list[tuple[Location, set[tuple[str, str]]]] = []
    for file in files:
        part = KINDS[kind](file, spelling, notify)
        pairs = {(item.x, item.y) for item in part}
        copied, shared = max(
            ((other, len(pairs & held)) for other, held in earlier), key=lambda o: o[1], default=(0, 0)
        )
        if any(pairs == held for _, held in earlier):
            notify(f"{file} has the same items as {copied}, and is left out.")
            continue
        if 2 * shared > len(pairs):
            raise CoocError(f"{file} repeats most of its items from {copied}. Name one file, not all of {location}.")
        earlier.append((file, pairs))
        offset = max((item.group for item in items), default=-1) + 1
        items += [item._replace(group=item.group + offset) for item in part]
    if not items:
        raise CoocError(f"{location} has no {kind} items. Check the path and the kind.")
    return items
