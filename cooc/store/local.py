"""Paths on this machine's own file systems."""

import errno
import glob
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from stat import S_ISDIR
from typing import Any, BinaryIO

import pyarrow as pa

from cooc.store import permissions
from cooc.store.location import Entry, Location


class LocalPath(Location):
    def __init__(self, path: str, shown: str | None = None) -> None:
        self._shown = shown or path
        # After a symbolic link, ".." leads elsewhere than the spelling suggests.
        self.path = os.path.realpath(path) if ".." in path.split(os.sep) else os.path.abspath(path)
        self.uri = f"file://{self.path}"
        self.name = os.path.basename(self.path)
        self._real_path: str | None = None  # known from its folder's listing, where that shows it to be no link

    def __str__(self) -> str:
        return self._shown

    def __truediv__(self, name: str) -> "LocalPath":
        return LocalPath(os.path.join(self.path, name), os.path.join(self._shown, name))

    @property
    def parent(self) -> "LocalPath":
        return LocalPath(os.path.dirname(self.path))

    def canonical(self) -> str:
        return f"file://{self._real_path or os.path.realpath(self.path)}"

    def can_be_swapped(self) -> bool:
        if not os.path.isdir(self.path):
            return True
        if os.path.ismount(self.path) or not os.access(self.parent.path, os.W_OK):
            return False
        # A bind mount shows only when a file is moved out of it. Linux compares the two mounts before it looks for
        # the file, so one that does not exist will do.
        try:
            os.rename(os.path.join(self.path, ".cooc-absent"), os.path.join(self.parent.path, ".cooc-absent"))
        except OSError as error:
            return error.errno != errno.EXDEV
        return True

    def stat(self) -> Entry | None:
        try:
            status = os.stat(self.path)
        except (FileNotFoundError, NotADirectoryError):
            return None
        return Entry(self, S_ISDIR(status.st_mode), status.st_size, status.st_mtime_ns)

    def entries(self) -> list[Entry]:
        real_folder = os.path.realpath(self.path).rstrip(os.sep)
        children = []
        for found in sorted(os.scandir(self.path), key=lambda found: found.name):
            children.append(self / found.name)
            if not found.is_symlink():
                children[-1]._real_path = f"{real_folder}{os.sep}{found.name}"
        # A broken link stays in the list, so that reading it fails aloud.
        return [child.stat() or Entry(child, False, 0, 0) for child in children]

    def matches(self) -> list[Entry]:
        found = [LocalPath(path).stat() for path in sorted(glob.glob(self._shown, recursive=True))]
        return [entry for entry in found if entry]

    def open(self) -> BinaryIO:
        return open(self.path, "rb")

    def read_start(self, size: int) -> bytes:
        """Does without a buffered stream, which takes longer to set up than a small file takes to read."""
        descriptor = os.open(self.path, os.O_RDONLY)
        try:
            content = b""
            while more := os.read(descriptor, size - len(content)):
                content += more
            return content
        finally:
            os.close(descriptor)

    def open_for_arrow(self) -> Any:
        return pa.OSFile(os.fsencode(self.path))

    @contextmanager
    def create(self) -> Iterator[BinaryIO]:
        os.makedirs(self.parent.path, exist_ok=True)
        unfinished = os.path.join(self.parent.path, f".{self.name}.unfinished")
        try:
            with open(unfinished, "wb") as stream:
                yield stream
            os.replace(unfinished, self.path)
        finally:
            with suppress(OSError):
                os.unlink(unfinished)

    def copy_to(self, target: Location) -> None:
        if isinstance(target, LocalPath):
            with suppress(OSError):  # a hard link takes no time and no space, but not every file system has them
                os.link(self.path, target.path)
                return
        super().copy_to(target)

    def make_folder(self) -> None:
        os.makedirs(self.path, exist_ok=True)

    def make_folder_like(self, earlier: Location) -> None:
        assert isinstance(earlier, LocalPath)
        permissions.make_folder_like(earlier.path, self.path)

    def take_permissions_of(self, earlier: Location) -> None:
        assert isinstance(earlier, LocalPath)
        permissions.copy_permissions(earlier.path, self.path)

    def rename(self, target: Location) -> bool:
        assert isinstance(target, LocalPath)
        try:
            os.rename(self.path, target.path)
        except OSError as error:
            if error.errno in (errno.EEXIST, errno.ENOTEMPTY, errno.ENOENT):
                return False
            raise
        return True

    def delete(self, recursive: bool = True) -> None:
        with suppress(OSError):
            if os.path.islink(self.path) or not os.path.isdir(self.path):
                os.unlink(self.path)
            elif recursive:
                shutil.rmtree(self.path, ignore_errors=True)
            else:
                os.rmdir(self.path)
