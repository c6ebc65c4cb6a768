"""Runs a study's three jobs in one Spark session."""

from collections.abc import Iterator

from cooc.engine.runtime import Runtime
from cooc.jobs.count.job import count_files
from cooc.jobs.evaluate.job import evaluate
from cooc.jobs.score.job import score
from cooc.jobs.study.file import Study
from cooc.lists.request import read_request
from cooc.store.output import Output
from cooc.store.stored import Stored


def run_study(runtime: Runtime, study: Study) -> Iterator[Stored]:
    """A study owns its three folders: it reuses those that are up to date and replaces the others."""
    counts, scores, results = (f"{study.out.rstrip('/')}/{kind}" for kind in ("counts", "scores", "results"))
    # Whatever a later job would refuse is refused before the long count.
    read_request(runtime, study.score.pairs, study.score.benchmark, study.count.spelling, study.count.seed)
    corpus = [runtime.locate(path) for path in study.corpus]
    for kind, path in (("scores", scores), ("results", results)):
        Output(runtime.locate(path), kind, True, corpus, runtime.notify)

    yield count_files(runtime, study.corpus, counts, study.count, overwrite=True, reuse=True)
    scored = score(runtime, counts, scores, study.score, overwrite=True, reuse=True)
    yield scored
    if scored.has("benchmarks"):
        yield evaluate(runtime, scores, results, study.evaluate, overwrite=True, reuse=True)
    else:
        runtime.notify("The study has no benchmark, so there is nothing to evaluate.")
