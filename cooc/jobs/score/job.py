"""The score job from end to end: check everything, choose the rows, commit."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from cooc.counts.stored import StoredCounts, open_counts
from cooc.engine.runtime import PathLike, Runtime
from cooc.errors import CoocError
from cooc.jobs.score.settings import ScoreSettings
from cooc.lists.benchmarks.items import from_table
from cooc.lists.request import Request, pair_table, read_request
from cooc.measures.catalog import CONTEXT_MEASURES
from cooc.store.location import Location
from cooc.store.manifest import fingerprint_of
from cooc.store.output import Output, up_to_date
from cooc.store.stored import Stored
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS

if TYPE_CHECKING:
    from cooc.engine.spark.engine import Engine

_ROWS_PER_TASK = 200_000
_SPARK_SETTINGS = {
    # All measures in one generated method are too long for the JVM to compile, and would be interpreted.
    "spark.sql.codegen.hugeMethodLimit": 8000,
    # Spark 4 would otherwise run the context tasks of all spans one after another.
    "spark.sql.unionOutputPartitioning": False,
}


def score(
    runtime: Runtime, path: PathLike, out: PathLike, settings: ScoreSettings, overwrite: bool, reuse: bool = False
) -> Stored:
    """With `reuse`, an output that was made from the same counts and settings is left as it is."""
    counts, folder = open_counts(runtime.locate(path), runtime.notify).view(settings), runtime.locate(out)
    asked, lists = _asked_for(runtime, counts, settings)
    _require_scorable(counts, settings, has_pairs=bool(asked))
    output = Output(folder, "scores", overwrite, [counts.folder, *lists], runtime.notify)
    listing = [table.to_pydict() for table in asked.values()] if lists else None
    fingerprint = fingerprint_of([counts.manifest["id"], replace(settings, pairs=(), benchmark=()), listing])
    if reuse and (earlier := up_to_date(folder, "scores", fingerprint, runtime.notify)):
        return earlier

    rows = len(asked["asked_pairs"]) * len(counts.settings.spans) if asked else 0
    runtime.start_early(is_light=not asked or (counts.scope.knows_its_pairs and rows < _ROWS_PER_TASK))
    with output.draft() as draft:
        from cooc.jobs.score.batches import score_schema

        for name, table in asked.items():
            draft.write_table(name, table)
        engine = runtime.engine
        with (
            runtime.step("Scoring"),
            engine.configured(_SPARK_SETTINGS | {engine.ROWS_IN_A_BATCH: ROW_GROUP_ROWS if asked else 4}),
        ):
            if asked:
                from cooc.jobs.score.asked import asked_scores

                pairs = engine.read(draft.parts["asked_pairs"], SCHEMAS["asked_pairs"])
                if rows > _ROWS_PER_TASK:  # a short file grows a hundredfold, which Spark cannot foresee
                    pairs = pairs.repartition(engine.cores * (rows // (4 * _ROWS_PER_TASK * engine.cores) + 1))
                batches = engine.batches_of(asked_scores(engine, counts, pairs, settings))
            else:
                from cooc.jobs.score.counted import counted_scores

                batches = counted_scores(engine, counts, settings)
            batches.write(iter, draft, "scores", score_schema(settings))
        inherited = {key: counts.manifest[key] for key in ("settings", "skipped", "repaired", "inputs")}
        content = {
            "totals": counts.totals,
            "delta": settings.delta,
            "measures": settings.measures,
            "score_settings": asdict(settings),
            "counts": {"uri": counts.folder.uri, "id": counts.manifest["id"]},
            "fingerprint": fingerprint,
        }
        return draft.finish(content | inherited)


def score_frame(runtime: Runtime, counts: StoredCounts, pairs: Any, settings: ScoreSettings) -> Any:
    """The score table as a lazy DataFrame. `pairs` is a DataFrame, a list of pairs of entries, or None."""
    from cooc.jobs.score.asked import asked_scores
    from cooc.jobs.score.batches import score_schema
    from cooc.jobs.score.counted import counted_scores

    counts = counts.view(settings)
    asked = _asked_frame(runtime, runtime.engine, counts, pairs, settings)
    _require_scorable(counts, settings, has_pairs=asked is not None)
    if asked is None:
        return counted_scores(runtime.engine, counts, settings).as_frame(iter, score_schema(settings))
    return asked_scores(runtime.engine, counts, asked, settings)


def _asked_frame(runtime: Runtime, engine: "Engine", counts: StoredCounts, pairs: Any, settings: ScoreSettings) -> Any:
    from cooc.jobs.score.asked import spelled_pairs

    if isinstance(pairs, list):
        terms: Iterable[tuple[str, str]] = ((counts.spelling.term(x), counts.spelling.term(y)) for x, y in pairs)
        return engine.frame_of(pair_table(list(dict.fromkeys(terms))))
    if pairs is not None:
        return spelled_pairs(engine, pairs, counts.spelling)
    asked, _ = _asked_for(runtime, counts, settings)
    return engine.frame_of(asked["asked_pairs"]) if asked else None


def _asked_for(
    runtime: Runtime, counts: StoredCounts, settings: ScoreSettings
) -> tuple[dict[str, pa.Table], list[Location]]:
    """The tables of what the settings name, and its files; else what was listed for the count; else nothing."""
    if settings.pairs or settings.benchmark:
        seed = counts.settings.seed if settings.seed is None else settings.seed
        request = read_request(runtime, settings.pairs, settings.benchmark, counts.spelling, seed)
        counted = from_table(counts.read("benchmarks")) if request.topics and counts.has("topic_windows") else []
        if not set(map(tuple, request.topics)) <= set(map(tuple, Request([], counted).topics)):
            raise CoocError(
                "Topics need windows of their own. Pass that --benchmark to cooc count, with no other scope."
            )
        return request.tables() | ({"topic_windows": counts.read("topic_windows")} if counted else {}), request.files
    names = ["asked_pairs"] if settings.drops_rows else ["asked_pairs", "benchmarks", "topic_windows"]
    return {name: counts.read(name) for name in names if counts.has(name)}, []


def _require_scorable(counts: StoredCounts, settings: ScoreSettings, has_pairs: bool) -> None:
    for name in settings.measures if counts.reach else settings.context_measures:
        counts.require_inputs_of(name)
    for name in settings.context_measures:
        if not has_pairs or settings.by in CONTEXT_MEASURES:
            raise CoocError(f"{name} scores given pairs: pass --pairs or --benchmark, or see cooc similar.")
    if settings.by:
        counts.require_inputs_of(settings.by)
