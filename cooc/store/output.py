"""Opening an output, and the checks before one is written."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from cooc.errors import CoocError, Notify
from cooc.store import in_place, swap
from cooc.store.draft import Draft
from cooc.store.local import LocalPath
from cooc.store.location import Location
from cooc.store.manifest import MANIFEST, check_manifest, peek_manifest
from cooc.store.parts import RUN_PART
from cooc.store.stored import Stored, read_output

_LITTER = re.compile(
    rf"\..*\.(crc|unfinished)|\.DS_Store|_SUCCESS|_(started|committed)_\d+|lost\+found|{in_place.CLAIM}\w+"
)


def open_output(folder: Location, kind: str, notify: Notify) -> Stored:
    if swap.is_leftover(folder):
        raise CoocError(f"{folder} is left from a run that did not finish. If cooc said that it is whole, rename it.")
    swap.recover(_followed(folder), kind, notify)
    return read_output(folder, kind, notify)


def up_to_date(folder: Location, kind: str, fingerprint: str, notify: Notify) -> Stored | None:
    """The output in `folder`, if it is whole and was made from the same ingredients."""
    try:
        stored = open_output(folder, kind, notify)
    except CoocError as error:
        if (peek_manifest(folder) or {}).get("fingerprint") == fingerprint:
            notify(f"{folder} is made anew: {error}")
        return None
    return replace(stored, was_reused=True) if stored.manifest.get("fingerprint") == fingerprint else None


class Output:
    """An output that is about to be written. Creating one refuses whatever could lose data."""

    def __init__(
        self, folder: Location, kind: str, overwrite: bool, inputs: Iterable[Location], notify: Notify
    ) -> None:
        self._shown, self._folder, self._kind, self._overwrite = folder, _followed(folder), kind, overwrite
        self._notify = notify
        self.refuse_overlap(inputs)
        swap.recover(self._folder, kind, notify)
        self._check_replaceable()

    def refuse_overlap(self, inputs: Iterable[Location]) -> None:
        output = self._folder.canonical().rstrip("/") + "/"
        for source in inputs:
            path = source.canonical().rstrip("/") + "/"
            if output.startswith(path) or path.startswith(output):
                relation = "is" if path == output else "lies inside" if output.startswith(path) else "holds"
                raise CoocError(f"The output {self._folder} {relation} the input {source}. Choose an `out` elsewhere.")

    @contextmanager
    def draft(self) -> Iterator[Draft]:
        """What is written into the draft becomes the output if the block succeeds, and vanishes if not."""
        run = os.urandom(6).hex()
        commit: swap.Swap | in_place.InPlace
        if self._folder.can_be_swapped():
            commit = swap.Swap(self._folder, run, self._overwrite)
        else:
            commit = in_place.InPlace(self._folder, run, self._notify)
        created = [folder for folder in commit.workplace.ancestors() if not folder.exists()]
        draft = Draft(commit.workplace, self._shown, self._kind, run)
        try:
            commit.begin()
            yield draft
            commit.finish(
                draft, partial(self._check_replaceable, spares_strangers=isinstance(commit, in_place.InPlace))
            )
        except BaseException:
            commit.abandon(draft)
            for folder in created:
                folder.delete(recursive=False)
            raise

    def _check_replaceable(self, spares_strangers: bool = False) -> None:
        folder, entry = self._folder, self._folder.stat()
        if entry is None:
            return
        children = folder.entries() if entry.is_folder else [entry]
        manifest = peek_manifest(folder) if entry.is_folder else None
        strangers = (
            file
            for file in in_place.files_among(children)
            if not (_LITTER.fullmatch(file.name) or RUN_PART.fullmatch(file.name))
        )
        if manifest is None:
            names = [child.location.name for child in children]
            if folder.can_be_swapped():
                is_free = entry.is_folder and all(map(_LITTER.fullmatch, names))
            else:  # a run that was killed here has left its claim
                is_free = any(name.startswith(in_place.CLAIM) for name in names) or not next(strangers, None)
            if not is_free:
                raise CoocError(
                    f"{folder} already exists and cooc did not write it, so it stays. Choose another `out`."
                )
            return
        if not self._overwrite:
            raise CoocError(f"{folder} already exists. Pass `overwrite=True` to replace it, or choose another `out`.")
        check_manifest(folder, manifest)
        if manifest["kind"] != self._kind:
            raise CoocError(f"{folder} holds {manifest['kind']}, not {self._kind}. Choose another `out`.")
        for file in () if spares_strangers else strangers:
            path = file.uri.removeprefix(folder.uri + "/")
            if path != MANIFEST and not in_place.belongs_to(path, manifest["contents"]):
                raise CoocError(f"{folder} also holds {path}, which `overwrite` would delete. Move that out first.")


def _followed(folder: Location) -> Location:
    """A link to an output stays a link: the folder behind it is what gets replaced."""
    if isinstance(folder, LocalPath) and os.path.islink(folder.path):
        return LocalPath(os.path.realpath(folder.path))
    return folder
