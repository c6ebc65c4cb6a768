"""Scores every counted pair, or each word's best. Tasks read the stored tiles as word ids and work on arrays."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.counting.stored import StoredCounts
from cooc.counting.tiles import RangeReader, WordRange, tiles_of, word_ranges
from cooc.engine.blocks import Batches, Block
from cooc.engine.engine import Engine
from cooc.engine.tasks import Partitions
from cooc.kernels.arrays import Array
from cooc.kernels.best import BestPartners, Candidates
from cooc.measures.catalog import is_distance
from cooc.scoring.batches import ScoreBatches
from cooc.scoring.lexicon import Lexicon
from cooc.scoring.settings import ScoreSettings
from cooc.store.tables import ROW_GROUP_ROWS

_PAIR_COUNTS = ("f_xy", "d_xy", "w_xy")
_MOST_HELD = 6_000_000  # candidates that a task keeps over all spans; each takes 40 bytes, and weeding doubles that
_CANDIDATES_PER_BLOCK = 100_000


class _Pairs(NamedTuple):
    """Some pairs at one span, with NaN for a count that their tables lack."""

    span: int
    x: Array
    y: Array
    counts: dict[str, Array]

    def take(self, places: Array | slice) -> "_Pairs":
        return _Pairs(self.span, self.x[places], self.y[places], {name: n[places] for name, n in self.counts.items()})

    def reversed(self) -> "_Pairs":
        return self._replace(x=self.y, y=self.x)


def counted_scores(engine: Engine, counts: StoredCounts, settings: ScoreSettings) -> Partitions:
    """The score table as record batches."""
    tiles = tiles_of([*counts.parts["span_pairs"], *counts.parts["window_pairs"]])
    ranges = engine.distribute(word_ranges(tiles, engine.cores))
    if not settings.top_k:
        return ranges.map(partial(_score_every_pair, counts, settings))
    spans = len(counts.settings.spans)
    winners = min(
        counts.manifest["paired_words"] * settings.top_k * spans, 2 * spans * sum(tile.rows for tile in tiles)
    )
    tasks = max(math.ceil(2 * winners / _MOST_HELD), min(engine.cores, winners // _CANDIDATES_PER_BLOCK), 1)
    candidates = ranges.send(partial(_candidates, counts, settings, tasks))
    return candidates.shuffle(tasks).map(partial(_score_the_best, counts, settings))


def _pairs_in(task: WordRange, counts: StoredCounts, lexicon: Lexicon, at_every_span: bool) -> Iterator[_Pairs]:
    """With `at_every_span`, a pair that any table holds comes at each span. Else it comes where it met."""
    reader, spans = RangeReader(lexicon.words, lexicon.vocabulary), counts.settings.spans
    if not counts.settings.sentence_window and (len(spans) == 1 or not at_every_span):
        for span, (x, y, f_xy, d_xy) in reader.entries(task):
            yield _Pairs(span or 0, x, y, {"f_xy": f_xy.astype(np.float64), "d_xy": d_xy.astype(np.float64)})
        return
    for alignment in reader.aligned(task):
        windows = {"w_xy": alignment.sums(None).counts} if counts.settings.sentence_window else {}
        for span in spans:
            x, y, f_xy, d_xy = alignment.sums(span)
            whole = _Pairs(span, x, y, {"f_xy": f_xy, "d_xy": d_xy} | windows)
            for first in range(0, len(x), ROW_GROUP_ROWS):  # so few that the formulas work within the cache
                some = whole.take(slice(first, first + ROW_GROUP_ROWS))
                yield some._replace(counts={name: np.where(n > 0, n, np.nan) for name, n in some.counts.items()})


def _score_every_pair(counts: StoredCounts, settings: ScoreSettings, ranges: Iterator[WordRange]) -> Batches:
    lexicon = Lexicon(counts)
    batches = ScoreBatches(lexicon, settings)
    for pairs in _pairs_in(next(ranges), counts, lexicon, at_every_span=not settings.min_pair_count):
        if lexicon.is_listed is not None:  # x is a listed word: only those have all their partners counted
            stays = lexicon.is_listed[pairs.x]
            pairs = pairs._replace(x=np.where(stays, pairs.x, pairs.y), y=np.where(stays, pairs.y, pairs.x))
        if settings.min_pair_count:
            pairs = pairs.take(lexicon.rows(*pairs[1:]).are_frequent(None, settings.min_pair_count))
        if len(pairs.x):
            yield batches.of(*pairs)


def _candidates(
    counts: StoredCounts, settings: ScoreSettings, buckets: int, ranges: Iterator[WordRange]
) -> Iterator[Block]:
    """The best partners of each word among this task's pairs."""
    lexicon, by, k = Lexicon(counts), str(settings.by), settings.top_k or 1
    best: dict[int, BestPartners] = defaultdict(lambda: BestPartners(len(lexicon.words), k))

    def blocks() -> Iterator[Block]:
        for span, partners in best.items():
            for found in partners.drain():
                bounds = np.searchsorted(found.words, np.linspace(0, len(lexicon.words), buckets + 1))
                for bucket, (start, end) in enumerate(pairwise(bounds)):
                    for first in range(start, end, _CANDIDATES_PER_BLOCK):
                        yield Block(
                            "best", bucket, (span, found.take(slice(first, min(end, first + _CANDIDATES_PER_BLOCK))))
                        )

    for stored in _pairs_in(next(ranges), counts, lexicon, at_every_span=False):
        for pairs in (stored, stored.reversed()):
            rows = lexicon.rows(*pairs[1:])
            scores = -rows.measure(by, settings.delta) if is_distance(by) else rows.measure(by, settings.delta)
            may_win = (scores >= best[pairs.span].floor.take(pairs.x)) & rows.are_frequent(
                by, settings.min_pair_count or 1
            )
            places = np.flatnonzero(may_win if lexicon.is_listed is None else may_win & lexicon.is_listed[pairs.x])
            chosen = pairs.take(places)
            best[pairs.span].add(
                Candidates(chosen.x, chosen.y, scores[places], np.column_stack(list(chosen.counts.values())))
            )
        if sum(partners.kept for partners in best.values()) > _MOST_HELD:
            yield from blocks()
    yield from blocks()


def _score_the_best(
    counts: StoredCounts, settings: ScoreSettings, received: Iterator[tuple[int, Candidates]]
) -> Batches:
    lexicon = Lexicon(counts)
    batches = ScoreBatches(lexicon, settings)
    best: dict[int, BestPartners] = defaultdict(lambda: BestPartners(len(lexicon.words), settings.top_k or 1))
    for span, candidates in received:
        best[span].add(candidates)
    for span in sorted(best):
        for x, y, _, stored in best.pop(span).drain():
            ranks = np.arange(1, len(x) + 1) - np.searchsorted(x, x)
            whole = _Pairs(span, x, y, dict(zip(_PAIR_COUNTS, stored.T, strict=False)))
            for first in range(0, len(x), ROW_GROUP_ROWS):
                some = slice(first, first + ROW_GROUP_ROWS)
                yield batches.of(*whole.take(some)).append_column("rank", pa.array(ranks[some]))
