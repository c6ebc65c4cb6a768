"""The pairs and benchmarks that a user asks about. They travel with the outputs, so later jobs need no files."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import pyarrow as pa

from cooc.lists.benchmarks.items import Benchmark, to_table
from cooc.lists.benchmarks.loading import load_benchmarks, parse_spec
from cooc.lists.readers import read_pairs
from cooc.store.environment import Environment
from cooc.store.location import Location
from cooc.store.tables import SCHEMAS
from cooc.text.terms import Spelling


@dataclass(frozen=True)
class Request:
    pairs: list[tuple[str, str]]  # distinct, and in the order of terms that was asked for
    benchmarks: list[Benchmark] = field(default_factory=list)
    files: list[Location] = field(default_factory=list)

    @property
    def topics(self) -> list[list[str]]:
        return [topic for benchmark in self.benchmarks for topic in benchmark.topics()]

    def tables(self) -> dict[str, pa.Table]:
        """Returns the tables in which an output keeps the request."""
        tables = {"asked_pairs": pair_table(self.pairs)}
        if self.benchmarks:
            tables["benchmarks"] = to_table(self.benchmarks)
        return tables


def pair_table(pairs: Sequence[tuple[str, str]]) -> pa.Table:
    return pa.table([[x for x, _ in pairs], [y for _, y in pairs]], schema=SCHEMAS["asked_pairs"])


def read_request(
    environment: Environment, lists: Sequence[str], benchmarks: Sequence[str], spelling: Spelling, seed: int
) -> Request:
    """Reads the lists of pairs and the benchmarks, each of which is given as [NAME=]KIND:PATH."""
    specs = [(spec, environment.locate_list(spec.path)) for spec in list(map(parse_spec, benchmarks))]
    files = [environment.locate_list(path) for path in lists]
    loaded = load_benchmarks(specs, spelling, seed, environment.notify)
    pairs = [pair for file in files for pair in read_pairs(file, spelling, environment.notify)]
    pairs += [pair for benchmark in loaded for pair in benchmark.pairs()]
    return Request(list(dict.fromkeys(pairs)), loaded, files + [location for _, location in specs])
