"""Fetches small files whole, and ahead of their turn if waiting for a server takes longer than reading them."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from cooc.corpus.splits import FileSplit

_SMALL_BYTES = 1 << 20
_THREADS = 8
_FILES_TOGETHER = 8  # for one thread, so that it seldom has to be woken
_SLOW_SECONDS = 0.0005  # with files that come sooner, threads lose more by taking turns than they gain
_SLOW_MAJORITY = 4


def with_small_files_fetched(splits: list[FileSplit]) -> Iterator[FileSplit]:
    """Yields the splits in their order. Threads take over once most files have been slow to come."""
    slow = quick = 0
    for at, split in enumerate(splits):
        if slow - quick >= _SLOW_MAJORITY:
            yield from _fetched_by_threads(splits[at:])
            return
        started = time.perf_counter()
        fetched = _with_content(split)
        if time.perf_counter() - started >= _SLOW_SECONDS:
            slow += 1
        elif fetched.content is not None:
            quick += 1
        yield fetched


def _fetched_by_threads(splits: list[FileSplit]) -> Iterator[FileSplit]:
    """At most 64 MiB are fetched before they are asked for."""
    with ThreadPoolExecutor(_THREADS) as pool:
        waiting: deque[Future[list[FileSplit]]] = deque()
        for first in range(0, len(splits), _FILES_TOGETHER):
            waiting.append(pool.submit(_fetched, splits[first : first + _FILES_TOGETHER]))
            if len(waiting) == _THREADS:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()


def _fetched(splits: Iterable[FileSplit]) -> list[FileSplit]:
    return list(map(_with_content, splits))


def _with_content(split: FileSplit) -> FileSplit:
    entry = split.file.entry
    if entry.size > _SMALL_BYTES:
        return split
    try:
        return split._replace(content=entry.location.read_start(entry.size + 1))  # one more shows that it has grown
    except OSError:
        return split  # reading it tries again, and explains the failure
