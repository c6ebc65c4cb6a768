"""The commands and their flags. Most flags come from the settings' own declarations."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn, TypeVar

from cooc import __version__
from cooc.corpus.settings import ReadSettings
from cooc.counting.settings import CountSettings
from cooc.errors import CoocError, suggest
from cooc.evaluation.settings import EvaluateSettings
from cooc.measures.catalog import DEFAULT_DELTA
from cooc.scoring.settings import ScoreSettings
from cooc.settings.options import Settings, flag_of
from cooc.vectors.settings import ContextSettings

S = TypeVar("S", bound=Settings)
_EXAMPLE = """example:
  cooc count corpus/ --all-pairs --out run/counts
  cooc top run/counts coffee"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **details: Any) -> None:
        # An abbreviation that works today would break when a later release adds a flag.
        super().__init__(allow_abbrev=False, **details)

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
    arguments, unknown = parser.parse_known_args(argv or ["--help"])
    if unknown:
        flags = [flag for flag in commands.choices[arguments.command].format_help().split() if flag.startswith("--")]
        hint = suggest(unknown[0], dict.fromkeys(flag.strip(",;.:") for flag in flags))
        is_flag = unknown[0].startswith("-") and hint.startswith("Did")
        raise CoocError(f"Unexpected {unknown[0]!r}. {hint if is_flag else f'See cooc {arguments.command} --help.'}")
    return arguments


def settings_from(arguments: argparse.Namespace, settings: type[S]) -> S:
    return settings.of({name: getattr(arguments, name) for name in settings.options()})


def _add_jobs(commands: Any) -> None:
    count = _command(commands, "count", "jobs:count", "count which words occur near which")
    count.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders or globs; local or Hadoop URIs")
    _add_output(count, "COUNTS")
    _add_settings(count.add_argument_group("what to count"), CountSettings, skip=ReadSettings)
    _add_settings(count.add_argument_group("reading the corpus"), ReadSettings)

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
    merge.add_argument("parts", nargs="+", metavar="COUNTS", help="counted alike, and with no cut-off")
    _add_output(merge, "MERGED")

    for job in (count, score, evaluate, run, merge):
        spark = job.add_argument_group("Spark (spark-submit has its own flags for these)")
        spark.add_argument("--cores", type=_positive, metavar="N", help="(default: all that memory allows)")
        spark.add_argument("--memory", metavar="SIZE", help="the JVM's heap, such as 8g (default: fits the machine)")
        spark.add_argument("--conf", action="append", default=[], metavar="KEY=VALUE", help="a Spark property")
        spark.add_argument("--remote", metavar="URL", help="a Spark Connect server to use, such as sc://host:15002")


def _add_queries(commands: Any) -> None:
    top = _command(commands, "top", "queries:top", "a word's strongest collocates")
    pair = _command(commands, "pair", "queries:pair", "every measure for one pair")
    similar = _command(commands, "similar", "vectors:similar", "the words whose contexts are most like a word's")
    export = _command(commands, "export", "vectors:export", "write a measure's sparse matrix, or word embeddings")
    for query in (top, pair, similar, export):
        query.add_argument("counts", metavar="COUNTS", help="or an export of the measure" if query is similar else None)
        query.add_argument("--span", type=int, metavar="S", help="(default: the counted span nearest to 10)")
    for query in (top, similar):
        query.add_argument("word", metavar="WORD")
        query.add_argument("-n", type=_positive, default=20, help="how many (default: 20)")
    pair.add_argument("x", metavar="X")
    pair.add_argument("y", metavar="Y")
    top.add_argument("--measure", default="log_dice", help="(default: log_dice)")
    top.add_argument(
        "--min-pair-count",
        "--min-count",
        type=_positive,
        metavar="N",
        help="leave out pairs seen less often (default: 3, or 1 if that leaves none)",
    )
    similar.add_argument("--measure", help="ppmi_cosine (the default) or svd_cosine")
    export.add_argument(
        "--measure", required=True, help="any; ppmi_cosine writes the PPMI vectors, and svd_cosine the embeddings"
    )
    _add_output(export, "FOLDER")
    for query in (similar, export):
        _add_settings(query, ContextSettings)
    for query in (top, pair, export):
        query.add_argument("--delta", type=float, default=DEFAULT_DELTA, metavar="δ", help="(default: %(default)s)")

    inspect = _command(commands, "inspect", "inspect:inspect", "show what would be read from a corpus")
    inspect.add_argument("inputs", nargs="+", metavar="INPUT")
    inspect.add_argument("-n", type=_positive, default=3, help="documents to show for each format (default: 3)")
    _add_settings(inspect, ReadSettings)

    measures = _command(commands, "measures", "queries:measures", "list the measures, with formula and source")
    for query in (top, pair, similar, measures):
        query.add_argument("--format", choices=("table", "csv", "json"), default="table")

    fetch = _command(commands, "fetch", "fetch:fetch", "download the openly available benchmark sets")
    fetch.add_argument("sets", nargs="*", metavar="SET", help="(default: all)")
    fetch.add_argument("--out", default="data/benchmarks", metavar="FOLDER", help="(default: %(default)s)")
    fetch.add_argument("--mirror", metavar="URL", help="a server with a copy of that folder")


def _command(commands: Any, name: str, handler: str, purpose: str) -> argparse.ArgumentParser:
    command = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
    command.set_defaults(handler=handler, cores=None, memory=None, conf=[], remote=None)
    command.add_argument("--verbose", action="store_true", help="show Spark's log, and stack traces")
    return command


def _add_output(command: argparse.ArgumentParser, metavar: str) -> None:
    command.add_argument("--out", required=True, metavar=metavar, help="the folder to write")
    command.add_argument("--overwrite", action="store_true", help="replace it once the new one is complete")


def _add_settings(group: Any, settings: type[Settings], skip: type[Settings] = Settings) -> None:
    for name, declared in settings.options().items():
        if name in skip.options():
            continue
        default = getattr(settings, name)
        purpose = declared.help + (
            "" if default is None or isinstance(default, bool | tuple) else f" (default: {default})"
        )
        if declared.kind is bool:
            group.add_argument(flag_of(name), action="store_true", help=purpose)
        else:
            metavar = declared.metavar or "|".join(declared.choices) or ("N" if declared.kind is int else "X")
            action = "append" if declared.repeatable else "store"
            group.add_argument(flag_of(name), action=action, metavar=metavar, help=purpose)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"takes a whole number of at least 1, not {text!r}")
    return int(text)
