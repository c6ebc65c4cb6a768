"""Where paths lead, and who is told what is going on. Whatever only reads or writes files needs no more than this."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote

from cooc.errors import CoocError
from cooc.store.local import LocalPath
from cooc.store.location import Location

PathLike = str | os.PathLike[str]


class Environment:
    """Reaches local and s3:// paths, and writes to the logger `cooc`. A `Runtime` adds Hadoop's file systems."""

    def locate(self, path: PathLike) -> Location:
        path = os.fspath(path)
        if not path:
            raise CoocError("A path is empty. Is a shell variable not set?")
        if local := re.fullmatch(r"file:(?://(?:localhost)?)?(/.*)", path, re.DOTALL):
            # Hadoop writes a file: URI without escapes, and other programs write it with them.
            return LocalPath(local[1] if os.path.exists(local[1]) else unquote(local[1]))
        if location := self._locate_with_hadoop(path):
            return location
        if not is_uri(path):
            return LocalPath(os.path.expanduser(path))
        if not path.startswith("s3://"):
            raise CoocError(f"Only Spark reaches {path}. Use a local path or s3://.")
        from cooc.store.s3 import S3Path

        return S3Path(path)

    def locate_list(self, path: PathLike) -> Location:
        """Locates one of the small files that only the driver reads."""
        return self.locate(path)

    def notify(self, message: str) -> None:
        logging.getLogger("cooc").warning(message)

    @contextmanager
    def step(self, title: str) -> Iterator[None]:
        """Marks a part of the work that may take long."""
        logging.getLogger("cooc").info(title)
        yield

    def _locate_with_hadoop(self, path: str) -> Location | None:
        """Returns None for a path that does not belong to Hadoop."""
        return None


def is_uri(path: str) -> bool:
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]+:/", path))
