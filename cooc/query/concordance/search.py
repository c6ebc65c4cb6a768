"""Goes through a corpus until it has enough lines. If the first piece does not give them, all cores join in."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import Any, NamedTuple

from cooc.corpus.fields import text_of
from cooc.corpus.splits import FileSplit, read_split, splits_of
from cooc.corpus.survey import Surveyed, examined, survey, with_tokenizer
from cooc.counts.conditions import choices_in, condition_for, field_of, in_order, shown
from cooc.errors import CoocError
from cooc.lists.metadata import files_with_fields
from cooc.query.concordance.matching import Line, Matcher
from cooc.query.concordance.settings import LineSettings
from cooc.store.environment import Environment, PathLike
from cooc.text.documents import Documents, Fields

_PIECE_BYTES = 16 << 20
_READ_ALONE_BYTES = 32 << 20  # less is read sooner than other processes can start
_NAMING_FIELDS = ("title", "id", "url", "name")
_VALUES_NOTED = 30


class _Found(NamedTuple):
    """In one piece."""

    lines: list[tuple[int, str | None, Line]]  # with the document's number there, and its name
    documents: int
    chosen: int  # documents that --where took
    values: dict[str, set[str | None]]  # some of each field


def concordance(environment: Environment, paths: Sequence[PathLike], settings: LineSettings) -> list[dict[str, Any]]:
    files = survey([environment.locate(path) for path in paths], settings, environment.notify)
    settings, files = with_tokenizer(settings, files), files_with_fields(environment, files, settings)
    Matcher(settings, settings.spelling)  # a mistake in the words surfaces here
    rows: list[dict[str, Any]] = []
    before: Counter[str] = Counter()
    chosen, values = 0, dict[str, set[str | None]]()
    with closing(_searched(files, settings)) as searched:
        for file, found in searched:
            source = str(file.entry.location)
            rows += [
                {"source": source, "document": before[source] + number + 1, "name": name, **line._asdict()}
                for number, name, line in found.lines
            ]
            before[source] += found.documents
            chosen += found.chosen
            values |= {field: values.get(field, set()) | some for field, some in found.values.items()}
            if len(rows) >= settings.n:
                break
    if settings.where and not chosen:
        raise _nothing_chosen(settings, values)
    return rows[: settings.n]


def _searched(files: list[Surveyed], settings: LineSettings) -> Generator[tuple[Surveyed, _Found], None, None]:
    pieces = (piece for file in files for piece in _pieces(file, settings))
    search, size = partial(_search, settings), 0
    for piece in pieces:
        yield search(piece)
        size += piece.text_bytes
        if size > _READ_ALONE_BYTES:
            break
    if rest := list(pieces):
        at_once = min(64, _PIECE_BYTES * len(rest) // (4 * sum(piece.text_bytes for piece in rest) + 1) + 1)
        batches = [rest[first : first + at_once] for first in range(0, len(rest), at_once)]
        yield from _search_on_all_cores(batches, settings)


def _search_on_all_cores(batches: list[list[FileSplit]], settings: LineSettings) -> Iterator[tuple[Surveyed, _Found]]:
    from cooc.engine.machine import usable_cores
    from cooc.engine.process.pool import WorkerPool, explaining_workers

    pool = WorkerPool(min(len(batches), usable_cores()))
    try:
        with explaining_workers():
            for future in pool.submit(partial(_search_each, settings), batches):
                yield from future.result()
    finally:
        pool.stop()


def _search_each(settings: LineSettings, pieces: list[FileSplit]) -> list[tuple[Surveyed, _Found]]:
    return [_search(settings, piece) for piece in pieces]


def _pieces(file: Surveyed, settings: LineSettings) -> list[FileSplit]:
    if file.entry.size < _PIECE_BYTES:
        return [FileSplit(file, file.source.text_bytes if file.source else file.entry.size)]
    (file,) = examined([file], [0], settings)
    return splits_of(file, _PIECE_BYTES)


def _search(settings: LineSettings, piece: FileSplit) -> tuple[Surveyed, _Found]:
    matcher, conditions = Matcher(settings, settings.spelling), [(field_of(c), choices_in(c)) for c in settings.where]
    # A tagger's punctuation is shown, though it takes no position.
    keeps_punctuation = settings.tokenizer == "tagger" and not settings.tags
    reading = replace(settings, tokenizer="whitespace") if keeps_punctuation else settings
    found = _Found([], 0, 0, {})

    @cache
    def is_taken(condition: int, value: str | None) -> bool:
        """Which values exist is not known here, so one with a comma is refused where it could mean its parts."""
        choices = conditions[condition][1]
        if len(choices) > 1 and value == settings.where[condition].partition("=")[2]:
            quoted = condition_for(conditions[condition][0], value)
            raise CoocError(f"{value!r} is both one value and a list of several. For the one, write {quoted}")
        return any(choice.takes(value) for choice in choices)

    def is_chosen(fields: Fields) -> bool:
        for field, value in fields.items() if conditions else ():
            if len(noted := found.values.setdefault(field, set())) < _VALUES_NOTED:
                noted.add(text_of(value))
        return all(is_taken(at, text_of(fields.get(field))) for at, (field, _) in enumerate(conditions))

    for documents in read_split(piece, reading, keeps_fields=bool(conditions) or _NAMING_FIELDS):
        assert isinstance(documents, Documents) and documents.fields is not None
        are_chosen = list(map(is_chosen, documents.fields)) if conditions else [True] * len(documents.texts)
        for at in matcher.candidates(documents.texts) if any(are_chosen) else ():
            if are_chosen[at] and len(found.lines) < settings.n:
                name = next(filter(None, (text_of(documents.fields[at].get(key)) for key in _NAMING_FIELDS)), None)
                lines = matcher.lines_in(documents.texts[at : at + 1].cast("large_binary")[0].as_py())
                found.lines.extend((found.documents + at, name, line) for line in islice(lines, settings.n))
        found = found._replace(documents=found.documents + len(documents.texts), chosen=found.chosen + sum(are_chosen))
        if len(found.lines) >= settings.n:
            break
    return piece.file, found


def _nothing_chosen(settings: LineSettings, values: dict[str, set[str | None]]) -> CoocError:
    fields = list(dict.fromkeys(map(field_of, settings.where)))
    if absent := [field for field in fields if field not in values]:
        return CoocError(
            f"No document has the field {absent[0]!r}. They have {', '.join(values)}. "
            "`path_pattern` and `metadata` supply others."
        )
    listings = (f"{field} has {', '.join(map(shown, in_order(values[field])[:_VALUES_NOTED]))}" for field in fields)
    return CoocError(f"No document has {' and '.join(settings.where)}. Among others, {'; '.join(listings)}.")
