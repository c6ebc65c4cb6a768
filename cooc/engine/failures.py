"""The one place where a failure becomes a sentence that the user can act on."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from cooc.errors import CoocError

_ADVICE = (
    (
        r"No space left on device|Disk quota exceeded|DSQuotaExceeded|Could not find any valid local directory",
        "The disk is full. An earlier output is unchanged. Free space under `out`, or move the temporary files to a "
        "larger disk: set TMPDIR, or on a cluster spark.local.dir.",
    ),
    (
        r"OutOfMemoryError|Cannot reserve additional contiguous bytes|UNABLE_TO_ACQUIRE_MEMORY",
        "The JVM ran out of memory. Raise `memory`; under spark-submit, raise --executor-memory, or "
        "--driver-memory with a local master.",
    ),
    (
        r"MemoryError|Python worker exited unexpectedly|exceeding (physical )?memory limits|OOMKilled",
        "A Python worker ran out of memory or was killed. Allow 2 GB a core beside the JVM: lower `cores` or "
        "`memory`, or on a cluster raise spark.executor.memoryOverhead.",
    ),
    (
        r"No module named '(cooc|numba|numpy|pyarrow|pandas|msgspec|isal|psutil)'",
        "The executors' Python lacks cooc or its dependencies. Ship the environment that scripts/pack builds "
        "(see docs/cluster.md), or point PYSPARK_PYTHON at a Python that has cooc.",
    ),
    (
        r"Py4JNetworkError|^Py4JError: An error occurred while (?!.*Trace:)|^ConnectionRefusedError|the JVM has gone",
        "Spark's JVM was killed, most often by a machine that is short of memory. An earlier output is unchanged. "
        "Free some memory or lower `memory`, and run again.",
    ),
)
_OUT_OF_MEMORY_HERE = (
    "This process ran out of memory. Vectors and matrices are held whole: lower `context_words` or `dimensions`, "
    "count with a higher `min_count` or `min_pair_count`, or use a machine with more memory."
)
_UNREADABLE = re.compile(
    r"(?:error while reading file|Could not read footer for file:?|Could not read or convert schema for file:?) "
    r"(\S+?)\.?(?:\s|$)|(\S+) is not a Parquet file"
)


def text_of(error: BaseException) -> str:
    """Returns an error's type and text. A Java exception asks the JVM for its text, and the JVM may have died."""
    try:
        return f"{type(error).__name__}: {error}"
    except Exception:
        return f"{type(error).__name__}: the JVM has gone."


def explain(error: BaseException, log: str = "") -> CoocError | None:
    """Returns the failure as something that the user can mend, or None. `log` is what a dead JVM has left."""
    if isinstance(error, CoocError):
        return error
    if isinstance(error, MemoryError):
        return CoocError(_OUT_OF_MEMORY_HERE)
    text = text_of(error)
    if from_worker := re.search(r"^cooc\.errors\.CoocError: (.*)", text, re.MULTILINE):
        return CoocError(from_worker[1])
    for pattern, advice in _ADVICE:
        if re.search(pattern, f"{text}\n{log}"):
            return CoocError(advice)
    if unreadable := _UNREADABLE.search(text):
        causes = re.findall(r"^Caused by: [\w.$]+: (.+)", text, re.MULTILINE)
        reason = causes[-1].strip().rstrip(".")[:200] if causes else "it is damaged or gone"
        return CoocError(f"Cannot read {unquote(unreadable[1] or unreadable[2])}: {reason}. Restore the file.")
    if isinstance(error, OSError) and error.filename:
        return CoocError(f"Cannot use {error.filename}: {error.strerror}. Check the path and its permissions.")
    if in_worker := re.search(r"^\w*Error: \[Errno \w+\] (.*): '(.*)'$", text, re.MULTILINE):
        return CoocError(f"Cannot use {in_worker[2]}: {in_worker[1]}. Every executor must be able to reach it.")
    return None


class Fault(Exception):
    """A failure that nothing explains. It holds the text, since a Java exception has none once the JVM has stopped."""


@contextmanager
def explained(log_of_jvm: Callable[[], str] | None = None) -> Iterator[None]:
    """Turns what can be explained into CoocError. With a JVM that is about to stop, the rest becomes a Fault."""
    try:
        yield
    except (CoocError, BrokenPipeError):
        raise
    except Exception as error:
        if known := explain(error, log_of_jvm() if log_of_jvm else ""):
            raise known from error
        if log_of_jvm:
            raise Fault(_main_line(text_of(error).strip())[:400]) from error
        raise


def _main_line(text: str) -> str:
    """Returns the line of a stack trace that says what went wrong. A Python worker's comes last, and Java's first."""
    python_errors = re.findall(r"^[\w.]+Error: .*", text, re.MULTILINE)
    if "Python worker" in text[:200] and python_errors:
        return python_errors[-1]
    return " ".join(text.split("\n")[:2])
