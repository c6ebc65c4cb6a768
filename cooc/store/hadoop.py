"""Paths on HDFS, S3 and every other Hadoop file system. The only module that calls into the JVM."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from cooc.errors import CoocError
from cooc.store.location import Entry, LocalPath, Location

_TRANSFER_BYTES = 4 << 20


def locate(spark: SparkSession, path: str) -> Location:
    """Resolves a path as Spark would, against the default file system."""
    with _as_os_error(path):
        session: Any = spark
        hadoop = session._jvm.org.apache.hadoop
        configuration = session._jsparkSession.sessionState().newHadoopConf()
        if ":/" not in path and hadoop.fs.FileSystem.getDefaultUri(configuration).getScheme() == "file":
            return LocalPath(path)
        java_path = hadoop.fs.Path(path)
        system = java_path.getFileSystem(configuration)
        return HadoopPath(hadoop.fs.Path, system, system.makeQualified(java_path).toString())


@contextmanager
def _as_os_error(path: object) -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        java = error.java_exception
        kind = FileNotFoundError if "FileNotFound" in java.getClass().getName() else OSError
        raise kind(None, java.getMessage() or java.getClass().getSimpleName(), str(path)) from None
    except PySparkException as error:
        raise OSError(None, str(error).splitlines()[0], str(path)) from None


class HadoopPath(Location):
    def __init__(self, path_class: Any, system: Any, uri: str) -> None:
        self._path_class, self._system = path_class, system
        self.uri, self.name = uri, uri.rsplit("/", 1)[-1]

    def __truediv__(self, name: str) -> "HadoopPath":
        return self._at(f"{self.uri.rstrip('/')}/{name}")

    @property
    def parent(self) -> "HadoopPath":
        return self._at((self._path.getParent() or self._path).toString())

    @property
    def _path(self) -> Any:
        return self._path_class(self.uri)

    def _at(self, uri: str) -> "HadoopPath":
        return HadoopPath(self._path_class, self._system, uri)

    def _entry(self, status: Any) -> Entry:
        location = self._at(status.getPath().toString())
        return Entry(location, status.isDirectory(), status.getLen(), status.getModificationTime() * 10**6)

    def canonical(self) -> str:
        if not self.exists():
            return f"{self.parent.canonical().rstrip('/')}/{self.name}" if self.name else self.uri
        with _as_os_error(self):
            resolved = self._system.resolvePath(self._path).toUri()
        return LocalPath(resolved.getPath()).canonical() if resolved.getScheme() == "file" else resolved.toString()

    def stat(self) -> Entry | None:
        with suppress(FileNotFoundError), _as_os_error(self):
            return self._entry(self._system.getFileStatus(self._path))
        return None

    def entries(self) -> list[Entry]:
        with _as_os_error(self):
            return sorted(map(self._entry, self._system.listStatus(self._path)), key=lambda entry: entry.location.uri)

    def matches(self) -> list[Entry]:
        if "**" in self.uri:
            raise CoocError(f"Hadoop reads the ** in {self} as a single *. Name the folder, which is read recursively.")
        with _as_os_error(self):
            return [self._entry(status) for status in self._system.globStatus(self._path) or []]

    def open(self) -> BinaryIO:
        with _as_os_error(self):
            size = self._system.getFileStatus(self._path).getLen()
            return io.BufferedReader(_JavaStream(self._system.open(self._path), size, self.uri), 1 << 16)

    def write_bytes(self, data: bytes) -> None:
        with _as_os_error(self):
            stream = self._system.create(self._path, True)
            for at in range(0, len(data), _TRANSFER_BYTES):
                stream.write(data[at : at + _TRANSFER_BYTES])
            stream.close()

    def copy_to(self, target: Location, spark: SparkSession) -> None:
        with _as_os_error(self):
            session: Any = spark
            path = self._path_class(target.uri)
            sink = path.getFileSystem(session._jsparkSession.sessionState().newHadoopConf()).create(path, True)
            session._jvm.org.apache.hadoop.io.IOUtils.copyBytes(self._system.open(self._path), sink, 1 << 20, True)

    def make_folder(self) -> None:
        with _as_os_error(self):
            if not self._system.mkdirs(self._path):
                raise OSError(None, "the folder cannot be created", self.uri)

    def rename(self, target: Location) -> bool:
        assert isinstance(target, HadoopPath)
        if target.exists() or not self.exists():
            return False
        with _as_os_error(self):
            moved = self._system.rename(self._path, target._path)
            # Hadoop moves a folder *into* a target that has appeared meanwhile.
            if moved and (inside := target / self.name).exists():
                self._system.rename(inside._path, self._path)
                return False
        return moved

    def delete(self, recursive: bool = True) -> None:
        with suppress(OSError), _as_os_error(self):
            self._system.delete(self._path, recursive)


class _JavaStream(io.RawIOBase):
    def __init__(self, stream: Any, size: int, uri: str) -> None:
        self._stream, self._size, self._uri, self._position = stream, size, uri, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(_TRANSFER_BYTES), b""))

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        with _as_os_error(self._uri):
            self._stream.seek(self._position)
            data = self._stream.readNBytes(min(len(buffer), _TRANSFER_BYTES))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        if not self.closed:
            self._stream.close()
        super().close()
