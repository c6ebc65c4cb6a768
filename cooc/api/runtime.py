"""The runtime of the Python API: the caller's Spark session, or one that starts when it is first needed."""

import atexit
import logging
import shutil
import tempfile
import warnings
from typing import Any

from pyspark import SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from cooc.engine.runtime import Runtime
from cooc.store.local import LocalPath


class NotebookRuntime(Runtime):
    def __init__(self, spark: SparkSession | None) -> None:
        super().__init__(spark or _active_session())
        self.bare_paths_are_local = self._spark is None

    @classmethod
    def of(cls, documents: Any) -> "NotebookRuntime":
        return cls(documents.sparkSession if hasattr(type(documents), "sparkSession") else None)

    @property
    def spark(self) -> SparkSession:
        self._spark = self._spark or _active_session() or _own_session()
        return self._spark

    @property
    def is_connect(self) -> bool:
        return self._spark is not None and self.engine.is_connect

    def _hadoop_takes_s3(self) -> bool:
        return self._spark is not None and super()._hadoop_takes_s3()


def _active_session() -> SparkSession | None:
    try:
        return SparkSession.active()
    except PySparkException:
        return None


def _own_session() -> SparkSession:
    if SparkContext._gateway is not None:  # a JVM is running, whose session has been stopped
        return SparkSession.builder.getOrCreate()
    from cooc.engine.spark.local import LocalSpark

    local = LocalSpark(None, None, {}, is_verbose=False, is_light=False)
    atexit.register(local.stop)
    # This runs first. Py4J goes on freeing objects in the JVM, and would log a stack when that has ended.
    atexit.register(logging.root.addFilter, lambda record: "py4j" not in record.pathname)
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # cooc sends it Arrow alone
    return local.session()


def scratch_folder() -> LocalPath:
    """On the driver's disk, which only local Spark shares."""
    folder = tempfile.mkdtemp(prefix="cooc-counts-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return LocalPath(folder) / "counts"
