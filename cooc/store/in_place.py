"""The commit for object stores and mount points, where a folder cannot be renamed. It copies no data.

An attempt leaves a claim in the folder, and writes its parts there under names of its own. Writing the manifest, which
names them, is the commit; then all other parts go. Of two attempts, the first to get there withdraws the other's claim.
Each withdraws before it looks for its own, so both cannot go on.
"""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress

from cooc.errors import CoocError, Notify
from cooc.store.draft import Draft
from cooc.store.location import Entry, Location
from cooc.store.manifest import Manifest, peek_manifest, write_manifest
from cooc.store.parts import ATTEMPT_PART

CLAIM = "_cooc-writing-"
_LOST_AND_FOUND = "lost+found"  # every fresh volume has one, which only root may list


class InPlace:
    def __init__(self, folder: Location, attempt: str, notify: Notify) -> None:
        self.workplace = folder
        self._attempt = attempt
        self._notify = notify
        self._claim = folder / f"{CLAIM}{attempt}"
        self._replaced: dict[str, bytes | None] = {}  # what the files with fixed names held before the commit

    def begin(self) -> None:
        self._claim.write_bytes(b"")

    def finish(self, draft: Draft, check_replaceable: Callable[[], None]) -> None:
        folder = self.workplace
        check_replaceable()
        self._withdraw_other_claims()
        present = list(files_among(folder.entries()))
        if self._claims() != {self._claim.name}:
            raise CoocError(f"Another job was writing to {folder} too, so this one gave way. Choose another `out`.")
        check_replaceable()

        earlier = peek_manifest(folder) or {}
        for name, content in draft.files.items():
            file = folder / name
            self._replaced[name] = file.read_bytes() if file.exists() else None
            file.write_bytes(content)
        write_manifest(folder, draft.manifest)
        self._delete_stale(present, earlier.get("contents", {}), draft.manifest)

    def abandon(self, draft: Draft) -> None:
        """Deletes this attempt's parts, unless its manifest did arrive, or the store cannot say."""
        folder = self.workplace
        with suppress(OSError):
            if self._is_committed(draft):
                self._notify(f"{folder} holds the new output, whole. Stale files may lie beside its parts.")
                return
            for name, content in self._replaced.items():
                if content is None:
                    (folder / name).delete()
                else:
                    (folder / name).write_bytes(content)
            for file in files_among(folder.entries()):
                match = ATTEMPT_PART.fullmatch(file.name)
                if match and match["attempt"] == self._attempt:
                    file.delete()
            for child in folder.entries():
                if child.is_folder and child.location.name != _LOST_AND_FOUND:
                    child.location.delete(recursive=False)
            self._claim.delete()

    def _is_committed(self, draft: Draft) -> bool:
        if not draft.manifest:
            return False
        stored = peek_manifest(self.workplace)
        return stored is not None and stored.get("id") == draft.manifest["id"]

    def _claims(self) -> set[str]:
        return {child.location.name for child in self.workplace.entries() if child.location.name.startswith(CLAIM)}

    def _withdraw_other_claims(self) -> None:
        claims = self._claims()
        if self._claim.name not in claims:  # an attempt that has lost already withdraws nobody's
            return
        for claim in claims - {self._claim.name}:
            (self.workplace / claim).delete()

    def _delete_stale(self, present: list[Location], earlier_contents: Collection[str], manifest: Manifest) -> None:
        """Deletes what the earlier output and other attempts left among the `present` files, and then the claim."""
        folder = self.workplace
        current = {(folder / file["path"]).uri for file in manifest["files"]}
        stale = []
        for file in present:
            path = file.uri.removeprefix(folder.uri + "/")
            is_by_cooc = ATTEMPT_PART.fullmatch(file.name) or belongs_to(path, earlier_contents)
            if is_by_cooc and file.uri not in current:
                stale.append(file)
        for file in stale:
            file.delete()
        for table in earlier_contents:
            if table not in manifest["contents"]:
                (folder / table).delete(recursive=False)

        left = [file for file in stale if file.exists()]
        if left:
            self._notify(
                f"{folder} is complete, but {left[0]} is stale and could not be deleted. Delete it, and any like it."
            )
        else:
            self._claim.delete()


def belongs_to(path: str, contents: Collection[str]) -> bool:
    """Returns whether a path within an output is one of its own files, or a part of one of its tables."""
    if "/" not in path:
        return path in contents
    table, part = path.split("/", 1)
    return table in contents and bool(re.fullmatch(r"part-.*\.parquet", part))


def files_among(entries: list[Entry]) -> Iterator[Location]:
    """Yields the files among these entries, and below them."""
    for entry in entries:
        if not entry.is_folder:
            yield entry.location
        elif entry.location.name != _LOST_AND_FOUND:
            yield from files_among(entry.location.entries())
