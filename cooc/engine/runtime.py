"""What a job needs from whoever runs it: an environment, and the engine that suits it."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from cooc.engine.protocol import Engine
from cooc.engine.settings import EngineSettings
from cooc.errors import CoocError
from cooc.store.environment import Environment, PathLike, is_uri
from cooc.store.location import Location

if TYPE_CHECKING:  # importing pyspark takes longer than a small job, so it waits until Spark is needed
    from pyspark.sql import DataFrame, SparkSession

    from cooc.engine.spark.engine import SparkEngine
    from cooc.engine.spark.hadoop_client import HadoopClient


def is_submitted() -> bool:
    """Returns whether spark-submit started this process."""
    return "PYSPARK_GATEWAY_PORT" in os.environ


def is_in_metastore(table: str | None) -> bool:
    """Returns whether a table goes by a name, and not by its format and path as delta.`/data/news` does."""
    return bool(table) and "/" not in str(table)


class Runtime(Environment):
    """Chooses the engine. `spark` is the caller's own session; each front end knows how to start another."""

    def __init__(self, settings: EngineSettings, spark: "SparkSession | None" = None) -> None:
        self.settings, self._spark = settings, spark
        self.used_engine: Engine | None = None
        self.needs_metastore = False  # a session that starts after this is set gets Hive's
        self._is_connect = bool(settings.remote) or type(spark).__module__.startswith("pyspark.sql.connect")
        is_in_spark_application = spark is not None or is_submitted()
        self._uses_default_file_system = is_in_spark_application and not self._is_connect

    @property
    def engine(self) -> Engine:
        """The engine for this job. Locate all paths first, since a path that needs Hadoop calls for Spark."""
        if self.used_engine is None:
            if self._calls_for_spark():
                self.used_engine = self.spark_engine
            else:
                from cooc.engine.process.engine import ProcessEngine

                self.used_engine = ProcessEngine(self.settings.cores)
        return self.used_engine

    @cached_property
    def spark_engine(self) -> "SparkEngine":
        """Serves whatever takes or returns a DataFrame, and starts Spark if it has to."""
        from cooc.engine.spark.engine import SparkEngine

        return SparkEngine(self.spark)

    @property
    def spark(self) -> "SparkSession":
        if self._spark is None:
            self._spark = self._start_spark()
        return self._spark

    def catalog_table(self, name: str) -> "DataFrame":
        """Returns a table of Spark's catalog. From here on the job runs on Spark."""
        self.needs_metastore = is_in_metastore(name)
        return self.spark_engine.table(name)

    def close(self) -> None:
        if self.used_engine:
            self.used_engine.close()

    def can_reach(self, uri: str) -> bool:
        return not self._is_connect or uri.startswith("file:")

    def locate_list(self, path: PathLike) -> Location:
        """Locates a list or a study file. Under spark-submit, it may have come by --files."""
        path = os.fspath(path)
        if self._uses_default_file_system and not is_uri(path):
            from cooc.engine.spark.submitted import shipped_file

            path = shipped_file(self.spark, path) or path
        return self.locate(path)

    def _start_spark(self) -> "SparkSession":
        raise NotImplementedError

    def _calls_for_spark(self) -> bool:
        if self.settings.engine != "auto":
            return self.settings.engine == "spark"
        return self._spark is not None or self.settings.sets_up_spark or is_submitted()

    def _locate_with_hadoop(self, path: str) -> Location | None:
        if not self._belongs_to_hadoop(path):
            return None
        if self._is_connect:
            raise CoocError(
                f"Spark Connect has no way to Hadoop's file systems, so cooc cannot reach {path}. Use s3:// or a "
                "folder that the client and the workers share, and count other files with cooc.count(spark.read...)."
            )
        if self.settings.engine == "process":
            if is_uri(path) or not self._hadoop.setting("fs.defaultFS").startswith("file:"):
                raise CoocError(f"Only Spark reaches {path}. Drop `engine='process'`, or use a file: or s3:// path.")
            return None
        from cooc.engine.spark.hadoop import locate

        return locate(self._hadoop, path)

    def _belongs_to_hadoop(self, path: str) -> bool:
        if not is_uri(path):
            return self._uses_default_file_system
        if not path.startswith("s3://"):
            return True
        # Platforms such as EMR give s3:// a Hadoop file system, with credentials of its own.
        if self._uses_default_file_system:
            return bool(self._hadoop.setting("fs.s3.impl"))
        return "spark.hadoop.fs.s3.impl" in self.settings.spark_properties

    @cached_property
    def _hadoop(self) -> "HadoopClient":
        from cooc.engine.spark.hadoop_client import HadoopClient

        return HadoopClient.of_session(self.spark)


def is_spark_frame(value: object) -> bool:
    """Returns whether this is a Spark DataFrame, classic or of Spark Connect, without importing pyspark."""
    return type(value).__module__.startswith("pyspark.sql") and hasattr(value, "mapInArrow")
