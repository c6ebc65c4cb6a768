"""Changes a session for as long as a job needs it. The session is the caller's, and several jobs may share it."""

import os
import re
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

ROWS_IN_A_BATCH = "spark.sql.execution.arrow.maxRecordsPerBatch"
FEW_BLOCKS_AT_ONCE = {ROWS_IN_A_BATCH: 4}  # Spark 3.5 bounds a batch by its rows alone
FEW_DOCUMENTS_AT_ONCE = {ROWS_IN_A_BATCH: 256, "spark.sql.parquet.columnarReaderBatchSize": 256}


@dataclass
class _Changed:
    """A value of the caller's, and what the running jobs want in its place, in the order in which they asked."""

    original: str | None
    wanted: dict[object, str] = field(default_factory=dict)


_lock = threading.Lock()
_changed: dict[Hashable, _Changed] = {}


@contextmanager
def configured(spark: SparkSession, settings: Mapping[str, object]) -> Iterator[None]:
    with ExitStack() as changes:
        for name, value in settings.items():
            read = partial(_setting, spark, name)
            write = partial(_set, spark, name)
            changes.enter_context(_changing((id(spark), name), read, write, str(value)))
        yield


@contextmanager
def with_this_python(spark: SparkSession) -> Iterator[None]:
    """Makes local Spark's workers use this Python. The python3 on the PATH may lack cooc."""
    is_local = not is_connect(spark) and re.fullmatch(r"local(\[.*\])?", str(spark.sparkContext.master))
    if not is_local or "PYSPARK_PYTHON" in os.environ:
        yield
        return
    context = spark.sparkContext
    read = partial(getattr, context, "pythonExec")
    write = partial(setattr, context, "pythonExec")
    with _changing((id(context), "python"), read, write, sys.executable):
        yield


def is_connect(spark: SparkSession) -> bool:
    return type(spark).__module__.startswith("pyspark.sql.connect")


@contextmanager
def _changing(
    key: Hashable, read: Callable[[], str | None], write: Callable[[str | None], None], value: str
) -> Iterator[None]:
    """Sets a value for as long as a job runs. The last of several jobs to end puts the caller's value back."""
    job = object()
    with _lock:
        if key not in _changed:
            _changed[key] = _Changed(read())
        changed = _changed[key]
        changed.wanted[job] = value
        write(value)
    try:
        yield
    finally:
        with _lock:
            del changed.wanted[job]
            if changed.wanted:
                write(list(changed.wanted.values())[-1])
            else:
                write(_changed.pop(key).original)


def _setting(spark: SparkSession, name: str) -> str | None:
    with suppress(PySparkException):
        return spark.conf.get(name, None)
    return None


def _set(spark: SparkSession, name: str, value: str | None) -> None:
    with suppress(PySparkException):  # serverless platforms lock their settings; these only save time or memory
        if value is None:
            spark.conf.unset(name)
        else:
            spark.conf.set(name, value)
