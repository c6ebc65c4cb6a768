"""The commit for folders that can be renamed.

A run writes into a staging folder of its own beside the output. To commit, it moves any earlier output aside, moves
the staging folder in, and deletes the earlier one. If it dies between the two moves, the next command moves the
earlier output back. If a move fails, nothing is deleted.
"""

import re
import shutil
from collections.abc import Callable
from contextlib import suppress

from cooc.errors import CoocError, Notify
from cooc.store.draft import Draft
from cooc.store.location import Location
from cooc.store.manifest import MANIFEST, write_manifest
from cooc.store.stored import read_output

_LEFTOVER = r"\.cooc-(staging|previous)-[0-9a-f]+"


class Swap:
    def __init__(self, folder: Location, run: str, overwrite: bool) -> None:
        self._folder, self._run, self._overwrite = folder, run, overwrite
        self.workplace = folder.parent / f".{folder.name}.cooc-staging-{run}"
        self._moved_aside: list[Location] = []
        self._has_moved = False

    def begin(self) -> None:
        self.workplace.make_folder()

    def finish(self, draft: Draft, check_replaceable: Callable[[], None]) -> None:
        for name, content in draft.files.items():
            (self.workplace / name).write_bytes(content)
        write_manifest(self.workplace, draft.manifest)
        try:
            self._move_in(check_replaceable)
        except (CoocError, OSError) as error:
            if self._has_moved:
                raise self._after_failed_move(draft, error) from None
            kept = self._folder.parent / f"{self._folder.name}-{self._run[-6:]}"
            if self._overwrite and self.workplace.rename(kept):
                raise CoocError(f"{error} The finished output is kept in {kept}.") from None
            raise
        for previous in self._moved_aside:
            (previous / MANIFEST).delete()  # first, so that a half-deleted folder is never restored
            previous.delete()

    def abandon(self, draft: Draft) -> None:
        if not self._has_moved:
            self.workplace.delete()

    def _move_in(self, check_replaceable: Callable[[], None]) -> None:
        for attempt in range(5):  # another run may commit or restore between the two moves
            check_replaceable()
            self._has_moved = True
            if self._folder.exists():
                self._moved_aside.append(
                    self._folder.parent / f".{self._folder.name}.cooc-previous-{self._run}{attempt}"
                )
                if not self._folder.rename(self._moved_aside[-1]) and self._moved_aside[-1].exists():
                    raise CoocError("It was moved aside only in part.")
            if self.workplace.rename(self._folder):
                return
        raise CoocError("Is another job writing there?")

    def _after_failed_move(self, draft: Draft, error: Exception) -> CoocError:
        """Gathers the new output in one place again, puts the earlier one back, and says what is where."""
        kind = draft.manifest["kind"]
        with suppress(OSError):
            strayed = [
                path
                for path in (*(file["path"] for file in draft.manifest["files"]), MANIFEST)
                if not (self.workplace / path).exists()
            ]
            for path in strayed:
                with (self._folder / path).open() as source, (self.workplace / path).create() as copy:
                    shutil.copyfileobj(source, copy)
            if strayed and not _is_whole(self._folder, kind):
                self._folder.delete()
            if self._moved_aside and not self._folder.exists():
                self._moved_aside[-1].rename(self._folder)
        reason = getattr(error, "strerror", None) or error
        told = [f"The finished output could not be moved to {self._folder}: {str(reason).rstrip('.')}."]
        if _is_whole(self.workplace, kind):
            told.append(f"It is whole in {self.workplace}: rename or copy that folder to use it.")
        else:
            told.append(f"Its files lie in {self.workplace} and {self._folder}: copy the first into the second.")
        earlier = [place for place in (self._folder, *self._moved_aside) if _is_whole(place, kind)]
        return CoocError(" ".join([*told, *(f"{place} holds a whole output." for place in earlier)]))


def is_leftover(folder: Location) -> bool:
    return bool(re.search(_LEFTOVER + "$", folder.name))


def recover(folder: Location, kind: str, notify: Notify) -> None:
    """Restores an output that an interrupted commit had moved aside, and names whatever else is left."""
    try:
        siblings = folder.parent.entries() if folder.can_be_swapped() else []
    except OSError:
        return
    pattern = re.compile(re.escape(f".{folder.name}") + _LEFTOVER)
    for entry in sorted(siblings, key=lambda sibling: -sibling.modified):
        if not (match := pattern.fullmatch(entry.location.name)):
            continue
        leftover, is_whole = entry.location, _is_whole(entry.location, kind)
        if is_whole and match[1] == "previous" and not folder.exists() and leftover.rename(folder):
            notify(f"Restored {folder}, which an interrupted `overwrite` had moved aside.")
        elif is_whole:
            notify(f"{leftover} holds a whole output that a commit left behind. Rename it to use it.")
        elif folder.exists() and not _is_whole(folder, kind) and folder.entries():
            notify(f"{leftover} may hold files that {folder} lacks, from a move that failed.")
        else:
            notify(f"{leftover} is from a run that is still going or was killed. If none is, delete it.")


def _is_whole(folder: Location, kind: str) -> bool:
    try:
        read_output(folder, kind, lambda _: None)
    except (CoocError, OSError):
        return False
    return True
