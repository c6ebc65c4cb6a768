"""The score job from end to end: check everything, choose the rows, commit."""

from dataclasses import asdict, replace

import pyarrow as pa

from cooc.counts.stored import StoredCounts, open_counts
from cooc.engine.runtime import Runtime
from cooc.errors import CoocError
from cooc.jobs.score.settings import ScoreSettings
from cooc.lists.benchmarks.items import from_table
from cooc.lists.request import Request, read_request
from cooc.measures.catalog import CONTEXT_MEASURES
from cooc.store.environment import PathLike
from cooc.store.location import Location
from cooc.store.manifest import fingerprint_of
from cooc.store.output import Output, up_to_date
from cooc.store.stored import Stored


def score(
    runtime: Runtime, path: PathLike, out: PathLike, settings: ScoreSettings, overwrite: bool, reuse: bool = False
) -> Stored:
    """With `reuse`, an output that was made from the same counts and settings is left as it is."""
    counts, folder = open_counts(runtime.locate(path), runtime.notify).view(settings), runtime.locate(out)
    asked, lists = asked_for(runtime, counts, settings)
    require_scorable(counts, settings, has_pairs=bool(asked))
    output = Output(folder, "scores", overwrite, [counts.folder, *lists], runtime.notify)
    listing = [table.to_pydict() for table in asked.values()] if lists else None
    fingerprint = fingerprint_of([counts.manifest["id"], replace(settings, pairs=(), benchmark=()), listing])
    if reuse and (earlier := up_to_date(folder, "scores", fingerprint, runtime.notify)):
        return earlier

    with output.draft() as draft:
        from cooc.jobs.score.batches import score_schema

        for name, table in asked.items():
            draft.write_table(name, table)
        engine = runtime.engine
        with runtime.step("Scoring"):
            if asked:
                from cooc.jobs.score.asked import AskedPairs

                batches = engine.fetch(AskedPairs(counts, draft.parts["asked_pairs"], settings))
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


def asked_for(
    runtime: Runtime, counts: StoredCounts, settings: ScoreSettings
) -> tuple[dict[str, pa.Table], list[Location]]:
    """The tables of what the settings name, and its files; else what was listed for the count; else nothing."""
    if settings.pairs or settings.benchmark:
        seed = counts.settings.seed if settings.seed is None else settings.seed
        request = read_request(runtime, settings.pairs, settings.benchmark, counts.spelling, seed)
        counted = from_table(counts.read("benchmarks")) if request.topics and counts.has("topic_windows") else []
        if not set(map(tuple, request.topics)) <= set(map(tuple, Request([], counted).topics)):
            raise CoocError(
                "Topics need windows of their own. Pass that `benchmark` to `count()`, with no other scope."
            )
        return request.tables() | ({"topic_windows": counts.read("topic_windows")} if counted else {}), request.files
    names = ["asked_pairs"] if settings.drops_rows else ["asked_pairs", "benchmarks", "topic_windows"]
    return {name: counts.read(name) for name in names if counts.has(name)}, []


def require_scorable(counts: StoredCounts, settings: ScoreSettings, has_pairs: bool) -> None:
    for name in settings.measures if counts.window else settings.context_measures:
        counts.require_inputs_of(name)
    for name in settings.context_measures:
        if not has_pairs or settings.by in CONTEXT_MEASURES:
            raise CoocError(f"{name} scores given pairs: pass `pairs` or `benchmark`, or see `similar()`.")
    if settings.by:
        counts.require_inputs_of(settings.by)
