"""The score stage."""

from dataclasses import asdict, replace

from cooc.runtime import PathLike, Runtime
from cooc.settings import ScoreSettings
from cooc.stages.finished import Finished, fingerprint_of, up_to_date
from cooc.stages.request import Request, read_request, stored_request
from cooc.store.counts import StoredCounts
from cooc.store.manifest import write_manifest
from cooc.store.output import Output

_ROWS_PER_TASK = 200_000
_SPARK_SETTINGS: dict[str, object] = {
    # All measures in one generated method are too long for the JVM to compile, and would be interpreted.
    "spark.sql.codegen.hugeMethodLimit": 8000,
    # Spark 4 would otherwise run the context tasks of all spans one after another.
    "spark.sql.unionOutputPartitioning": False,
}


def request_for(runtime: Runtime, counts: StoredCounts, settings: ScoreSettings) -> Request | None:
    """What the settings name; else what was listed for the count; else None, for every counted pair."""
    if settings.pairs or settings.benchmark:
        seed = counts.settings.seed if settings.seed is None else settings.seed
        return read_request(runtime, settings.pairs, settings.benchmark, counts.settings.spelling, seed)
    return stored_request(counts.folder) if counts.has("asked_pairs") else None


def score_stage(
    runtime: Runtime, path: PathLike, out: PathLike, settings: ScoreSettings, overwrite: bool, reuse: bool = False
) -> Finished:
    counts, folder = runtime.open_counts(path), runtime.locate(out)
    request = request_for(runtime, counts, settings)
    counts.require_scorable(settings, has_pairs=request is not None)
    output = Output(folder, "scores", overwrite, [counts.folder, *(request.files if request else [])], runtime.notify)
    asked = (request.pairs, request.benchmarks) if request else None
    fingerprint = fingerprint_of([counts.manifest["id"], replace(settings, pairs=(), benchmark=()), asked])
    if reuse and (earlier := up_to_date(runtime, folder, "scores", fingerprint)):
        return earlier

    with output.staging() as staging:
        rows = len(request.pairs) * len(counts.settings.spans) if request else 0
        runtime.start_early(is_light=counts.has("listed_pairs") and rows < _ROWS_PER_TASK)
        from cooc.scoring.job import score
        from cooc.store.frames import configured, read_frame, write_frame

        spark = runtime.spark
        if request:
            (replace(request, benchmarks=[]) if settings.top_k else request).save(staging)
        with runtime.step("Scoring"), configured(spark, _SPARK_SETTINGS):
            pairs = read_frame(spark, staging, "asked_pairs") if request else None
            if pairs is not None and rows > _ROWS_PER_TASK:
                # A short file grows a hundredfold, which Spark cannot foresee.
                pairs = pairs.repartition(rows // _ROWS_PER_TASK + 1)
            write_frame(score(spark, counts, pairs, settings), staging / "scores")
        inherited = {key: counts.manifest[key] for key in ("totals", "skipped", "repaired", "inputs")}
        content = {
            "delta": settings.delta,
            "measures": settings.measures,
            "settings": counts.manifest["settings"],
            "score_settings": asdict(settings),
            "counts": {"uri": counts.folder.uri, "id": counts.manifest["id"]},
            "fingerprint": fingerprint,
        }
        return Finished(folder, write_manifest(staging, "scores", content | inherited))
