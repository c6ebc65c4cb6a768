"""Scores every counted pair, or each word's best. Tasks read the stored row groups as word ids and work on arrays."""

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa

from cooc.counts.lexicon import Lexicon
from cooc.counts.pairs import Pairs, aligned_pairs_in, pairs_in, ranges_of
from cooc.counts.row_groups import WordRange
from cooc.counts.stored import StoredCounts
from cooc.counts.subcorpus_lexicon import lexicon_of
from cooc.engine.blocks import Batches, Block
from cooc.engine.protocol import Engine, Partitions
from cooc.jobs.score.batches import ranks_by_word, score_batch, with_field_columns
from cooc.jobs.score.settings import ScoreSettings
from cooc.kernels.arrays import Array
from cooc.kernels.best import BestPartners, Candidates
from cooc.kernels.layout import WordEncoder
from cooc.measures.arrays import NUMPY
from cooc.measures.catalog import SYMMETRIC
from cooc.store.buffers import column_of

_MOST_HELD = 6_000_000  # slots for candidates that a task fills over all spans; each takes up to 40 bytes
_CANDIDATES_PER_BLOCK = 100_000
BestBySpan = dict[int | None, BestPartners]


def counted_scores(engine: Engine, counts: StoredCounts, settings: ScoreSettings) -> Partitions:
    """Returns the score table as record batches."""
    word_ranges = ranges_of(counts, counts.pair_tables, engine.cores, counts.span)
    tasks = engine.distribute(word_ranges)
    if not settings.top_k:
        return tasks.map(partial(_score_every_pair, counts, settings))
    # A word's partners lie in every range, so each task sends its own best, and a shuffle brings them together.
    stored_rows = sum(row_group.rows for words in word_ranges for row_group in words.row_groups)
    terms = counts.manifest["paired_words"] * len(counts.subcorpora.values)
    winners = min(terms * settings.top_k, 2 * stored_rows) * max(1, len(counts.spans))
    buckets_for_memory = math.ceil(2 * winners / _MOST_HELD)
    buckets_for_speed = min(engine.cores, winners // _CANDIDATES_PER_BLOCK)
    buckets = max(buckets_for_memory, buckets_for_speed, 1)
    candidates = tasks.send(partial(_find_candidates, counts, settings, buckets, _CANDIDATES_PER_BLOCK))
    return candidates.shuffle(buckets).map(partial(_score_the_best, counts, settings))


def _score_every_pair(counts: StoredCounts, settings: ScoreSettings, ranges: Iterator[WordRange]) -> Batches:
    lexicon = lexicon_of(counts)
    encoder = WordEncoder(lexicon.words)
    for stored in _pairs_in(next(ranges), counts, lexicon, settings.min_pair_count):
        if settings.min_pair_count:
            rows = lexicon.rows(stored.x, stored.y, stored.counts)
            stored = stored.where(rows.are_frequent(None, settings.min_pair_count))
        orders = stored.both_ways() if settings.both_orders else [_with_listed_word_first(stored, counts, lexicon)]
        for pairs in orders:
            if len(pairs.x):
                yield _batch_of(pairs, counts, lexicon, encoder, settings)


def _find_candidates(
    counts: StoredCounts, settings: ScoreSettings, buckets: int, block_size: int, ranges: Iterator[WordRange]
) -> Iterator[Block]:
    """Sends the best partners of each word among this task's pairs."""
    lexicon = lexicon_of(counts)
    best = _best_by_span(counts, lexicon, settings)
    most_held = max(_MOST_HELD - len(lexicon), _MOST_HELD // 4)  # a large lexicon leaves less room
    for stored in _pairs_in(next(ranges), counts, lexicon, settings.min_pair_count or 1):
        for candidates in _candidates_in(stored, lexicon, settings):
            best[stored.span].add(candidates)
        if sum(partners.used_slots for partners in best.values()) > most_held:
            yield from _drained_blocks(best, len(lexicon), buckets, block_size)
    yield from _drained_blocks(best, len(lexicon), buckets, block_size)


def _candidates_in(stored: Pairs, lexicon: Lexicon, settings: ScoreSettings) -> Iterator[Candidates]:
    """Offers each pair to both of its words. Where words are listed, only those have all their partners."""
    counts = np.column_stack(list(stored.counts.values()))
    scores = None
    for pairs in stored.both_ways():
        if scores is None or settings.by not in SYMMETRIC:
            scores = _scores_to_rank(pairs, lexicon, settings)
        if lexicon.is_listed is None:
            yield Candidates(pairs.x, pairs.y, scores, counts)
        else:
            yield Candidates(pairs.x, pairs.y, np.where(lexicon.is_listed[pairs.x], scores, np.nan), counts)


def _scores_to_rank(pairs: Pairs, lexicon: Lexicon, settings: ScoreSettings) -> Array:
    """Returns NaN for a pair that met too seldom."""
    rows = lexicon.rows(pairs.x, pairs.y, pairs.counts)
    scores = rows.ranking(str(settings.by), settings.delta)
    return NUMPY.where(rows.are_frequent(settings.by, settings.min_pair_count or 1), scores, np.nan)


def _drained_blocks(best: BestBySpan, words: int, buckets: int, block_size: int) -> Iterator[Block]:
    """Empties `best` into blocks. A bucket is a range of words."""
    for span, partners in best.items():
        found = partners.drain(ranked=False)
        bounds = np.searchsorted(found.words, np.linspace(0, words, buckets + 1).astype(np.int32))
        for bucket, (start, end) in enumerate(pairwise(bounds)):
            for first in range(start, end, block_size):
                yield Block("best", bucket, (span, found.between(first, min(end, first + block_size))))


def _score_the_best(
    counts: StoredCounts, settings: ScoreSettings, received: Iterator[tuple[int | None, Candidates]]
) -> Batches:
    lexicon = lexicon_of(counts)
    encoder = WordEncoder(lexicon.words)
    best = _best_by_span(counts, lexicon, settings)
    for span, candidates in received:
        best[span].add(candidates)
    for span in counts.spans or [None]:
        if span not in best:
            continue
        x, y, _, stored = best.pop(span).drain()
        ranks = ranks_by_word(x)
        winners = Pairs(span, x, y, dict(zip(_count_names(counts), stored.T, strict=True)))
        done = 0
        for pairs in winners.in_slices():
            own_ranks = column_of(ranks[done : done + len(pairs.x)])
            yield _batch_of(pairs, counts, lexicon, encoder, settings).append_column("rank", own_ranks)
            done += len(pairs.x)


def _pairs_in(words: WordRange, counts: StoredCounts, lexicon: Lexicon, least_count: int | None) -> Iterator[Pairs]:
    """Yields each pair at every span. With a least count, it may leave out the spans where the pair falls short."""
    reader = lexicon.reader()
    has_several_tables = counts.settings.sliding_window or (least_count is None and len(counts.spans) > 1)
    if counts.spans and has_several_tables:
        yield from aligned_pairs_in(words, counts, reader)
        return
    tables = [counts.pair_table(span) for span in counts.spans or [None]]
    for pairs in pairs_in(words, counts, reader, tables, least_count or 1):
        yield from pairs.in_slices()


def _count_names(counts: StoredCounts) -> list[str]:
    """Returns the names of the counts that `_pairs_in` gives, in their order."""
    if counts.window:
        return ["n_left", "n_right"]
    names = ["f_xy", "d_xy"] if counts.spans else []
    if counts.settings.sliding_window:
        names.append("w_xy")
    return names


def _with_listed_word_first(pairs: Pairs, counts: StoredCounts, lexicon: Lexicon) -> Pairs:
    """Puts the listed word of each pair first, since only listed words have all their partners."""
    if lexicon.is_listed is None:
        return pairs
    is_first = lexicon.is_listed[pairs.x]
    if counts.window:  # these pairs come in both orders
        return pairs.where(is_first)
    return pairs._replace(x=np.where(is_first, pairs.x, pairs.y), y=np.where(is_first, pairs.y, pairs.x))


def _best_by_span(counts: StoredCounts, lexicon: Lexicon, settings: ScoreSettings) -> BestBySpan:
    return defaultdict(partial(BestPartners, len(lexicon), settings.top_k or 1, len(_count_names(counts))))


def _batch_of(
    pairs: Pairs, counts: StoredCounts, lexicon: Lexicon, encoder: WordEncoder, settings: ScoreSettings
) -> pa.RecordBatch:
    rows = lexicon.rows(pairs.x, pairs.y, pairs.counts)
    x, y = (encoder.encode(lexicon.words_of(ids)) for ids in (pairs.x, pairs.y))
    scores = _with_required_columns(score_batch(x, y, pairs.span, rows, settings), counts)
    return with_field_columns(scores, counts, lexicon.subcorpora_of(pairs.x))


def _with_required_columns(scores: pa.RecordBatch, counts: StoredCounts) -> pa.RecordBatch:
    """Declares which columns are never null for a pair that was counted, since those are quicker to write."""
    required = {"x", "y", "status", "f_x", "f_y", "d_x", "d_y"}
    if counts.spans:
        required.add("span")
    schema = pa.schema([field.with_nullable(field.name not in required) for field in scores.schema])
    return pa.record_batch(scores.columns, schema=schema)
