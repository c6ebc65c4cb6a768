"""What a job needs from whoever runs it: an engine, paths, and someone to tell."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import unquote

from cooc.errors import CoocError
from cooc.store.local import LocalPath
from cooc.store.location import Location

if TYPE_CHECKING:  # importing pyspark takes longer than a look-up, so it waits until Spark is needed
    from pyspark.sql import SparkSession

    from cooc.engine.spark.engine import Engine
    from cooc.engine.spark.hadoop_client import HadoopClient

PathLike = str | os.PathLike[str]


class Runtime:
    """Runs in the caller's session and logs. The command line overrides this to start Spark on demand."""

    bare_paths_are_local = False  # otherwise they belong to Hadoop's default file system

    def __init__(self, spark: "SparkSession | None") -> None:
        self._spark = spark

    @property
    def spark(self) -> "SparkSession":
        assert self._spark is not None
        return self._spark

    @cached_property
    def engine(self) -> "Engine":
        from cooc.engine.spark.engine import Engine

        return Engine(self.spark)

    @property
    def is_connect(self) -> bool:
        return self.engine.is_connect

    def start_early(self, is_light: bool = False) -> None:
        """Lets a JVM boot while Python goes on importing. `is_light` says that it will handle few rows itself."""

    def notify(self, message: str) -> None:
        logging.getLogger("cooc").warning(message)

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        logging.getLogger("cooc").info(title)
        yield

    def locate(self, path: PathLike) -> Location:
        path = os.fspath(path)
        if not path:
            raise CoocError("A path is empty. Is a shell variable not set?")
        if local := re.fullmatch(r"file:(?://(?:localhost)?)?(/.*)", path, re.DOTALL):
            return LocalPath(local[1] if os.path.exists(local[1]) else unquote(local[1]))
        if not is_uri(path) and (self.bare_paths_are_local or self.is_connect):
            return LocalPath(os.path.expanduser(path))
        if path.startswith("s3://") and not self._hadoop_takes_s3():
            from cooc.store.s3 import S3Path

            return S3Path(path)
        if self.is_connect:
            raise CoocError(
                f"Spark Connect has no way to Hadoop's file systems, so cooc cannot reach {path}. Use s3:// or a "
                "folder that the client and the workers share, and count other files with cooc.count(spark.read...)."
            )
        from cooc.engine.spark.hadoop import locate

        return locate(self._hadoop, path)

    def can_reach(self, uri: str) -> bool:
        return not self.is_connect or uri.startswith("file:")

    def locate_list(self, path: PathLike) -> Location:
        """Like `locate`, for the small files that only the driver reads. These may have come by --files."""
        if not (self.bare_paths_are_local or is_uri(os.fspath(path)) or self.is_connect):
            from cooc.engine.spark.submitted import shipped_file

            path = shipped_file(self.spark, os.fspath(path)) or path
        return self.locate(path)

    @cached_property
    def _hadoop(self) -> "HadoopClient":
        from cooc.engine.spark.hadoop_client import HadoopClient

        return HadoopClient.of_session(self.spark)

    def _hadoop_takes_s3(self) -> bool:
        """Platforms such as EMR give s3:// a Hadoop file system, with credentials of its own."""
        return not self.is_connect and bool(self._hadoop.setting("fs.s3.impl"))


def is_uri(path: str) -> bool:
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]+:/", path))
