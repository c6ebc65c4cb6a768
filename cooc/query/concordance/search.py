"""Goes through a corpus until it has enough lines. If its first file splits do not give them, all cores join in."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from cooc.corpus.fields import Value, text_of
from cooc.corpus.splits import FileSplit, read_split, splits_of
from cooc.corpus.survey import CorpusFile, examined, survey, with_tokenizer
from cooc.counts.conditions import field_of
from cooc.counts.document_filter import DocumentFilter, nothing_chosen, require_fields
from cooc.errors import CoocError
from cooc.lists.metadata import files_with_fields
from cooc.query.concordance.matching import Line, Matcher
from cooc.query.concordance.settings import LineSettings
from cooc.store.environment import Environment, PathLike
from cooc.text.documents import Documents, Fields

_SPLIT_BYTES = 16 << 20
_READ_ALONE_BYTES = 32 << 20  # less is read sooner than other processes can start
_MOST_SPLITS_IN_A_TASK = 64
_NAMING_FIELDS = ("title", "id", "url", "name")


class _Match(NamedTuple):
    document: int  # its position in the file split
    name: str | None
    line: Line


@dataclass
class _Found:
    """What the search of one file split has found."""

    source: str
    matches: list[_Match] = field(default_factory=list)
    documents: int = 0
    chosen: int = 0  # the documents that `where` took
    values: dict[str, set[Value]] = field(default_factory=dict)  # some of each field's, for a message


def concordance(environment: Environment, paths: Sequence[PathLike], settings: LineSettings) -> list[dict[str, Any]]:
    """Returns the first `n` lines in which `word` stands, each with its file and its document."""
    files = survey([environment.locate(path) for path in paths], settings, environment.notify)
    settings = with_tokenizer(settings, files)
    files = files_with_fields(environment, files, settings)
    Matcher(settings, settings.spelling)  # a mistake in the words surfaces here
    rows: list[dict[str, Any]] = []
    documents_before: Counter[str] = Counter()
    values: dict[str, set[Value]] = {}
    chosen = 0
    with closing(_search_in_order(files, settings)) as searched:
        for found in searched:
            for match in found.matches:
                number = documents_before[found.source] + match.document + 1
                rows.append({"source": found.source, "document": number, "name": match.name, **match.line._asdict()})
            documents_before[found.source] += found.documents
            chosen += found.chosen
            for name, some_values in found.values.items():
                values.setdefault(name, set()).update(some_values)
            if len(rows) >= settings.n:
                break
    if settings.where and not chosen:
        from cooc.corpus.preview import field_names  # deferred: it loads the compiler

        first = next(file for file in files if file.source)
        require_fields(list(map(field_of, settings.where)), values, partial(field_names, first, settings))
        raise CoocError(nothing_chosen(settings.where, values))
    return rows[: settings.n]


def _search_in_order(files: list[CorpusFile], settings: LineSettings) -> Generator[_Found, None, None]:
    """Yields what each file split holds. The first are searched in this process, and the rest on all cores."""
    splits = (split for file in files for split in _splits(file, settings))
    searched_bytes = 0
    for split in splits:
        yield _search(settings, split)
        searched_bytes += split.text_bytes
        if searched_bytes > _READ_ALONE_BYTES:
            break
    if rest := list(splits):
        yield from _search_on_all_cores(_tasks_of(rest), settings)


def _splits(file: CorpusFile, settings: LineSettings) -> list[FileSplit]:
    if file.entry.size < _SPLIT_BYTES:
        return [FileSplit(file, file.source.text_bytes if file.source else file.entry.size)]
    (file,) = examined([file], [0], settings)
    return splits_of(file, _SPLIT_BYTES)


def _tasks_of(splits: list[FileSplit]) -> list[list[FileSplit]]:
    """Puts small file splits together, so that a task is worth sending to another process."""
    task_bytes = _SPLIT_BYTES // 4
    mean_bytes = sum(split.text_bytes for split in splits) // len(splits) + 1
    at_once = min(_MOST_SPLITS_IN_A_TASK, task_bytes // mean_bytes + 1)
    return [splits[first : first + at_once] for first in range(0, len(splits), at_once)]


def _search_on_all_cores(tasks: list[list[FileSplit]], settings: LineSettings) -> Iterator[_Found]:
    from cooc.engine.machine import usable_cores
    from cooc.engine.process.pool import WorkerPool, explaining_workers

    pool = WorkerPool(min(len(tasks), usable_cores()))
    try:
        with explaining_workers():
            for future in pool.submit(partial(_search_each, settings), tasks):
                yield from future.result()
    finally:
        pool.stop()


def _search_each(settings: LineSettings, splits: list[FileSplit]) -> list[_Found]:
    return [_search(settings, split) for split in splits]


def _search(settings: LineSettings, split: FileSplit) -> _Found:
    """Searches one file split until it has given `n` lines."""
    matcher = Matcher(settings, settings.spelling)
    chooser = DocumentFilter(settings.where, settings.date_format)
    found = _Found(str(split.file.entry.location), values=chooser.seen_values)
    keeps_fields = True if settings.where else _NAMING_FIELDS
    for documents in read_split(split, _with_punctuation(settings), keeps_fields):
        assert isinstance(documents, Documents) and documents.fields is not None
        if settings.where:
            are_chosen = [chooser.takes(fields) for fields in documents.fields]
        else:
            are_chosen = [True] * len(documents.texts)
        if any(are_chosen):
            matches = _matches_in(documents, are_chosen, matcher, found.documents)
            found.matches += islice(matches, settings.n - len(found.matches))
        found.documents += len(documents.texts)
        found.chosen += sum(are_chosen)
        if len(found.matches) >= settings.n:
            break
    return found


def _with_punctuation(settings: LineSettings) -> LineSettings:
    """Returns the settings under which a tagger's punctuation is read too: it is shown, though it takes no position."""
    if settings.tokenizer == "tagger" and not settings.tags:
        return replace(settings, tokenizer="whitespace", language=None)  # its lemmas need no dictionary
    return settings


def _matches_in(documents: Documents, are_chosen: list[bool], matcher: Matcher, first: int) -> Iterator[_Match]:
    """Yields the matches in the chosen documents, which are numbered from `first`."""
    assert documents.fields is not None
    for at in matcher.candidates(documents.texts):
        if are_chosen[at]:
            name = _name_of(documents.fields[at])
            text = documents.texts[at : at + 1].cast("large_binary")[0].as_py()
            for line in matcher.lines_in(text):
                yield _Match(first + at, name, line)


def _name_of(fields: Fields) -> str | None:
    for key in _NAMING_FIELDS:
        if name := text_of(fields.get(key)):
            return name
    return None
