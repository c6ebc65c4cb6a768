"""The commands and their flags. Most flags come from the settings' own declarations."""

import argparse
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, NoReturn, TypeVar

from cooc import __version__
from cooc.corpus.settings import ReadSettings
from cooc.counts.settings import CountSettings
from cooc.engine.settings import EngineSettings
from cooc.errors import CoocError, suggest
from cooc.export.settings import ExportSettings
from cooc.jobs.coherence.settings import CoherenceSettings
from cooc.jobs.compare.settings import CompareSettings
from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.jobs.merge.settings import MergeSettings
from cooc.jobs.phrases.settings import PhraseSettings
from cooc.jobs.score.settings import ScoreSettings
from cooc.query.concordance.settings import LineSettings
from cooc.query.settings import (
    FrequencySettings,
    KeywordSettings,
    PairSettings,
    SimilarSettings,
    TopSettings,
    TrendSettings,
)
from cooc.settings.mentions import flag_of, respelled
from cooc.settings.options import Option, Settings
from cooc.vectors.settings import ContextSettings

S = TypeVar("S", bound=Settings)
_STYLES = ("table", "csv", "json")
_EXAMPLE = """example:
  cooc count corpus/ --all-pairs --out run/counts
  cooc top run/counts coffee"""


class _Once(argparse.Action):
    """Stores a flag's value. argparse's own action would silently drop the first of two."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        given = vars(namespace).setdefault("given", set())
        if self.dest in given and getattr(namespace, self.dest) != value:
            raise CoocError(f"{flag} is given twice, and takes one value. Drop one.")
        given.add(self.dest)
        setattr(namespace, self.dest, value)


class _Joined(argparse.Action):
    """Lets a flag that takes a list with commas be repeated as well."""

    def __call__(self, parser: Any, namespace: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, value if earlier is None else f"{earlier},{value}")


class _Parser(argparse.ArgumentParser):
    def __init__(self, **details: Any) -> None:
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(allow_abbrev=False, **details)
        self.register("action", None, _Once)

    def error(self, message: str) -> NoReturn:
        raise CoocError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="cooc",
        description="Word association from any corpus, on Apache Spark.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"cooc {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", dest="command", required=True)
    _add_jobs(commands)
    _add_queries(commands)
    if argv and not argv[0].startswith("-") and argv[0] not in commands.choices:
        raise CoocError(f"There is no command {argv[0]!r}. {suggest(argv[0], commands.choices)}")
    if not argv or argv[0].startswith("-"):
        return parser.parse_args(argv or ["--help"])
    # Only the command's own parser lets a word that is optional stand after a flag, as in `top COUNTS -n 5 WORD`.
    command = commands.choices[argv[0]]
    arguments, unknown = command.parse_known_intermixed_args(argv[1:], argparse.Namespace(command=argv[0]))
    if unknown and argv[0] == "trend" and not unknown[0].startswith("-"):
        raise CoocError("Two words are a pair. For the trends of several, put commas between them: war,peace,jobs.")
    if unknown and argv[0] == "count" and unknown[0].partition("=")[0] == "--window":
        raise CoocError("A count serves every window up to its --positions. Drop --window, and give it to cooc top.")
    if unknown:
        raise _unexpected(unknown[0], command)
    return arguments


def _unexpected(argument: str, command: argparse.ArgumentParser) -> CoocError:
    advice = f"See {command.prog} --help."
    if not argument.startswith("-"):
        advice = f"Put quotes around words that belong together. {advice}"
    elif near := get_close_matches(argument, re.findall(r"--[a-z-]+", command.format_usage()), n=1):
        advice = f"Did you mean {near[0]!r}?"
    return CoocError(f"Unexpected {argument!r}. {advice}")


def settings_from(arguments: argparse.Namespace, settings: type[S]) -> S:
    return settings.of({name: getattr(arguments, name) for name in settings.options()})


def _add_jobs(commands: Any) -> None:
    count = _command(commands, "count", "jobs:count", "count which words occur near which")
    _add_output(count, "COUNTS")
    _add_corpus(count, CountSettings)

    score = _command(commands, "score", "jobs:score", "compute association measures from counts")
    score.add_argument("counts", metavar="COUNTS")
    _add_output(score, "SCORES")
    _add_settings(score.add_argument_group("what to score"), ScoreSettings, skip=ContextSettings)
    _add_settings(score.add_argument_group("context similarity"), ContextSettings)

    evaluate = _command(commands, "evaluate", "jobs:evaluate", "compare the measures on benchmarks, with a report")
    evaluate.add_argument("scores", metavar="SCORES")
    _add_output(evaluate, "RESULTS")
    _add_settings(evaluate, EvaluateSettings)

    run = _command(commands, "run", "jobs:run", "count, score and evaluate a study, skipping what is up to date")
    run.add_argument("study", metavar="STUDY.toml")
    run.add_argument("--corpus", nargs="+", action="extend", default=[], metavar="INPUT", help="instead of the file's")
    run.add_argument("--benchmarks", metavar="FOLDER", help="instead of the file's benchmark_folder")
    run.add_argument("--out", metavar="OUT", help="instead of the file's")

    merge = _command(commands, "merge", "jobs:merge", "add up the counts of separate corpora")
    merge.add_argument(
        "parts", nargs="+", metavar="COUNTS", help="counted alike, and with no cut-off; one may be --out"
    )
    _add_output(merge, "MERGED")
    _add_settings(merge, MergeSettings)

    compare = _command(commands, "compare", "jobs:compare", "tell what changed, for every word and every pair")
    compare.add_argument("counts", metavar="COUNTS")
    _add_output(compare, "FOLDER")
    _add_settings(compare, CompareSettings)

    phrases = _command(commands, "phrases", "jobs:phrases", "find multi-word terms")
    coherence = _command(commands, "coherence", "jobs:coherence", "score the topics of a topic model")
    coherence.add_argument(
        "--topics", required=True, metavar="FILE", help="a topic on each line, MALLET's keys, or JSON"
    )
    for job, settings in ((phrases, PhraseSettings), (coherence, CoherenceSettings)):
        _add_corpus(job, settings)
        _add_output(job, "FOLDER")

    for job in (count, score, evaluate, run, merge, compare, phrases, coherence):
        if job is not run:  # which always does
            job.add_argument(
                "--reuse", action="store_true", help="keep an output that is up to date, and replace any other"
            )
        job.add_argument("--json", action="store_true", help="print the summary as one line of JSON")
        _add_settings(job.add_argument_group("where it runs (spark-submit has its own flags)"), EngineSettings)


def _add_queries(commands: Any) -> None:
    def query(name: str, handler: str, purpose: str, settings: type[Settings] = Settings) -> argparse.ArgumentParser:
        command = _command(commands, name, handler, purpose)
        command.add_argument("counts", metavar="COUNTS", help="or an export of vectors" if name == "similar" else None)
        _add_settings(command, settings)
        return command

    top = query("top", "queries:top", "a word's strongest collocates", TopSettings)
    top.add_argument("word", nargs="?", metavar="WORD", help="* and ? are wildcards; on kept text also a phrase")

    pair = query("pair", "queries:pair", "every measure for one pair", PairSettings)
    pair.add_argument("x", metavar="X")
    pair.add_argument("y", metavar="Y")

    similar = query("similar", "queries:similar", "the words whose contexts are most like a word's", SimilarSettings)
    similar.add_argument("word", metavar="WORD")

    keywords = query("keywords", "queries:keywords", "the words that are typical of one part", KeywordSettings)
    keywords.add_argument("other", nargs="?", metavar="OTHER", help="counts or a frequency list to compare with")

    trend = query("trend", "queries:trend", "a word's rate or a pair's score over a field", TrendSettings)
    trend.add_argument("x", metavar="X", help="a word, or several with commas between them")
    trend.add_argument("y", nargs="?", metavar="Y", help="a second word, for the score of the pair")
    trend.add_argument("--plot", metavar="FILE", help="also draw it, as .png, .svg or .pdf")
    trend.add_argument("--overwrite", action="store_true", help="replace that file")

    frequencies = query("frequencies", "queries:frequencies", "how often and how widely words occur", FrequencySettings)
    frequencies.add_argument("words", nargs="*", metavar="WORD", help="(default: the commonest)")

    export = query("export", "jobs:export", "write a matrix, embeddings, GloVe's files or a network", ExportSettings)
    _add_output(export, "FOLDER")

    explore = query("explore", "explore:explore", "click through the counts in a browser")
    explore.add_argument(
        "--corpus",
        nargs="+",
        action="extend",
        default=[],
        metavar="INPUT",
        help="the text that was counted, if the counts do not keep it",
    )
    explore.add_argument("--port", type=int, metavar="N", help="(default: 8765, or else any free one)")
    explore.add_argument("--no-browser", action="store_true", help="only print the address")

    lines = _command(
        commands, "lines", "queries:lines", "the lines in which a word or a query stands, from counts or a corpus"
    )
    _add_corpus(lines, LineSettings)
    lines.add_argument("--output-format", choices=_STYLES, default="table", help="(--format is the corpus's)")

    inspect = _command(commands, "inspect", "queries:inspect", "show what would be read from a corpus")
    inspect.add_argument("-n", type=_positive, default=3, help="documents to show for each format (default: 3)")
    _add_corpus(inspect, ReadSettings)

    measures = _command(commands, "measures", "queries:measures", "list the measures, with formula and source")
    for command in (top, pair, similar, keywords, trend, frequencies, measures):
        command.add_argument("--format", choices=_STYLES, default="table")

    fetch = _command(commands, "fetch", "fetch:fetch", "download the openly available benchmark sets")
    fetch.add_argument("sets", nargs="*", metavar="SET", help="(default: all)")
    fetch.add_argument("--out", default="data/benchmarks", metavar="FOLDER", help="(default: %(default)s)")
    fetch.add_argument("--mirror", metavar="URL", help="a server with a copy of that folder")


def _add_corpus(command: argparse.ArgumentParser, settings: type[ReadSettings]) -> None:
    how_many = "*" if "table" in settings.options() else "+"
    command.add_argument(
        "inputs", nargs=how_many, metavar="INPUT", help="files, folders or globs; local or Hadoop URIs"
    )
    _add_settings(command, settings, skip=ReadSettings)
    _add_settings(command.add_argument_group("reading the corpus"), ReadSettings)


def _command(commands: Any, name: str, handler: str, purpose: str) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
    command.set_defaults(handler=handler, **dict.fromkeys(EngineSettings.options()))
    command.add_argument("--verbose", action="store_true", help="show each step's time, Spark's log, and stack traces")
    return command


def _add_output(command: argparse.ArgumentParser, metavar: str) -> None:
    command.add_argument("--out", required=True, metavar=metavar, help="the folder to write")
    command.add_argument("--overwrite", action="store_true", help="replace it once the new one is complete")


def _add_settings(group: Any, settings: type[Settings], skip: type[Settings] = Settings) -> None:
    for name, declared in settings.options().items():
        if name in skip.options():
            continue
        purpose = respelled(declared.help).replace("%", "%%")
        default = getattr(settings, name)
        flags = [flag_of(name)]
        if declared.alias:
            flags.append(flag_of(declared.alias))
        if declared.kind is bool:
            group.add_argument(*flags, action="store_true", help=purpose)
            continue
        if default not in (None, "") and not isinstance(default, tuple):
            purpose += f" (default: {default})"
        group.add_argument(*flags, action=_action_for(declared), metavar=_metavar(declared), help=purpose)


def _action_for(declared: Option) -> Any:
    if declared.repeatable:
        return "append"
    return _Joined if declared.is_list else _Once


def _metavar(declared: Option) -> str:
    if declared.metavar:
        return declared.metavar
    if declared.choices:
        return "|".join(declared.choices)
    return "N" if declared.kind is int else "X"


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"takes a whole number of at least 1, not {text!r}")
    return int(text)
