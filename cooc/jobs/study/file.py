"""Reads a study file."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cooc.counts.settings import CountSettings
from cooc.errors import CoocError, suggest
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.jobs.score.settings import ScoreSettings
from cooc.lists.benchmarks.loading import parse_spec
from cooc.settings.options import Settings, option
from cooc.settings.toml import parse_toml
from cooc.store.environment import Environment, is_uri

_SECTIONS: dict[str, type[Settings]] = {"count": CountSettings, "score": ScoreSettings, "evaluate": EvaluateSettings}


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
    environment: Environment, path: str, corpus: Sequence[str], benchmark_folder: str | None, out: str | None
) -> Study:
    """Paths in the file start from its folder. The arguments, where given, override them."""
    file = environment.locate_list(path)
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
        location = environment.locate_list(where := resolved(spec.path, folder))
        if location.exists() or location.matches():
            present.append(str(spec._replace(path=where)))
        else:
            environment.notify(f"Benchmark {spec.name or spec.path} is left out: {location} is absent.")
    if specs and not present:
        raise CoocError(f"None of the study's benchmarks is in {folder}. Run `fetch()`, or pass `benchmarks=FOLDER`.")

    # The other scopes count whole rows anyway, and take their benchmarks when they are scored.
    counts_benchmarks = CountSettings.of(sections["count"]).scope.knows_its_pairs
    taker = sections["count" if counts_benchmarks else "score"]
    taker["benchmark"] = [*taker.get("benchmark", []), *present]
    count, score = CountSettings.of(sections["count"]), ScoreSettings.of(sections["score"])
    if counts_benchmarks:
        if context := score.context_measures:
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
    for name in section.keys() & {"words", "phrases", "metadata"}:
        section[name] = resolved(options[name].convert(name, section[name]))
    if "benchmark" in section:
        specs = map(parse_spec, options["benchmark"].convert("benchmark", section["benchmark"]))
        section["benchmark"] = [str(spec._replace(path=resolved(spec.path))) for spec in specs]
    return section
