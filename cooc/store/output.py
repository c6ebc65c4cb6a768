"""Outputs appear whole or not at all.

A run writes into a staging folder of its own beside the output, manifest last. To commit, it moves any
earlier output aside, moves the staging folder in, and deletes the earlier one. If it dies between the
two moves, the next command moves the earlier output back.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from cooc.errors import CoocError
from cooc.store.location import LocalPath, Location
from cooc.store.manifest import MANIFEST, Manifest, check_version, peek_manifest, read_manifest

Notify = Callable[[str], None]
_LEFTOVER = r"\.cooc-(staging|previous)-[0-9a-f]+"


def open_output(folder: Location, kind: str, notify: Notify) -> Manifest:
    if re.search(_LEFTOVER + "$", folder.name):
        raise CoocError(f"{folder} is left from a run that did not finish. Delete it, and run that job again.")
    _recover(_followed(folder), notify)
    return read_manifest(folder, kind)


class Output:
    """An output that is about to be written. Creating one refuses whatever could lose data."""

    def __init__(
        self, folder: Location, kind: str, overwrite: bool, inputs: Iterable[Location], notify: Notify
    ) -> None:
        self._folder, self._kind, self._overwrite = _followed(folder), kind, overwrite
        self.refuse_overlap(inputs)
        _recover(self._folder, notify)
        self._check_replaceable()

    def refuse_overlap(self, inputs: Iterable[Location]) -> None:
        output = self._folder.canonical().rstrip("/") + "/"
        for source in inputs:
            path = source.canonical().rstrip("/") + "/"
            if output.startswith(path) or path.startswith(output):
                relation = "is" if path == output else "lies inside" if output.startswith(path) else "holds"
                raise CoocError(f"The output {self._folder} {relation} the input {source}. Choose an --out elsewhere.")

    @contextmanager
    def staging(self) -> Iterator[Location]:
        """The folder to write into. It becomes the output if the block succeeds, and vanishes if not."""
        created = []
        parent = self._folder.parent
        while parent.name and not parent.exists():
            created.append(parent)
            parent = parent.parent
        staging = self._beside("staging")
        try:
            staging.make_folder()
            yield staging
            try:
                self._commit(staging)
            except CoocError as error:
                kept = self._folder.parent / f"{self._folder.name}-{staging.name[-6:]}"
                if self._overwrite and staging.rename(kept):
                    raise CoocError(f"{error} The finished output is kept in {kept}.") from None
                raise
        except BaseException:
            staging.delete()
            for folder in created:
                folder.delete(recursive=False)
            raise

    def _beside(self, role: str) -> Location:
        return self._folder.parent / f".{self._folder.name}.cooc-{role}-{os.urandom(6).hex()}"

    def _commit(self, staging: Location) -> None:
        replaced = []
        for _ in range(5):  # another run may commit or restore between the two moves
            self._check_replaceable()
            if self._folder.exists():
                self._folder.delete(recursive=False)  # succeeds only for an empty folder
                if self._overwrite:
                    replaced.append(self._beside("previous"))
                    self._folder.rename(replaced[-1])
            if staging.rename(self._folder):
                for previous in replaced:
                    (previous / MANIFEST).delete()  # first, so that a half-deleted folder is never restored
                    previous.delete()
                return
        raise CoocError(f"Could not move the finished output to {self._folder}. Is another job writing there?")

    def _check_replaceable(self) -> None:
        folder, entry = self._folder, self._folder.stat()
        if entry is None:
            return
        names = {child.location.name for child in folder.entries()} if entry.is_folder else {folder.name}
        if not names:
            return
        manifest = peek_manifest(folder) if entry.is_folder else None
        if manifest is None:
            raise CoocError(f"{folder} already exists and cooc did not write it, so it stays. Choose another --out.")
        if not self._overwrite:
            raise CoocError(f"{folder} already exists. Pass --overwrite to replace it, or choose another --out.")
        check_version(folder, manifest)
        if manifest["kind"] != self._kind:
            raise CoocError(f"{folder} holds {manifest['kind']}, not {self._kind}. Choose another --out.")
        foreign = sorted(names - {MANIFEST, *manifest["contents"]})
        for table in sorted(name for name in names if manifest["contents"].get(name) is not None):
            inside = (child.location.name for child in (folder / table).entries())
            foreign += [f"{table}/{name}" for name in inside if not re.fullmatch(r"part-.*\.parquet|_SUCCESS", name)]
        if foreign := [
            name for name in foreign if not re.search(r"(^|/)(\..*\.crc|\.DS_Store|_(started|committed)_\d+)$", name)
        ]:
            raise CoocError(f"{folder} also holds {foreign[0]}, which --overwrite would delete. Move that out first.")


def _followed(folder: Location) -> Location:
    """A link to an output stays a link: the folder behind it is what gets replaced."""
    if isinstance(folder, LocalPath) and os.path.islink(folder.path):
        return LocalPath(os.path.realpath(folder.path))
    return folder


def _recover(folder: Location, notify: Notify) -> None:
    try:
        siblings = folder.parent.entries()
    except OSError:
        return
    pattern = re.compile(re.escape(f".{folder.name}") + _LEFTOVER)
    for entry in sorted(siblings, key=lambda sibling: -sibling.modified):
        if match := pattern.fullmatch(entry.location.name):
            can_restore = match[1] == "previous" and not folder.exists() and peek_manifest(entry.location)
            if can_restore and entry.location.rename(folder):
                notify(f"Restored {folder}, which an interrupted --overwrite had moved aside.")
            else:
                notify(f"{entry.location} is from a run that is still going or was killed. If none is, delete it.")
