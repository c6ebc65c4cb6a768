"""Finds the one sentence that matters in a failure that came through Spark."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from cooc.errors import CoocError

_RESOURCES = (
    (
        r"No space left on device|Disk quota exceeded|DSQuotaExceeded|Could not find any valid local directory",
        "The disk is full. Free space under --out, or move Spark's scratch files to a larger disk with "
        "--conf spark.local.dir=FOLDER.",
    ),
    (
        r"OutOfMemoryError|Cannot reserve additional contiguous bytes|UNABLE_TO_ACQUIRE_MEMORY",
        "The JVM ran out of memory. Raise --memory; under spark-submit, raise --executor-memory, or "
        "--driver-memory with a local master.",
    ),
    (
        r"MemoryError|Python worker exited unexpectedly|exceeding (physical )?memory limits|OOMKilled",
        "A Python worker ran out of memory or was killed. Allow 2 GB a core beside the JVM: lower --cores or "
        "--memory, or on a cluster raise spark.executor.memoryOverhead.",
    ),
    (
        r"No module named '(cooc|numba|numpy|pyarrow|pandas)'",
        "The executors' Python lacks cooc or its dependencies. Ship the environment that scripts/pack builds "
        "(see docs/cluster.md), or point PYSPARK_PYTHON at a Python that has cooc.",
    ),
)
_UNREADABLE = re.compile(
    r"(?:error while reading file|Could not read footer for file:?|Could not read or convert schema for file:?) "
    r"(\S+?)\.?(?:\s|$)|(\S+) is not a Parquet file"
)


def text_of(error: BaseException) -> str:
    """A Java exception asks the JVM for its text, and the JVM may have died of it."""
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:
        return f"{type(error).__name__}: the JVM has gone."


def explain(error: BaseException) -> CoocError | None:
    """The failure as something the user can mend, or None if it is not known to be that."""
    if isinstance(error, CoocError):
        return error
    text = text_of(error)
    if from_worker := re.search(r"^cooc\.errors\.CoocError: (.*)", text, re.MULTILINE):
        return CoocError(from_worker[1])
    for pattern, advice in _RESOURCES:
        if re.search(pattern, text):
            return CoocError(advice)
    if unreadable := _UNREADABLE.search(text):
        causes = re.findall(r"^Caused by: [\w.$]+: (.+)", text, re.MULTILINE)
        reason = causes[-1].strip().rstrip(".")[:200] if causes else "it is damaged or gone"
        return CoocError(
            f"Cannot read {unquote(unreadable[1] or unreadable[2])}: {reason}. Restore or remove the file."
        )
    if isinstance(error, OSError) and error.filename:
        return CoocError(f"Cannot use {error.filename}: {error.strerror}. Check the path and its permissions.")
    return None


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        known = explain(error)
        if known is None or known is error:
            raise
        raise known from error
