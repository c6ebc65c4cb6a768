"""What a job needs from whoever runs it: a Spark session, paths, and someone to tell."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import unquote

from cooc.errors import CoocError
from cooc.store.counts import StoredCounts
from cooc.store.location import LocalPath, Location
from cooc.store.output import open_output

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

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
        if self.bare_paths_are_local and not is_uri(path):
            return LocalPath(os.path.expanduser(path))
        from cooc.store.hadoop import locate  # deferred: importing pyspark takes longer than a look-up

        return locate(self.spark, path)

    def open_counts(self, path: PathLike) -> StoredCounts:
        folder = self.locate(path)
        return StoredCounts(folder, open_output(folder, "counts", self.notify))


def is_uri(path: str) -> bool:
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]+:/", path))
