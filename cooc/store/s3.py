"""Paths on S3, through Arrow's own client, which needs no JVM. AWS's usual variables and files configure it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, BinaryIO

from pyarrow import fs

from cooc.store.location import Entry, Location, as_os_error


@cache
def _client(bucket: str) -> fs.FileSystem:
    return fs.FileSystem.from_uri(f"s3://{bucket}")[0]


class S3Path(Location):
    is_known_to_spark = False

    def __init__(self, uri: str, client: fs.FileSystem | None = None) -> None:
        self._key = uri.removeprefix("s3://").rstrip("/")
        bucket, _, within_bucket = self._key.partition("/")
        self.uri = f"s3://{self._key}"
        self.name = within_bucket.rpartition("/")[2]
        with as_os_error(self):
            self._client = client or _client(bucket)

    def __truediv__(self, name: str) -> "S3Path":
        return S3Path(f"{self.uri}/{name}", self._client)

    @property
    def parent(self) -> "S3Path":
        return S3Path(self.uri.rpartition("/")[0], self._client) if self.name else self

    def canonical(self) -> str:
        return self.uri

    def _entry(self, info: Any) -> Entry:
        is_folder = info.type == fs.FileType.Directory
        return Entry(S3Path(info.path, self._client), is_folder, info.size or 0, info.mtime_ns or 0)

    def stat(self) -> Entry | None:
        with as_os_error(self):
            try:
                info = self._client.get_file_info(self._key)
            except OSError as error:
                if "ACCESS_DENIED" not in str(error):
                    raise
                # Rights to team/total/* do not cover an object called team/total, but they allow the listing.
                below = self._client.get_file_info(fs.FileSelector(self._key, allow_not_found=True))
                return Entry(self, True, 0, 0) if below else None
        return None if info.type == fs.FileType.NotFound else self._entry(info)

    def entries(self) -> list[Entry]:
        with as_os_error(self):
            found = self._client.get_file_info(fs.FileSelector(self._key))
        return [self._entry(info) for info in sorted(found, key=lambda info: info.path)]

    def matches(self) -> list[Entry]:
        self.refuse_recursive_glob()
        if not self.name:  # a bucket's name is no glob
            return []
        parent = self.parent.stat()
        parents = [parent] if parent else self.parent.matches()
        found = []
        for folder in parents:
            if folder.is_folder:
                found += [child for child in folder.location.entries() if fnmatchcase(child.location.name, self.name)]
        return found

    def open(self) -> BinaryIO:
        with as_os_error(self):
            return self._client.open_input_file(self._key)

    @contextmanager
    def create(self) -> Iterator[BinaryIO]:
        with as_os_error(self), self._client.open_output_stream(self._key, compression=None) as stream:
            yield stream

    def make_folder(self) -> None:
        """Does nothing, since an object needs no folder."""

    def rename(self, target: Location) -> bool:
        raise OSError(None, "objects cannot be renamed", self.uri)

    def delete(self, recursive: bool = True) -> None:
        with suppress(OSError):
            entry = self.stat()
            if entry and not entry.is_folder:
                self._client.delete_file(self._key)
            elif entry and (recursive or not self.entries()):
                self._client.delete_dir(self._key)
