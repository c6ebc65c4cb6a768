"""Reads a study file."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cooc.counts.settings import CountSettings
from cooc.errors import CoocError, suggest
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.jobs.score.settings import ScoreSettings
from cooc.lists.benchmarks.loading import Spec, parse_spec
from cooc.settings.options import Settings, option
from cooc.settings.toml import parse_toml
from cooc.store.environment import Environment, is_uri

_SECTIONS: dict[str, type[Settings]] = {"count": CountSettings, "score": ScoreSettings, "evaluate": EvaluateSettings}


@dataclass(frozen=True)
class _Paths(Settings):
    """The keys at the top of a study file."""

    corpus: tuple[str, ...] = option((), "the corpus", repeatable=True)
    out: str | None = option(None, "where counts, scores and results go")
    benchmark_folder: str = option("", "what the benchmarks' paths start from")
    benchmarks: tuple[str, ...] = option((), "[NAME=]KIND:PATH; those that are absent are left out", repeatable=True)


@dataclass(frozen=True)
class Study:
    file: str
    corpus: tuple[str, ...]
    out: str
    count: CountSettings
    score: ScoreSettings
    evaluate: EvaluateSettings


def read_study(
    environment: Environment, path: str, corpus: Sequence[str], benchmark_folder: str | None, out: str | None
) -> Study:
    """Returns the study in a file. Its paths start from its folder; the arguments, where given, override them."""
    file = environment.locate_list(path)
    if not file.exists():
        raise CoocError(f"{file} does not exist. conf/ has studies to start from.")
    document = parse_toml(str(file), file.read_bytes())
    base = os.path.dirname(path)
    try:
        paths = _Paths.of(_top_level(document))
        sections = {}
        for name, settings in _SECTIONS.items():
            sections[name] = _with_paths_resolved(document.get(name, {}), settings, base)
            settings.of(sections[name])  # here, a mistake is reported with the file's name
        specs = [parse_spec(text) for text in paths.benchmarks]
    except CoocError as error:
        raise CoocError(f"{file}: {error}") from None

    if not corpus:
        corpus = [_resolved(relative, base) for relative in paths.corpus]
    if not out and paths.out:
        out = _resolved(paths.out, base)
    has_corpus = corpus or sections["count"].get("table")
    if not has_corpus or not out:
        key = "out" if has_corpus else "corpus"
        raise CoocError(f'{file} names no {key}. Pass `{key}=PATH`, or set {key} = "PATH" in the file.')

    # Listed pairs must be known to the count. The other scopes take their benchmarks when they are scored.
    counts_benchmarks = CountSettings.of(sections["count"]).scope.knows_its_pairs
    section = sections["count" if counts_benchmarks else "score"]
    present = _present_benchmarks(environment, specs, benchmark_folder or _resolved(paths.benchmark_folder, base))
    section["benchmark"] = [*section.get("benchmark", []), *present]

    count = CountSettings.of(sections["count"])
    score = ScoreSettings.of(sections["score"])
    if counts_benchmarks:
        if score.context_measures:
            raise CoocError(f"{file}: {score.context_measures[0]} needs all_pairs = true under [count].")
        if score.pairs or score.benchmark:  # these would otherwise displace what was counted for the study
            score = replace(score, benchmark=tuple(dict.fromkeys(count.benchmark + score.benchmark)))
    return Study(path, tuple(corpus), out, count, score, EvaluateSettings.of(sections["evaluate"]))


def _top_level(document: dict[str, Any]) -> dict[str, Any]:
    """Returns the keys that are not sections, and refuses any that does not belong at the top."""
    known = [*_Paths.options(), *_SECTIONS]
    for key, value in document.items():
        name = key.replace("-", "_")
        if name not in known:
            raise CoocError(f"There is no key {key!r} at the top. {_hint_for(name, known)}")
        if name in _SECTIONS and not isinstance(value, dict):
            raise CoocError(f"{key} must be a section, written [{key}].")
    return {key: value for key, value in document.items() if key not in _SECTIONS}


def _hint_for(name: str, known: list[str]) -> str:
    if name != "benchmark":  # at the top, that is a slip for "benchmarks"
        for section, settings in _SECTIONS.items():
            if name in settings.options():
                return f"It belongs under [{section}]."
    return suggest(name, known)


def _present_benchmarks(environment: Environment, specs: list[Spec], folder: str) -> list[str]:
    """Returns the benchmarks that are in the folder, with their whole paths, and names those that are not."""
    present = []
    for spec in specs:
        path = _resolved(spec.path, folder)
        location = environment.locate_list(path)
        if location.exists() or location.matches():
            present.append(str(spec._replace(path=path)))
        else:
            environment.notify(f"Benchmark {spec.name or spec.path} is left out: {location} is absent.")
    if specs and not present:
        raise CoocError(f"None of the study's benchmarks is in {folder}. Run `fetch()`, or pass `benchmarks=FOLDER`.")
    return present


def _with_paths_resolved(section: dict[str, Any], settings: type[Settings], base: str) -> dict[str, Any]:
    """Returns a copy of a section in which the path of every file starts from `base`."""
    section = dict(section)
    for name, declared in settings.options().items():
        if name not in section:
            continue
        if name == "benchmark":
            specs = map(parse_spec, declared.convert(name, section[name]))
            section[name] = [str(spec._replace(path=_resolved(spec.path, base))) for spec in specs]
        elif declared.metavar == "FILE":
            given = declared.convert(name, section[name])
            if declared.repeatable:
                section[name] = [_resolved(path, base) for path in given]
            else:
                section[name] = _resolved(given, base)
    return section


def _resolved(path: str, base: str) -> str:
    if is_uri(path) or path.startswith(("/", "~")):
        return path
    joined = os.path.join(base, path)
    return joined if is_uri(base) else os.path.normpath(joined)
