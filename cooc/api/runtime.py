"""The runtime of the Python API: the caller's Spark session, or none until one is needed."""

import atexit
import logging
import shutil
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from cooc.engine.failures import explained
from cooc.engine.runtime import Runtime, is_spark_frame, is_submitted
from cooc.engine.settings import EngineSettings
from cooc.kernels.compiling import COMPILING, on_compiling
from cooc.store.local import LocalPath

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


class NotebookRuntime(Runtime):
    def __init__(self, settings: EngineSettings, spark: "SparkSession | None" = None) -> None:
        super().__init__(settings, spark or active_session())
        self._has_told_of_compiling = False

    @classmethod
    def for_documents(cls, documents: Any, settings: EngineSettings) -> "NotebookRuntime":
        return cls(settings, documents.sparkSession if is_spark_frame(documents) else None)

    @contextmanager
    def working(self) -> Iterator[None]:
        """Surrounds a call of the API. It explains failures, and leaves no worker or temporary file behind."""
        try:
            with explained(), on_compiling(self._tell_compiling):
                yield
        finally:
            self.close()

    def _tell_compiling(self) -> None:
        if not self._has_told_of_compiling:
            self._has_told_of_compiling = True
            self.notify(f"{COMPILING} ...")

    def _start_spark(self) -> "SparkSession":
        from pyspark import SparkContext
        from pyspark.sql import SparkSession

        from cooc.engine.spark.local import LocalSpark

        if session := active_session():
            return session
        if is_submitted() or SparkContext._gateway is not None:  # a JVM is running already
            return SparkSession.builder.getOrCreate()
        local = LocalSpark(self.settings, needs_metastore=self.needs_metastore)
        atexit.register(local.stop)
        # This runs first. Py4J goes on freeing objects in the JVM, and would log a stack when that has ended.
        atexit.register(logging.root.addFilter, lambda record: "py4j" not in record.pathname)
        warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # cooc sends it Arrow alone
        return local.session()


def active_session() -> "SparkSession | None":
    if "pyspark" not in sys.modules:
        return None
    from pyspark.errors import PySparkException
    from pyspark.sql import SparkSession

    try:
        return SparkSession.active()
    except PySparkException:
        return None


def scratch_path(name: str) -> LocalPath:
    """Returns a free path that lasts as long as this process. A cluster's executors cannot reach it."""
    folder = tempfile.mkdtemp(prefix="cooc-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return LocalPath(folder) / name
