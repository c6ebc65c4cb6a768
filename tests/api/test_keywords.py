"""Every command is in Python, with a typed keyword for each of its options and an example that runs."""

import doctest
import inspect
import re
from pathlib import Path

import pandas as pd
import pytest

import cooc as api
from cooc.cli.arguments import parse
from cooc.corpus.settings import ReadSettings
from cooc.counts.settings import CountSettings
from cooc.export.settings import ExportSettings
from cooc.jobs.coherence.settings import CoherenceSettings
from cooc.jobs.compare.settings import CompareSettings
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.jobs.merge.settings import MergeSettings
from cooc.jobs.phrases.settings import PhraseSettings
from cooc.jobs.score.settings import ScoreSettings
from cooc.query import settings as questions
from cooc.query.concordance.settings import ConcordanceSettings, LineSettings
from tests.harness import BIN, ROOT, run, write

Corpus, Counts = api.Corpus, api.Counts
# Each command with its least arguments, and what takes its options in Python.
COMMANDS = {
    "count c --out o": [api.count],
    "count c --out=o": [Corpus, Corpus.count],
    "phrases c --out o": [Corpus, Corpus.phrases],
    "coherence c --topics t --out o": [api.coherence],
    "coherence c --topics t --out=o": [Corpus, Corpus.coherence],
    "inspect c": [Corpus, Corpus.inspect],
    "lines c": [Corpus, Corpus.lines],
    "score c --out o": [api.open_counts, Counts.score],
    "merge c --out o": [api.merge],
    "compare c --out o": [api.open_counts, Counts.compare],
    "evaluate s --out o": [api.evaluate],
    "run s": [api.run],
    "frequencies c": [Counts.frequencies],
    "top c w": [Counts.top],
    "pair c x y": [Counts.pair],
    "trend c x": [Counts.trend],
    "keywords c": [Counts.keywords],
    "similar c w": [Counts.similar],
    "export c --out o": [Counts.export],
    "explore c": [Counts.explore],
    "measures": [api.list_measures],
    "fetch": [api.fetch],
}
OF_THE_TERMINAL = {"command", "handler", "given", "verbose", "inputs", "counts", "output_format", "json", "no_browser"}
OF_THE_SESSION = {"memory", "conf", "remote"}  # a Python user sets up Spark directly
OF_PYTHON = {"self", "documents", "spark", "path"}


def keywords_of(functions):
    return {name: one for function in functions for name, one in inspect.signature(function).parameters.items()}


def test_no_command_is_left_out(cooc, capsys):
    with pytest.raises(SystemExit):
        cooc("--help")
    offered = re.findall(r"^    (\w+)", capsys.readouterr().out, re.MULTILINE)
    assert set(offered) == {typed.split()[0] for typed in COMMANDS}


@pytest.mark.parametrize("typed", COMMANDS)
def test_keywords_and_options_are_in_step(typed):
    keywords = keywords_of(COMMANDS[typed])
    options = set(vars(parse(typed.split()))) - OF_THE_TERMINAL - OF_THE_SESSION
    command = typed.split()[0]
    if command in ("frequencies", "top", "pair", "trend", "keywords", "similar", "measures"):
        options.remove("format")  # a frame has its own ways of being written
    if command == "coherence":
        options -= {"out", "overwrite", "reuse"}
    if command in ("inspect", "lines"):
        options.add("table")  # a Corpus has that for its jobs, and its questions refuse it
    engine = {"engine", "cores"}
    if command in ("count", "phrases", "coherence", "score", "merge", "compare", "run"):
        assert engine <= keywords.keys()
    assert keywords.keys() - OF_PYTHON - engine == options - engine


def test_a_keyword_has_its_options_default():
    for function, settings in {
        Corpus: ReadSettings,
        api.count: CountSettings,
        Corpus.count: CountSettings,
        api.coherence: CoherenceSettings,
        Corpus.coherence: CoherenceSettings,
        Corpus.phrases: PhraseSettings,
        Corpus.lines: LineSettings,
        api.score: ScoreSettings,
        Counts.score: ScoreSettings,
        api.merge: MergeSettings,
        Counts.compare: CompareSettings,
        api.evaluate: EvaluateSettings,
        Counts.lines: ConcordanceSettings,
        Counts.frequencies: questions.FrequencySettings,
        Counts.top: questions.TopSettings,
        Counts.pair: questions.PairSettings,
        Counts.trend: questions.TrendSettings,
        Counts.keywords: questions.KeywordSettings,
        Counts.similar: questions.SimilarSettings,
        Counts.export: ExportSettings,
    }.items():
        for name, keyword in keywords_of([function]).items():
            if name in settings.options() and keyword.default not in (None, keyword.empty):  # None takes the default
                assert keyword.default == getattr(settings, name), (function, name)


def public_callables():
    named = [getattr(api, name) for name in api.__all__ if name != "CoocError"]
    classes = filter(inspect.isclass, named)
    methods = [
        one for kind in classes for name, one in vars(kind).items() if inspect.isfunction(one) and name[0] != "_"
    ]
    return [*named, *methods]


@pytest.mark.parametrize(
    "public",
    [
        pytest.param(
            public, id=public.__qualname__, marks=[pytest.mark.spark] if public in (api.score, api.measure) else []
        )
        for public in public_callables()
    ],
)
def test_a_docstrings_example_runs(request, tmp_path, monkeypatch, public):
    monkeypatch.chdir(tmp_path)
    names = {"cooc": api, "pd": pd, "Path": Path}
    if public in (api.score, api.measure):
        names["spark"] = request.getfixturevalue("spark")
    # The examples of Counts make the counts that all others use.
    text = f"{inspect.getdoc(Counts)}\n\n{inspect.getdoc(public)}"
    examples = doctest.DocTestParser().get_doctest(text, names, public.__name__, None, 0)
    assert ">>>" in public.__doc__
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.slow
def test_a_type_checker_finds_a_mistyped_keyword(tmp_path):
    script = 'import cooc\ncooc.Corpus("c").count(all_pairs=True).top("tea", windo=5, n="3")\ncooc.opne_counts("c")\n'
    checking = ("mypy", "--follow-imports=silent", "--ignore-missing-imports", write(tmp_path / "mine.py", script))
    said = run(BIN / checking[0], *checking[1:], cwd=ROOT).out
    assert all(fault in said for fault in ('did you mean "window"', 'Argument "n"', 'no attribute "opne_counts"')), said
