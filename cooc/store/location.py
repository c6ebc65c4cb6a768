"""A path on any file system, and its local kind, which needs no JVM."""

import glob
import os
import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from cooc.errors import CoocError


class Entry(NamedTuple):
    location: "Location"
    is_folder: bool
    size: int
    modified: int  # nanoseconds


class Location(ABC):
    """Failures surface as OSError, whatever the file system."""

    uri: str  # absolute, as Hadoop spells it
    name: str

    @property
    def pattern(self) -> str:
        """For Spark's readers, which take every path as a glob."""
        return re.sub(r"([][{}*?\\])", r"\\\1", self.uri)

    @abstractmethod
    def __truediv__(self, name: str) -> "Location": ...

    @property
    @abstractmethod
    def parent(self) -> "Location": ...

    @abstractmethod
    def canonical(self) -> str:
        """The URI with links and mounts resolved, for telling whether two paths overlap."""

    @abstractmethod
    def stat(self) -> Entry | None: ...

    @abstractmethod
    def entries(self) -> list[Entry]: ...

    @abstractmethod
    def matches(self) -> list[Entry]:
        """What this path matches as a glob."""

    @abstractmethod
    def open(self) -> BinaryIO: ...

    @abstractmethod
    def write_bytes(self, data: bytes) -> None: ...

    @abstractmethod
    def make_folder(self) -> None: ...

    @abstractmethod
    def rename(self, target: "Location") -> bool:
        """Moves to a path that is free. Returns False, having moved nothing, if it is taken or this is gone."""

    @abstractmethod
    def delete(self, recursive: bool = True) -> None:
        """Removes what it can, and never raises."""

    def exists(self) -> bool:
        return self.stat() is not None

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def files(self) -> list[Entry]:
        """The file, the files below the folder, or the glob's matches. A name that exists is never a glob."""
        itself = self.stat()
        found = [itself] if itself else [entry for entry in self.matches() if not _is_marker(entry.location.name)]
        if not found:
            raise CoocError(f"{self} does not exist. Check the path.")
        by_uri = {file.location.uri: file for entry in found for file in _walk(entry, ())}  # ** matches overlap
        return [by_uri[uri] for uri in sorted(by_uri)]

    def __str__(self) -> str:
        return self.uri


def _is_marker(name: str) -> bool:
    markers = ("_SUCCESS", "_temporary", "_metadata", "_common_metadata", "_spark_metadata")
    return name.startswith(".") or name in markers or bool(re.fullmatch(r"_(started|committed)_\d+", name))


def _walk(entry: Entry, above: tuple[str, ...]) -> Iterator[Entry]:
    if not entry.is_folder:
        yield entry
        return
    canonical = entry.location.canonical()
    if canonical in above:
        raise CoocError(f"{entry.location} links to a folder that holds it. Remove the link.")
    for child in entry.location.entries():
        if not _is_marker(child.location.name):
            yield from _walk(child, (*above, canonical))


class LocalPath(Location):
    def __init__(self, path: str, shown: str | None = None) -> None:
        self._shown = shown or path
        self.path = os.path.realpath(path) if ".." in path.split(os.sep) else os.path.abspath(path)
        self.uri, self.name = f"file://{self.path}", os.path.basename(self.path)

    def __str__(self) -> str:
        return self._shown

    def __truediv__(self, name: str) -> "LocalPath":
        return LocalPath(os.path.join(self.path, name), os.path.join(self._shown, name))

    @property
    def parent(self) -> "LocalPath":
        return LocalPath(os.path.dirname(self.path))

    def canonical(self) -> str:
        return f"file://{os.path.realpath(self.path)}"

    def stat(self) -> Entry | None:
        try:
            status = os.stat(self.path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        return Entry(self, os.path.isdir(self.path), status.st_size, status.st_mtime_ns)

    def entries(self) -> list[Entry]:
        # A broken link stays in the list, so that reading it fails aloud.
        children = [self / name for name in sorted(os.listdir(self.path))]
        return [child.stat() or Entry(child, False, 0, 0) for child in children]

    def matches(self) -> list[Entry]:
        found = [LocalPath(path).stat() for path in sorted(glob.glob(self._shown, recursive=True))]
        return [entry for entry in found if entry]

    def open(self) -> BinaryIO:
        return open(self.path, "rb")

    def write_bytes(self, data: bytes) -> None:
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        with open(self.path, "wb") as stream:
            stream.write(data)

    def make_folder(self) -> None:
        os.makedirs(self.path, exist_ok=True)

    def rename(self, target: Location) -> bool:
        assert isinstance(target, LocalPath)
        try:
            os.rename(self.path, target.path)
        except OSError:
            if target.exists() or not self.exists():
                return False
            raise
        return True

    def delete(self, recursive: bool = True) -> None:
        try:
            if os.path.islink(self.path) or not os.path.isdir(self.path):
                os.unlink(self.path)
            elif recursive:
                shutil.rmtree(self.path, ignore_errors=True)
            else:
                os.rmdir(self.path)
        except OSError:
            pass
