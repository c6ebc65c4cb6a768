"""Adds up pair tables. Each task takes a range of x in all summands, so that nothing is shuffled."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from cooc.counts.pair_keys import pair_keys
from cooc.counts.paired import PairTableEncoder
from cooc.counts.range_reader import RangeReader
from cooc.counts.row_groups import RowGroup, WordRange, row_groups_of, word_ranges
from cooc.counts.settings import CountSettings
from cooc.counts.stored import StoredCounts
from cooc.engine.blocks import Batches, Block
from cooc.engine.protocol import Engine
from cooc.jobs.count.maxima import maxima_blocks, write_maxima
from cooc.kernels.arrays import Array
from cooc.kernels.maxima import Maxima
from cooc.kernels.row_keys import words_in
from cooc.kernels.rows import Entries
from cooc.store.draft import Draft, PartWriter
from cooc.store.parts import Part
from cooc.store.tables import POSITION_PAIRS, SCHEMAS, SLIDING_WINDOW_PAIRS, grouped, span_pairs

Terms = Callable[[], pa.Table]  # gives a task the terms of the sum, in alphabetical order
NewGroups = Mapping[str, Array]  # for the URI of each grouped file, the new number of each group, or -1


@dataclass(frozen=True)
class PairSums:
    engine: Engine
    summands: Sequence[StoredCounts]
    new_ids: Sequence[Array]  # of each summand's groups
    terms: Terms
    settings: CountSettings  # of the sum
    draft: Draft

    def write(self, table: str) -> None:
        """Writes a table of the whole corpus."""
        keyed_by = ["distance"] if table == POSITION_PAIRS.name else []
        self._add_up(table, self._row_groups(table), self._kept_groups(table), keyed_by)

    def write_grouped(self, name: str) -> None:
        """Writes a table of each group. Most files of a running total stay as they are, and are not even read."""
        table = grouped(name)
        new_groups: dict[str, Array] = {}
        for counts, ids in zip(self.summands, self.new_ids, strict=True):
            new_groups |= {part.location.uri: ids for part in counts.parts[table]}
        unchanged, others = self._unchanged_files(self._row_groups(table), new_groups)
        copy = partial(_copy_files, self.draft.writer(table))
        copies = self.engine.distribute(self._shares_of(unchanged)).send(copy).collect() if unchanged else []
        self._add_up(table, others, new_groups, ["distance", "subcorpus"], copies)

    def write_maxima(self) -> None:
        """Writes window_maxima, which the cut-offs must not change, and so from the summands' own rows."""
        table = SLIDING_WINDOW_PAIRS.name
        windows = sum(counts.totals["windows"] for counts in self.summands)
        ranges = word_ranges(self._row_groups(table), self.engine.cores)
        candidates = self.engine.distribute(ranges).send(
            partial(_maxima_of, self.terms, self._kept_groups(table), windows)
        )
        words = sum(part.rows or 0 for part in self.draft.parts["words"])
        write_maxima(candidates, words, partial(_words_of, self.terms), self.draft)

    def _row_groups(self, table: str) -> list[RowGroup]:
        return row_groups_of([part for counts in self.summands for part in counts.parts[table]])

    def _kept_groups(self, table: str) -> NewGroups:
        """Returns, for the summands that are views, 0 for each group that stays and -1 for the others."""
        kept: dict[str, Array] = {}
        for counts in self.summands:
            of_group = counts.as_a_whole.of_group
            if of_group is not None:
                kept |= {part.location.uri: of_group for part in counts.parts[table]}
        return kept

    def _unchanged_files(self, row_groups: list[RowGroup], new_groups: NewGroups) -> tuple[list[Part], list[RowGroup]]:
        """Returns the files whose groups keep their ids and gain nothing, and the row groups of all other files."""
        if self.settings.min_count > 1 or self.settings.min_pair_count > 1:
            return [], row_groups
        summands_of_group = np.bincount(np.concatenate([ids[ids >= 0] for ids in self.new_ids]))
        by_file = defaultdict(list)
        for row_group in row_groups:
            by_file[row_group.part.location.uri].append(row_group)
        unchanged, others = [], []
        for uri, own in by_file.items():
            ids = new_groups[uri]
            stays = (ids == np.arange(len(ids))) & (summands_of_group[ids] == 1)
            if all(stays[row_group.groups].all() for row_group in own):
                unchanged.append(own[0].part)
            else:
                others += own
        return unchanged, others

    def _shares_of(self, parts: list[Part]) -> list[list[Part]]:
        tasks = min(len(parts), self.engine.cores)
        return [parts[task::tasks] for task in range(tasks)]

    def _add_up(
        self,
        table: str,
        row_groups: list[RowGroup],
        new_groups: NewGroups,
        keyed_by: Sequence[str],
        copies: Sequence[Part] = (),
    ) -> None:
        if not row_groups:
            self.draft.adopt(table, copies, SCHEMAS[table])
            return
        add_up = partial(_pair_rows, self.terms, self.settings, table, new_groups, keyed_by)
        ranges = word_ranges(row_groups, self.engine.cores)
        self.engine.distribute(ranges).write(add_up, self.draft, table, beside=copies)


def _copy_files(writer: PartWriter, shares: Iterator[list[Part]]) -> Iterator[Block]:
    for part in next(shares):
        yield Block("part", 0, writer.copy(part))


def _words_of(terms: Terms) -> pa.Array:
    return terms()["word"].combine_chunks()


def _pair_rows(
    terms: Terms,
    settings: CountSettings,
    table: str,
    new_groups: NewGroups,
    keyed_by: Sequence[str],
    ranges: Iterator[WordRange],
) -> Batches:
    """Yields the sums in the task's range as row groups."""
    rows = terms()
    words = rows["word"].combine_chunks()
    is_paired = rows["f"].to_numpy() >= settings.min_count if settings.min_count > 1 else None
    all_kinds = [*map(span_pairs, settings.spans), SLIDING_WINDOW_PAIRS, POSITION_PAIRS]
    kinds = [kind for kind in all_kinds if table in (kind.name, grouped(kind.name))]
    encoder = PairTableEncoder(words, table)
    for alignment in RangeReader(words, subcorpora=new_groups, keyed_by=keyed_by).aligned(next(ranges)):
        for kind in kinds:
            summed = alignment.sums(kind)
            is_kept = summed.counts > 0
            if is_paired is not None:
                is_kept &= is_paired[words_in(summed.rows)] & is_paired[summed.columns]
            if settings.min_pair_count > 1 and kind != POSITION_PAIRS:
                is_kept &= _over_all_groups(summed) >= settings.min_pair_count
            yield from encoder.row_groups(summed.where(is_kept), kind.span)


def _over_all_groups(entries: Entries) -> Array:
    """Returns for each entry its pair's count in the whole corpus."""
    _, pairs = np.unique(pair_keys(words_in(entries.rows), entries.columns), return_inverse=True)
    return np.bincount(pairs, entries.counts)[pairs]


def _maxima_of(terms: Terms, kept_groups: NewGroups, windows: int, ranges: Iterator[WordRange]) -> Iterator[Block]:
    """Returns the blocks of each word's strongest partner in the task's range."""
    words = terms()
    word_windows = words["w"].to_numpy()
    maxima = Maxima(len(words))
    for alignment in RangeReader(words["word"].combine_chunks(), subcorpora=kept_groups).aligned(next(ranges)):
        maxima.add_both_ways(alignment.sums(SLIDING_WINDOW_PAIRS), word_windows, windows)
    return maxima_blocks(maxima)
