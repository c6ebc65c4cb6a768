"""A study file: the three jobs and their settings in one place."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cooc.benchmarks.loading import parse_spec
from cooc.errors import CoocError, suggest
from cooc.measures.catalog import CONTEXT_MEASURES
from cooc.options import Settings, option
from cooc.runtime import Runtime, is_uri
from cooc.settings import CountSettings, EvaluateSettings, ScoreSettings
from cooc.stages.count import CountStage
from cooc.stages.evaluate import evaluate_stage
from cooc.stages.finished import Finished
from cooc.stages.request import read_request
from cooc.stages.score import score_stage
from cooc.store.output import Output
from cooc.toml import parse_toml

_SECTIONS: dict[str, type[Settings]] = {"count": CountSettings, "score": ScoreSettings, "evaluate": EvaluateSettings}
_STAGES = ("counts", "scores", "results")


@dataclass(frozen=True)
class _Paths(Settings):
    corpus: tuple[str, ...] = option((), "the corpus", repeatable=True)
    out: str | None = option(None, "where counts, scores and results go")
    benchmark_folder: str = option("", "what the benchmarks' paths start from")
    benchmarks: tuple[str, ...] = option((), "[NAME=]KIND:PATH; those that are absent are left out", repeatable=True)


@dataclass(frozen=True)
class Study:
    corpus: tuple[str, ...]
    out: str
    count: CountSettings
    score: ScoreSettings
    evaluate: EvaluateSettings


def read_study(
    runtime: Runtime, path: str, corpus: Sequence[str], benchmark_folder: str | None, out: str | None
) -> Study:
    """Paths in the file start from its folder. The arguments, where given, override them."""
    file = runtime.locate(path)
    if not file.exists():
        raise CoocError(f"{file} does not exist. conf/ has studies to start from.")
    document = parse_toml(str(file), file.read_bytes())

    def resolved(relative: str, base: str = os.path.dirname(path)) -> str:
        if is_uri(relative) or relative.startswith(("/", "~")):
            return relative
        return os.path.join(base, relative) if is_uri(base) else os.path.normpath(os.path.join(base, relative))

    try:
        paths = _Paths.of(_top_level(document))
        sections = {name: _with_paths_resolved(document.get(name, {}), resolved) for name in _SECTIONS}
        for name, settings in _SECTIONS.items():
            settings.of(sections[name])
        specs = list(map(parse_spec, paths.benchmarks))
    except CoocError as error:
        raise CoocError(f"{file}: {error}") from None
    corpus, out = tuple(corpus or map(resolved, paths.corpus)), out or (paths.out and resolved(paths.out))
    if not corpus or not out:
        key = "out" if corpus else "corpus"
        raise CoocError(f'{file} names no {key}. Pass --{key} PATH, or set {key} = "PATH" in the file.')

    folder = benchmark_folder or resolved(paths.benchmark_folder)
    present = []
    for spec in specs:
        location = runtime.locate(where := resolved(spec.path, folder))
        if location.exists() or location.matches():
            present.append(str(spec._replace(path=where)))
        else:
            runtime.notify(f"Benchmark {spec.name or spec.path} is left out: {location} is absent.")
    if specs and not present:
        raise CoocError(f"None of the study's benchmarks is in {folder}. Run cooc fetch, or pass --benchmarks FOLDER.")

    # The wider scopes count everything anyway, and take their benchmarks when they are scored.
    is_wide = CountSettings.of(sections["count"]).scope != "listed"
    taker = sections["score" if is_wide else "count"]
    taker["benchmark"] = [*taker.get("benchmark", []), *present]
    count, score = CountSettings.of(sections["count"]), ScoreSettings.of(sections["score"])
    if not is_wide:
        if context := [name for name in score.measures if name in CONTEXT_MEASURES]:
            raise CoocError(f"{file}: {context[0]} needs all_pairs = true under [count].")
        if score.pairs or score.benchmark:  # these would otherwise displace what was counted for the study
            score = replace(score, benchmark=tuple(dict.fromkeys(count.benchmark + score.benchmark)))
    return Study(corpus, out, count, score, EvaluateSettings.of(sections["evaluate"]))


def _top_level(document: dict[str, Any]) -> dict[str, Any]:
    known = [*_Paths.options(), *_SECTIONS]
    for key, value in document.items():
        name = key.replace("-", "_")
        homes = [section for section, settings in _SECTIONS.items() if name in settings.options()]
        if name not in known:
            hint = f"It belongs under [{homes[0]}]." if homes and name != "benchmark" else suggest(name, known)
            raise CoocError(f"There is no key {key!r} at the top. {hint}")
        if name in _SECTIONS and not isinstance(value, dict):
            raise CoocError(f"{key} must be a section, written [{key}].")
    return {key: value for key, value in document.items() if key not in _SECTIONS}


def _with_paths_resolved(section: dict[str, Any], resolved: Callable[[str], str]) -> dict[str, Any]:
    section = dict(section)
    options = CountSettings.options()
    if "pairs" in section:
        section["pairs"] = list(map(resolved, options["pairs"].convert("pairs", section["pairs"])))
    if "words" in section:
        section["words"] = resolved(options["words"].convert("words", section["words"]))
    if "benchmark" in section:
        specs = map(parse_spec, options["benchmark"].convert("benchmark", section["benchmark"]))
        section["benchmark"] = [str(spec._replace(path=resolved(spec.path))) for spec in specs]
    return section


def run_study(runtime: Runtime, study: Study) -> Iterator[Finished]:
    """A study owns its three folders: it reuses those that are up to date and replaces the others."""
    counts, scores, results = (f"{study.out.rstrip('/')}/{stage}" for stage in _STAGES)
    # Whatever a later stage would refuse is refused before the long count.
    read_request(runtime, study.score.pairs, study.score.benchmark, study.count.spelling, study.count.seed)
    corpus = [runtime.locate(path) for path in study.corpus]
    for kind, path in (("scores", scores), ("results", results)):
        Output(runtime.locate(path), kind, True, corpus, runtime.notify)

    yield CountStage(runtime, counts, study.count).of_files(study.corpus, overwrite=True, reuse=True)
    scored = score_stage(runtime, counts, scores, study.score, overwrite=True, reuse=True)
    yield scored
    if "benchmarks" in scored.manifest["contents"]:
        yield evaluate_stage(runtime, scores, results, study.evaluate, overwrite=True, reuse=True)
    else:
        runtime.notify("The study has no benchmark, so there is nothing to evaluate.")
