"""Blocks on disk. Each task writes one file, and the driver holds only where each block lies in it."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from cooc.engine.blocks import Block, split_by_bucket
from cooc.store.buffers import Array
from cooc.store.location import as_os_error

_PLACE = np.dtype([("bucket", np.int64), ("offset", np.int64), ("size", np.int64)])


class Places(NamedTuple):
    """Some of the blocks in one file."""

    path: str
    blocks: Array  # the bucket, offset and size of each

    def by_task(self, tasks: int) -> Iterator[tuple[int, "Places"]]:
        """Gives bucket b to task b mod `tasks`."""
        for task, blocks in split_by_bucket(self.blocks, self.blocks["bucket"] % tasks):
            yield task, Places(self.path, blocks)


class BlockFile(NamedTuple):
    path: str
    kinds: dict[str, Array]

    def of_kind(self, kind: str) -> "BlockFile":
        return BlockFile(self.path, {kind: self.kinds[kind]} if kind in self.kinds else {})

    def places(self) -> Places:
        return Places(self.path, np.concatenate([np.empty(0, _PLACE), *self.kinds.values()]))


def write_blocks(path: str, blocks: Iterable[Block]) -> BlockFile:
    places = defaultdict(list)
    with open(path, "wb") as file:
        for kind, bucket, content in blocks:
            offset = file.tell()
            with as_os_error(path):
                pickle.dump(content, file, protocol=5)
            places[kind].append((bucket, offset, file.tell() - offset))
            del content  # or it would live on while the task makes the next block
    return BlockFile(path, {kind: np.array(found, _PLACE) for kind, found in places.items()})


def read_contents(sources: Sequence[Places]) -> Iterator[Any]:
    """Reads one block at a time, so that memory follows a block."""
    for path, blocks in sources:
        with open(path, "rb") as file:
            for offset in blocks["offset"].tolist():
                file.seek(offset)
                yield pickle.load(file)


def bytes_in(sources: Sequence[Places]) -> int:
    return sum(int(places.blocks["size"].sum()) for places in sources)
