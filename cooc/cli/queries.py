"""The commands that ask one question and show its answer. Each imports only its own, to start quickly."""

from argparse import Namespace
from dataclasses import replace

from cooc.cli import answers
from cooc.cli.arguments import settings_from
from cooc.corpus.settings import ReadSettings
from cooc.counts.stored import StoredCounts, open_counts
from cooc.query.concordance.settings import LineSettings
from cooc.query.settings import (
    FrequencySettings,
    KeywordSettings,
    PairSettings,
    SimilarSettings,
    TopSettings,
    TrendSettings,
)
from cooc.store.environment import Environment


def top(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.top import top

    settings = settings_from(arguments, TopSettings)
    answer = top(environment, _open(environment, arguments.counts), arguments.word, settings)
    if settings.per and arguments.format == "table":
        answers.show_side_by_side(answer)
    else:
        answers.show_answer(answer, arguments.format)


def pair(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.pair import pair

    settings = settings_from(arguments, PairSettings)
    answer = pair(_open(environment, arguments.counts), arguments.x, arguments.y, settings)
    if settings.by_distance:
        answers.show_answer(answer, arguments.format)
    else:
        answers.show_record(answer, arguments.format)


def trend(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.trend import trend

    settings = settings_from(arguments, TrendSettings)
    answer = trend(_open(environment, arguments.counts), [arguments.x], arguments.y, settings)
    if arguments.plot:
        from cooc.export.plots import write_trend_plot

        write_trend_plot(answer, environment.locate(arguments.plot), arguments.overwrite)
    answers.show_answer(answer, arguments.format, said_in_remarks=("p_value", "growth"))


def keywords(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.keywords import keywords, open_reference

    settings = settings_from(arguments, KeywordSettings)
    counts = _open(environment, arguments.counts)
    other = open_reference(environment, arguments.other) if arguments.other else None
    answers.show_answer(keywords(environment, counts, other, settings), arguments.format)


def frequencies(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.frequencies import frequencies

    settings = settings_from(arguments, FrequencySettings)
    answer = frequencies(environment, _open(environment, arguments.counts), arguments.words, settings)
    answers.show_answer(answer, arguments.format)


def similar(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.similar import open_counts_or_vectors, similar

    settings = settings_from(arguments, SimilarSettings)
    counts = open_counts_or_vectors(environment, arguments.counts)
    answers.show_answer(similar(environment, counts, arguments.word, settings), arguments.format)


def lines(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.lines import holds_counts, lines

    settings, output_format = settings_from(arguments, LineSettings), arguments.output_format
    # Counts have no format to be read in, so there the flag means what it does in the other questions.
    if settings.format in ("csv", "json") and holds_counts(environment.locate(arguments.inputs[0])):
        settings, output_format = replace(settings, format=None), settings.format
    answer = lines(environment, arguments.inputs, settings)
    if output_format == "table":
        answers.show_concordance(answer)
    else:
        answers.show_answer(answer, output_format)


def inspect(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.inspection import inspect

    answers.show_inspection(inspect(environment, arguments.inputs, settings_from(arguments, ReadSettings), arguments.n))


def measures(environment: Environment, arguments: Namespace) -> None:
    from cooc.query.measures import measures

    answers.show_answer(measures(), arguments.format)


def _open(environment: Environment, path: str) -> StoredCounts:
    return open_counts(environment.locate(path), environment.notify)
