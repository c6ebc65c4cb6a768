"""Arrays in files with a checksum for each block, so that a reader checks only the blocks that it uses."""

import json
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from isal.isal_zlib import crc32

from cooc.store.buffers import Array

CHECKSUMS = "checksums.json"
_BLOCK_BYTES = 1 << 22
_THREADS = min(4, os.cpu_count() or 1)


class DamagedError(Exception):
    """A file does not hold what was written to it."""


class CheckedArray:
    """An array that is mapped from a .npy file. No value may be trusted before `check` has covered it."""

    def __init__(self, path: Path, checksums: list[int]) -> None:
        self._path = path
        self._checksums = checksums
        self._bytes = np.memmap(path, np.uint8, "r")
        self._sound_blocks: set[int] = set()
        self._check_bytes(0, 1)  # the header, before it is parsed
        with path.open("rb") as stream:
            np.lib.format.read_magic(stream)
            shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
            self._header_bytes = stream.tell()
        self.values: Array = np.asarray(self._bytes[self._header_bytes :]).view(dtype).reshape(shape)

    def check(self, start: int, stop: int) -> None:
        """Raises DamagedError unless `values[start:stop]` is as it was written."""
        row_bytes = self.values[:1].nbytes
        self._check_bytes(self._header_bytes + start * row_bytes, self._header_bytes + stop * row_bytes)

    def checked(self) -> Array:
        """Returns all the values, after checking them."""
        self.check(0, len(self.values))
        return self.values

    def _check_bytes(self, start: int, stop: int) -> None:
        blocks = [block for block in _blocks_between(start, stop) if block not in self._sound_blocks]
        for block, checksum in zip(blocks, _checksums_of(self._bytes, blocks), strict=True):
            if block >= len(self._checksums) or checksum != self._checksums[block]:
                raise DamagedError(self._path)
        self._sound_blocks.update(blocks)


def save_arrays(folder: Path, arrays: Mapping[str, Array]) -> None:
    checksums = {}
    for name, array in arrays.items():
        path = folder / f"{name}.npy"
        np.save(path, np.ascontiguousarray(array))
        content = np.memmap(path, np.uint8, "r")
        checksums[name] = _checksums_of(content, list(_blocks_between(0, len(content))))
    (folder / CHECKSUMS).write_text(json.dumps(checksums))


def open_arrays(folder: Path) -> dict[str, CheckedArray]:
    """Returns the arrays in a folder by name. Raises DamagedError if any is missing or cut short."""
    try:
        checksums = json.loads((folder / CHECKSUMS).read_bytes())
        return {name: CheckedArray(folder / f"{name}.npy", own) for name, own in dict(checksums).items()}
    except (OSError, ValueError, TypeError) as error:
        raise DamagedError(folder) from error


def _blocks_between(start: int, stop: int) -> range:
    return range(start // _BLOCK_BYTES, (stop - 1) // _BLOCK_BYTES + 1)


def _checksums_of(content: Array, blocks: list[int]) -> list[int]:
    def checksum_of(block: int) -> int:
        return crc32(content[block * _BLOCK_BYTES : (block + 1) * _BLOCK_BYTES].data)

    if len(blocks) < 2:
        return [checksum_of(block) for block in blocks]
    with ThreadPoolExecutor(_THREADS) as pool:
        return list(pool.map(checksum_of, blocks))
