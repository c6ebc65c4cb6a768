"""Goes through the segments of a count's kept text."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.counts.text.segment import Segment, segment_parts
from cooc.query.concordance.matching import Hits, find_hits
from cooc.query.concordance.steps import Query
from cooc.query.concordance.time_limit import check_time

T = TypeVar("T")
R = TypeVar("R")
_MOST_THREADS = 8


def in_each_segment(counts: StoredCounts, work: Callable[[Segment], R]) -> Iterator[R]:
    """Yields what `work` makes of each segment. Each is dropped afterwards, with all that has been read of it."""
    return on_threads(lambda parts: work(Segment(*parts)), segment_parts(counts))


def hits_in_view(view: StoredCounts, segment: Segment, query: Query) -> Hits:
    return find_hits(segment, query, view.chosen, view.settings.within_sentences)


def on_threads(work: Callable[[T], R], values: Iterable[T]) -> Iterator[R]:
    """Yields the results in order. It works only a little ahead, so that memory stays small and an error stops it."""
    threads = min(_MOST_THREADS, pa.cpu_count())
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[R]] = deque()
        for value in values:
            check_time()
            running.append(pool.submit(copy_context().run, work, value))  # the time limit goes with it
            if len(running) > threads:
                yield running.popleft().result()
        for future in running:
            yield future.result()
