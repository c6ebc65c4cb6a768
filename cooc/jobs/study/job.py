"""Runs a study's three jobs, one after the other, on one engine."""

import os
from collections.abc import Iterator

from cooc.engine.runtime import Runtime
from cooc.jobs.count.job import count_files
from cooc.jobs.evaluate.job import evaluate
from cooc.jobs.score.job import score
from cooc.jobs.study.file import Study
from cooc.lists.request import read_request
from cooc.store.environment import is_uri
from cooc.store.local import LocalPath
from cooc.store.output import Output
from cooc.store.ownership import Owner, owned_by
from cooc.store.stored import Stored


def run_study(runtime: Runtime, study: Study) -> Iterator[Stored]:
    """Yields the counts, the scores and the results.

    An output that is up to date is reused. One that is not is replaced if this study made it, and else refused.
    """
    counts, scores, results = (f"{study.out.rstrip('/')}/{kind}" for kind in ("counts", "scores", "results"))
    # Whatever a later job would refuse is refused before the long count.
    read_request(runtime, study.score.pairs, study.score.benchmark, study.count.spelling, study.count.seed)
    corpus = [runtime.locate(path) for path in study.corpus]
    for kind, path in (("scores", scores), ("results", results)):
        Output(runtime.locate(path), kind, overwrite=True, inputs=corpus, notify=runtime.notify)

    # A job that writes anew puts the later outputs out of date, so those have to be the study's own as well.
    name = _name_of(runtime, study)
    folders = [runtime.locate(counts), runtime.locate(scores)]
    if study.count.benchmark or study.score.benchmark:
        folders.append(runtime.locate(results))

    with owned_by(Owner(name, folders)):
        counted = count_files(runtime, study.corpus, counts, study.count, overwrite=True, reuse=True)
    yield counted

    with owned_by(Owner(name, folders[1:])):
        scored = score(runtime, counts, scores, study.score, overwrite=True, reuse=True)
    yield scored

    if not scored.has("benchmarks"):
        runtime.notify("The study has no benchmark, so there is nothing to evaluate.")
        return
    with owned_by(Owner(name, [runtime.locate(results)])):
        evaluated = evaluate(runtime, scores, results, study.evaluate, overwrite=True, reuse=True)
    yield evaluated


def _name_of(runtime: Runtime, study: Study) -> str:
    """Returns what the manifests call this study: the way from `out` to its file, which moving both does not change.

    Where either is not on this machine, that is the file's name alone.
    """
    out = runtime.locate(study.out)
    if isinstance(out, LocalPath) and not is_uri(study.file):
        return os.path.relpath(os.path.realpath(os.path.expanduser(study.file)), os.path.realpath(out.path))
    return os.path.basename(study.file)
