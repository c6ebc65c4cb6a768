"""The files within a zip or tar archive, as streams. Nothing is unpacked to disk."""

import io
import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, TYPE_CHECKING, BinaryIO, NamedTuple

from cooc.corpus.compression import READ_BYTES, content_of, damaged
from cooc.corpus.listing import HIDDEN_TEXT, is_clutter
from cooc.corpus.streams import BoundedChunks, ChunkStream
from cooc.errors import CoocError

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

ARCHIVES = ("zip", "tar")
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
TAR_MAGIC = re.compile(rb".{257}ustar[\x00 ]", re.DOTALL)
_CHUNK_BYTES = 1 << 18
_LONGEST_TAR_HEADER = 4 * READ_BYTES
_OFFICE_FILES = {"[Content_Types].xml", "mimetype"}  # Office, OpenDocument and EPUB files are zip archives with these
_DIRECTORY_ENTRY = b"PK\x01\x02"
_IS_ENCRYPTED = 0x1
_HAS_UTF8_NAME = 0x800


class Member(NamedTuple):
    path: str  # within the archive
    size: int
    chunks: Iterator[bytes]  # to be read before the next member is asked for


def members_of(
    archive: str, stream: BinaryIO, name: str, compression: str | None, extent: range | None = None
) -> Iterator[Member]:
    """Yields the archive's files in its own order. Of a zip archive, `extent` chooses some by their positions."""
    if archive == "zip":
        return _zip_members(stream, name, extent)
    return _tar_members(content_of(stream, compression, name), name)


def zip_sizes(stream: BinaryIO, name: str) -> tuple[int, ...]:
    """Returns the size of each file that `members_of` yields."""
    with _opened_zip(stream, name) as archive:
        return tuple(file.file_size for file in _files_in(archive, name))


@contextmanager
def _as_damage(name: str) -> Iterator[None]:
    from tarfile import TarError
    from zipfile import BadZipFile

    try:
        yield
    except (BadZipFile, TarError, EOFError, OSError, ValueError, RecursionError, zlib.error, lzma.LZMAError) as error:
        raise damaged(name, error) from None
    except NotImplementedError as error:
        raise CoocError(f"{name} cannot be read ({error}). Unpack it, and count its folder.") from None


@contextmanager
def _opened_zip(stream: BinaryIO, name: str) -> Iterator["ZipFile"]:
    from zipfile import ZipFile

    with _as_damage(name), ZipFile(stream) as archive:
        yield archive


def _files_in(archive: "ZipFile", name: str) -> list["ZipInfo"]:
    if not _OFFICE_FILES.isdisjoint(archive.namelist()):
        raise CoocError(f"{name} is an Office document or an e-book, not text. Save it as text, or leave it out.")
    if any(_DIRECTORY_ENTRY in file.comment + file.extra for file in archive.infolist()):
        raise damaged(name, "an entry of its directory runs on over the next")  # which the library would miss
    files = [file for file in archive.infolist() if _is_data(file.filename) and not _is_link(file)]
    if any(file.flag_bits & _IS_ENCRYPTED for file in files):
        raise CoocError(f"{name} needs a password. Unpack it, and count its folder.")
    return files


def _is_link(file: "ZipInfo") -> bool:
    return file.external_attr >> 28 == 0o12  # the highest bits of a Unix mode


def _is_data(path: str) -> bool:
    """Returns whether a path is that of a file which is not the note of some other program."""
    for name in path.split("/"):
        is_hidden = name.startswith(".") and name not in (".", "..") and not HIDDEN_TEXT.fullmatch(name)
        if is_hidden or is_clutter(name):
            return False
    return not path.endswith("/")


def _zip_members(stream: BinaryIO, name: str, extent: range | None) -> Iterator[Member]:
    with _opened_zip(stream, name) as archive:
        files = _files_in(archive, name)
        for at in extent or range(len(files)):
            with archive.open(files[at]) as content:
                yield Member(_path_of(files[at]), files[at].file_size, _chunks_of(content, name))


def _path_of(file: "ZipInfo") -> str:
    """Returns the file's path. macOS writes it in UTF-8 without saying so, which the library reads as DOS's text."""
    if file.flag_bits & _HAS_UTF8_NAME:
        return file.filename
    try:
        return file.filename.encode("cp437").decode()
    except UnicodeError:
        return file.filename


def _chunks_of(content: IO[bytes], name: str) -> Iterator[bytes]:
    with _as_damage(name):
        yield from iter(partial(content.read, _CHUNK_BYTES), b"")


def _tar_members(content: Iterator[bytes], name: str) -> Iterator[Member]:
    import tarfile

    bounded = BoundedChunks(content, damaged(name, "a header has no end"), _LONGEST_TAR_HEADER)
    stream = io.BufferedReader(ChunkStream(bounded))

    def within_a_file(chunks: Iterator[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            bounded.start_record()
            yield chunk

    # With blocks of this size the library reads nothing ahead, so that what follows its last header can be checked.
    with _as_damage(name), tarfile.open(fileobj=stream, mode="r|", bufsize=tarfile.BLOCKSIZE) as archive:
        while file := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]
            bounded.start_record()
            if file.isfile() and (file_content := archive.extractfile(file)):
                chunks = within_a_file(_chunks_of(file_content, name))
                if _is_data(file.name):
                    yield Member(file.name.removeprefix("./"), file.size, chunks)
                for _ in chunks:
                    pass
    # The library takes a damaged or missing header for the archive's end. The true end is padded with zeros.
    padding = within_a_file(iter(partial(stream.read, _CHUNK_BYTES), b""))
    if {not chunk.strip(b"\0") for chunk in padding} != {True}:
        raise damaged(name, "the tar archive has no valid end")
