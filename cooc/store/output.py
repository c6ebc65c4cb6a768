"""Opening an output, and the checks before one is written."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from cooc.errors import CoocError, Notify
from cooc.store import in_place, swap
from cooc.store.draft import Draft
from cooc.store.local import LocalPath
from cooc.store.location import Location
from cooc.store.manifest import MANIFEST, Manifest, check_manifest, peek_manifest
from cooc.store.ownership import current_owner
from cooc.store.parts import ATTEMPT_PART, digest_of
from cooc.store.stored import Stored, read_output

# Files that hold nobody's data: checksums, markers, and what an interrupted write leaves.
_LITTER = re.compile(
    rf"\..*\.(crc|unfinished)|\.DS_Store|_SUCCESS|_(started|committed)_\d+|lost\+found|{in_place.CLAIM}\w+"
)


def open_output(folder: Location, kind: str, notify: Notify) -> Stored:
    """Returns the output in `folder`, after restoring it if an interrupted commit had moved it aside."""
    if swap.is_leftover(folder):
        raise CoocError(f"{folder} is left from a job that did not finish. If cooc said that it is whole, rename it.")
    swap.recover(_behind_link(folder), kind, notify)
    return read_output(folder, kind, notify)


class Output:
    """An output that is about to be written. Creating one refuses whatever could lose data."""

    def __init__(
        self,
        folder: Location,
        kind: str,
        overwrite: bool,
        inputs: Iterable[Location],
        notify: Notify,
        reuse: bool = False,
    ) -> None:
        """With `reuse`, an output that is up to date may stay, and any other is replaced."""
        self.may_be_reused = reuse
        self._folder_as_given = folder
        self._folder = _behind_link(folder)
        self._kind = kind
        self._overwrite = overwrite or reuse
        self._notify = notify
        self._updated_id: str | None = None
        self.refuse_overlap(inputs)
        swap.recover(self._folder, kind, notify)
        self._check_replaceable()

    def up_to_date(self, fingerprint: str | None) -> Stored | None:
        """Returns the output that is there already, if it may be reused, is whole and has the same ingredients."""
        manifest = peek_manifest(self._folder) if self.may_be_reused else None
        if manifest is None or manifest.get("fingerprint") != fingerprint:
            return None
        try:
            return replace(read_output(self._folder_as_given, self._kind, self._notify), was_reused=True)
        except CoocError as error:
            self._notify(f"{self._folder_as_given} cannot be reused: {error}")
            return None

    def updates(self, earlier: Stored) -> None:
        """Notes that the output is made from the one that it replaces. That must still be there at the commit."""
        self._updated_id = earlier.manifest["id"]

    def refuse_overlap(self, inputs: Iterable[Location]) -> None:
        output = self._folder.canonical().rstrip("/") + "/"
        for source in inputs:
            path = source.canonical().rstrip("/") + "/"
            if output == path:
                relation = "is"
            elif output.startswith(path):
                relation = "lies inside"
            elif path.startswith(output):
                relation = "holds"
            else:
                continue
            raise CoocError(f"The output {self._folder} {relation} the input {source}. Choose an `out` elsewhere.")

    def refuse_if_edited(self, name: str) -> None:
        """Refuses to replace an output whose file of that name, which is meant to be edited, has been changed."""
        file = self._folder / name
        for listed in (peek_manifest(self._folder) or {}).get("files", []):
            if listed["path"] == name and file.exists() and digest_of(file.read_bytes()) != listed["check"]:
                raise CoocError(f"{file} has been edited, and `overwrite` would lose that. Move it out first.")

    @contextmanager
    def draft(self) -> Iterator[Draft]:
        """Yields a draft, which becomes the output if the block succeeds and vanishes if it does not."""
        owner = current_owner()
        if owner:
            owner.refuse_outputs_of_others()

        attempt = os.urandom(6).hex()
        is_swapped = self._folder.can_be_swapped()
        commit: swap.Swap | in_place.InPlace
        if is_swapped:
            commit = swap.Swap(self._folder, attempt, self._overwrite)
        else:
            commit = in_place.InPlace(self._folder, attempt, self._notify)

        def check_again() -> None:
            """Checks the folder again, since it may have changed while the job ran."""
            # A commit in place deletes no foreign file.
            self._check_replaceable(allows_foreign_files=not is_swapped)
            if owner:
                owner.refuse_outputs_of_others()
            if self._updated_id and (peek_manifest(self._folder) or {}).get("id") != self._updated_id:
                raise CoocError(
                    f"Another job has changed {self._folder} meanwhile, and its work stays. Run this again."
                )

        draft = Draft(commit.workplace, self._folder_as_given, self._kind, attempt, owner.study if owner else None)
        try:
            commit.begin()
            yield draft
            commit.finish(draft, check_again)
        except BaseException:
            commit.abandon(draft)
            raise

    def _check_replaceable(self, allows_foreign_files: bool = False) -> None:
        folder = self._folder
        entry = folder.stat()
        if entry is None:
            return
        manifest = peek_manifest(folder) if entry.is_folder else None
        if manifest is None:
            if entry.is_folder and _is_unused(folder):
                return
            raise CoocError(f"{folder} already exists and cooc did not write it, so it stays. Choose another `out`.")
        if not self._overwrite:
            raise CoocError(f"{folder} already exists. Pass `overwrite=True` to replace it, or choose another `out`.")
        check_manifest(folder, manifest)
        if manifest["kind"] != self._kind:
            raise CoocError(f"{folder} holds {manifest['kind']}, not {self._kind}. Choose another `out`.")
        if not allows_foreign_files:
            _refuse_foreign_files(folder, manifest)


def _is_unused(folder: Location) -> bool:
    """Returns whether a folder without a manifest holds nothing that anyone would miss."""
    names = [child.location.name for child in folder.entries()]
    if folder.can_be_swapped():
        return all(_LITTER.fullmatch(name) for name in names)
    was_left_by_killed_attempt = any(name.startswith(in_place.CLAIM) for name in names)
    return was_left_by_killed_attempt or not any(_files_that_matter(folder))


def _refuse_foreign_files(folder: Location, manifest: Manifest) -> None:
    for file in _files_that_matter(folder):
        path = file.uri.removeprefix(folder.uri + "/")
        if path != MANIFEST and not in_place.belongs_to(path, manifest["contents"]):
            raise CoocError(f"{folder} also holds {path}, which `overwrite` would delete. Move that out first.")


def _files_that_matter(folder: Location) -> Iterator[Location]:
    """Yields the files below a folder, apart from litter and the parts that an attempt wrote in place."""
    for file in in_place.files_among(folder.entries()):
        if not _LITTER.fullmatch(file.name) and not ATTEMPT_PART.fullmatch(file.name):
            yield file


def _behind_link(folder: Location) -> Location:
    """Returns the folder that a symbolic link leads to. That is what gets replaced, so the link stays a link."""
    if isinstance(folder, LocalPath) and os.path.islink(folder.path):
        return LocalPath(os.path.realpath(folder.path))
    return folder
