"""Paths on HDFS, S3A and every other file system that Hadoop knows."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, BinaryIO

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException

from cooc.engine.spark.hadoop_client import HadoopClient
from cooc.store.local import LocalPath
from cooc.store.location import Entry, Location

_READ_AHEAD_BYTES = 1 << 17


def locate(client: HadoopClient, path: str) -> Location:
    """Resolves a path as Spark would, against the default file system."""
    with _as_os_error(path):
        if ":/" not in path and client.setting("fs.defaultFS").startswith("file:"):
            return LocalPath(path)
        is_relative = ":/" not in path and not path.startswith("/")
        # Without the dot, Hadoop would read a colon in the first name as the end of a scheme.
        java_path = client.java("org.apache.hadoop.fs.Path")(f"./{path}" if is_relative else path)
        return HadoopPath(client, java_path.getFileSystem(client.configuration).makeQualified(java_path).toString())


@contextmanager
def _as_os_error(path: object) -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        java = error.java_exception
        kind = FileNotFoundError if "FileNotFound" in java.getClass().getName() else OSError
        reason = java.getMessage() or java.getClass().getSimpleName()
        raise kind(None, reason.splitlines()[0], str(path)) from None
    except PySparkException as error:
        raise OSError(None, str(error).splitlines()[0], str(path)) from None


class HadoopPath(Location):
    def __init__(self, client: HadoopClient, uri: str) -> None:
        self._client, self.uri = client, uri
        has_path = "/" in uri.partition(":")[2].removeprefix("//")  # hdfs://host has none
        self.name = uri.rpartition("/")[2] if has_path else ""

    def __truediv__(self, name: str) -> "HadoopPath":
        return HadoopPath(self._client, f"{self.uri.rstrip('/')}/{name}")

    @property
    def parent(self) -> "HadoopPath":
        return HadoopPath(self._client, (self._path.getParent() or self._path).toString())

    @property
    def _path(self) -> Any:
        return self._client.java("org.apache.hadoop.fs.Path")(self.uri)

    @property
    def _system(self) -> Any:
        return self._client.file_system(self.uri)

    def _entries(self, statuses: Any) -> list[Entry]:
        """Takes a Java array, which crosses as one string."""
        described = self._client.calls.describe(statuses).split("\0")[:-1]
        entries = []
        for uri, facts in zip(described[::2], described[1::2], strict=True):
            is_folder, size, modified = facts.split()
            entries.append(Entry(HadoopPath(self._client, uri), is_folder == "true", int(size), int(modified) * 10**6))
        return entries

    def canonical(self) -> str:
        if not self.exists():
            return f"{self.parent.canonical().rstrip('/')}/{self.name}" if self.name else self.uri
        with _as_os_error(self):
            resolved = self._system.resolvePath(self._path)
        uri = resolved.toUri()
        if uri.getScheme() == "file":
            return LocalPath(uri.getPath()).canonical()
        return resolved.toString()

    def stat(self) -> Entry | None:
        with suppress(FileNotFoundError), _as_os_error(self):
            status = self._system.getFileStatus(self._path)
            location = HadoopPath(self._client, status.getPath().toString())
            return Entry(location, status.isDirectory(), status.getLen(), status.getModificationTime() * 10**6)
        return None

    def entries(self) -> list[Entry]:
        with _as_os_error(self):
            return sorted(self._entries(self._system.listStatus(self._path)), key=lambda entry: entry.location.uri)

    def matches(self) -> list[Entry]:
        self.refuse_recursive_glob()
        with _as_os_error(self):
            statuses = self._system.globStatus(self._path)
            return self._entries(statuses) if statuses else []

    def open(self) -> BinaryIO:
        with _as_os_error(self):
            path = self._path
            stream = _JavaStream(
                self._client, self._system.open(path), self._system.getFileStatus(path).getLen(), self.uri
            )
        return io.BufferedReader(stream, _READ_AHEAD_BYTES)

    def read_start(self, size: int) -> bytes:
        content = memoryview(bytearray(size))
        with _as_os_error(self):
            received = self._client.receive(partial(self._client.calls.copyStart, self._system, self.uri), content)
        return bytes(content[:received])

    @contextmanager
    def create(self) -> Iterator[BinaryIO]:
        with tempfile.NamedTemporaryFile(prefix="cooc-") as spool:
            yield spool.file  # type: ignore[misc]
            spool.flush()
            with _as_os_error(self):
                self._client.send(spool.name, self._system.create(self._path, True))

    def make_folder(self) -> None:
        with _as_os_error(self):
            if not self._system.mkdirs(self._path):
                raise OSError(None, "the folder cannot be created", self.uri)

    def make_folder_like(self, earlier: Location) -> None:
        self.make_folder()
        self._copy_permissions(earlier, added_mode=0o700)  # its owner must be able to fill it

    def take_permissions_of(self, earlier: Location) -> None:
        self._copy_permissions(earlier, added_mode=0)

    def _copy_permissions(self, earlier: Location, added_mode: int) -> None:
        assert isinstance(earlier, HadoopPath)
        if not self.can_be_swapped() or not earlier.exists():  # an object store has no modes
            return
        with _as_os_error(self):
            wanted = self._system.getFileStatus(earlier._path)
            mode = wanted.getPermission().toShort() | added_mode
            if self._system.getFileStatus(self._path).getGroup() != wanted.getGroup():
                try:
                    self._system.setOwner(self._path, None, wanted.getGroup())
                except Py4JJavaError:
                    mode &= ~0o070  # the rights of the earlier group must not pass to another one
            permission = self._client.java("org.apache.hadoop.fs.permission.FsPermission")(f"{mode:o}".zfill(3))
            self._system.setPermission(self._path, permission)

    def rename(self, target: Location) -> bool:
        assert isinstance(target, HadoopPath)
        if target.exists() or not (entry := self.stat()):
            return False
        with _as_os_error(self):
            moved = self._system.rename(self._path, target._path)
            # Hadoop moves a folder *into* a target that has appeared meanwhile.
            if moved and entry.is_folder and (inside := target / self.name).exists():
                self._system.rename(inside._path, self._path)
                return False
        return moved

    def delete(self, recursive: bool = True) -> None:
        with suppress(OSError), _as_os_error(self):
            self._system.delete(self._path, recursive)


class _JavaStream(io.RawIOBase):
    def __init__(self, client: HadoopClient, stream: Any, size: int, uri: str) -> None:
        self._client, self._stream, self._size, self._uri = client, stream, size, uri
        self._position = self._java_position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = {io.SEEK_SET: 0, io.SEEK_CUR: self._position, io.SEEK_END: self._size}
        self._position = origins[whence] + offset
        return self._position

    def readall(self) -> bytes:
        content = io.BytesIO()
        shutil.copyfileobj(self, content, 4 << 20)
        return content.getvalue()

    def readinto(self, buffer: Any) -> int:
        wanted = min(len(buffer), self._size - self._position)
        if wanted <= 0:
            return 0
        with _as_os_error(self._uri):
            if self._position != self._java_position:
                self._stream.seek(self._position)
            size = self._client.receive(partial(self._client.calls.copy, self._stream), memoryview(buffer)[:wanted])
        if size < wanted:
            raise OSError(None, "the file ends early", self._uri)
        self._position = self._java_position = self._position + size
        return size

    def close(self) -> None:
        if not self.closed:
            self._stream.close()
        super().close()
