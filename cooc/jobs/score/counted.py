"""Scores every counted pair, or each word's best. Tasks read the stored row groups as word ids and work on arrays."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from cooc.counts.lexicon import Lexicon
from cooc.counts.pairs import Pairs, aligned_pairs_in, pairs_in, ranges_of
from cooc.counts.row_groups import RangeReader, WordRange
from cooc.counts.stored import StoredCounts
from cooc.engine.blocks import Batches, Block
from cooc.engine.protocol import Engine, Partitions
from cooc.jobs.score.batches import score_batch
from cooc.jobs.score.settings import ScoreSettings
from cooc.kernels.best import BestPartners, Candidates
from cooc.kernels.layout import WordEncoder
from cooc.measures.catalog import is_distance
from cooc.store.tables import ROW_GROUP_ROWS, span_pairs

_MOST_HELD = 6_000_000  # candidates that a task keeps over all spans; each takes 40 bytes, and weeding doubles that
_CANDIDATES_PER_BLOCK = 100_000


def counted_scores(engine: Engine, counts: StoredCounts, settings: ScoreSettings) -> Partitions:
    """The score table as record batches."""
    shares = ranges_of(counts, ["position_pairs"] if counts.window else ["span_pairs", "window_pairs"], engine.cores)
    ranges, rows = engine.distribute(shares), sum(row_group.rows for share in shares for row_group in share.row_groups)
    if not settings.top_k:
        return ranges.map(partial(_score_every_pair, counts, settings))
    spans = 1 if counts.window else len(counts.settings.spans)
    winners = min(counts.manifest["paired_words"] * settings.top_k * spans, 2 * spans * rows)
    tasks = max(math.ceil(2 * winners / _MOST_HELD), min(engine.cores, winners // _CANDIDATES_PER_BLOCK), 1)
    candidates = ranges.send(partial(_candidates, counts, settings, tasks, _CANDIDATES_PER_BLOCK))
    return candidates.shuffle(tasks).map(partial(_score_the_best, counts, settings))


def _pairs_in(task: WordRange, counts: StoredCounts, lexicon: Lexicon, at_every_span: bool) -> Iterator[Pairs]:
    """With `at_every_span`, a pair that any table holds comes at each span. Else it comes where it met."""
    reader, spans = RangeReader(lexicon.words, lexicon.vocabulary, counts.chosen), counts.settings.spans
    if not counts.window and (counts.settings.sliding_window or (len(spans) > 1 and at_every_span)):
        return aligned_pairs_in(task, counts, reader)
    return (
        some for pairs in pairs_in(task, counts, reader, list(map(span_pairs, spans))) for some in pairs.in_slices()
    )


def _batch_of(pairs: Pairs, lexicon: Lexicon, encoder: WordEncoder, settings: ScoreSettings) -> pa.RecordBatch:
    rows = lexicon.rows(pairs.x, pairs.y, pairs.counts)
    return score_batch(encoder.encode(pairs.x), encoder.encode(pairs.y), pairs.span, rows, settings)


def _score_every_pair(counts: StoredCounts, settings: ScoreSettings, ranges: Iterator[WordRange]) -> Batches:
    lexicon = Lexicon(counts)
    encoder = WordEncoder(lexicon.words)
    for pairs in _pairs_in(next(ranges), counts, lexicon, at_every_span=not settings.min_pair_count):
        if lexicon.is_listed is not None and counts.window:  # x is a listed word: only those have all their partners
            pairs = pairs.take(lexicon.is_listed[pairs.x])
        elif lexicon.is_listed is not None:
            stays = lexicon.is_listed[pairs.x]
            pairs = pairs._replace(x=np.where(stays, pairs.x, pairs.y), y=np.where(stays, pairs.y, pairs.x))
        if settings.min_pair_count:
            pairs = pairs.take(lexicon.rows(*pairs[1:]).are_frequent(None, settings.min_pair_count))
        if len(pairs.x):
            yield _batch_of(pairs, lexicon, encoder, settings)


def _candidates(
    counts: StoredCounts, settings: ScoreSettings, buckets: int, block_size: int, ranges: Iterator[WordRange]
) -> Iterator[Block]:
    """The best partners of each word among this task's pairs."""
    lexicon, by, k = Lexicon(counts), str(settings.by), settings.top_k or 1
    best: dict[Any, BestPartners] = defaultdict(lambda: BestPartners(len(lexicon.words), k))
    most_held = max(_MOST_HELD - len(lexicon.words), _MOST_HELD // 4)  # a large lexicon leaves less room

    def blocks() -> Iterator[Block]:
        for span, partners in best.items():
            for found in partners.drain():
                bounds = np.searchsorted(found.words, np.linspace(0, len(lexicon.words), buckets + 1))
                for bucket, (start, end) in enumerate(pairwise(bounds)):
                    for first in range(start, end, block_size):
                        yield Block("best", bucket, (span, found.take(slice(first, min(end, first + block_size)))))

    for stored in _pairs_in(next(ranges), counts, lexicon, at_every_span=False):
        for pairs in stored.both_ways():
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
        if sum(partners.kept for partners in best.values()) > most_held:
            yield from blocks()
    yield from blocks()


def _score_the_best(
    counts: StoredCounts, settings: ScoreSettings, received: Iterator[tuple[int, Candidates]]
) -> Batches:
    lexicon = Lexicon(counts)
    encoder = WordEncoder(lexicon.words)
    best: dict[Any, BestPartners] = defaultdict(lambda: BestPartners(len(lexicon.words), settings.top_k or 1))
    for span, candidates in received:
        best[span].add(candidates)
    for span in sorted(best):
        for x, y, _, stored in best.pop(span).drain():
            ranks = np.arange(1, len(x) + 1) - np.searchsorted(x, x)
            whole = Pairs(
                span,
                x,
                y,
                dict(zip(("n_left", "n_right") if counts.window else ("f_xy", "d_xy", "w_xy"), stored.T, strict=False)),
            )
            for first in range(0, len(x), ROW_GROUP_ROWS):
                some = slice(first, first + ROW_GROUP_ROWS)
                yield _batch_of(whole.take(some), lexicon, encoder, settings).append_column(
                    "rank", pa.array(ranks[some])
                )
