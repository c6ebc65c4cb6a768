"""Searches a corpus itself. Its text becomes segments in memory, just as a count would keep them."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from cooc.corpus.fields import Value
from cooc.corpus.plan import placed
from cooc.corpus.preview import field_names
from cooc.corpus.splits import FileSplit, read_split, splits_of
from cooc.corpus.survey import CorpusFile, examined
from cooc.counts.conditions import field_of
from cooc.counts.document_filter import nothing_chosen, require_fields
from cooc.counts.text.segment import Segment
from cooc.engine.machine import usable_cores
from cooc.engine.process.pool import WorkerPool, explaining_workers
from cooc.errors import CoocError
from cooc.kernels.tokenizer import Tokenizer
from cooc.query.concordance.context import Context, contexts_of
from cooc.query.concordance.search import Found, Line, Search
from cooc.query.concordance.settings import LineSettings
from cooc.scan.origins import documents_before, with_origins
from cooc.scan.segments import new_segment
from cooc.scan.selection import chosen_with_groups
from cooc.scan.task import chunks_of
from cooc.text.documents import NAMING_FIELDS, Documents
from cooc.text.terms import Spelling

_SPLIT_BYTES = 16 << 20
_READ_ALONE_BYTES = 32 << 20  # less is read sooner than other processes can start
_CHUNK_TOKENS = 3_000_000


class Searched(NamedTuple):
    found: Found  # with just the lines to show
    contexts: list[Context]
    is_complete: bool  # it has read the whole corpus


@dataclass
class _Report:
    """What the search of some consecutive splits has found. It numbers each file's documents from its own first."""

    found: Found = field(default_factory=Found)
    contexts: dict[tuple[str, int, int], Context] = field(default_factory=dict)
    documents: Counter[str] = field(default_factory=Counter)  # of each source
    chosen: int = 0  # the documents that `where` took
    values: dict[str, set[Value]] = field(default_factory=dict)  # some of each field's, for a message
    is_complete: bool = True


@dataclass(frozen=True)
class FileSearch:
    search: Search
    settings: LineSettings
    spelling: Spelling

    def run(self, files: list[CorpusFile]) -> Searched:
        files = sorted(files, key=lambda file: str(file.entry.location))
        total = _Report()
        shares = _shares_of([split for file in files for split in self._splits_of(file)])
        read_bytes = 0
        with closing(self._reports(shares)) as reports:
            for share, report in zip(shares, reports, strict=True):
                self._add(total, report)
                read_bytes += sum(split.text_bytes for split in share)
                if share is not shares[-1] and self._may_stop(total, read_bytes):
                    total.is_complete = False
                if not total.is_complete:
                    break
        self._require_fields(total, files)
        total.found.lines = self.search.shown_among(total.found.lines)
        return Searched(total.found, [total.contexts[_place_of(line)] for line in total.found.lines], total.is_complete)

    def _splits_of(self, file: CorpusFile) -> list[FileSplit]:
        # A sample goes by the documents' numbers in their file, which only a reader from its start knows.
        if file.entry.size < _SPLIT_BYTES or self.settings.sample:
            return [FileSplit(file, file.source.text_bytes if file.source else file.entry.size)]
        (file,) = examined([file], [0], self.settings)
        return splits_of(file, _SPLIT_BYTES)

    def _may_stop(self, report: _Report, read_bytes: int) -> bool:
        """Returns whether a large corpus has given a word's first lines, and nothing else is asked for."""
        settings = self.settings
        wants_first_lines = settings.word is not None and not (settings.sample or settings.sort)
        return wants_first_lines and read_bytes >= _READ_ALONE_BYTES and report.found.hits >= settings.lines_needed

    def _reports(self, shares: list[list[FileSplit]]) -> Generator[_Report, None, None]:
        """Yields a report on each share. The first are searched in this process, and the rest on all cores."""
        waiting = list(shares)
        read_bytes = 0
        while waiting and (read_bytes < _READ_ALONE_BYTES or len(waiting) == 1):
            read_bytes += sum(split.text_bytes for split in waiting[0])
            yield self._search(waiting.pop(0))
        if not waiting:
            return
        pool = WorkerPool(min(len(waiting), usable_cores()))
        try:
            with explaining_workers():
                futures = pool.submit(self._search, waiting)
                while futures:
                    yield futures.pop(0).result()
        finally:
            pool.stop()

    def _search(self, splits: list[FileSplit]) -> _Report:
        settings = self.settings
        report = _Report()
        tokenizer = Tokenizer(self.spelling, settings.sentences, Counter())
        corpus = self._chosen_documents(splits, report)
        read_bytes = 0
        for chunk in chunks_of(corpus, tokenizer, self.spelling, self.settings.fields_to_sort_by, _CHUNK_TOKENS):
            if self._may_stop(report, read_bytes):  # a file that cannot be cut may be of any size
                report.is_complete = False
                break
            group_ids = {values: number for number, values in enumerate(chunk.group_values)}
            groups = [dict(zip(self.settings.fields_to_sort_by, values, strict=True)) for values in chunk.group_values]
            before = documents_before({(source, 0): 0 for source in report.documents})
            tables = new_segment(chunk).numbered(before, group_ids)
            read_bytes += tables.content.nbytes
            segment = Segment.in_memory(tables)
            found = self.search.in_segment(segment, 0, groups or [{}])
            contexts = contexts_of(segment, [line.hit for line in found.lines], settings)
            report.contexts.update(zip(map(_place_of, found.lines), contexts, strict=True))
            self.search.add(report.found, found)
        return report

    def _chosen_documents(self, splits: list[FileSplit], report: _Report) -> Iterator[Documents]:
        corpus = with_origins(self._read(splits, report.documents))
        if self._needed_fields:
            corpus = chosen_with_groups(
                self.settings.where, self.settings.fields_to_sort_by, self.settings.date_format, corpus
            )
        for documents in corpus:
            report.chosen += len(documents.texts)
            report.values |= documents.seen_values
            yield documents

    def _read(self, splits: list[FileSplit], sizes: Counter[str]) -> Iterator[Documents]:
        for split in splits:
            source = str(split.file.entry.location)
            read = read_split(split, self.settings, (*self._needed_fields, *NAMING_FIELDS))
            for documents in placed(read, source, 0, first=sizes[source]):
                sizes[source] += len(documents.texts)
                yield documents

    @property
    def _needed_fields(self) -> tuple[str, ...]:
        return (*map(field_of, self.settings.where), *self.settings.fields_to_sort_by)

    def _add(self, total: _Report, report: _Report) -> None:
        """Adds a report, whose documents follow those that the total has of the same files."""
        own_lines = report.found.lines
        report.found.lines = [line._replace(number=line.number + total.documents[line.source]) for line in own_lines]
        for own, line in zip(own_lines, report.found.lines, strict=True):
            total.contexts[_place_of(line)] = report.contexts[_place_of(own)]
        self.search.add(total.found, report.found)
        if len(total.contexts) > len(total.found.lines):
            total.contexts = {place: total.contexts[place] for place in map(_place_of, total.found.lines)}
        total.documents.update(report.documents)
        total.chosen += report.chosen
        total.values |= report.values
        total.is_complete &= report.is_complete

    def _require_fields(self, total: _Report, files: Sequence[CorpusFile]) -> None:
        known = partial(field_names, next(file for file in files if file.source), self.settings)
        if total.chosen:
            require_fields(self._needed_fields, total.values, known)
        elif self.settings.where:
            require_fields(list(map(field_of, self.settings.where)), total.values, known)
            raise CoocError(nothing_chosen(self.settings.where, total.values))


def _shares_of(splits: list[FileSplit]) -> list[list[FileSplit]]:
    """Puts small splits together, so that each share is worth a segment and a task."""
    shares: list[list[FileSplit]] = []
    size = _SPLIT_BYTES
    for split in splits:
        if size >= _SPLIT_BYTES // 2:
            shares.append([])
            size = 0
        shares[-1].append(split)
        size += split.text_bytes
    return shares


def _place_of(line: Line) -> tuple[str, int, int]:
    return line.source, line.number, line.hit.start
