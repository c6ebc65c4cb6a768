"""The commit for object stores and mount points, where a folder cannot be renamed. It copies no data.

A run leaves a claim in the folder, and writes its parts there under names of its own. Writing the manifest, which
names them, is the commit; then all other parts go. Of two runs, the first to get there withdraws the other's claim.
Each withdraws before it looks for its own, so both cannot go on.
"""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from cooc.errors import CoocError, Notify
from cooc.store.draft import Draft
from cooc.store.location import Entry, Location
from cooc.store.manifest import peek_manifest, write_manifest
from cooc.store.parts import RUN_PART

CLAIM = "_cooc-writing-"


class InPlace:
    def __init__(self, folder: Location, run: str, notify: Notify) -> None:
        self.workplace, self._run, self._notify = folder, run, notify
        self._claim = folder / f"{CLAIM}{run}"
        self._replaced: dict[str, bytes | None] = {}  # what the files with fixed names held before the commit

    def begin(self) -> None:
        self._claim.write_bytes(b"")

    def finish(self, draft: Draft, check_replaceable: Callable[[], None]) -> None:
        folder = self.workplace
        check_replaceable()
        if self._claim.name in (claims := self._claims()):  # a run that has lost already withdraws nobody
            for claim in claims - {self._claim.name}:
                (folder / claim).delete()
        present = list(files_among(folder.entries()))
        if self._claims() != {self._claim.name}:
            raise CoocError(f"Another job was writing to {folder} too, so this one gave way. Choose another `out`.")
        check_replaceable()
        earlier = (peek_manifest(folder) or {}).get("contents", {})
        for name, content in draft.files.items():
            self._replaced[name] = (folder / name).read_bytes() if (folder / name).exists() else None
            (folder / name).write_bytes(content)
        write_manifest(folder, draft.manifest)

        current = {(folder / file["path"]).uri for file in draft.manifest["files"]}
        ours = [
            file
            for file in present
            if RUN_PART.fullmatch(file.name) or belongs_to(file.uri.removeprefix(folder.uri + "/"), earlier)
        ]
        stale = [file for file in ours if file.uri not in current]
        for file in stale:
            file.delete()
        for table in earlier.keys() - draft.manifest["contents"].keys():
            (folder / table).delete(recursive=False)
        if left := [file for file in stale if file.exists()]:
            self._notify(
                f"{folder} is complete, but {left[0]} is stale and could not be deleted. Delete it, and any like it."
            )
        else:
            self._claim.delete()

    def abandon(self, draft: Draft) -> None:
        """Deletes this run's parts, unless its manifest did arrive, or the store cannot say."""
        with suppress(OSError):
            if draft.manifest and (peek_manifest(self.workplace) or {}).get("id") == draft.manifest["id"]:
                self._notify(f"{self.workplace} holds the new output, whole. Stale files may lie beside its parts.")
                return
            for name, content in self._replaced.items():
                if content is None:
                    (self.workplace / name).delete()
                else:
                    (self.workplace / name).write_bytes(content)
            for file in files_among(self.workplace.entries()):
                if (match := RUN_PART.fullmatch(file.name)) and match["run"] == self._run:
                    file.delete()
            for child in self.workplace.entries():
                if child.is_folder and child.location.name != "lost+found":
                    child.location.delete(recursive=False)
            self._claim.delete()

    def _claims(self) -> set[str]:
        return {child.location.name for child in self.workplace.entries() if child.location.name.startswith(CLAIM)}


def belongs_to(path: str, contents: Collection[str]) -> bool:
    """Whether a file in an output is one of its own files, or a part of one of its tables."""
    name, is_table, part = path.partition("/")
    return name in contents and (not is_table or bool(re.fullmatch(r"part-.*\.parquet", part)))


def files_among(entries: list[Entry]) -> Iterator[Location]:
    """The files among these entries, and below them."""
    for entry in entries:
        if not entry.is_folder:
            yield entry.location
        elif entry.location.name != "lost+found":  # every fresh volume has one, which only root may list
            yield from files_among(entry.location.entries())
