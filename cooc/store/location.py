"""A path on any file system. It can be pickled, so tasks read and write through it just as the driver does."""

import re
import shutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, BinaryIO, NamedTuple

from cooc.errors import CoocError

_COPY_BYTES = 8 << 20
_OBJECT_STORES = ("s3", "s3a", "s3n", "gs", "wasb", "wasbs", "abfs", "abfss", "oss", "obs", "cos", "cosn", "dbfs")
# Hidden files and the markers of other programs are not data. Hudi's log stays in sight,
# so that its table is not taken for a plain folder.
_MARKER = re.compile(r"\.(?!hoodie$).*|_SUCCESS|_temporary|_(common_)?metadata|_(started|committed)_\d+", re.DOTALL)


class Entry(NamedTuple):
    location: "Location"
    is_folder: bool
    size: int
    modified: int  # nanoseconds


class Location(ABC):
    """A file or a folder. Its methods raise OSError when they fail, whatever the file system."""

    uri: str  # absolute, as Hadoop spells it
    name: str
    is_known_to_spark = True  # whether Spark's own sources can read the URI

    @abstractmethod
    def __truediv__(self, name: str) -> "Location": ...

    @property
    @abstractmethod
    def parent(self) -> "Location": ...

    @abstractmethod
    def canonical(self) -> str:
        """Returns the URI with links and mounts resolved, for telling whether two paths overlap."""

    @abstractmethod
    def stat(self) -> Entry | None: ...

    @abstractmethod
    def entries(self) -> list[Entry]: ...

    @abstractmethod
    def matches(self) -> list[Entry]:
        """Returns what this path matches as a glob."""

    @abstractmethod
    def open(self) -> BinaryIO: ...

    @abstractmethod
    def create(self) -> AbstractContextManager[BinaryIO]:
        """Opens a stream whose content becomes the file when the block ends."""

    @abstractmethod
    def make_folder(self) -> None: ...

    @abstractmethod
    def rename(self, target: "Location") -> bool:
        """Moves to a path that is free. Returns False, having moved nothing, if it is taken or this is gone."""

    @abstractmethod
    def delete(self, recursive: bool = True) -> None:
        """Removes what it can, and never raises."""

    def make_folder_like(self, earlier: "Location") -> None:
        """Makes a folder that is to take the place of `earlier`, with its permissions where they can be set."""
        self.make_folder()

    def take_permissions_of(self, earlier: "Location") -> None:  # noqa: B027 (not every file system has them)
        """Gives this folder the permissions of `earlier`, where they can be set."""

    def open_for_arrow(self) -> Any:
        return self.open()

    def can_be_swapped(self) -> bool:
        """Returns whether this folder can be renamed in one step."""
        return self.canonical().partition(":")[0] not in _OBJECT_STORES

    def exists(self) -> bool:
        return self.stat() is not None

    def ancestors(self) -> Iterator["Location"]:
        """Yields the folders above this path, the nearest first, without the root."""
        folder = self.parent
        while folder.name:
            yield folder
            folder = folder.parent

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def read_start(self, size: int) -> bytes:
        """Returns so many bytes of the file, or all that it has."""
        with self.open() as stream:
            return stream.read(size)

    def write_bytes(self, data: bytes) -> None:
        with self.create() as stream:
            stream.write(data)

    def copy_to(self, target: "Location") -> None:
        """Makes a copy of a file that is never changed."""
        with self.open() as source, target.create() as copy:
            shutil.copyfileobj(source, copy, _COPY_BYTES)

    def files(self, note_hidden: Callable[[Entry], None] = lambda _: None) -> list[Entry]:
        """Returns the file, the files below the folder, or the glob's matches. A name that exists is no glob."""
        itself = self.stat()
        if itself:
            found = [itself]
        else:
            found = [entry for entry in self.matches() if not _MARKER.fullmatch(entry.location.name)]
        if not found:
            raise CoocError(f"{self} does not exist. Check the path.")
        by_uri = {file.location.uri: file for entry in found for file in _walk(entry, (), note_hidden)}  # ** overlaps
        return [by_uri[uri] for uri in sorted(by_uri)]

    def refuse_recursive_glob(self) -> None:
        if "**" in self.uri:
            raise CoocError(f"The ** in {self} works only on a local disk. Name the folder, which is read recursively.")

    def __str__(self) -> str:
        return self.uri


def _walk(entry: Entry, above: tuple[str, ...], note_hidden: Callable[[Entry], None]) -> Iterator[Entry]:
    """Yields a file, or the files below a folder. `above` has the canonical URIs of the folders that led here."""
    if not entry.is_folder:
        yield entry
        return
    canonical = entry.location.canonical()
    if canonical in above:
        raise CoocError(f"{entry.location} links to a folder that holds it. Remove the link.")
    for child in entry.location.entries():
        if _MARKER.fullmatch(child.location.name):
            note_hidden(child)
        else:
            yield from _walk(child, (*above, canonical), note_hidden)


@contextmanager
def as_os_error(path: object) -> Iterator[None]:
    """Adds the path to a failure that lacks it."""
    try:
        yield
    except OSError as error:
        if error.filename:
            raise
        raise type(error)(error.errno, error.strerror or str(error), str(path)) from None
