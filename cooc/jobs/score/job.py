"""The score job from end to end: check everything, choose the rows, commit."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import NamedTuple

import pyarrow as pa

from cooc.counts.stored import StoredCounts, open_counts
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError
from cooc.jobs.score.batches import score_schema
from cooc.jobs.score.counted import counted_scores
from cooc.jobs.score.settings import ScoreSettings, settled
from cooc.lists.benchmarks.items import from_table
from cooc.lists.request import Request, pair_table, read_request
from cooc.measures.catalog import CONTEXT_MEASURES
from cooc.store.draft import Draft
from cooc.store.environment import Environment, PathLike
from cooc.store.location import Location
from cooc.store.manifest import fingerprint_of
from cooc.store.output import Output
from cooc.store.stored import Stored


class Asked(NamedTuple):
    """The pairs to score and their benchmarks, as tables. With no table, every counted pair is scored."""

    tables: dict[str, pa.Table]
    files: list[Location]  # that they were read from


def score(
    runtime: Runtime, path: PathLike, out: PathLike, settings: ScoreSettings, overwrite: bool, reuse: bool = False
) -> Stored:
    """Writes the score table. With `reuse`, an output of the same counts and settings is left as it is."""
    return score_counts(runtime, open_counts(runtime.locate(path), runtime.notify), out, settings, overwrite, reuse)


def score_counts(
    runtime: Runtime,
    counts: StoredCounts,
    out: PathLike,
    settings: ScoreSettings,
    overwrite: bool,
    reuse: bool = False,
    given: Sequence[tuple[str, str]] | None = None,
) -> Stored:
    """Scores counts that are open already. `given` has pairs from memory."""
    named_measures = settings.measures or ()
    counts, settings = settled(counts, settings)
    folder = runtime.locate(out)
    asked = asked_for(runtime, counts, settings, given)
    require_scorable(counts, settings, has_pairs=bool(asked.tables))
    output = Output(folder, "scores", overwrite, [counts.folder, *asked.files], runtime.notify, reuse)
    listing = [table.to_pydict() for table in asked.tables.values()] if asked.files or given else None
    fingerprint = fingerprint_of([counts.manifest["id"], replace(settings, pairs=(), benchmark=()), listing])
    if earlier := output.up_to_date(fingerprint):
        return earlier

    if lack := counts.lack_of_windows(named_measures):
        runtime.notify(lack)
    with output.draft() as draft:
        for name, table in asked.tables.items():
            draft.write_table(name, table)
        _write_scores(runtime, counts, settings, draft)
        inherited = {key: counts.manifest[key] for key in ("settings", "skipped", "repaired", "inputs")}
        content = {
            "totals": counts.totals,
            "has_both_orders": _has_both_orders(counts, settings, has_pairs=bool(asked.tables)),
            "delta": settings.delta,
            "measures": settings.measures,
            "score_settings": asdict(settings),
            "counts": {"uri": counts.folder.uri, "id": counts.manifest["id"]},
            "fingerprint": fingerprint,
        }
        return draft.finish(content | inherited)


def asked_for(
    environment: Environment, counts: StoredCounts, settings: ScoreSettings, given: Sequence[tuple[str, str]] | None
) -> Asked:
    """Returns the given pairs, or what the settings name, or else whatever was listed for the count."""
    asked = _named_pairs(environment, counts, settings, given)
    if settings.both_orders and asked.tables:
        pairs = [(row["x"], row["y"]) for row in asked.tables["asked_pairs"].to_pylist()]
        mirrored = [(y, x) for x, y in pairs]
        asked.tables["asked_pairs"] = pair_table(list(dict.fromkeys(pairs + mirrored)))
    return asked


def _named_pairs(
    environment: Environment, counts: StoredCounts, settings: ScoreSettings, given: Sequence[tuple[str, str]] | None
) -> Asked:
    if given is not None:
        if settings.benchmark:
            raise CoocError("Give pairs from memory or a `benchmark`, not both.")
        terms = ((counts.spelling.term(x), counts.spelling.term(y)) for x, y in given)
        return Asked({"asked_pairs": pair_table(list(dict.fromkeys(terms)))}, [])
    if not (settings.pairs or settings.benchmark):
        names = ["asked_pairs"]
        if not (settings.drops_rows or settings.per):
            names += ["benchmarks", "topic_windows"]
        return Asked({name: counts.read(name) for name in names if counts.has(name)}, [])
    seed = counts.settings.seed if settings.seed is None else settings.seed
    request = read_request(environment, settings.pairs, settings.benchmark, counts.spelling, seed)
    tables = request.tables()
    if request.topics:
        _require_counted_topics(counts, request.topics)
        tables["topic_windows"] = counts.read("topic_windows")
    return Asked(tables, request.files)


def require_scorable(counts: StoredCounts, settings: ScoreSettings, has_pairs: bool) -> None:
    for name in settings.context_measures:
        counts.require_inputs_of(name)
        if not has_pairs or settings.by in CONTEXT_MEASURES:
            raise CoocError(f"{name} scores given pairs: pass `pairs` or `benchmark`, or see `similar()`.")
    if settings.by:
        counts.require_inputs_of(settings.by)


def _has_both_orders(counts: StoredCounts, settings: ScoreSettings, has_pairs: bool) -> bool:
    """Returns whether a query on x alone finds all the partners of a word. Pairs that were asked for stand as given."""
    if settings.both_orders:
        return True
    return not has_pairs and bool(counts.window or settings.top_k)


def _require_counted_topics(counts: StoredCounts, topics: list[list[str]]) -> None:
    counted = Request([], from_table(counts.read("benchmarks"))).topics if counts.has("topic_windows") else []
    if not set(map(tuple, topics)) <= set(map(tuple, counted)):
        raise CoocError("Topics need windows of their own. Pass that `benchmark` to `count()`, with no other scope.")


def _write_scores(runtime: Runtime, counts: StoredCounts, settings: ScoreSettings, draft: Draft) -> None:
    engine = runtime.engine
    with runtime.step("Scoring"):
        if "asked_pairs" in draft.parts:
            from cooc.jobs.score.asked import AskedPairs

            batches = engine.fetch(AskedPairs(counts, draft.parts["asked_pairs"], settings))
        else:
            batches = counted_scores(engine, counts, settings)
        batches.write(iter, draft, "scores", score_schema(counts, settings))
