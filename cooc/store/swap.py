"""The commit for folders that can be renamed.

An attempt writes into a staging folder of its own beside the output, with the permissions of the folder that it is to
replace. To commit, it moves any earlier output aside, moves the staging folder in, and deletes the earlier one. If it
dies between the two moves, the next command moves the earlier output back. If a move fails, nothing is deleted.
"""

import re
import shutil
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile

from cooc.errors import CoocError, Notify
from cooc.store.draft import Draft
from cooc.store.location import Location
from cooc.store.manifest import MANIFEST, write_manifest
from cooc.store.stored import read_output

_LEFTOVER = r"\.cooc-(staging|previous)-[0-9a-f]+"
_MOST_TRIES = 5  # another job may commit or restore between the two moves


class Swap:
    def __init__(self, folder: Location, attempt: str, overwrite: bool) -> None:
        self.workplace = folder.parent / f".{folder.name}.cooc-staging-{attempt}"
        self._folder = folder
        self._attempt = attempt
        self._overwrite = overwrite
        self._new_parents: list[Location] = []
        self._moved_aside: list[Location] = []
        self._has_moved = False

    def begin(self) -> None:
        self._new_parents = list(takewhile(lambda parent: not parent.exists(), self.workplace.ancestors()))
        self.workplace.make_folder_like(self._folder)

    def finish(self, draft: Draft, check_replaceable: Callable[[], None]) -> None:
        for name, content in draft.files.items():
            (self.workplace / name).write_bytes(content)
        write_manifest(self.workplace, draft.manifest)
        try:
            self._move_in(check_replaceable)
        except (CoocError, OSError) as error:
            if self._has_moved:
                raise self._after_failed_move(draft, error) from None
            kept = self._folder.parent / f"{self._folder.name}-{self._attempt[-6:]}"
            if self._overwrite and self.workplace.rename(kept):
                raise CoocError(f"{error} The finished output is kept in {kept}.") from None
            raise
        for previous in self._moved_aside:
            (previous / MANIFEST).delete()  # first, so that a half-deleted folder is never restored
            previous.delete()

    def abandon(self, draft: Draft) -> None:
        if not self._has_moved:
            self.workplace.delete()
        for parent in self._new_parents:
            parent.delete(recursive=False)

    def _move_in(self, check_replaceable: Callable[[], None]) -> None:
        for number in range(_MOST_TRIES):
            check_replaceable()
            self._has_moved = True
            if self._folder.exists():
                self.workplace.take_permissions_of(self._folder)  # they may have changed while the job ran
                aside = self._folder.parent / f".{self._folder.name}.cooc-previous-{self._attempt}{number}"
                self._moved_aside.append(aside)
                if not self._folder.rename(aside) and aside.exists():
                    raise CoocError("It was moved aside only in part.")
            if self.workplace.rename(self._folder):
                return
        raise CoocError("Is another job writing there?")

    def _after_failed_move(self, draft: Draft, error: Exception) -> CoocError:
        """Undoes what it can of the move, and returns an error that says what is where."""
        kind = draft.manifest["kind"]
        with suppress(OSError):
            self._undo_move(draft)
        reason = getattr(error, "strerror", None) or error
        sentences = [f"The finished output could not be moved to {self._folder}: {str(reason).rstrip('.')}."]
        if _is_whole(self.workplace, kind):
            sentences.append(f"It is whole in {self.workplace}: rename or copy that folder to use it.")
        else:
            sentences.append(f"Its files lie in {self.workplace} and {self._folder}: copy the first into the second.")
        for place in (self._folder, *self._moved_aside):
            if _is_whole(place, kind):
                sentences.append(f"{place} holds a whole output.")
        return CoocError(" ".join(sentences))

    def _undo_move(self, draft: Draft) -> None:
        """Gathers the new output in the staging folder again, and puts the earlier one back."""
        paths = [file["path"] for file in draft.manifest["files"]] + [MANIFEST]
        moved = [path for path in paths if not (self.workplace / path).exists()]
        for path in moved:
            with (self._folder / path).open() as source, (self.workplace / path).create() as copy:
                shutil.copyfileobj(source, copy)
        if moved and not _is_whole(self._folder, draft.manifest["kind"]):
            self._folder.delete()
        if self._moved_aside and not self._folder.exists():
            self._moved_aside[-1].rename(self._folder)


def is_leftover(folder: Location) -> bool:
    return bool(re.search(_LEFTOVER + "$", folder.name))


def recover(folder: Location, kind: str, notify: Notify) -> None:
    """Restores an output that an interrupted commit had moved aside, and names whatever else is left."""
    try:
        if not folder.can_be_swapped():
            return
        siblings = folder.parent.entries()
    except OSError:
        return
    pattern = re.compile(re.escape(f".{folder.name}") + _LEFTOVER)
    for entry in sorted(siblings, key=lambda sibling: -sibling.modified):
        leftover = entry.location
        match = pattern.fullmatch(leftover.name)
        if not match:
            continue
        is_whole = _is_whole(leftover, kind)
        should_be_restored = is_whole and match[1] == "previous" and not folder.exists()
        if should_be_restored and leftover.rename(folder):
            notify(f"Restored {folder}, which an interrupted `overwrite` had moved aside.")
        elif is_whole:
            notify(f"{leftover} holds a whole output that a commit left behind. Rename it to use it.")
        elif folder.exists() and not _is_whole(folder, kind) and folder.entries():
            notify(f"{leftover} may hold files that {folder} lacks, from a move that failed.")
        else:
            notify(f"{leftover} is from a job that is still going or was killed. If none is, delete it.")


def _is_whole(folder: Location, kind: str) -> bool:
    try:
        read_output(folder, kind, lambda _: None)
    except (CoocError, OSError):
        return False
    return True
